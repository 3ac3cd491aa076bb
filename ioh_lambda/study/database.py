"""The SQLite file of a results folder, and its format version."""

import sqlite3
from pathlib import Path

from ioh_lambda.errors import InputError

FORMAT = 1
DATABASE = "results.sqlite"

# "iohl" as SQLite's application id, which tells our files from other databases.
_APPLICATION = 0x696F686C
_BUSY_SECONDS = 600


def connect(folder: Path | None, create: bool = False) -> sqlite3.Connection:
    """Open a folder's database, or a new one in memory.

    It keeps SQLite's rollback journal: a write-ahead log does not work on network file systems.
    A reader opens it for writing too, if it may, to undo the last commit of a killed writer.
    """
    if folder is None:
        return _initialised(sqlite3.connect(":memory:", check_same_thread=False))
    path = folder / DATABASE
    if not (create or path.is_file()):
        raise InputError(f"{folder} holds no results: there is no {DATABASE}")
    try:
        connection = sqlite3.connect(path, timeout=_BUSY_SECONDS, check_same_thread=False)
        is_empty = not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
    except sqlite3.DatabaseError as error:
        raise InputError(f"cannot open {path}: {error}") from None
    if is_empty and create:
        return _initialised(connection)
    application, version = connection.execute(
        "SELECT * FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application == _APPLICATION and version <= FORMAT:
        return connection
    connection.close()
    if application != _APPLICATION:
        raise InputError(f"{path} holds no results of ioh-lambda")
    raise InputError(f"{path} has format {version}, which needs a newer ioh-lambda")


def _initialised(connection: sqlite3.Connection) -> sqlite3.Connection:
    schema = Path(__file__).with_name("schema.sql").read_text()
    stamp = f"PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {FORMAT};"
    connection.executescript(f"BEGIN; {stamp} {schema} COMMIT;")
    return connection
