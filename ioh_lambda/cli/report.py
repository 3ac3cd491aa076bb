"""`ioh-lambda report` and `ioh-lambda export`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ioh_lambda.cli.display import say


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
