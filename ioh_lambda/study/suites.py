"""IOHprofiler's benchmark suites, as problems of a study."""

from collections.abc import Callable, Sequence
from typing import Any

import ioh

from ioh_lambda.errors import InputError
from ioh_lambda.settings import unknown
from ioh_lambda.study.design import ProblemEntry

_FUNCTIONS_OF_2019 = 23


def _pbo_entries(
    functions: Sequence[dict[str, Any]], sizes: Sequence[int], **protocol: Any
) -> list[ProblemEntry]:
    return [
        ProblemEntry(
            spec=f"pbo:id={function['id']}",
            label=f"f{function['id']} {function['name']}, n={{n}}",
            sweep=[{"n": list(sizes)}],
            **protocol,
        )
        for function in functions
    ]


def _pbo(sizes: Sequence[int]) -> list[ProblemEntry]:
    suite = ioh.registry()["suites"]["PBO"]
    return _pbo_entries(
        suite["problems"],
        sizes or suite["standard_dimensions"],
        instances=suite["standard_instances"],
        runs=len(suite["standard_instances"]),
        budget="{base}+{per_dimension}*n".format_map(suite["budget"]),
    )


def _pbo_2019(sizes: Sequence[int]) -> list[ProblemEntry]:
    functions = ioh.registry()["suites"]["PBO"]["problems"][:_FUNCTIONS_OF_2019]
    return _pbo_entries(functions, sizes or [100], runs=11, budget="100*n**2")


def _submodular(sizes: Sequence[int]) -> list[ProblemEntry]:
    if sizes:
        raise InputError("the submodular problems fix their own sizes")
    # ioh states neither runs nor a budget for these.
    return [
        ProblemEntry(spec=f"graph:id={graph['id']}", label=graph["name"], runs=10, budget=10_000)
        for graph in ioh.registry()["suites"]["Submodular"]["problems"]
    ]


SUITES: dict[str, Callable[[Sequence[int]], list[ProblemEntry]]] = {
    "pbo": _pbo,
    "pbo-2019": _pbo_2019,
    "submodular": _submodular,
}


def suite_problems(name: str, sizes: Sequence[int]) -> list[ProblemEntry]:
    """A suite's problems, each with the runs and the budget of its protocol."""
    if name not in SUITES:
        raise InputError(unknown("suite", name, SUITES))
    return SUITES[name](sizes)
