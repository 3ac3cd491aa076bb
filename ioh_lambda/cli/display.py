"""What the commands show while they work. It goes to standard error."""

import contextlib
import datetime
import logging
import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ioh_lambda.study.session import Progress

_LINE_SECONDS = 10
_BAR_SECONDS = 0.1


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


@contextlib.contextmanager
def showing_notes() -> Iterator[None]:
    """Show what the package logs, such as that it is compiling."""
    logger, handler = logging.getLogger("ioh_lambda"), _Notes()
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


class ProgressDisplay(contextlib.ExitStack):
    """A bar on a terminal, and elsewhere a line now and then. Pass it as a study's `progress`."""

    def __init__(self) -> None:
        super().__init__()
        self.last: Progress | None = None
        self._bar: Any = None
        self._began = self._shown = time.monotonic()

    def __call__(self, progress: "Progress") -> None:
        if self.last is not progress:
            self._begin(progress)
        now = time.monotonic()
        if now > self._shown + (_BAR_SECONDS if self._bar else _LINE_SECONDS):
            self._shown = now
            self._show(progress)

    def _begin(self, progress: "Progress") -> None:
        self.close()
        self.last, self._began = progress, time.monotonic()
        self._shown = self._began
        stored = f", of which {progress.stored:,} are stored already" if progress.stored else ""
        say(f"{plural(progress.total, 'run')} with seed {progress.seed}{stored}")
        if sys.stderr.isatty():
            from rich import progress as bars
            from rich.console import Console

            # With no thread of its own, the bar is safe to fork under.
            self._bar = bars.Progress(
                bars.BarColumn(),
                bars.TextColumn("{task.description}"),
                console=Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
            )
            self.enter_context(self._bar)
            self._bar.add_task("", total=progress.total)
            self._show(progress)

    def _show(self, progress: "Progress") -> None:
        failed = f", {progress.failed:,} failed" if progress.failed else ""
        spent = datetime.timedelta(seconds=round(time.monotonic() - self._began))
        text = (
            f"{progress.done:,}/{progress.total:,} runs{failed}, "
            f"{progress.evaluations:.3g} evaluations, {spent}"
        )
        if self._bar:
            self._bar.update(0, completed=progress.done, description=text, refresh=True)
        else:
            say(text)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
