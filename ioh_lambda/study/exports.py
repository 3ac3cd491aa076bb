"""The files that are made from a folder's database. Each appears whole or not at all."""

import contextlib
import csv
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ioh_lambda.study.analyzer import write_tree
from ioh_lambda.study.results import COLUMNS, Results


def export(folder: Path, archive: bool = False) -> None:
    """Write runs.csv, the IOHanalyzer tree and, if any run failed, failures.csv.

    They hold every run in the folder. An archive that is there already is kept up to date.
    """
    results = Results.open(folder)
    _write_csv(folder / "runs.csv", ["algorithm", "problem", *COLUMNS], _runs(results))
    (folder / "failures.csv").unlink(missing_ok=True)
    if any(results.failed_runs()):
        header = "algorithm", "problem", "run", "cause"
        _write_csv(folder / "failures.csv", header, results.failed_runs())
    with replacing(folder / "ioh") as tree:
        write_tree(results, tree)
    if archive or (folder / "ioh.zip").exists():
        with replacing(folder / "ioh.zip") as draft:
            shutil.make_archive(str(draft.with_suffix("")), "zip", folder, "ioh")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A place to write a file or a folder, which takes the place of `path` once it is complete."""
    draft, old = (path.with_name(f".{state}-{path.name}") for state in ("new", "old"))
    try:
        _remove(draft, old)
        yield draft
        if path.is_dir():
            path.rename(old)
        draft.replace(path)
    finally:
        _remove(draft, old)


def _remove(*paths: Path) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _runs(results: Results) -> Iterator[tuple[object, ...]]:
    for cell in results.cells:
        for *numbers, solved, seconds in results.rows(cell, *COLUMNS):
            yield cell.algorithm, cell.problem, *numbers, bool(solved), f"{seconds:.6g}"


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
