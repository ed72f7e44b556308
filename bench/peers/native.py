"""A problem and its exact Jacobian as machine code, so that no heuristic peer waits on Python."""

import ctypes
import math
import re
import string
from collections.abc import Sequence
from pathlib import Path

from compiling import shared_library
from peers.model import Model

HARNESS = Path(__file__).with_name("harness.c.in")
FLAGS = ("-O3", "-march=native", "-fno-math-errno")
SEARCH_RADIUS = 1e4  # Stands in for an infinite bound.
CHUNK = 400  # Operations in one C function: more would make the compile time grow faster.
C_NAMES = {"^": "power", "neg": "-", "abs": "fabs", "min": "fmin", "max": "fmax"}

# Forward mode: a and b are the operands, r is the result, and A and B are the operands' gradients.
DERIVATIVES = {
    "+": "A+B",
    "-": "A-B",
    "*": "A*b+B*a",
    "/": "(A-B*r)/b",
    "neg": "-A",
    "^": "A*(b*pow(a,b-1))+B*(a>0?r*log(a):0)",
    "sin": "A*cos(a)",
    "cos": "A*-sin(a)",
    "tan": "A*(1+r*r)",
    "asin": "A/sqrt(1-a*a)",
    "acos": "A/-sqrt(1-a*a)",
    "atan": "A/(1+a*a)",
    "atan2": "(A*b-B*a)/(a*a+b*b)",
    "sinh": "A*cosh(a)",
    "cosh": "A*sinh(a)",
    "tanh": "A*(1-r*r)",
    "asinh": "A/sqrt(a*a+1)",
    "acosh": "A/sqrt(a*a-1)",
    "atanh": "A/(1-a*a)",
    "exp": "A*r",
    "log": "A/a",
    "sqrt": "A/(2*r)",
    "cbrt": "A/(3*r*r)",
    "abs": "A*sign(a)",
    "erf": "A*(M_2_SQRTPI*exp(-a*a))",
    "min": "r==a?A:B",
    "max": "r==a?A:B",
    "sign": "ZERO",
    "floor": "ZERO",
    "ceil": "ZERO",
}


def symbols(model: Model, node: int) -> tuple[str, str]:
    """What C calls a node's value and its gradient."""
    if model.constants[node] is None:
        return f"v{node}", f"d{node}"
    return f"({float(model.constants[node])!r})".replace("inf", "INFINITY"), "ZERO"


def formulas(model: Model, node: int) -> tuple[str, str]:
    """How C computes them."""
    op, *operands = model.nodes[node]
    if op == "var":
        lane = model.names.index(operands[0])
        return f"x[{lane}]", f"(Gradient){{{'0,' * lane}1}}"
    (a, da), (b, db) = symbols(model, operands[0]), symbols(model, operands[-1])
    arguments = ",".join([a, b][: len(operands)])
    value = f"{a}{op}{b}" if op in "+-*/" else f"{C_NAMES.get(op, op)}({arguments})"
    rule = DERIVATIVES[op]
    if op in "+*^" and "ZERO" in (da, db):  # gcc may not drop a term that is zero.
        rule = rule.split("+")[da == "ZERO"]
    words = {"a": a, "b": b, "r": f"v{node}", "A": da, "B": db}
    return value, re.sub(r"\b[abrAB]\b", lambda word: words[word[0]], rule)


def c_functions(model: Model) -> str:
    """`values`, which fills the harness's `y`, and `jacobian`, which fills `dy` too."""
    outputs = [model.goal, *(node for node, _ in model.inequalities)]
    order = model.needed(outputs)
    chunks = [order[at : at + CHUNK] for at in range(0, len(order), CHUNK)]
    chunk_of = {node: k for k, chunk in enumerate(chunks) for node in chunk}
    uses = [(i, j) for i in order if model.nodes[i][0] != "var" for j in model.nodes[i][1:]]
    shared = {*outputs, *(j for i, j in uses if chunk_of.get(j) != chunk_of[i])} & set(order)

    def statement(node: int, gradient: bool) -> str:
        value, slope = formulas(model, node)
        scalar, vector = ("", "") if node in shared else ("double ", "Gradient ")
        return f"{scalar}v{node}={value};" + (f"{vector}d{node}={slope};" if gradient else "")

    lines = [f"static double v{node}; static Gradient d{node};" for node in sorted(shared)]
    for name, gradient in (("values", False), ("jacobian", True)):
        for k, chunk in enumerate(chunks):
            lines.append(f"__attribute__((noinline)) static void {name}{k}(void) {{")
            lines += [*(statement(node, gradient) for node in chunk), "}"]
        lines += [f"static void {name}(void) {{", *(f"{name}{k}();" for k in range(len(chunks)))]
        for k, node in enumerate(outputs):
            value, slope = symbols(model, node)
            lines.append(f"y[{k}]={value};" + (f"dy[{k}]={slope};" if gradient else ""))
        lines.append("}")
    return "\n".join(lines)


def c_constants(model: Model, bounds: Sequence[tuple[float, float]]) -> str:
    lanes = max(2, 1 << (len(bounds) - 1).bit_length())  # gcc's vectors are powers of two.
    arrays: dict[str, Sequence[float]] = {
        "LOW": [low for low, _ in bounds],
        "HIGH": [high for _, high in bounds],
        "INTEGER": [int(name in model.integers) for name in model.names],
        "STRICT": [0, *(int(op == "<") for _, op in model.inequalities)],
    }
    lines = [f"enum {{ N={len(bounds)}, M={len(model.inequalities)}, LANES={lanes} }};"]
    lines += [f"const double {k}[] = {{{','.join(map(repr, v))}}};" for k, v in arrays.items()]
    return "\n".join(lines)


def finite_bounds(low: float, high: float) -> tuple[float, float]:
    return (
        low if math.isfinite(low) else min(high, 0) - SEARCH_RADIUS,
        high if math.isfinite(high) else max(low, 0) + SEARCH_RADIUS,
    )


class Native:
    """`library` has the functions of harness.c.in. It holds one run at a time."""

    def __init__(self, path: Path) -> None:
        self.model = model = Model(path)
        self.bounds = list(map(finite_bounds, model.low, model.high))
        source = string.Template(HARNESS.read_text(encoding="utf-8")).substitute(
            constants=c_constants(model, self.bounds), functions=c_functions(model)
        )
        self.library = ctypes.CDLL(str(shared_library(source, FLAGS, ["nlopt"])))

    def begin_run(self, target: float | None, seconds: float) -> None:
        """With no target, the first point that passes ends the run."""
        goal = math.inf if target is None else self.model.sign * target
        self.library.begin_run(ctypes.c_double(goal), ctypes.c_double(seconds))

    def best_point(self) -> dict[str, float] | None:
        point = (ctypes.c_double * len(self.bounds))()
        found = self.library.best_point(point)
        return dict(zip(self.model.names, point, strict=True)) if found else None
