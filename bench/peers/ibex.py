"""Ibex's two programs, from PATH. Their times include reading the model."""

import math
import re
import resource
import subprocess
import tempfile
from pathlib import Path

from common import child_seconds
from peers.model import GAP, Model, Outcome


def minibex(model: Model, optimize: bool) -> str:
    def text(i: int) -> str:
        return f"t{i}" if model.constants[i] is None else formula(i)

    def formula(i: int) -> str:
        op, *operands = model.nodes[i]
        if op == "var":
            return f"x{model.names.index(operands[0])}"
        if op in ("num", "pi"):
            return "pi" if op == "pi" else repr(float(operands[0]))
        if op in ("erf", "cbrt"):
            raise NotImplementedError(f"no {op}")
        if op in "+-*/^":
            return f"({op.join(map(text, operands))})"
        joined = ",".join(map(text, operands))
        return f"(-{joined})" if op == "neg" else f"{op.replace('log', 'ln')}({joined})"

    def block(roots: list[int]) -> list[str]:
        return [f"t{i} = {formula(i)};" for i in model.needed(roots)]

    names = [f"x{k}" for k in range(len(model.names))]
    lines = [
        "variables",
        *(
            f"{x} in [{a!r},{b!r}];".replace("inf", "oo")
            for x, a, b in zip(names, model.low, model.high, strict=True)
        ),
    ]
    if optimize and model.sense:
        call = f"goal({','.join(names)})"
        lines = [
            f"function {call}",
            *block([model.goal]),
            f"return {text(model.goal)};",
            "end",
            *lines,
            f"minimize {call};",
        ]
    elif optimize:
        lines.append("minimize 0;")
    rows = [f"{text(node)} {op.replace('==', '=')} 0;" for node, op in model.rows]
    rows += [f"integer(x{k});" for k, name in enumerate(model.names) if name in model.integers]
    return (
        "\n".join(
            lines
            + (
                ["constraints", *block([node for node, _ in model.rows]), *rows, "end"]
                if rows
                else []
            )
        )
        + "\n"
    )


def run_ibex(program: str, model: Model, seconds: float) -> Outcome:
    """`ibexsolve` stops at its first box. It has no tolerance, so it reads `==` exactly."""
    optimize = program == "ibexopt"
    options = ["--stop-at-first", "--eps-min=1e-10"]
    if optimize:
        options = [
            f"--rel-eps-f={GAP}",
            f"--abs-eps-f={GAP}",
            f"--eps-h={model.equality_tolerance}",
        ]
    stop = math.ceil(seconds * 1.2 + 1)  # It looks at the clock too seldom on long formulas.
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "model.mbx")
        try:
            source.write_text(minibex(model, optimize), encoding="ascii")
        except NotImplementedError:
            return Outcome("unsupported")
        start = child_seconds()
        run = subprocess.run(
            [program, *options, f"--timeout={seconds}", "--random-seed=1", str(source)],
            capture_output=True,
            text=True,
            check=False,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (stop, stop)),
        )
        used = child_seconds() - start
    report = re.sub(r"\x1b\[\d+m", "", run.stdout)
    status = re.search(r"running\.+\s*(.*)", report)
    if run.returncode or not status:
        return Outcome("unknown" if used > seconds else "error", used)
    if status[1].startswith("infeasible"):
        return Outcome("infeasible", used)
    if not re.search(r"\(best feasible point|solution boxes:\s*\d", report):
        return Outcome("unknown", used)
    proved = optimize and model.sense and "successful" in status[1]
    return Outcome("optimal" if proved else "feasible", used)
