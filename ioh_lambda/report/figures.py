"""The report's figures, each drawn once for the page and once as a PDF."""

import base64
import io
import multiprocessing
import warnings
from collections.abc import Callable
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

from ioh_lambda.study.pool import FORKS, available_cores, leave_signals_to_parent

Drawing = Callable[[], Figure]

# Text stays text: the browser draws it, and a PDF holds TrueType, which publishers ask for.
_OPTIONS = {"svg.fonttype": "none", "svg.hashsalt": "", "pdf.fonttype": 42, "text.usetex": False}
_FEWEST_FOR_A_POOL = 4

# What forked processes inherit. An analysis holds a connection, and cannot be pickled.
_pending: dict[Path, Drawing] = {}


def render(drawings: dict[Path, Drawing]) -> dict[Path, str]:
    """Write each PDF, and return each picture as a data URL. Drawings must read no database."""
    _pending.update(drawings)
    try:
        if not FORKS or len(drawings) < _FEWEST_FOR_A_POOL:
            return dict(zip(drawings, map(_render, drawings), strict=True))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*use of fork", DeprecationWarning)
            processes = min(available_cores(), len(drawings))
            pool = multiprocessing.get_context("fork").Pool(processes, leave_signals_to_parent)
        with pool:
            return dict(zip(drawings, pool.map(_render, drawings, chunksize=1), strict=True))
    finally:
        _pending.clear()


def _render(pdf: Path) -> str:
    svg = io.BytesIO()
    with mpl.rc_context(_OPTIONS), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = _pending[pdf]()
        figure.savefig(pdf, metadata={"CreationDate": None})
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
