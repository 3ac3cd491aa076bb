"""`ioh-lambda new-plugin`."""

import importlib.metadata
import keyword
import re
import sys
from pathlib import Path

from ioh_lambda.errors import InputError

_TEMPLATE = Path(__file__).with_name("plugin_template")


def new_plugin(name: str, /) -> None:
    """Write the installable package ./NAME, with a working controller of that name and a test.

    Parameters
    ----------
    name
        Lower-case words joined by hyphens, such as my-rule.
    """
    import jinja2

    from ioh_lambda import registry

    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name):
        raise InputError(f"{name!r} cannot be a name: use lower-case words joined by hyphens")
    if name in registry.installed().names("algorithm"):
        raise InputError(f"an algorithm named {name} is already installed")
    folder = Path(name)
    if folder.exists():
        raise InputError(f"./{name} already exists")
    module = name.replace("-", "_")
    class_name = module.title().replace("_", "")
    if module in _taken_modules() or class_name in (
        "Controller",
        "Outcome",
        "Random",
        "Step",
        "None",
        "True",
        "False",
    ):
        raise InputError(f"{name} would hide another Python name; try {name}-rule")
    for source in sorted(_TEMPLATE.glob("*.jinja")):
        text = jinja2.Template(source.read_text("utf-8"), keep_trailing_newline=True).render(
            name=name, module=module, class_name=class_name
        )
        folder.mkdir(exist_ok=True)
        (folder / source.stem.replace("MODULE", module)).write_text(text, "utf-8")
    print(
        f"Wrote ./{name}. The rule is in {folder / module}.py. Next:\n\n"
        f"  pip install -e ./{name}\n"
        f"  ioh-lambda check {name}\n"
        f"  ioh-lambda run -a {name} -a reset -p jump:n=40,k=3 --runs 100"
    )


def _taken_modules() -> set[str]:
    installed = importlib.metadata.packages_distributions()
    return {"ioh_lambda", *keyword.kwlist, *sys.stdlib_module_names, *installed}
