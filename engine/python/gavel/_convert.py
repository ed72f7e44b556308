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
    if isinstance(value, Decimal):
        return str(value if value.is_finite() else float(value))
    if isinstance(value, numbers.Real) and (float(value) == value or math.isnan(value)):
        return exact_text(Decimal(float(value)))
    if hasattr(value, "as_integer_ratio"):  # It has more digits than a float.
        return "{}/{}".format(*value.as_integer_ratio())
    raise TypeError(f"{value!r} is not text, or a number that can be taken exactly")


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


def _cells_of(column: Any, is_parameter: bool) -> Iterable[str]:
    if isinstance(column, str | bytes | set):
        raise TypeError(f"a column has to be a sequence of cells, and {column!r} is not")
    cells = column.values() if isinstance(column, Mapping) else column
    return map(exact_text if is_parameter else str, cells)


def real_part(values: Any) -> Any:
    """A value that is not real is undefined."""
    import numpy as np

    return np.where(values.imag == 0, values.real, np.nan)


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
        columns = (_cells_of(column, str(k) in parameters) for k, column in table.items())
        result = _core.ParameterTable(names, list(zip(*columns, strict=True)))
    for name, (first, last, count) in (grid or {}).items():
        result.add_grid(name, exact_text(first), exact_text(last), count)
    return result


def _typed(cells: list[str], is_label: bool) -> list[Any]:
    """Numbers, if they all are and no label changes. Python's own parser keeps every digit."""
    for convert in (int, lambda cell: float(cell or "nan")):
        with contextlib.suppress(ValueError):
            values = list(map(convert, cells))
            if not is_label or list(map(str, values)) == cells:
                return values
    return cells


def frame_of(sweep: _core.Sweep) -> Any:
    import pandas

    names, *rows = csv.reader(io.StringIO(sweep.to_csv(), newline=""))
    columns = list(map(list, zip(*rows, strict=True)))
    table = sweep.table
    for column in range(len(table.columns)):  # The CSV marks what a spreadsheet would run.
        columns[column] = [table.cell(row, column) for row in range(len(table))]
    labels = {k for k, name in enumerate(table.columns) if name not in sweep.parameters}
    typed = {k: _typed(cells, k in labels) for k, cells in enumerate(columns)}
    frame = pandas.DataFrame(typed).set_axis(names, axis=1)
    frame["uses_tolerance"] = frame["uses_tolerance"] == "true"
    return frame
