"""One run of one solver towards a problem's known answer, as the oracle judges it."""

import functools
import json
import math
import statistics
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from common import GAVEL, PROBLEMS, report, run_json
from oracle import Problem
from peers.heuristics import run_heuristic

TOLERANCE = 1e-4  # The CEC contests' measure of success.
MOST_COST_OF_PROVING = 2
ONE_THREAD = ("--threads", 1)
NO_PROOF = "--no-proof"
ORACLE_LOCK = threading.Lock()  # mpmath's precision is global, and the oracle changes it.


class Trial(NamedTuple):
    solved: bool
    seconds: float  # Without set-up. A run that fails counts as its limit.
    has_point: bool  # One that the oracle accepts, whether or not it reaches the target.
    objective: float | None
    evaluations: int = 0  # Only Gavel's are counted.
    rejected: bool = False  # A peer's point held in doubles, but not exactly.


class Task:
    """To find a point, and if there is an objective, to come within `TOLERANCE` of the best."""

    def __init__(self, path: Path) -> None:
        spec = json.loads(path.read_bytes())
        self.path, self.name, self.suite = path, path.stem, path.parent.name
        self.meta: dict[str, Any] = spec["meta"]
        self.sign = -1 if "maximize" in spec else 1
        self.target: float | None = None
        if "minimize" in spec or "maximize" in spec:
            self.target = self.meta["best_known"] + self.sign * TOLERANCE

    @functools.cached_property
    def oracle(self) -> Problem:
        return Problem.load(self.path)

    def run_gavel(self, seed: int, limit: float, *options: object) -> Trial:
        """Raises if the oracle rejects the point, or if Gavel denies that there is one."""
        target = () if self.target is None else ("--target", self.target)
        command = (GAVEL, "solve", self.path, "--json", "--seed", seed, "--time-limit", limit)
        result = run_json(*command, "--backend", "cpu", *target, *options)
        with ORACLE_LOCK:
            trial = self._judge(result["point"], result["seconds"] - result["setup_seconds"], limit)
        if trial.rejected or result["verdict"] == "infeasible":
            raise ValueError(f"{self.name}: the result is wrong: {result}")
        return trial._replace(evaluations=result["evaluations"])

    def run_peer(self, seed: int, limit: float, peer: str) -> Trial:
        outcome = run_heuristic(peer, self.path, self.target, seed, limit)
        return self._judge(outcome.point, outcome.cpu_seconds, limit)

    def _judge(self, point: dict[str, float] | None, seconds: float, limit: float) -> Trial:
        if point is None or self.oracle.faults(point):
            return Trial(False, limit, False, None, rejected=point is not None)
        solved, objective = seconds <= limit, None
        if self.target is not None and self.oracle.objective is not None:
            objective = float(self.oracle.values(point)[self.oracle.objective])
            solved &= self.sign * objective <= self.sign * self.target
        return Trial(solved, seconds if solved else limit, True, objective)


def feasible_tasks(*suites: str) -> list[Task]:
    paths = [path for suite in suites for path in sorted((PROBLEMS / suite).glob("*.json"))]
    return [Task(p) for p in paths if json.loads(p.read_bytes())["meta"]["expect"] == "feasible"]


def solved_count(trials: Iterable[Trial]) -> int:
    return sum(trial.solved for trial in trials)


def mean_seconds(trials: Iterable[Trial]) -> float:
    return statistics.fmean(trial.seconds for trial in trials)


def median_seconds(trials: Iterable[Trial]) -> float:
    """Infinite unless most of them succeed."""
    return statistics.median(trial.seconds if trial.solved else math.inf for trial in trials)


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.2f}" if math.isfinite(seconds) else "unsolved"


def report_cost_of_proving(ratios: dict[str, float]) -> bool:
    """Takes, for each problem, the default's time over that of `--no-proof`."""
    if not ratios:
        return report(False, "nothing was solved, so the cost of proving was not measured")
    mean = statistics.geometric_mean(ratios.values())
    above = [f"{name} ({r:.1f}x)" for name, r in ratios.items() if r > MOST_COST_OF_PROVING]
    return report(
        mean <= MOST_COST_OF_PROVING,
        f"the default takes {mean:.2f}x the time of --no-proof in geometric mean, against "
        f"{MOST_COST_OF_PROVING}x; above that: {', '.join(above) or 'none'}",
    )
