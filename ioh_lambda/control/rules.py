"""Rules that several controllers share."""

import math

from ioh_lambda.control.step import Outcome, Step

# Repeated multiplication drifts: four failures from λ = 1 give 1.4999999999999993, not 1.5.
_DRIFT = 1e-9


def round_half_up(lam: float) -> int:
    """The number of offspring for a real λ. Float drift never decides a half."""
    return math.floor(lam * (1 + _DRIFT) + 0.5)


def standard_step(lam: float, n: int, accept_ties: bool = True, patience: float = 1.0) -> Step:
    """A generation of the (1+(λ,λ)) GA with the standard parameters p = λ/n and c = 1/λ."""
    offspring = round_half_up(lam)
    return Step(
        mutants=offspring,
        children=offspring,
        rate=lam / n,
        bias=1 / lam,
        accept_ties=accept_ties,
        patience=patience,
        lam=lam,
    )


def one_fifth(lam: float, outcome: Outcome, F: float, cap: float) -> float:
    """Divide λ by F after a success and multiply it by F^(1/4) otherwise, within [1, cap].

    A result that drift has left next to a bound becomes that bound, so `lam == cap` is safe.
    """
    moved = lam / F if outcome.improved else lam * math.sqrt(math.sqrt(F))
    if moved >= cap * (1 - _DRIFT):
        return float(cap)
    return 1.0 if moved <= 1 + _DRIFT else moved
