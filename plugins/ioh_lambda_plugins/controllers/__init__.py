"""The built-in controllers."""

from ioh_lambda import Controller, hookimpl
from ioh_lambda_plugins.controllers.capping import Capping
from ioh_lambda_plugins.controllers.ea import EA
from ioh_lambda_plugins.controllers.heavy_tailed import HeavyTailed
from ioh_lambda_plugins.controllers.reset import Reset
from ioh_lambda_plugins.controllers.stagnation_detection import StagnationDetection
from ioh_lambda_plugins.controllers.vanilla import Vanilla


@hookimpl
def register_controllers() -> dict[str, type[Controller]]:
    return {
        "vanilla": Vanilla,
        "capping": Capping,
        "reset": Reset,
        "heavy-tailed": HeavyTailed,
        "stagnation-detection": StagnationDetection,
        "ea": EA,
    }
