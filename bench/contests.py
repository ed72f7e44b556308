"""The problems of two CEC contests, each searched until it is within 1e-4 of the best known."""

import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from common import print_table, report
from trials import (
    NO_PROOF,
    ONE_THREAD,
    Task,
    Trial,
    feasible_tasks,
    mean_seconds,
    milliseconds,
    report_cost_of_proving,
    solved_count,
)

LIMIT = 10
COUNTED_SEEDS = range(1, 26)
TIMED_SEEDS = range(1, 6)
MOST_EVALUATIONS = 500_000
FEWEST_ALWAYS_SOLVED = 22
MOST_SHARE_OF_WINNER = 0.5
UNSOLVED_IN_CONTEST = "g22"
LEAST_SHARE_AT_BEST = 0.8


def counted_runs(task: Task) -> list[Trial]:
    """Nothing here is timed, so two go at once, and the time limit is only a backstop."""
    options = (*ONE_THREAD, NO_PROOF, "--max-evals", MOST_EVALUATIONS)
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda seed: task.run_gavel(seed, 6 * LIMIT, *options), COUNTED_SEEDS))


def count_evaluations(tasks: list[Task]) -> bool:
    """A run that fails counts as the whole allowance."""
    always_solved: list[str] = []
    shares: list[float] = []

    def rows() -> Iterator[list[object]]:
        for task in tasks:
            trials = counted_runs(task)
            wins = [t.evaluations for t in trials if t.solved and t.evaluations <= MOST_EVALUATIONS]
            failures = len(trials) - len(wins)
            mean = (sum(wins) + failures * MOST_EVALUATIONS) / len(trials)
            if not failures:
                always_solved.append(task.name)
            comparison = ["unsolved", ""]
            if winner := task.meta["published"].get("mean_evaluations"):
                shares.append(mean / winner)
                comparison = [f"{winner:,}", f"{shares[-1]:.3f}"]
            yield [task.name, len(wins), f"{mean:,.0f}", *comparison]

    header = [f"solved of {len(COUNTED_SEEDS)}", "mean evaluations", "the winner's", "ratio"]
    print_table(["file", *header], rows())
    share = statistics.geometric_mean(shares)
    reliable = report(
        len(always_solved) >= FEWEST_ALWAYS_SOLVED,
        f"{len(always_solved)} solved on every seed within {MOST_EVALUATIONS:,} evaluations, "
        f"against {FEWEST_ALWAYS_SOLVED}",
    )
    frugal = report(
        share < MOST_SHARE_OF_WINNER,
        f"{share:.3f} of the winner's evaluations in geometric mean, "
        f"against {MOST_SHARE_OF_WINNER}",
    )
    return reliable and frugal


def time_runs(tasks: list[Task]) -> bool:
    searches: dict[str, list[Trial]] = {}
    ratios: dict[str, float] = {}

    def rows() -> Iterator[list[str]]:
        for task in tasks:
            search = [task.run_gavel(seed, LIMIT, *ONE_THREAD, NO_PROOF) for seed in TIMED_SEEDS]
            default = [task.run_gavel(seed, LIMIT, *ONE_THREAD) for seed in TIMED_SEEDS]
            searches[task.name] = search
            if solved_count(search):  # Two time limits would make a ratio of 1.
                ratios[task.name] = mean_seconds(default) / mean_seconds(search)
            cells = (
                f"{milliseconds(mean_seconds(t))} ({solved_count(t)})" for t in (search, default)
            )
            yield [task.name, *cells]

    print_table([f"mean ms (solved of {len(TIMED_SEEDS)})", "--no-proof", "default"], rows())
    hardest = report(
        all(trial.solved for trial in searches[UNSOLVED_IN_CONTEST]),
        f"{UNSOLVED_IN_CONTEST} solved on every seed within {LIMIT} s",
    )
    return report_cost_of_proving(ratios) and hardest


def contest() -> bool:
    """CEC 2006, without g20, of which no solution is known."""
    tasks = feasible_tasks("cec2006")
    return all([count_evaluations(tasks), time_runs(tasks)])


def engineering() -> bool:
    """The real-world problems of CEC 2020, on all cores. The default runs where the search won."""
    searches: dict[str, Trial] = {}
    ratios: dict[str, float] = {}

    def rows() -> Iterator[list[object]]:
        for task in feasible_tasks("cec2020rw"):
            search = searches[task.name] = task.run_gavel(1, LIMIT, NO_PROOF)
            times = ["unsolved", ""]
            if search.solved:
                default = task.run_gavel(1, LIMIT)
                ratios[task.name] = default.seconds / search.seconds
                times = [
                    milliseconds(t.seconds) if t.solved else "unsolved" for t in (search, default)
                ]
            found = f"{search.objective:.10g}" if search.has_point else "no point"
            best = f"{task.meta['best_known']:.10g}"
            yield [task.name, len(task.oracle.bounds), best, found, *times]

    print_table(
        ["file", "variables", "best known", "found", "ms, --no-proof", "ms, default"], rows()
    )
    points = sum(trial.has_point for trial in searches.values())
    solved, count = solved_count(searches.values()), len(searches)
    everywhere = report(points == count, f"a verified point on {points} of {count}")
    mostly_best = report(
        solved / count >= LEAST_SHARE_AT_BEST,
        f"the best known on {solved} of {count}, against {LEAST_SHARE_AT_BEST:.0%}",
    )
    return report_cost_of_proving(ratios) and everywhere and mostly_best
