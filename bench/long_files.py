"""One problem of any length, in each format: sums of terms like 0.37*sin(2*x1 + x3)*cos(x4)."""

import json
import random
import struct
from collections.abc import Callable
from typing import NamedTuple

VARIABLES = 8
CONSTRAINTS = 10
NAMES = [f"x{k}" for k in range(VARIABLES)]


class Term(NamedTuple):
    coefficient: float
    multiple: int
    a: int
    b: int
    c: int


def sums(terms: int) -> list[list[Term]]:
    """No two coefficients are alike."""
    rng = random.Random(1)

    def term() -> Term:
        variables = rng.choices(range(VARIABLES), k=3)
        return Term(round(rng.uniform(0.1, 9), 9), rng.randint(2, 9), *variables)

    return [[term() for _ in range(terms // CONSTRAINTS)] for _ in range(CONSTRAINTS)]


def joined(pattern: str, separator: str, terms: int) -> list[str]:
    return [separator.join(pattern.format(*term) for term in row) for row in sums(terms)]


def problem_file(terms: int) -> bytes:
    rows = [f"{row} <= 1" for row in joined("{}*sin({}*x{} + x{})*cos(x{})", " + ", terms)]
    return json.dumps({"variables": dict.fromkeys(NAMES, (0, 1)), "constraints": rows}).encode()


def wolfram(terms: int) -> bytes:
    rows = [f"{row} <= 1" for row in joined("{} Sin[{} x{} + x{}] Cos[x{}]", " + ", terms)]
    return f"FindInstance[{' && '.join(rows)}, {{{', '.join(NAMES)}}}, Reals]".encode()


def smtlib(terms: int) -> bytes:
    rows = joined("(* {} (sin (+ (* {} x{}) x{})) (cos x{}))", " ", terms)
    lines = [f"(declare-const {name} Real)" for name in NAMES]
    return "\n".join([*lines, *(f"(assert (<= (+ {row}) 1))" for row in rows)]).encode()


def nl(terms: int, form: str, line: Callable[[str, float | None], bytes]) -> bytes:
    """`line` writes a letter and its number, if it has one."""
    header = [f"{form}3 1 1 0", f"{VARIABLES} {CONSTRAINTS} 0 0 0", f"{CONSTRAINTS} 0", "0 0"]
    header += [f"{VARIABLES} 0 0", "0 0 1 1", "0 0 0 0 0", "0 0", "0 0", "0 0 0 0 0", ""]
    lines: list[tuple[str, float | None]] = []
    for k, row in enumerate(sums(terms)):
        lines += [("C", k), ("o", 54), ("", len(row))]
        for t in row:
            lines += [("o", 2), ("o", 2), ("n", t.coefficient), ("o", 41), ("o", 0), ("o", 2)]
            lines += [("n", t.multiple), ("v", t.a), ("v", t.b), ("o", 46), ("v", t.c)]
    lines += [("r", None), *[("1", 1.0)] * CONSTRAINTS, ("b", None), *[("3", None)] * VARIABLES]
    return "\n".join(header).encode() + b"".join(line(*each) for each in lines)


def text_line(letter: str, number: float | None) -> bytes:
    return f"{letter}{' ' * letter.isdigit()}{'' if number is None else number}\n".encode()


def binary_line(letter: str, number: float | None) -> bytes:
    layout = "<d" if letter in ("n", "1") else "<i"
    return letter.encode() + (b"" if number is None else struct.pack(layout, number))


WRITERS: dict[str, Callable[[int], bytes]] = {
    "problem.json": problem_file,
    "script.wl": wolfram,
    "script.smt2": smtlib,
    "text.nl": lambda terms: nl(terms, "g", text_line),
    "binary.nl": lambda terms: nl(terms, "b", binary_line),
}
