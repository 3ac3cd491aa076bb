"""`ioh-lambda run`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from ioh_lambda.cli import FAILED
from ioh_lambda.cli.display import ProgressDisplay, plural, say, showing_notes
from ioh_lambda.errors import InputError

if TYPE_CHECKING:
    from ioh_lambda.study.api import Study
    from ioh_lambda.study.results import Results

Flag = Annotated[bool, Parameter(negative=(), show_default=False)]

_MOST_CAUSES = 5


def run(
    study_file: Path | None = None,
    /,
    *,
    algorithm: Annotated[list[str] | None, Parameter(alias="-a", negative=())] = None,
    problem: Annotated[list[str] | None, Parameter(alias="-p", negative=())] = None,
    suite: str | None = None,
    size: Annotated[list[int] | None, Parameter(negative=())] = None,
    runs: str | None = None,
    seed: int | None = None,
    budget: str | None = None,
    out: Path | None = None,
    jobs: Annotated[int | None, Parameter(alias="-j")] = None,
    scheduler: str | None = None,
    fast_forward: bool | None = None,
    report: bool | None = None,
    archive: Annotated[Flag, Parameter(name="--zip")] = False,
    dry_run: Flag = False,
) -> int:
    """Run algorithms on problems, a study file or a suite.

    Parameters
    ----------
    study_file
        A TOML study. Options override its keys, and -a and -p add to its lists.
    algorithm
        A spec such as reset or capping:lambda_max=n/4. Repeat it for more.
    problem
        A spec such as jump:n=40,k=4. Repeat it for more.
    suite
        pbo, pbo-2019 or submodular.
    size
        The suite's n. Repeat it for more.
    runs
        Runs of each algorithm on each problem. The default is 30, or the suite's.
    seed
        The default is the folder's seed, or a new one.
    budget
        Evaluations a run, such as 1e6 or 100*n.
    out
        The folder for the results. The same command continues there. A study file or a suite
        goes to results/NAME by default.
    jobs
        Processes. The default is one for each core.
    scheduler
        The address of a Dask scheduler to run on.
    fast_forward
        Skip failing generations by their exact law. On by default.
    report
        Write report.html. On by default for a study file or a suite.
    archive
        Also write ioh.zip, to upload to IOHanalyzer.
    dry_run
        Check the study and show its plan, but run nothing.
    """
    from ioh_lambda.cli.tables import print_plan

    name = study_file.stem if study_file else suite
    out = out or (Path("results", name) if name else None)
    if out is None and (report or archive):
        raise InputError(f"{'--report' if report else '--zip'} needs --out")
    keys = {"suite": suite, "sizes": size, "runs": runs, "seed": seed, "budget": budget}
    with showing_notes():
        study = _study(study_file, algorithm, problem, keys | {"fast_forward": fast_forward})
        if dry_run:
            print_plan(study.cells)
            return 0
        with_report = bool(name) if report is None else report
        return run_study(study, out, with_report, jobs=jobs, client=scheduler, archive=archive)


def _study(
    file: Path | None,
    algorithms: list[str] | None,
    problems: list[str] | None,
    options: dict[str, Any],
) -> "Study":
    from ioh_lambda.study.api import Study

    study = Study.from_file(file) if file else Study()
    stated = {key: value for key, value in options.items() if value is not None}
    return study.replace(**stated).extended(algorithms or [], problems or [])


def run_study(study: "Study", out: Path | None, with_report: bool, **options: Any) -> int:
    """Run a study with a display, print the comparison, and return the exit status."""
    from ioh_lambda.cli.tables import print_comparison

    display = ProgressDisplay()
    try:
        with display:
            results = study.run(out, logs=False, progress=display, **options)
    except KeyboardInterrupt:
        kept = display.last.stored + display.last.finished if display.last else 0
        where = f"{plural(kept, 'run')} kept in {out}; the same command continues"
        say(f"interrupted: {where if out else 'nothing is stored without --out'}")
        raise
    print_comparison(results)
    if out:
        say(f"runs in {out / 'runs.csv'}, IOHanalyzer data in {out / 'ioh'}")
    if out and with_report and display.last and display.last.failed < display.last.total:
        from ioh_lambda.cli.report import report

        report(out)
    return _say_failures(results)


def _say_failures(results: "Results") -> int:
    causes: Counter[tuple[str, str]] = Counter()
    firsts: dict[tuple[str, str], str] = {}
    for algorithm, problem, number, cause in results.failed_runs():
        causes[algorithm, problem] += 1
        firsts.setdefault((algorithm, problem), f"run {number}: {cause}")
    for pair, count in list(causes.items())[:_MOST_CAUSES]:
        say(f"error: {plural(count, 'run')} of {' on '.join(pair)} failed; {firsts[pair]}")
    if len(causes) > _MOST_CAUSES:
        say(f"error: {plural(causes.total(), 'run')} failed in all")
    return FAILED if causes else 0
