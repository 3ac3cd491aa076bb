from ioh_lambda import Algorithm, Objective, Random, setting

_HANDED_ON = "for the inner algorithm, unless its spec says otherwise"


class MultiStart(Algorithm):
    """Independent runs of one algorithm, advanced in turn by one evaluation each.

    The first to reach the target ends them all, and the cost is their total. `stop_at` ends the
    run once every start has been there. This is our reading of the multi-start strategies in
    Wegener's "On the design and analysis of evolutionary algorithms". Quote an inner spec that has
    commas: `multi-start:algorithm='ea:rate=2/n,strict=true'`.
    """

    algorithm: str = setting("ea", doc="any algorithm of the generation loop")
    starts: int = setting(10, at_least=1, at_most=10_000, doc="the number of runs")
    zero_flips: str | None = setting(None, doc=_HANDED_ON)
    charge_copies: bool | None = setting(None, doc=_HANDED_ON)
    best_mutant: str | None = setting(None, doc=_HANDED_ON)
    parent_copies: str | None = setting(None, doc=_HANDED_ON)

    def canonical_values(self) -> dict[str, object]:
        """The counting rules are part of the members' specs."""
        return {"algorithm": self.algorithm, "starts": self.starts}

    def members(self) -> list[str]:
        return [self.algorithm] * self.starts

    def step(self, n: int, objective: Objective, rng: Random) -> None:
        for member in range(self.starts):
            objective.resume(member, 1)
