"""Compiled entries: functions of two mirrored objects, cached under their code's fingerprint."""

import contextlib
import logging
import time
import warnings
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple, TypeVar

import numba
from numba.extending import overload

from ioh_lambda.compiler.diagnosis import NotCompilable, diagnose
from ioh_lambda.compiler.layout import Layout, layout_of
from ioh_lambda.compiler.survey import Survey
from ioh_lambda.compiler.translate import Translator, options_for, part_options

F = TypeVar("F", bound=Callable[..., Any])

_OUR_PACKAGES = "ioh_lambda.", "ioh_lambda_plugins."

logger = logging.getLogger(__name__)


class Entry(NamedTuple):
    """Machine code, called with the addresses of two objects."""

    call: Callable[[int, int], None]
    address: int


_Key = tuple[object, tuple[Layout, ...]]
_by_fingerprint: dict[str, Entry | NotCompilable] = {}
_by_layout: dict[_Key, Entry] = {}
_seconds_compiling: list[float] = []


def running_clock() -> float:
    """Seconds on a clock that stands still while code is compiled or read from the cache."""
    return time.perf_counter() - sum(_seconds_compiling)


def out_of_line(function: F) -> F:
    """Mark a long, rarely run function, so that it is not inlined into its callers."""
    function.out_of_line = True  # type: ignore[attr-defined]
    return function


def compile_entry(function: Callable[[Any, Any], None], first: object, second: object) -> Entry:
    """Compile `function(first, second)` for mirrored objects, or raise NotCompilable."""
    layouts = layout_of(first), layout_of(second)
    if (function, layouts) in _by_layout:
        return _by_layout[function, layouts]
    survey = Survey(function, layouts)
    if survey.fingerprint not in _by_fingerprint:
        began = time.perf_counter()
        _by_fingerprint[survey.fingerprint] = _compile(function, layouts, survey)
        _seconds_compiling.append(time.perf_counter() - began)
    entry = _by_fingerprint[survey.fingerprint]
    if isinstance(entry, NotCompilable):
        raise entry
    # Users' globals can change between two calls, as in a notebook. Ours cannot.
    if all(str(one.__module__).startswith(_OUR_PACKAGES) for one in survey.functions):
        _by_layout[function, layouts] = entry
    return entry


def _body(first: int, second: int) -> None:
    """A placeholder, which each entry overloads with its own function."""


def _entry(first: int, second: int) -> None:
    _body(first, second)


def _compile(
    function: Any, layouts: tuple[Layout, ...], survey: Survey, cached: bool = True
) -> Entry | NotCompilable:
    options = options_for(survey)
    body = _renamed(_body, survey.fingerprint, {})

    def translate(first: Any, second: Any) -> Callable[[Any, Any], None]:
        # numba asks for this only when its cache has no such entry.
        logger.info("compiling %s (once; it is cached)", _subject(function, layouts[0]))
        translator = Translator(survey)
        compiled = translator.value(function)
        as_first, as_second = (translator.object_type(one).caster() for one in layouts)

        def implementation(first: Any, second: Any) -> None:
            compiled(as_first(first), as_second(second))

        implementation.__qualname__ = f"implementation_{survey.fingerprint}"
        return implementation

    made: list[Any] = []

    def translate_once(first: Any, second: Any) -> Any:
        if not made:
            made.append(translate(first, second))
        return made[0]

    overload(body, strict=False, jit_options=part_options(survey) | {"forceinline": True})(
        translate_once
    )
    # numba names a cache file after the function, which makes the fingerprint its key.
    template = _renamed(_entry, survey.fingerprint, {"_body": body})
    dispatcher = numba.njit(template, no_cfunc_wrapper=True, **options)
    with contextlib.suppress(RuntimeError):  # No folder is writable: compile every time.
        if cached:
            dispatcher.enable_caching()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", numba.NumbaWarning)
            dispatcher.compile("none(int64, int64)")
    except Exception as error:  # numba's refusals have no common base class.
        # A damaged cache or a full disk says nothing about the code.
        if cached and (not made or isinstance(error, OSError)):
            return _compile(function, layouts, survey, cached=False)
        return diagnose(error, survey)
    (result,) = dispatcher.overloads.values()
    code = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
    dispatcher.disable_compile()
    return Entry(dispatcher, code)


def _renamed(function: Any, fingerprint: str, scope: dict[str, Any]) -> FunctionType:
    twin = FunctionType(function.__code__, {"__name__": __name__, **scope})
    twin.__qualname__ = f"{function.__name__}_{fingerprint}"
    return twin


def _subject(function: object, layout: Layout) -> str:
    default = getattr(layout.cls, "compiled_as", layout.cls.__name__)
    return str(getattr(function, "compiled_as", default))
