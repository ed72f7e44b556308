"""SCIP, through PySCIPOpt. Building the model is not timed. Its proofs are not rigorous."""

import math
import operator
import time
from collections.abc import Callable
from typing import Any

from peers.model import GAP, Model, Outcome


def run_scip(model: Model, seconds: float) -> Outcome:
    import pyscipopt as scip  # Optional.

    functions: dict[str, Callable[..., Any]] = {
        "+": operator.add,
        "-": operator.sub,
        "*": operator.mul,
        "/": operator.truediv,
        "neg": operator.neg,
        "abs": abs,
        "sin": scip.sin,
        "cos": scip.cos,
        "exp": scip.exp,
        "log": scip.log,
        "sqrt": scip.sqrt,
        "^": lambda a, b: a**b
        if isinstance(b, float)
        else scip.exp(b * (math.log(a) if isinstance(a, float) else scip.log(a))),
        "tan": lambda a: scip.sin(a) / scip.cos(a),
        "tanh": lambda a: 1 - 2 / (scip.exp(2 * a) + 1),
        "sinh": lambda a: (scip.exp(a) - scip.exp(-a)) / 2,
        "cosh": lambda a: (scip.exp(a) + scip.exp(-a)) / 2,
        "min": lambda a, b: (a + b - abs(a - b)) / 2,
        "max": lambda a, b: (a + b + abs(a - b)) / 2,
    }
    solver, tolerance = scip.Model(), float(model.equality_tolerance)
    solver.hideOutput()
    variables = {
        name: solver.addVar(vtype="I" if name in model.integers else "C", lb=low, ub=high)
        for name, low, high in zip(model.names, model.low, model.high, strict=False)
    }
    terms: list[Any] = [None if value is None else float(value) for value in model.constants]
    for i in model.needed([model.goal, *(node for node, _ in model.rows)]):
        op, *operands = model.nodes[i]
        if op != "var" and op not in functions:
            return Outcome("unsupported")
        terms[i] = (
            scip.scip.buildGenExprObj(variables[operands[0]])
            if op == "var"
            else functions[op](*(terms[j] for j in operands))
        )
    for node, op in model.rows:
        limits = {"lhs": -tolerance, "rhs": tolerance} if op == "==" else {"rhs": 0.0}
        solver.addCons(scip.ExprCons(scip.Expr() + terms[node], **limits))
    if model.sense:
        level = solver.addVar(lb=None, obj=1)
        solver.addCons(terms[model.goal] - level <= 0)
    # The limit stays on the wall clock: SCIP's processor clock slows its search.
    solver.setParams({"limits/time": seconds, "limits/gap": GAP, "limits/absgap": GAP})
    start = time.process_time()
    solver.optimize()
    used, status = time.process_time() - start, solver.getStatus()
    if status == "infeasible":
        return Outcome("infeasible", used)
    if model.sense and status in ("optimal", "gaplimit"):
        return Outcome("optimal", used)
    return Outcome("feasible" if solver.getNSols() else "unknown", used)
