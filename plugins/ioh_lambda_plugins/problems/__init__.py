"""The built-in problems."""

from ioh_lambda import Problem, hookimpl
from ioh_lambda_plugins.problems import from_ioh, np_hard, paths, peaks, polynomials, unitation


@hookimpl
def register_problems() -> dict[str, type[Problem]]:
    return {
        "onemax": unitation.OneMax,
        "leading-ones": paths.LeadingOnes,
        "jump": unitation.Jump,
        "trap": unitation.Trap,
        "nearest-peak": peaks.NearestPeak,
        "weighted-nearest-peak": peaks.WeightedNearestPeak,
        "partition": np_hard.Partition,
        "ising": np_hard.Ising,
        "max3sat": np_hard.Max3Sat,
        "maxsat": np_hard.MaxSat,
        "linear": polynomials.Linear,
        "binval": polynomials.BinVal,
        "quadratic": polynomials.Quadratic,
        "squared-linear": polynomials.SquaredLinear,
        "hard-square": unitation.HardSquare,
        "wegener-trap": unitation.WegenerTrap,
        "trap-star": polynomials.TrapStar,
        "long-path": paths.LongPath,
        "spp": paths.SPP,
        "mpt": paths.MPT,
        "pj": paths.PJ,
        "pt": paths.PT,
        "wegener-jump": unitation.WegenerJump,
        "pbo": from_ioh.PBO,
        "graph": from_ioh.Graph,
    }
