"""A trig8 problem as the plain C that a programmer would write for it."""

from collections.abc import Iterator
from typing import Any

from oracle import COMPARISONS, Problem

# As built-ins, the sine and cosine of one angle merge into a call that gcc cannot vectorize.
LIBMVEC_FLAGS = ("-fno-builtin-sin", "-fno-builtin-cos")
LIBMVEC_DECLARATIONS = (
    '__attribute__((const, simd("notinbranch"))) double sin(double), cos(double);'
)


def c_expression(problem: Problem, node: tuple[Any, ...], subscript: str) -> str:
    op, *operands = node
    if op == "num":
        return repr(float(operands[0]))
    if op == "var":
        return f"x[{subscript.format(list(problem.bounds).index(operands[0]))}]"
    names = [f"v{operand}" for operand in operands]
    if op == "neg":
        return f"-{names[0]}"
    if op in COMPARISONS:
        return " - ".join(names if ">" in op else reversed(names))
    if op == "^" and problem.nodes[operands[1]][0] == "num":
        return " * ".join([names[0]] * int(problem.nodes[operands[1]][1]))
    return f" {op} ".join(names) if op in "+-*/" else f"{op}({', '.join(names)})"


def comparisons(problem: Problem, index: int) -> Iterator[int]:
    op, *sides = problem.nodes[index]
    if op != "and":
        yield index
        return
    for side in sides:
        yield from comparisons(problem, side)


def statements(problem: Problem, subscript: str) -> str:
    """Each distinct subexpression once, and each inequality's margin as an output."""
    lines = [
        f"const double v{index} = {c_expression(problem, node, subscript)};"
        for index, node in enumerate(problem.nodes)
        if node[0] != "and"
    ]
    rows = [row for root in problem.constraints for row in comparisons(problem, root)]
    lines += [f"out[{subscript.format(k)}] = v{row};" for k, row in enumerate(rows)]
    return "\n".join(lines)


def scalar_source(problem: Problem) -> str:
    """A function of one point."""
    return f"""#include <math.h>
void margins(const double* restrict x, double* restrict out) {{
{statements(problem, "{}")}
}}
"""


def vector_source(problem: Problem) -> str:
    """A loop over a table of points, laid out as Gavel's are. It needs `LIBMVEC_FLAGS`."""
    return f"""#include <math.h>
#include <stddef.h>
{LIBMVEC_DECLARATIONS}
void table_margins(const double* restrict x, double* restrict out, size_t stride, size_t columns) {{
#pragma GCC ivdep
for (size_t i = 0; i < columns; i++) {{
{statements(problem, "{} * stride + i")}
}}
}}
"""
