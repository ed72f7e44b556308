"""Python's own values, as the library takes them. Nothing is rounded on the way."""

import contextlib
import copy
import csv
import io
import json
import math
import numbers
import os
import sys
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from gavel import _core


def _is_sympy(value: object) -> bool:
    return "sympy" in sys.modules and isinstance(value, sys.modules["sympy"].Basic)


def exact_text(value: Any) -> str:
    """A float stands for its binary value."""
    if isinstance(value, str):
        return value
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Rational):
        return str(value)
    if isinstance(value, numbers.Real | Decimal):
        exact = value if isinstance(value, Decimal) else Decimal(float(value))
        return str(exact) if exact.is_finite() else str(float(exact))
    raise TypeError(f"{value!r} is neither a number nor text")


def to_formula(value: Any) -> object:
    """An Expr, or text for one; None for anything else."""
    if _is_sympy(value):
        from gavel._sympy import Translator

        return Translator().formula(value)
    return exact_text(value) if isinstance(value, numbers.Real | Decimal) else None


def to_condition(value: Any) -> _core.Condition:
    condition = to_formula(value) if _is_sympy(value) else value
    if not isinstance(condition, _core.Condition):
        raise TypeError(f"{value!r} is not a comparison of formulas")
    return condition


def _json_of(value: Any) -> str:
    if value is None or isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, Mapping):
        pairs = (f"{_json_of(str(key))}: {_json_of(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, Iterable):
        return "[" + ", ".join(map(_json_of, value)) + "]"
    text = exact_text(value)
    return json.dumps(text) if "/" in text or not math.isfinite(value) else text


def problem_text(description: Mapping[str, Any]) -> str:
    if not isinstance(description, Mapping):
        raise TypeError("Problem() takes a dict; Problem.load() reads a file")
    return _json_of({key: value for key, value in description.items() if key != "meta"})


def table_of(problem: _core.Problem, table: Any, grid: Any) -> _core.ParameterTable:
    if table is None:
        result = _core.ParameterTable()
    elif isinstance(table, _core.ParameterTable):
        result = copy.copy(table)
    elif isinstance(table, str | os.PathLike):
        result = _core.ParameterTable.load(table, problem)
    else:
        parameters = set(problem.parameters)
        names = [str(name) for name, _ in table.items()]
        columns = (map(exact_text if k in parameters else str, v) for k, v in table.items())
        result = _core.ParameterTable(names, list(zip(*columns, strict=True)))
    for name, (first, last, count) in (grid or {}).items():
        result.add_grid(name, exact_text(first), exact_text(last), count)
    return result


def _typed(cells: list[str]) -> list[Any]:
    """Numbers, if they all are. Python's own parser gives back every digit."""
    for convert in (int, lambda cell: float(cell or "nan")):
        with contextlib.suppress(ValueError):
            return list(map(convert, cells))
    return cells


def frame_of(sweep: _core.Sweep) -> Any:
    import pandas

    names, *rows = csv.reader(io.StringIO(sweep.to_csv(), newline=""))
    columns = list(map(list, zip(*rows, strict=True)))
    table = sweep.table
    for column in range(len(table.columns)):  # The CSV marks what a spreadsheet would run.
        columns[column] = [table.cell(row, column) for row in range(len(table))]
    frame = pandas.DataFrame(dict(enumerate(map(_typed, columns)))).set_axis(names, axis=1)
    frame["uses_tolerance"] = frame["uses_tolerance"] == "true"
    return frame
