"""IOHprofiler's own problems, which are black boxes to us."""

from typing import Any

import ioh

from ioh_lambda import InputError, Problem, setting


class PBO(Problem):
    """A function of IOHprofiler's pseudo-Boolean suite."""

    id: int = setting(at_least=1, at_most=25, doc="the function's number")
    n: int = setting(at_least=1, at_most=20_000, doc="the number of bits")
    instance: int = setting(1, at_least=1, at_most=100, doc="1 is the untransformed function")

    def instance_for(self, run: int) -> int:
        return self.instance

    def build(self, instance: int) -> Any:
        try:
            return ioh.get_problem(self.id, instance, self.n, ioh.ProblemClass.PBO)
        except ValueError as error:
            raise InputError(f"pbo:id={self.id},n={self.n}: {error}") from None


class Graph(Problem):
    """One of IOHprofiler's submodular problems on graphs. Each has its own n, and no target."""

    id: int = setting(
        doc="MaxCut 2000-2004, MaxCoverage 2100-2139, MaxInfluence 2200-2223, "
        "PackWhileTravel 2300-2308"
    )

    def build(self, instance: int) -> Any:
        if self.id not in ioh.ProblemClass.GRAPH.problems:
            choices = self.declared_settings()["id"].doc
            raise InputError(f"there is no graph problem {self.id}; the ids are {choices}")
        return ioh.get_problem(self.id, problem_class=ioh.ProblemClass.GRAPH)
