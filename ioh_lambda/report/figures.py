"""The report's figures, each drawn once for the page and once for a PDF."""

import base64
import io
import multiprocessing
import warnings
from collections.abc import Callable
from pathlib import Path

import matplotlib as mpl
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from ioh_lambda.study.pool import FORKS, available_cores, leave_signals_to_parent

Drawing = Callable[[], Figure]

# Text stays text: the browser draws it, and a PDF holds TrueType, which publishers ask for.
_OPTIONS = {"svg.fonttype": "none", "svg.hashsalt": "", "pdf.fonttype": 42, "text.usetex": False}
_FEWEST_FOR_A_POOL = 10

# What forked processes inherit. An analysis holds a connection, and cannot be pickled.
_pending: dict[Path, list[Drawing]] = {}


def render(files: dict[Path, list[Drawing]]) -> dict[Path, list[str]]:
    """Write each PDF, and return its pages as data URLs. Drawings must read no database."""
    _pending.update(files)
    try:
        if not FORKS or sum(map(len, files.values())) < _FEWEST_FOR_A_POOL:
            return dict(zip(files, map(_render, files), strict=True))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*use of fork", DeprecationWarning)
            processes = min(available_cores(), len(files))
            pool = multiprocessing.get_context("fork").Pool(processes, leave_signals_to_parent)
        with pool:
            return dict(zip(files, pool.map(_render, files, chunksize=1), strict=True))
    finally:
        _pending.clear()


def _render(file: Path) -> list[str]:
    with mpl.rc_context(_OPTIONS), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        with PdfPages(file, metadata={"CreationDate": None}) as pdf:
            return [_add_page(pdf, draw()) for draw in _pending[file]]


def _add_page(pdf: PdfPages, figure: Figure) -> str:
    svg = io.BytesIO()
    figure.savefig(pdf, format="pdf")  # type: ignore[arg-type]
    figure.savefig(svg, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
