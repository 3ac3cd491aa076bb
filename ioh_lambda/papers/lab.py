"""Where and at what size the study files are run."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ioh_lambda.errors import RunError
from ioh_lambda.papers.runs import Runs
from ioh_lambda.study.api import Study
from ioh_lambda.study.design import ProblemEntry
from ioh_lambda.study.session import Watcher

Size = Literal["quick", "default", "full"]

STUDIES = Path(__file__).with_name("studies")
QUICK_RUNS = 10
QUICK_SIZES = 2


@dataclass(frozen=True)
class Lab:
    """What one experiment is run with. `ising` is a folder of the original spin glasses."""

    name: str
    folder: Path
    size: Size = "default"
    seed: int = 1
    ising: Path | None = None
    jobs: int | None = None
    client: Any = None
    progress: Watcher | None = None

    def sizes(self, *values: int) -> tuple[int, ...]:
        return values[:QUICK_SIZES] if self.size == "quick" else values

    def study(self) -> Study:
        """The experiment's study file. Its quick form has few runs, on the first sizes."""
        study = Study.from_file(STUDIES / f"{self.name}.toml").replace(seed=self.seed)
        if self.size != "quick":
            return study
        return study.replace(runs=QUICK_RUNS, problems=list(map(_smaller, study.design.problems)))

    def run(
        self, study: Study | None = None, resumable: bool = False, largest_lambda: bool = False
    ) -> Runs:
        """Make the runs, and write them beside a copy of the study file.

        Only a resumable study gets a results folder, because that holds every improvement of every
        run: for Figure 5, gigabytes.
        """
        study = study or self.study()
        store = self.folder / "results" if resumable else None
        results = study.run(
            store, jobs=self.jobs, client=self.client, logs=largest_lambda, progress=self.progress
        )
        for algorithm, problem, number, cause in results.failed_runs():
            raise RunError(f"{self.name}: run {number} of {algorithm} on {problem} failed: {cause}")
        frame = results.runs
        if largest_lambda:  # The one-fifth rule peaks at an improvement, and those are logged.
            logs = (log for cell in results.cells for log in results.logs(cell))
            frame = frame.assign(largest_lambda=[np.nanmax(log["lambda"]) for log in logs])
        shutil.copyfile(STUDIES / f"{self.name}.toml", self.folder / "study.toml")
        frame.to_csv(self.folder / "runs.csv", index=False, float_format="%.15g")
        return Runs(study.design.title, frame, study.plan())


def _smaller(problem: ProblemEntry) -> ProblemEntry:
    grids = problem.sweep[:QUICK_SIZES]
    sweep = [{name: values[:QUICK_SIZES] for name, values in grid.items()} for grid in grids]
    return problem.model_copy(update={"sweep": sweep})
