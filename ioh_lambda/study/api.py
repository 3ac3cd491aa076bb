"""Studies from Python."""

import contextlib
import functools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ioh_lambda.engine.optimizer import checked_seed
from ioh_lambda.errors import InputError, RunError
from ioh_lambda.problems.task import MOST_EVALUATIONS, Budget
from ioh_lambda.specs import whole_number
from ioh_lambda.study.admission import admit
from ioh_lambda.study.database import DATABASE
from ioh_lambda.study.design import Design, read_design
from ioh_lambda.study.exports import export
from ioh_lambda.study.plan import Cell, plan
from ioh_lambda.study.pool import available_cores
from ioh_lambda.study.results import Results
from ioh_lambda.study.session import Session, Watcher
from ioh_lambda.study.store import Store, open_store

if TYPE_CHECKING:
    import pandas as pd

Folder = str | os.PathLike[str] | None

_MOST_JOBS = 1024
# A database of this size is exported in a fraction of the second that Ctrl-C may take.
_QUICK_EXPORT_BYTES = 2**21


class Study:
    """Algorithms on problems. The arguments are the keys of a study file.

    An algorithm or a problem is a spec, a class, an instance, or a dict such as
    `{"spec": "jump:k=4", "label": "Jump {n}", "sweep": {"n": [20, 40]}}`. A problem may also be
    an ioh problem.
    """

    def __init__(self, algorithms: Any = (), problems: Any = (), **keys: Any) -> None:
        self.design = Design.checked({"algorithms": algorithms, "problems": problems, **keys})
        self._folder: Path | None = None

    @classmethod
    def from_file(cls, file: str | os.PathLike[str]) -> Self:
        """Read a TOML study file. Paths in it start from the file's folder."""
        study = cls(**dict(read_design(file)))
        study._folder = Path(file).absolute().parent
        return study

    def replace(self, **keys: Any) -> Self:
        """A study with other values for some keys. `runs` and `budget` apply to every problem."""
        study = type(self)(**{**dict(self.design), **keys})
        cleared = dict.fromkeys(keys.keys() & {"runs", "budget"})
        problems = [entry.model_copy(update=cleared) for entry in study.design.problems]
        study.design = study.design.model_copy(update={"problems": problems})
        study._folder = self._folder
        return study

    def extended(self, algorithms: Any = (), problems: Any = ()) -> Self:
        """A study with more algorithms or problems."""
        more = Study(algorithms, problems).design
        return self.replace(
            algorithms=self.design.algorithms + more.algorithms,
            problems=self.design.problems + more.problems,
        )

    @functools.cached_property
    def cells(self) -> list[Cell]:
        """Each algorithm on each problem, checked. This is worked out once."""
        checked_seed(self.design.seed)
        return plan(self.design, self._folder)

    def plan(self) -> "pd.DataFrame":
        """One row for each algorithm on each problem. Nothing is run."""
        import pandas as pd

        rows = [
            {
                "algorithm": cell.algorithm.label,
                "problem": cell.subject.label,
                "n": cell.n,
                "runs": cell.runs,
                "budget": None if cell.allowed == MOST_EVALUATIONS else cell.allowed,
                "algorithm_spec": cell.algorithm.spec,
                "problem_spec": cell.subject.spec,
                "algorithm_settings": cell.algorithm_settings,
                "problem_settings": cell.subject.settings(),
            }
            for cell in self.cells
        ]
        return pd.DataFrame(rows).astype({"budget": "Int64"})

    def run(
        self,
        out: Folder = None,
        *,
        jobs: int | None = None,
        client: Any = None,
        logs: bool = True,
        archive: bool = False,
        progress: Watcher | None = None,
    ) -> Results:
        """Make the runs that `out` does not hold yet. A run that fails is listed in `.failures`.

        `jobs` is the number of processes, by default one for each core. `client` is a Dask client,
        or a scheduler's address. Without `out`, `logs=False` saves the memory of the runs' logs.
        `archive` also writes ioh.zip. `progress` is called several times a second.
        """
        if archive and out is None:
            raise InputError("an archive needs a folder for the results")
        processes = (
            available_cores() if jobs is None else whole_number("jobs", jobs, {}, _MOST_JOBS)
        )
        # Plugins and files may have changed since the last call.
        vars(self).pop("cells", None)
        cells, folder = self.cells, None if out is None else Path(out).expanduser()
        with _connected(client) as cluster, open_store(folder) as store:
            session = self._session(store, folder, progress)
            try:
                keep_log = logs or folder is not None
                session.run(processes, cluster, self.design.fast_forward, keep_log)
            except KeyboardInterrupt:
                if folder and (folder / DATABASE).stat().st_size < _QUICK_EXPORT_BYTES:
                    export(folder)
                raise
            if folder:
                export(folder, archive)
        asked = {(cell.algorithm.label, cell.subject.label): cell.runs for cell in cells}
        return Results(store.db, folder, asked)

    def _session(self, store: Store, folder: Path | None, progress: Watcher | None) -> Session:
        try:
            seed, series = admit(store.db, self.design, self.cells)
        except InputError as error:
            raise InputError(f"{folder}: {error}") from None
        return Session(store, self.cells, series, seed, progress)


@contextlib.contextmanager
def _connected(client: Any) -> Iterator[Any]:
    if not isinstance(client, str):
        yield client
        return
    from ioh_lambda.study.cluster import connect

    with connect(client) as own:
        yield own


def run(
    algorithms: Any,
    problems: Any,
    runs: int | None = None,
    seed: int | None = None,
    budget: Budget = None,
    jobs: int | None = 1,
    out: Folder = None,
    fast_forward: bool = True,
    client: Any = None,
) -> "pd.DataFrame":
    """Run each algorithm on each problem, and return one row for each run.

    `jobs=None` uses every core. With `out`, the runs are stored there, and stored ones are not
    made again. The seed is in the frame's `attrs`. If runs fail, the others are still made and
    stored, and then a RunError gives the first cause.
    """
    study = Study(
        algorithms, problems, runs=runs, seed=seed, budget=budget, fast_forward=fast_forward
    )
    results = study.run(out, jobs=jobs, client=client, logs=False)
    if failed := list(results.failed_runs()):
        algorithm, problem, number, cause = failed[0]
        others = f" (and {len(failed) - 1:,} more)" if len(failed) > 1 else ""
        raise RunError(f"run {number} of {algorithm} on {problem} failed{others}: {cause}")
    return results.runs
