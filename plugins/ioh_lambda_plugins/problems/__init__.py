"""The built-in problems."""

from ioh_lambda import Problem, hookimpl
from ioh_lambda_plugins.problems.from_ioh import PBO, Graph
from ioh_lambda_plugins.problems.unitation import Jump, OneMax, Trap


@hookimpl
def register_problems() -> dict[str, type[Problem]]:
    return {"onemax": OneMax, "jump": Jump, "trap": Trap, "pbo": PBO, "graph": Graph}
