"""The built-in algorithms with loops of their own."""

from ioh_lambda import Algorithm, hookimpl
from ioh_lambda_plugins.algorithms.multi_start import MultiStart
from ioh_lambda_plugins.algorithms.steady_state_ga import SteadyStateGA


@hookimpl
def register_algorithms() -> dict[str, type[Algorithm]]:
    return {"multi-start": MultiStart, "steady-state-ga": SteadyStateGA}
