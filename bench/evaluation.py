"""Evaluation on one core, against the same formulas compiled as scalar C."""

import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import THROUGHPUT, TRIG8, print_table, report, run_json
from oracle import COMPARISONS, Problem

FILES = ("arm-loose", "mixing-loose", "waves-medium", "arm-expanded", "waves-long")
COMPILE = ("gcc", "-O3", "-march=native", "-shared", "-fPIC")
REQUIRED_SPEEDUP = 3
ROUNDING = 1e-11


def c_expression(problem: Problem, node: tuple[Any, ...]) -> str:
    op, *operands = node
    if op == "num":
        return repr(float(operands[0]))
    if op == "var":
        return f"x[{list(problem.bounds).index(operands[0])}]"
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


def c_source(problem: Problem) -> str:
    """Each distinct subexpression once, and each inequality's margin as an output."""
    lines = ["#include <math.h>", "void margins(const double* restrict x, double* restrict out) {"]
    for index, node in enumerate(problem.nodes):
        if node[0] != "and":
            lines.append(f"  const double v{index} = {c_expression(problem, node)};")
    rows = [row for root in problem.constraints for row in comparisons(problem, root)]
    lines += [f"  out[{k}] = v{row};" for k, row in enumerate(rows)]
    return "\n".join([*lines, "}\n"])


def nanoseconds(name: str) -> dict[str, float]:
    """For one point: "peer", and each instruction set that this processor has."""
    path = TRIG8 / f"{name}.json"
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(folder, "peer.c"), Path(folder, "peer.so")
        source.write_text(c_source(Problem.load(path)), encoding="utf-8")
        subprocess.run([*COMPILE, source, "-o", library, "-lm"], check=True)
        result = run_json(THROUGHPUT, "evaluation", path, library)
    if result["largest_difference"] > ROUNDING:
        raise ValueError(f"{name}: Gavel and the compiled C give different values")
    return dict(result["ns"])


def evaluation() -> bool:
    times = {name: nanoseconds(name) for name in FILES}
    lanes = [key for key in ("avx512", "avx2", "baseline") if key in times[FILES[0]]]
    speedups = [
        statistics.geometric_mean(ns["peer"] / ns[key] for ns in times.values()) for key in lanes
    ]
    rows = [
        [name, f"{ns['peer']:.0f}", *(f"{ns[k]:.1f} ({ns['peer'] / ns[k]:.1f}x)" for k in lanes)]
        for name, ns in times.items()
    ]
    rows.append(["geometric mean", "", *(f"{speedup:.1f}x" for speedup in speedups)])
    print_table(["ns for each point", "scalar C", *lanes], rows)
    return report(speedups[0] >= REQUIRED_SPEEDUP, f"at least {REQUIRED_SPEEDUP}x scalar C")
