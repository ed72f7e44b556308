"""The same work through C++, Python and the command line, and callbacks against SciPy's DE."""

import contextlib
import itertools
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from arrays import array_function
from common import GAVEL, PROBLEMS, ROOT, TRIG8, print_table, report, run_json
from peers.model import Model
from trials import Task, feasible_tasks, milliseconds

TINY = PROBLEMS / "cec2006" / "g08.json"
ROUNDS = 21
SMALL_SOLVES = 1000
MOST_SECONDS_FOR_SMALL = 1e-3
MOST_GROWTH_IN_MEGABYTES = 1
LIBRARIES = {
    "C++": (ROOT / "build" / "gavel_interfaces",),
    "Python": (sys.executable, ROOT / "bench" / "in_python.py"),
}
LIMIT = 5
SEEDS = (1, 2, 3)
LEAST_GAIN_OVER_SCIPY = 2


def wall_seconds(*command: object) -> float:
    start = time.perf_counter()
    run_json(*command)
    return time.perf_counter() - start


def first_solve(path: Path) -> list[float]:
    """Loading and solving once in a new process, and last the program's whole process."""

    def one_round() -> list[float]:
        inside = [run_json(*command, path, 1)["seconds"] for command in LIBRARIES.values()]
        program = (GAVEL, "solve", path, "--json")
        return [*inside, run_json(*program)["seconds"], wall_seconds(*program)]

    rounds = [one_round() for _ in range(ROUNDS)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def interfaces() -> bool:
    times = {path.stem: first_solve(path) for path in (TINY, TRIG8 / "waves-long.json")}
    print_table(
        ["median ms", *LIBRARIES, "program", "program, with start-up"],
        ([name, *map(milliseconds, row)] for name, row in times.items()),
    )
    alike = report(
        all(max(row[:3]) <= 1.1 * min(row[:3]) + 2e-3 for row in times.values()),
        "the interfaces are within 10% + 2 ms, start-up aside",
    )
    runs = {name: run_json(*command, TINY, SMALL_SOLVES) for name, command in LIBRARIES.items()}
    print_table(
        [f"{SMALL_SOLVES:,} solves of {TINY.stem}", "ms each", "MB gained after the first tenth"],
        ([k, milliseconds(run["seconds"]), f"{run['growth']:.2f}"] for k, run in runs.items()),
    )
    quick = all(run["seconds"] < MOST_SECONDS_FOR_SMALL for run in runs.values())
    steady = all(run["growth"] < MOST_GROWTH_IN_MEGABYTES for run in runs.values())
    return report(quick and steady, "under 1 ms each, with no growth in memory") and alike


class Over(Exception):
    """The target was reached, or the time is up."""


def race(task: Task, seed: int, minimize: Callable[..., Any], **options: Any) -> float:
    """Both solvers get the same NumPy functions, and stop once those meet the target."""
    import numpy as np
    from scipy.optimize import NonlinearConstraint

    model = Model(task.path)
    cost = array_function(model, [model.goal], np)
    rows = array_function(model, [node for node, _ in model.inequalities], np)
    target = model.sign * (task.target or 0)

    def objective(x: Any) -> Any:
        values = cost(x)[0]
        good = np.atleast_1d(values <= target)
        points = np.reshape(x, (len(x), -1))[:, good]
        if good.any() and (np.array(rows(points)) <= 0).all(axis=0).any():
            raise Over
        return values

    def margins(x: Any) -> Any:
        if time.perf_counter() - start > LIMIT:
            raise Over
        return np.array(rows(x))

    bounds = list(zip(model.low, model.high, strict=True))
    rule = NonlinearConstraint(margins, -np.inf, 0)
    start = time.perf_counter()
    with contextlib.suppress(Over), np.errstate(all="ignore"):
        for restart in itertools.count(1000 * seed):
            minimize(objective, bounds, constraints=rule, vectorized=True, seed=restart, **options)
    return min(time.perf_counter() - start, LIMIT)


def callbacks() -> bool:
    """A run that fails counts as its limit."""
    from scipy.optimize import differential_evolution

    from gavel.scipy import minimize

    theirs = {"updating": "deferred", "recombination": 0.9, "tol": 1e-9, "polish": False}
    ratios: list[float] = []

    def row_of(task: Task) -> list[str]:
        ours = [race(task, seed, minimize) for seed in SEEDS]
        scipy = [race(task, seed, differential_evolution, **theirs) for seed in SEEDS]
        ratios.append(sum(scipy) / sum(ours))
        cells = (
            f"{milliseconds(statistics.fmean(t))} ({sum(s < LIMIT for s in t)})"
            for t in (ours, scipy)
        )
        return [task.name, *cells, f"{ratios[-1]:.1f}"]

    header = [f"mean ms (solved of {len(SEEDS)})", "Gavel", "differential_evolution", "ratio"]
    print_table(header, map(row_of, feasible_tasks("cec2006")))
    gain = statistics.geometric_mean(ratios)
    return report(gain >= LEAST_GAIN_OVER_SCIPY, f"{gain:.1f}x SciPy in geometric mean")
