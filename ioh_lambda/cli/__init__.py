"""The `ioh-lambda` command. A command's module is imported only when it is called."""

import os
import signal
import sys
from collections.abc import Sequence

import cyclopts

from ioh_lambda.errors import InputError, RunError

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130

_COMMANDS = {
    "run": ("run:run", "Run algorithms on problems, a study file or a suite."),
    "report": ("report:report", "Write the report of a results folder."),
    "export": ("report:export", "Write a folder's runs.csv and IOHanalyzer tree again."),
    "list": ("listing:list_plugins", "Show the algorithms and problems, with their settings."),
    "expect": ("expect:expect", "Compute an expected runtime exactly."),
    "reproduce": ("reproduce:reproduce", "Repeat an experiment of the papers."),
    "new-plugin": ("new_plugin:new_plugin", "Write an installable package with a controller."),
    "check": ("check:check", "Check that an algorithm keeps the rules for plugins."),
}


def _version() -> str:
    import importlib.metadata

    return importlib.metadata.version("ioh-lambda")


def _app() -> cyclopts.App:
    app = cyclopts.App(
        name="ioh-lambda",
        help="Parameter control for evolutionary algorithms on bit strings.",
        help_format="plaintext",
        version=_version,
        result_action="return_value",
    )
    for position, (name, (target, summary)) in enumerate(_COMMANDS.items()):
        app.command(f"{__name__}.{target}", name=name, help=summary, sort_key=position)
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    # A batch system ends a job with SIGTERM, which should keep finished runs as Ctrl-C does.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        status = _app()(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except (InputError, cyclopts.CycloptsError) as error:
        return _fail(error, BAD_INPUT)
    except BrokenPipeError:  # As in `ioh-lambda list | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except (RunError, OSError) as error:
        return _fail(error, FAILED)
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        signal.signal(signal.SIGTERM, before)
    return status if isinstance(status, int) else 0


def _fail(error: Exception, status: int) -> int:
    print(f"error: {error}", file=sys.stderr)
    return status
