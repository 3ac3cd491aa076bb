"""The IOHanalyzer tree, as `ioh.logger.Analyzer` writes it.

That logger cannot serve a study: it overflows at 2^31 evaluations, escapes no name, and rewrites
its JSON after every run.
"""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from ioh_lambda.study.filenames import file_names, safe_name
from ioh_lambda.study.results import LOG, Results, StoredCell

# IOHanalyzer picks its reader by this, so it is the version of ioh whose format we write.
_VERSION = "0.4.2"
_HEADER = " ".join(LOG.names or ()) + "\n"
_LINE = "%d %.10f %.10f %.10f %.10f\n"
_RUN = '\t\t\t{"instance": %d, "evals": %d, "best": {"evals": %d, "y": %s, "x": [%s]}}'
_LINES_A_WRITE = 10_000

_BITS_OF_BYTE = [", ".join(f"{byte:08b}") for byte in range(256)]


def write_tree(results: Results, root: Path) -> None:
    """One folder for each algorithm, and in it one JSON file for each function."""
    groups: dict[tuple[str, int], dict[int, StoredCell]] = {}
    for cell in results.cells:
        groups.setdefault((cell.algorithm, cell.function_id), {})[cell.series] = cell
    folders = file_names(cell.algorithm for cell in results.cells)
    root.mkdir()
    for (algorithm, _), cells in groups.items():
        _write_function(results, list(cells.values()), root / folders[algorithm])


def _write_function(results: Results, cells: list[StoredCell], folder: Path) -> None:
    sizes = {cell.series: {n for (n,) in results.rows(cell, "n")} for cell in cells}
    dimensions = sorted(set().union(*sizes.values()))
    if not dimensions:
        return
    first = cells[0]
    stem = f"f{first.function_id}_{safe_name(first.function_name)}"
    (folder / f"data_{stem}").mkdir(parents=True)
    with (folder / f"IOHprofiler_{stem}.json").open("w", newline="") as index:
        index.write(_preamble(first))
        for n in dimensions:
            path = f"data_{stem}/IOHprofiler_f{first.function_id}_DIM{n}.dat"
            index.write(",\n" if n != dimensions[0] else "")
            index.write(f'\t\t{{"dimension": {n},\n\t\t"path": "{path}",\n\t\t"runs": [\n')
            with (folder / path).open("w", newline="") as data:
                runs = _runs(results, [cell for cell in cells if n in sizes[cell.series]], n)
                _write_scenario(runs, index, data)
            index.write("\n\t\t]}")
        index.write("\n\t]\n}\n")


def _preamble(cell: StoredCell) -> str:
    facts = {
        "version": _VERSION,
        "suite": "unknown_suite",
        "function_id": cell.function_id,
        "function_name": cell.function_name,
        "maximization": cell.maximise,
        "algorithm": {"name": cell.algorithm, "info": cell.algorithm_spec},
        "attributes": LOG.names,
    }
    lines = "".join(f'\t"{key}": {json.dumps(value)},\n' for key, value in facts.items())
    return f'{{\n{lines}\t"scenarios": [\n'


def _runs(results: Results, cells: list[StoredCell], n: int) -> Iterator[tuple[Any, ...]]:
    names = "n", "instance", "evaluations", "best_at", "raw_best", "x", "log"
    return (row for cell in cells for row in results.rows(cell, *names) if row[0] == n)


def _write_scenario(runs: Iterator[tuple[Any, ...]], index: TextIO, data: TextIO) -> None:
    separator = ""
    for n, instance, evaluations, best_at, best, x, log in runs:
        bits = ", ".join([_BITS_OF_BYTE[byte] for byte in x])[: 3 * n - 2]
        index.write(separator + _RUN % (instance, evaluations, best_at, _number(best), bits))
        separator = ",\n"
        data.write(_HEADER)
        rows = np.frombuffer(log, LOG)
        for start in range(0, len(rows), _LINES_A_WRITE):
            part = rows[start : start + _LINES_A_WRITE].tolist()
            data.write("".join([_LINE % row for row in part]))


def _number(value: float | None) -> str:
    """JSON has no word for infinity, but its readers round to it."""
    if value is None:
        return "null"
    return repr(value) if math.isfinite(value) else "1e999" if value > 0 else "-1e999"
