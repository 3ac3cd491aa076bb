"""What a study asks for. A study file, the command line and Python all fill in these records."""

import os
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import pydantic

from ioh_lambda.errors import InputError
from ioh_lambda.settings import unknown

DEFAULT_RUNS = 30
LARGEST_FILE = 10**7


def _listed(given: Any) -> Any:
    """One item stands for a list of one."""
    several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    return list(given) if several else [given]


def _entries(given: Any) -> Any:
    """A bare spec stands for a table that holds only that."""
    items = _listed(given)
    return [item if isinstance(item, Mapping | Entry) else {"spec": item} for item in items]


Values = Annotated[list[Any], pydantic.BeforeValidator(_listed), pydantic.Field(min_length=1)]
Sweep = Annotated[list[dict[str, Values]], pydantic.BeforeValidator(_listed)]
Label = Annotated[str, pydantic.StringConstraints(strip_whitespace=True, min_length=1)]


class _Table(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, given: Any) -> Any:
        for key in given if isinstance(given, Mapping) else ():
            if key in cls.model_fields:
                continue
            message = unknown("key", key, cls.model_fields)
            if issubclass(cls, Entry) and key in Design.model_fields:
                message = f"{key} belongs at the top, before the first [[table]]"
            raise ValueError(message)
        return given


class Entry(_Table):
    """An algorithm or a problem. Each table of `sweep` is a grid of values for its settings."""

    spec: Any
    label: Label | None = None
    sweep: Sweep = []


Algorithms = Annotated[list[Entry], pydantic.BeforeValidator(_entries)]


class ProblemEntry(Entry):
    """A problem, and whatever differs for it from the rest of the study."""

    instances: Values | None = None
    algorithms: Algorithms | None = None
    runs: Any = None
    budget: Any = None
    settings: dict[str, Any] = {}


class Design(_Table):
    """The keys of a study file."""

    title: str = ""
    algorithms: Algorithms = []
    problems: Annotated[list[ProblemEntry], pydantic.BeforeValidator(_entries)] = []
    suite: str | None = None
    sizes: Annotated[list[pydantic.PositiveInt], pydantic.BeforeValidator(_listed)] = []
    runs: Any = None
    seed: int | None = None
    budget: Any = None
    settings: dict[str, Any] = {}
    fast_forward: bool = True

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(given)
        except pydantic.ValidationError as error:
            fault = error.errors()[0]
            place = "".join(
                f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in fault["loc"]
            )
            message = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
            raise InputError(f"{place[1:]}: {message}" if place else message) from None


def read_design(file: str | os.PathLike[str]) -> Design:
    path = Path(file)
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"a study file may have at most {LARGEST_FILE:,} bytes")
        return Design.checked(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: TOML must be saved as UTF-8") from None
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{path}: {error}") from None
