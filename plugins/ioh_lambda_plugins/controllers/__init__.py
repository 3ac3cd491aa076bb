"""The built-in controllers."""

from ioh_lambda import Controller, hookimpl
from ioh_lambda_plugins.controllers.auto import Auto
from ioh_lambda_plugins.controllers.capping import Capping
from ioh_lambda_plugins.controllers.dynamic_ea import DynamicEA
from ioh_lambda_plugins.controllers.ea import EA
from ioh_lambda_plugins.controllers.fast_ea import FastEA
from ioh_lambda_plugins.controllers.fitness_dependent import FitnessDependent
from ioh_lambda_plugins.controllers.heavy_tailed import HeavyTailed
from ioh_lambda_plugins.controllers.heavy_tailed_jump import HeavyTailedJump
from ioh_lambda_plugins.controllers.lazy import Lazy
from ioh_lambda_plugins.controllers.reset import Reset
from ioh_lambda_plugins.controllers.restart import Restart
from ioh_lambda_plugins.controllers.rls import RLS
from ioh_lambda_plugins.controllers.rollback import Rollback
from ioh_lambda_plugins.controllers.sd_ea import SDEA
from ioh_lambda_plugins.controllers.sd_rls import SDRLS
from ioh_lambda_plugins.controllers.stagnation_detection import StagnationDetection
from ioh_lambda_plugins.controllers.static import Static
from ioh_lambda_plugins.controllers.vanilla import Vanilla


@hookimpl
def register_controllers() -> dict[str, type[Controller]]:
    return {
        "auto": Auto,
        "vanilla": Vanilla,
        "capping": Capping,
        "reset": Reset,
        "heavy-tailed": HeavyTailed,
        "stagnation-detection": StagnationDetection,
        "ea": EA,
        "fast-ea": FastEA,
        "heavy-tailed-jump": HeavyTailedJump,
        "static": Static,
        "fitness-dependent": FitnessDependent,
        "rollback": Rollback,
        "restart": Restart,
        "lazy": Lazy,
        "rls": RLS,
        "sd-ea": SDEA,
        "sd-rls": SDRLS,
        "dynamic-ea": DynamicEA,
    }
