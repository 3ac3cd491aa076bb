"""Tune a controller's settings with Optuna, on the training set.

    python examples/auto/tune.py

To tune a controller of your own, change CONTROLLER and RANGES, and give your own study file.
"""

import argparse
from pathlib import Path

import numpy as np
import optuna
import pandas as pd
from score import family_erts

from ioh_lambda import Study

CONTROLLER = "auto"
RANGES = {
    "walk": (1.5, 8),
    "jump": (1, 8),
    "growth": (1.2, 4),
    "boldness": (1, 16),
    "tolerance": (0.5, 4),
    "persistence": (0.3, 1.2),
}


def spec_of(settings: dict[str, float]) -> str:
    return f"{CONTROLLER}:" + ",".join(f"{name}={value}" for name, value in settings.items())


def mean_log_ert(training: Study, trial: optuna.Trial) -> float:
    settings = {name: trial.suggest_float(name, *ends, log=True) for name, ends in RANGES.items()}
    # Other numbers in the settings need no new compilation, so one process runs trials quickly.
    study = training.replace(algorithms=spec_of(settings), seed=trial.number)
    results = study.run(jobs=1, logs=False)
    if not results.failures.empty:
        raise RuntimeError(f"some runs failed:\n{results.failures}")
    return float(np.log(family_erts(results.runs).to_numpy()).mean())


def tune(training: Study, trials: int) -> str:
    """The spec with the median settings of the best tenth of the trials, to two digits.

    Trials are noisy, so the single best one is mostly the luckiest.
    """
    search = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=0))
    search.optimize(lambda trial: mean_log_ert(training, trial), n_trials=trials)
    best = sorted(search.trials, key=lambda trial: trial.value)[: max(trials // 10, 1)]
    medians = pd.DataFrame(trial.params for trial in best).median()
    return spec_of({name: float(f"{value:.2g}") for name, value in medians.items()})


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("study", nargs="?", default=Path(__file__).with_name("training.toml"))
    parser.add_argument("--trials", type=int, default=200)
    options = parser.parse_args(arguments)
    print(tune(Study.from_file(options.study), options.trials))


if __name__ == "__main__":
    main()
