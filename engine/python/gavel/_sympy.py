"""SymPy's expressions as Gavel's. A symbol stands for whatever has its name in the problem."""

import functools
import operator
from collections.abc import Callable
from typing import Any

import sympy

from gavel import _core
from gavel._core import Expr

_ALIKE = (
    "sin cos tan cot sec csc asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp log sign"
    " floor erf"
)
_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    **{getattr(sympy, name): getattr(_core, name) for name in _ALIKE.split()},
    sympy.Abs: _core.abs,
    sympy.ceiling: _core.ceil,
    sympy.Mod: _core.mod,
    sympy.Pow: _core.pow,
    sympy.Eq: operator.eq,
    sympy.Ne: operator.ne,
    sympy.Lt: operator.lt,
    sympy.Le: operator.le,
    sympy.Gt: operator.gt,
    sympy.Ge: operator.ge,
}
_FOLDS: dict[Any, Callable[[Any, Any], Any]] = {
    sympy.Add: operator.add,
    sympy.Mul: operator.mul,
    sympy.Min: _core.min,
    sympy.Max: _core.max,
    sympy.And: operator.and_,
    sympy.Or: operator.or_,
}
_CONSTANTS: dict[Any, Any] = {
    sympy.pi: _core.pi,
    sympy.E: _core.exp(1.0),
    sympy.oo: Expr("inf"),
    -sympy.oo: Expr("-inf"),
    sympy.true: Expr(0.0) <= 1.0,
    sympy.false: Expr(1.0) <= 0.0,
}


class Translator:
    def __init__(self) -> None:
        self._known = dict(_CONSTANTS)

    def formula(self, expression: Any) -> Any:
        if expression not in self._known:
            self._known[expression] = self._translate(expression)
        return self._known[expression]

    def _translate(self, expression: Any) -> Any:
        kind, parts = expression.func, expression.args
        if isinstance(expression, sympy.Symbol | sympy.Indexed):
            return Expr(str(expression))
        if expression.is_Rational or expression.is_Float:
            return Expr(str(sympy.Rational(expression)))
        if kind is sympy.Pow and parts[1] is sympy.S.Half:
            return _core.sqrt(self.formula(parts[0]))
        if kind in _FUNCTIONS:
            return _FUNCTIONS[kind](*map(self.formula, parts))
        if kind in _FOLDS:
            return functools.reduce(_FOLDS[kind], map(self.formula, parts))
        if kind is sympy.Piecewise:
            result = Expr("0/0")
            for value, condition in reversed(parts):
                result = _core.where(self.formula(condition), self.formula(value), result)
            return result
        raise _core.InputError(f"error: SymPy's {kind.__name__} is not supported")
