"""`ioh-lambda expect`."""

import math
from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from ioh_lambda.cli.display import showing_notes
from ioh_lambda.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_MOST_VALUES = 100_000


@showing_notes()
def expect(
    *,
    algorithm: Annotated[str, Parameter(alias="-a")],
    problem: Annotated[str, Parameter(alias="-p")],
    sweep: str | None = None,
    plot: Path | None = None,
    json: Annotated[bool, Parameter(negative=())] = False,
) -> None:
    """Compute an expected runtime exactly, on a function of the number of ones.

    Parameters
    ----------
    algorithm
        A controller with finitely many states, such as reset or static:lam=4,start_ones=n-k.
    problem
        Such as jump:n=160,k=4.
    sweep
        A setting and its values, as lam=1..60, F=1.1..2..0.1 or k=[2,3,4]. Local minima are marked.
    plot
        With --sweep, the file for a plot, such as landscape.pdf.
    json
        Print JSON. A mean that is infinite or beyond a double's range is null.
    """
    from ioh_lambda.theory import expectation

    if plot is not None and (sweep is None or plot.exists()):
        raise InputError(f"{plot} already exists" if sweep else "--plot needs --sweep")
    if sweep is None:
        mean = expectation.expect(algorithm, problem)
        names = "evaluations", "generations", "log10_evaluations"
        if json:
            print(dumps(_finite({name: getattr(mean, name) for name in names})))
        else:
            print(f"evaluations  {_number(mean.log10_evaluations)}")
            print(f"generations  {_number(mean.log10_generations)}")
        return
    table = expectation.landscape(algorithm, problem, *_values(sweep, problem))
    print(dumps([_finite(row) for row in table.to_dict("records")]) if json else _text(table))
    if plot is not None:
        from ioh_lambda.report.landscapes import save_landscape

        save_landscape(table, f"{algorithm} on {problem}", plot)


def _values(sweep: str, problem: str) -> tuple[str, list[Any]]:
    from ioh_lambda.specs import arithmetic, parse

    name, _, text = (part.strip() for part in sweep.partition("="))
    n = parse(problem).values.get("n")
    names = {"n": arithmetic(n, {})} if n else {}
    try:
        parts = [arithmetic(part, names) for part in text.split("..")]
    except InputError as error:
        raise InputError(f"--sweep {sweep}: {error}") from None
    if len(parts) == 1 and isinstance(parts[0], list) and parts[0]:
        return name, parts[0]
    first, last, stride = [*parts, 1, 1][:3]
    if len(parts) not in (2, 3) or any(isinstance(part, list | str) for part in parts):
        raise InputError("write --sweep as name=first..last, first..last..step or [a,b,c]")
    if not (stride > 0 and 0 <= (last - first) / stride < _MOST_VALUES):
        raise InputError(f"--sweep {sweep} must rise, through at most {_MOST_VALUES:,} values")
    count = math.floor((last - first) / stride + 1e-9) + 1
    return name, [round(first + index * stride, 12) for index in range(count)]


def _finite(row: dict[str, Any]) -> dict[str, Any]:
    return {
        **{key: None if value == math.inf else value for key, value in row.items()},
        "infinite": row["log10_evaluations"] == math.inf,
    }


def _number(log10: float) -> str:
    if log10 == math.inf:
        return "infinite"
    if log10 < 12:
        return f"{10**log10:,.10g}" if log10 < 10 else f"{10**log10:,.0f}"
    exponent = math.floor(log10 + 1e-9)
    return f"{10 ** (log10 - exponent):.8g}e+{exponent}"


def _text(table: "pd.DataFrame") -> str:
    shown = table.iloc[:, :1].assign(evaluations=table["log10_evaluations"].map(_number))
    shown[""] = table["local_minimum"].map({True: "local minimum", False: ""})
    return str(shown.to_string(index=False))
