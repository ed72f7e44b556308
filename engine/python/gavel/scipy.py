"""Gavel behind SciPy's way of stating a problem."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, NonlinearConstraint, OptimizeResult

from gavel import _core


def _limits(bounds: Any) -> tuple[Any, Any]:
    if isinstance(bounds, Bounds):
        return bounds.lb, bounds.ub
    pairs = list(bounds)
    lower = [-np.inf if low is None else low for low, _ in pairs]
    return lower, [np.inf if high is None else high for _, high in pairs]


def _nonlinear(constraint: Any) -> Any:
    if isinstance(constraint, NonlinearConstraint):
        return constraint
    if isinstance(constraint, LinearConstraint):
        return NonlinearConstraint(lambda x: constraint.A @ x, constraint.lb, constraint.ub)
    if isinstance(constraint, Bounds):
        return NonlinearConstraint(lambda x: x, constraint.lb, constraint.ub)
    if isinstance(constraint, Mapping) and constraint.get("type") in ("eq", "ineq"):
        upper = 0 if constraint["type"] == "eq" else np.inf
        return NonlinearConstraint(
            lambda x: constraint["fun"](x, *constraint.get("args", ())), 0, upper
        )
    raise TypeError(f"{constraint!r} is not one of SciPy's constraints")


def minimize(
    fun: Callable[..., Any],
    bounds: Any,
    args: tuple[Any, ...] = (),
    *,
    constraints: Any = (),
    x0: Any = None,
    integrality: Any = False,
    vectorized: bool = False,
    equality_tolerance: float = 1e-8,
    **options: Any,
) -> OptimizeResult:
    """Takes a problem as `differential_evolution` does, and `gavel.solve`'s options.

    The functions are black boxes, so the point is checked only in floating point.
    """
    is_one = isinstance(constraints, Mapping) or not isinstance(constraints, Iterable)
    rules = [_nonlinear(each) for each in ([constraints] if is_one else constraints)]
    lower, upper, whole, start = np.broadcast_arrays(
        *map(np.atleast_1d, (*_limits(bounds), integrality, 0.0 if x0 is None else x0))
    )
    names = [f"x[{k}]" for k in range(len(lower))]

    def at_point(x: Any) -> tuple[Any, Any]:
        values = [np.ravel(rule.fun(x.copy())) for rule in rules]
        return np.reshape(fun(x, *args), ()), np.concatenate([[], *values])

    def at_points(points: Any) -> tuple[Any, Any]:
        values = [np.reshape(rule.fun(points.T.copy()), (-1, len(points))) for rule in rules]
        return np.ravel(fun(points.T, *args)), np.concatenate(values).T if rules else None

    # Only a call tells how many values a constraint has.
    probe = np.clip(start + 1.0, lower, upper)
    limits = []
    for rule in rules:
        size = np.size(rule.fun(probe[:, None].copy() if vectorized else probe.copy()))
        limits += list(zip(*(np.broadcast_to(e, size) for e in (rule.lb, rule.ub)), strict=True))

    box = _core.BlackBox(
        list(zip(names, lower, upper, map(bool, whole), strict=True)),
        limits,
        function=None if vectorized else at_point,
        batch=at_points if vectorized else None,
        equality_tolerance=equality_tolerance,
    )
    if x0 is not None:
        options["starts"] = [dict(zip(names, start, strict=True))]
    result = _core.solve(box, **options)
    margins = [np.nan if each.margin is None else each.margin for each in result.constraints]
    return OptimizeResult(
        x=np.array(list((result.point or result.closest or dict.fromkeys(names, np.nan)).values())),
        fun=np.nan if result.objective is None else result.objective,
        success=result.has_point,
        status=0 if result.has_point else 1,
        message=_core.to_text(result).partition("\n")[0],
        nfev=result.evaluations,
        maxcv=0.0 - np.min(margins, initial=0.0),
        result=result,
    )
