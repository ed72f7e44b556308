"""Gavel's search and the heuristic peers side by side, one thread each, without their set-up."""

import math
from collections.abc import Iterator

from common import ROOT, print_table, report
from peers.heuristics import HEURISTICS, is_installed
from plotting import plot_profiles
from trials import NO_PROOF, ONE_THREAD, Task, Trial, feasible_tasks, median_seconds, milliseconds

SUITES = ("cec2006", "trig8", "rigorous")
SEEDS = range(1, 4)
LIMIT = 2
PLOT = ROOT / "docs" / "profiles.svg"

Times = dict[str, dict[Task, float]]  # By solver. Infinite where it fails on most seeds.


def run(solver: str, task: Task, seed: int) -> Trial:
    if solver == "Gavel":
        return task.run_gavel(seed, LIMIT, *ONE_THREAD, NO_PROOF)
    return task.run_peer(seed, LIMIT, solver)


def count_solved(times: dict[Task, float], *suites: str) -> int:
    return sum(math.isfinite(t) for task, t in times.items() if task.suite in suites)


def losses(times: Times) -> Iterator[list[str]]:
    for task, own in times["Gavel"].items():
        best, winner = min((column[task], solver) for solver, column in times.items())
        if best < own:
            ratio = f"{own / best:.1f}x" if math.isfinite(own) else ""
            yield [task.name, milliseconds(own), winner, milliseconds(best), ratio]


def profiles() -> bool:
    solvers = ["Gavel", *filter(is_installed, HEURISTICS)]
    tasks = feasible_tasks(*SUITES)
    times: Times = {solver: {} for solver in solvers}
    rejected = dict.fromkeys(solvers, 0)

    def rows() -> Iterator[list[str]]:
        for task in tasks:
            for solver in solvers:
                trials = [run(solver, task, seed) for seed in SEEDS]
                times[solver][task] = median_seconds(trials)
                rejected[solver] += sum(trial.rejected for trial in trials)
            yield [task.name, *(milliseconds(times[solver][task]) for solver in solvers)]

    def counts(label: str, *suites: str) -> list[object]:
        size = sum(task.suite in suites for task in tasks)
        return [f"{label}, of {size}", *(count_solved(times[s], *suites) for s in solvers)]

    print_table([f"median ms of {len(SEEDS)} seeds", *solvers], rows())
    print_table(
        [f"solved in {LIMIT} s", *solvers],
        [
            *(counts(suite, suite) for suite in SUITES),
            counts("all", *SUITES),
            ["points that the oracle rejects", *rejected.values()],
        ],
    )
    print_table(["Gavel loses on", "its ms", "to", "in ms", "ratio"], losses(times))
    plot_profiles({solver: list(column.values()) for solver, column in times.items()}, PLOT)
    solved = {solver: count_solved(column, *SUITES) for solver, column in times.items()}
    own, best_peer = solved.pop("Gavel"), max(solved.values(), default=0)
    return report(own > best_peer, f"{own} solved, against {best_peer} by the best peer")
