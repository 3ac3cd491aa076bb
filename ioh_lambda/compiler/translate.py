"""numba copies of plain functions, which call each other's copies."""

import inspect
from collections.abc import Callable
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba

from ioh_lambda.compiler.guards import add_guards
from ioh_lambda.compiler.layout import Layout
from ioh_lambda.compiler.object_type import ObjectType, new_object_type
from ioh_lambda.compiler.parts import PartCompiler
from ioh_lambda.compiler.survey import STAND_INS, Survey, references, translatable

# The package's own code checks its input beforehand and never allocates. Anyone else's keeps
# Python's IndexError and ZeroDivisionError, and gets the checks in guards.py.
_OWN = {"_nrt": False, "error_model": "numpy", "boundscheck": False}
_FOREIGN = {"_nrt": True, "error_model": "python", "boundscheck": True}
_INTERNAL = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def options_for(survey: Survey) -> dict[str, Any]:
    own = all(str(one.__module__).startswith("ioh_lambda.") for one in survey.functions)
    return _OWN if own else _FOREIGN


def part_options(survey: Survey) -> dict[str, Any]:
    """The options of the functions inside an entry."""
    options = options_for(survey)
    return options | _INTERNAL | ({"pipeline_class": PartCompiler} if options is _OWN else {})


class Translator:
    """Makes the numba functions and types of one entry."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._options = part_options(survey)
        self._dispatchers: dict[FunctionType, Any] = {}
        self._types: dict[Layout, ObjectType] = {}

    def value(self, value: Any) -> Any:
        """What compiled code should see in place of a global."""
        function = translatable(value)
        if function is not None:
            return self._dispatcher(function)
        if type(value) in STAND_INS:
            return STAND_INS[type(value)](*value)
        return value

    def object_type(self, layout: Layout) -> ObjectType:
        if layout not in self._types:
            nested = {
                name: self.object_type(kind)
                for name, kind in layout.fields
                if isinstance(kind, Layout)
            }
            tag = f"{self._survey.fingerprint}_{len(self._types)}"
            made = self._types[layout] = new_object_type(layout, tag, nested)
            for name, member in self._survey.members(layout).items():
                self._add_member(made, name, member)
        return self._types[layout]

    def _add_member(self, owner: ObjectType, name: str, member: Any) -> None:
        function = translatable(member.fget if isinstance(member, property) else member)
        if function is None or name in owner.kinds:
            return
        dispatcher = self._dispatcher(function)
        options = self._options_of(function)
        if isinstance(member, property):
            owner.add_property(name, dispatcher.py_func, options)
        elif isinstance(member, staticmethod):
            owner.add_method(name, _ignoring_self(dispatcher), options)
        else:
            owner.add_method(name, dispatcher.py_func, options)

    def _options_of(self, function: FunctionType) -> dict[str, Any]:
        return self._options | {"forceinline": not getattr(function, "out_of_line", False)}

    def _dispatcher(self, function: FunctionType) -> Any:
        if function in self._dispatchers:
            return self._dispatchers[function]
        scope = dict(function.__globals__)
        enclosed = inspect.getclosurevars(function).nonlocals if function.__closure__ else {}
        cells = {name: CellType(enclosed.get(name)) for name in function.__code__.co_freevars}
        twin = FunctionType(function.__code__, scope, closure=tuple(cells.values()))
        twin.__defaults__, twin.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
        # numba links machine code by name, so each version of a function needs a name of its own.
        twin.__qualname__ = f"{function.__name__}_{self._survey.fingerprint}"
        # Cached code imports its functions' modules, and a script's may be gone by then.
        twin.__module__ = __name__
        if not str(function.__module__).startswith("ioh_lambda."):
            add_guards(twin)
        self._dispatchers[function] = numba.njit(twin, **self._options_of(function))
        if function in STAND_INS.values():
            return self._dispatchers[function]
        replaced = ModuleType("names")
        for name, value in references(function).items():
            _assign(replaced, name, self.value(value))
        for root in {name[0] for name in references(function)}:
            if root in cells:
                cells[root].cell_contents = getattr(replaced, root)
            else:
                scope[root] = getattr(replaced, root)
        return self._dispatchers[function]


def _assign(namespace: ModuleType, name: tuple[str, ...], value: object) -> None:
    for part in name[:-1]:
        namespace = vars(namespace).setdefault(part, ModuleType(part))
    setattr(namespace, name[-1], value)


def _ignoring_self(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda _self, *arguments: function(*arguments)
