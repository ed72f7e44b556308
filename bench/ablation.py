"""What each part of the search adds: the problems of `profiles`, with one part switched off."""

import math
import statistics

from common import print_table, report
from profiles import SUITES
from trials import NO_PROOF, ONE_THREAD, Task, feasible_tasks, median_seconds, milliseconds

SEEDS = range(1, 4)
LIMIT = 1
VARIANTS = {
    "whole": (),
    **{f"without {part}": ("--without", part) for part in ("evolution", "repair", "slsqp")},
}


def seconds_to_solve(task: Task, variant: str) -> float:
    options = (*ONE_THREAD, NO_PROOF, *VARIANTS[variant])
    return median_seconds(task.run_gavel(seed, LIMIT, *options) for seed in SEEDS)


def ablation() -> bool:
    """A problem that fails on most seeds is unsolved, and counts as the time limit in the mean."""
    tasks = feasible_tasks(*SUITES)
    times: dict[str, dict[str, float]] = {variant: {} for variant in VARIANTS}
    for task in tasks:
        for variant in VARIANTS:  # In turns, so that noise hits all alike.
            times[variant][task.name] = seconds_to_solve(task, variant)
    solved = {k: sum(map(math.isfinite, column.values())) for k, column in times.items()}
    rows = []
    for variant, column in times.items():
        mean = statistics.geometric_mean(min(seconds, LIMIT) for seconds in column.values())
        unsolved = ", ".join(name for name, seconds in column.items() if math.isinf(seconds))
        rows.append([variant, solved[variant], milliseconds(mean), unsolved])
    print_table(["search", f"solved of {len(tasks)}", "geometric mean ms", "unsolved"], rows)
    return report(
        solved["whole"] == max(solved.values()), "switching a part off never solves more problems"
    )
