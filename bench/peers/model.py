"""A problem in the plain form that other solvers take."""

import json
import math
from pathlib import Path
from typing import Any, NamedTuple

from oracle import Problem

GAP = 1e-6

# Operations that few peers have, in terms of those that most have.
REWRITES = {
    "cot": "cos(a) / sin(a)",
    "sec": "1 / cos(a)",
    "csc": "1 / sin(a)",
    "log10": "log(a) / log(10)",
    "log2": "log(a) / log(2)",
    "hypot": "sqrt(a^2 + b^2)",
}


class Outcome(NamedTuple):
    claim: str  # optimal, feasible, infeasible, unknown, unsupported or error
    cpu_seconds: float = 0.0
    point: dict[str, float] | None = None


class Model(Problem):
    """Minimize node `goal`, subject to `node op 0` for each (node, op) in `rows`."""

    def __init__(self, path: Path) -> None:
        super().__init__(json.loads(path.read_bytes(), parse_float=str))
        self.names = list(self.bounds)
        self.sign = -1 if self.sense == "maximize" else 1
        self.goal = self._parse(0) if self.objective is None else self.objective
        self.goal = self._node("neg", self.goal) if self.sign < 0 else self.goal
        self.rows = [
            row
            for node, tolerance in zip(self.constraints, self.tolerances, strict=False)
            for row in self._rows(node, tolerance)
        ]
        self.inequalities = [  # The same rows, with each equality as two.
            side for row in self.rows for side in self._sides(*row, self.equality_tolerance)
        ]
        self.constants = self.values({})
        self.low = [self._inward(low, high, math.inf) for low, high in self.bounds.values()]
        self.high = [self._inward(high, low, -math.inf) for low, high in self.bounds.values()]

    def _node(self, *node: Any) -> int:
        if node[0] in ("min", "max", "hypot") and len(node) > 3:
            return self._node(node[0], self._node(*node[:-1]), node[-1])
        if node[0] not in REWRITES:
            return super()._node(*node)
        names, self._names = self._names, dict(zip("ab", node[1:], strict=False))
        rewritten, self._names = self._parse(REWRITES[node[0]]), names
        return rewritten

    def _rows(self, node: int, tolerance: str) -> list[tuple[int, str]]:
        op, a, b = self.nodes[node]
        if op == "and":
            return self._rows(a, tolerance) + self._rows(b, tolerance)
        if op == "or":
            sides = [
                [g for row in self._rows(side, tolerance) for g, _ in self._sides(*row, tolerance)]
                for side in (a, b)
            ]
            return [
                (
                    self._node(
                        "min", *(g[0] if len(g) == 1 else self._node("max", *g) for g in sides)
                    ),
                    "<=",
                )
            ]
        row = self._node("-", *((b, a) if ">" in op else (a, b))), op.replace(">", "<")
        return [row] if tolerance == self.equality_tolerance else self._sides(*row, tolerance)

    def _sides(self, node: int, op: str, tolerance: str) -> list[tuple[int, str]]:
        if op != "==":
            return [(node, op)]
        return [
            (self._node("-", h, self._parse(tolerance)), "<=")
            for h in (node, self._node("neg", node))
        ]

    def _inward(self, node: int, other: int, toward: float) -> float:
        exact = self.constants[node]
        nearest = float(exact)  # an infinite bound stays infinite
        outside = nearest < exact if toward > 0 else nearest > exact
        return (
            math.nextafter(nearest, toward)
            if outside and exact != self.constants[other]
            else nearest
        )

    def needed(self, roots: list[int]) -> list[int]:
        """The nodes that the roots need and that are not constant, operands first."""
        live = set(roots)
        for i in reversed(range(len(self.nodes))):
            if i in live and self.constants[i] is None and self.nodes[i][0] != "var":
                live.update(self.nodes[i][1:])
        return [i for i in sorted(live) if self.constants[i] is None]
