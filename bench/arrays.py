"""A problem as the array code that a user of NumPy, JAX or PyTorch would write for it."""

from collections.abc import Callable
from typing import Any

from peers.model import Model

SPELLINGS = {"^": "**", "min": "minimum", "max": "maximum", "neg": "negative"}
SPELLINGS |= {f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "tan2")}


def array_function(model: Model, roots: list[int], library: Any) -> Callable[[Any], list[Any]]:
    """It takes a row for each variable, and gives a row for each root."""

    def name_of(node: int) -> str:
        constant = model.constants[node]
        return f"v{node}" if constant is None else f"({float(constant)!r})".replace(".0)", ")")

    lines = ["def function(x):"]
    for node in model.needed(roots):
        op, *operands = model.nodes[node]
        if op == "var":
            value = f"x[{model.names.index(operands[0])}]"
        elif op in "+-*/^":
            value = SPELLINGS.get(op, op).join(map(name_of, operands))
        else:
            value = f"library.{SPELLINGS.get(op, op)}({', '.join(map(name_of, operands))})"
        lines.append(f"    v{node} = {value}")
    rows = (name_of(n) + ("" if model.constants[n] is None else " + 0 * x[0]") for n in roots)
    scope = {"library": library}
    exec("\n".join([*lines, f"    return [{', '.join(rows)}]"]), scope)
    function: Callable[[Any], list[Any]] = scope["function"]
    return function
