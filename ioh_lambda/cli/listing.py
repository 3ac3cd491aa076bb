"""`ioh-lambda list`."""

import inspect
import typing
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ioh_lambda.cli.display import showing_notes
from ioh_lambda.errors import InputError

if TYPE_CHECKING:
    from ioh_lambda.registry import Kind
    from ioh_lambda.settings import Setting

_KINDS: "tuple[Kind, ...]" = ("algorithm", "problem")


def list_plugins(name: str | None = None, /) -> None:
    """Show the algorithms and problems, with their settings.

    Parameters
    ----------
    name
        Show this one in full.
    """
    with showing_notes():
        if name is None:
            _print_all()
        else:
            _print_one(name)


def _print_all() -> None:
    from ioh_lambda import Controller, Problem, registry
    from ioh_lambda.study.suites import SUITES

    plugins = registry.installed()
    for kind, base, option in zip(_KINDS, (Controller, Problem), ("-a", "-p"), strict=True):
        print(f"{kind.capitalize()}s ({option})")
        shared = base.declared_settings()
        for name in plugins.names(kind):
            try:
                cls = plugins.find(kind, name).cls
            except InputError as error:
                print(f"  {name}\n      {error}")
                continue
            declared = cls.declared_settings()
            own = [_default(key, one) for key, one in declared.items() if key not in shared]
            summary = inspect.cleandoc(cls.__doc__ or "").partition("\n")[0]
            print(f"  {name}{':' if own else ''}{','.join(own)}\n      {summary}".rstrip())
        print(f"\nSettings of every {base.__name__.lower()}")
        _print_settings(shared)
        print()
    print(f"Suites (--suite)\n  {', '.join(SUITES)}")


def _print_one(name: str) -> None:
    from ioh_lambda import registry
    from ioh_lambda.settings import unknown
    from ioh_lambda.specs import parse

    plugins, bare = registry.installed(), parse(name).name
    kinds = [kind for kind in _KINDS if bare in plugins.names(kind)]
    if not kinds and ".py:" not in bare:
        known = [one for kind in _KINDS for one in plugins.names(kind)]
        raise InputError(unknown("name", bare, known))
    for kind in kinds or _KINDS[:1]:
        cls = type(registry.configure(kind, name))
        owner = f" from {plugins.find(kind, bare).owner}" if kinds else ""
        print(f"{bare}: {kind}{owner}\n\n{inspect.cleandoc(cls.__doc__ or '')}\n\nSettings")
        _print_settings(cls.declared_settings())
        if kind == "algorithm":
            _print_abilities(name)


def _print_abilities(name: str) -> None:
    from ioh_lambda.testing import abilities

    print(flush=True)
    try:
        print(*abilities(name), sep="\n")
    except InputError as error:  # It may have a setting without a default.
        print(f"Give its settings, as in a spec, to see whether it is compiled ({error}).")


def _print_settings(settings: "Mapping[str, Setting]") -> None:
    defaults = {name: _default(name, setting) for name, setting in settings.items()}
    width = max(map(len, defaults.values()), default=0)
    for name, setting in settings.items():
        limits = [f"{relation.replace('_', ' ')} {bound}" for relation, bound in setting.bounds]
        limits += filter(None, [" | ".join(_words(setting.kind))])
        note = f" ({', '.join(limits)})" if limits else ""
        print(f"  {defaults[name]:{width}}  {(setting.doc + note).strip()}".rstrip())


def _words(kind: object) -> list[str]:
    """The words that a setting can be."""
    if isinstance(kind, str):
        return [kind]
    return [word for part in typing.get_args(kind) for word in _words(part)]


def _default(name: str, setting: "Setting") -> str:
    value = setting.default
    if value is ...:
        return f"{name}=…"
    return f"{name}={str(value).lower() if isinstance(value, bool | None) else value}"
