"""Write docs/algorithms.md from the built-in algorithms' docstrings and settings."""

import inspect
from pathlib import Path

from ioh_lambda import registry
from ioh_lambda.control.controller import LOOP_SETTINGS, Controller

PAGE = Path(__file__).parents[1] / "docs" / "algorithms.md"

_INTRODUCTION = """\
# Algorithms

<!-- Made by scripts/catalogue.py. Edit the docstrings, then run it. -->

Give one as `-a name` or `-a name:key=value,...`. A number may be a formula in `n` and the problem's
settings. Every algorithm of the generation loop also takes the
[counting settings](controllers.md#counting). `ioh-lambda list NAME` shows the same as this page.
"""


def _shown(default: object) -> str:
    return str(default).lower() if isinstance(default, bool | None) else str(default)


def _section(name: str, cls: type) -> str:
    rows = [
        f"| `{key}` | `{_shown(one.default)}` | {one.doc} |"
        for key, one in cls.declared_settings().items()
        if key not in LOOP_SETTINGS or not issubclass(cls, Controller)
    ]
    table = ["", "| Setting | Default | Meaning |", "|---|---|---|", *rows] if rows else []
    return "\n".join([f"## {name}", "", inspect.cleandoc(cls.__doc__), *table, ""])


def text() -> str:
    plugins = registry.installed()
    found = {name: plugins.find("algorithm", name).cls for name in plugins.names("algorithm")}
    ours = {
        name: cls for name, cls in found.items() if cls.__module__.startswith("ioh_lambda_plugins")
    }
    return "\n".join([_INTRODUCTION, *(_section(name, cls) for name, cls in ours.items())])


if __name__ == "__main__":
    PAGE.write_text(text(), "utf-8")
