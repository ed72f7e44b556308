"""Proofs by Gavel, Ibex and SCIP, one thread each, at equal gaps."""

import importlib.util
import math
import shutil
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path

from common import PROBLEMS, TRIG8, child_seconds, print_table, report
from peers.ibex import run_ibex
from peers.model import Model, Outcome
from peers.scip import run_scip
from proving import checked_run
from solving import files_marked

LIMIT = 10
SLOW_FOR_IBEX = 0.1
LEAST_MEAN_RATIO = 10
REPEATS_OF_A_QUICK_RUN = 5


def seconds_to_decide(run: Callable[[], Outcome], model: Model) -> float:
    """Infinite if it does not."""
    first = run()
    if first.claim not in ("infeasible", "optimal" if model.sense else "feasible"):
        return math.inf
    repeats = REPEATS_OF_A_QUICK_RUN - 1 if first.cpu_seconds < 1 else 0
    return statistics.median([first.cpu_seconds, *(run().cpu_seconds for _ in range(repeats))])


def run_gavel(path: Path) -> Outcome:
    start = child_seconds()
    verdict = checked_run(path, LIMIT, "--threads", 1)["verdict"]
    return Outcome(verdict, child_seconds() - start)


def race(path: Path) -> dict[str, float]:
    model = Model(path)

    def ibex(program: str) -> float:
        return seconds_to_decide(lambda: run_ibex(program, model, LIMIT), model)

    times = {
        "Gavel": seconds_to_decide(lambda: run_gavel(path), model),
        "Ibex": min(map(ibex, ["ibexopt"] if model.sense else ["ibexopt", "ibexsolve"])),
    }
    if importlib.util.find_spec("pyscipopt"):
        times["SCIP"] = seconds_to_decide(lambda: run_scip(model, LIMIT), model)
    return times


def rivals() -> bool:
    if not (shutil.which("ibexopt") and shutil.which("ibexsolve")):
        return report(False, "ibexopt and ibexsolve are not on PATH, so nothing was measured")
    suites = {name: sorted((PROBLEMS / name).glob("*.json")) for name in ("rigorous", "cec2006")}
    suites["trig8"] = [TRIG8 / f"{name}.json" for name in files_marked("infeasible")]
    results: dict[Path, dict[str, float]] = {}

    def rows() -> Iterator[list[str]]:
        for path in (path for paths in suites.values() for path in paths):
            times = results[path] = race(path)
            yield [path.stem, *(f"{t * 1e3:.1f}" if t < math.inf else "" for t in times.values())]

    solvers = ["Gavel", "Ibex", *(["SCIP"] if importlib.util.find_spec("pyscipopt") else [])]
    print_table(["ms to decide", *solvers], rows())
    print_table(
        ["decided", *solvers],
        (
            [name, *(sum(results[path][solver] < math.inf for path in paths) for solver in solvers)]
            for name, paths in suites.items()
        ),
    )
    ratios = [
        t["Ibex"] / min(t["Gavel"], LIMIT)
        for t in results.values()
        if SLOW_FOR_IBEX < t["Ibex"] < math.inf
    ]
    mean = statistics.geometric_mean(ratios)
    losses = [path.stem for path, t in results.items() if t["Gavel"] > 2 * t["Ibex"] + 0.01]
    faster = report(
        mean >= LEAST_MEAN_RATIO,
        f"{mean:.1f}x Ibex on the {len(ratios)} that it decides in over {SLOW_FOR_IBEX} s",
    )
    return report(not losses, f"slower than Ibex by 2x + 10 ms on {losses or 'none'}") and faster
