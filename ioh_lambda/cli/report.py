"""`ioh-lambda report` and `ioh-lambda export`."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from ioh_lambda.cli.display import say


def report(
    folder: Path,
    /,
    *,
    correction: Literal["bonferroni", "holm"] = "bonferroni",
    alpha: float = 0.01,
) -> None:
    """Write the report of a results folder: report.html, and figures and tables in report/.

    Parameters
    ----------
    folder
        The folder that `run` wrote to. The study may still be running.
    correction
        The correction for comparing one algorithm with several.
    alpha
        The level of significance.
    """
    from ioh_lambda.report import write_report

    say(f"report in {write_report(folder, correction=correction, alpha=alpha)}")


def export(
    folder: Path, /, *, archive: Annotated[bool, Parameter(name="--zip", negative=())] = False
) -> None:
    """Write a folder's runs.csv and IOHanalyzer tree again, from the runs that it holds.

    Parameters
    ----------
    folder
        The folder that `run` wrote to.
    archive
        Also write ioh.zip, to upload to IOHanalyzer.
    """
    from ioh_lambda.study import database, exports, store

    database.connect(folder).close()
    with store.exclusive(folder):
        exports.export(folder, archive)
    say(f"runs in {folder / 'runs.csv'}, IOHanalyzer data in {folder / 'ioh'}")
