"""The experiments by name, and running them."""

import importlib.metadata
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ioh_lambda.engine.optimizer import checked_seed
from ioh_lambda.errors import InputError
from ioh_lambda.papers.findings import Findings
from ioh_lambda.papers.ga import asides, benchmarks, jump, landscapes, np_hard, table1
from ioh_lambda.papers.lab import Lab, Size
from ioh_lambda.papers.wegener import growth, rates, traps
from ioh_lambda.settings import unknown

Experiment = Callable[[Lab], Findings]

_FIGURES: dict[str, Experiment] = {
    "fig1": landscapes.figure_1,
    "fig2": landscapes.figure_2,
    "fig3": jump.figure_3,
    "fig4": jump.figure_4,
    "fig5": benchmarks.figure_5,
    "fig6": benchmarks.figure_6,
    "fig7": np_hard.figure_7,
    "fig8": np_hard.figure_8,
}
_TABLE_1: dict[str, Experiment] = {
    "bounds": table1.bounds,
    "trap": asides.trap,
    "best-mutant": asides.best_mutant,
    "large-f": asides.large_f,
}
_WEGENER: dict[str, Experiment] = {
    "wegener-1": growth.linear,
    "wegener-2": growth.long_paths,
    "wegener-3": growth.quadratic,
    "wegener-4": traps.square,
    "wegener-5": traps.trap_star,
    "wegener-6": growth.plateau,
    "wegener-7": traps.plateaus_and_traps,
    "wegener-8": rates.leading_ones,
    "wegener-9": rates.path_and_jump,
    "wegener-pt": traps.path_and_trap,
    "wegener-10": growth.crossover,
}
EXPERIMENTS = _FIGURES | _TABLE_1 | _WEGENER
GROUPS = {"all": [*_FIGURES, *_TABLE_1], "table1": [*_TABLE_1], "wegener": [*_WEGENER]}

_CUT_SHORT = "fig7", "fig8"
_STAMP = "options.json"


def reproduce(
    names: Sequence[str], out: Path, size: Size = "default", **options: Any
) -> Iterator[tuple[Path, Findings]]:
    """Check everything, then run each experiment into a folder of `out`. See `Lab` for options."""
    labs = [_lab(name, out, size, options) for name in _expanded(names)]
    _check_options(labs, size, options.get("ising"))
    for lab in labs:
        _check_folder(lab)
    for lab in labs:
        lab.folder.mkdir(parents=True, exist_ok=True)
        (lab.folder / _STAMP).write_text(_stamp(lab), encoding="utf-8")
        findings = EXPERIMENTS[lab.name](lab)
        findings = findings.provisional() if size == "quick" else findings
        findings.save(lab.folder)
        yield lab.folder, findings


def _expanded(names: Sequence[str]) -> list[str]:
    choices = "fig1 to fig8, table1, all (those together) or wegener"
    if not names:
        raise InputError(f"name an experiment: {choices}")
    for name in names:
        if name not in EXPERIMENTS and name not in GROUPS:
            raise InputError(unknown("experiment", name, [*GROUPS, *EXPERIMENTS]))
    return list(dict.fromkeys(one for name in names for one in GROUPS.get(name, [name])))


def _lab(name: str, out: Path, size: Size, options: dict[str, Any]) -> Lab:
    if size == "full" and name not in _CUT_SHORT:
        size = "default"
    folder = out.expanduser() / (name if size == "default" else f"{name}-{size}")
    lab = Lab(name, folder, size, **options)
    return lab if name == "fig7" else replace(lab, ising=None)


def _check_options(labs: list[Lab], size: Size, ising: Path | None) -> None:
    if size == "full" and all(lab.size != "full" for lab in labs):
        raise InputError("--full is for fig7 and fig8; the others have their full size by default")
    if ising and not any(lab.ising for lab in labs):
        raise InputError("--ising is for fig7")
    for lab in labs:
        checked_seed(lab.seed)
        if lab.jobs is not None and lab.jobs < 1:
            raise InputError(f"jobs must be at least 1, not {lab.jobs}")
        if lab.ising:
            np_hard.spin_glasses(lab).plan()


def _stamp(lab: Lab) -> str:
    instances = {"ising": "files"} if lab.ising else {}
    version = importlib.metadata.version("ioh-lambda")
    return json.dumps({"seed": lab.seed, "version": version, **instances})


def _check_folder(lab: Lab) -> None:
    """The same options give the same files. Anything else in their place would be lost."""
    stamp = lab.folder / _STAMP
    for place in (lab.folder, *lab.folder.parents):
        if place.exists() and not place.is_dir():
            raise InputError(f"{place} is a file, not a folder")
    if stamp.exists():
        if (made_with := stamp.read_text(encoding="utf-8", errors="replace")) != _stamp(lab):
            raise InputError(f"{lab.folder} was made with {made_with}: give another --out")
    elif lab.folder.exists() and any(lab.folder.iterdir()):
        raise InputError(f"{lab.folder} holds other files: give another --out")
