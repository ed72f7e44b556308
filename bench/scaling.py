"""What a run costs beside its evaluations: sharing between threads, breeding, and starting up."""

import statistics
import time
from pathlib import Path

from common import GAVEL, PROBLEMS, THROUGHPUT, TRIG8, print_table, report, run_json
from oracle import Problem

ROUNDS = 5
LIMIT = 1
WITHOUT_SOLUTION = ("arm-far", "mixing-far", "waves-medium-far")
LEAST_GAIN_OF_TWO_THREADS = 1.8

# As written they have 890, 1,159 and 1,348 operations. The target is for the middle one.
THOUSAND_OPERATIONS = ("arm-loose", "mixing-loose", "waves-medium")
MOST_OVERHEAD = 0.3

SMALL = ("trig8/arm-loose", "cec2006/g06", "cec2006/g08", "rigorous/delay-roots")
STARTS = 21
MOST_SECONDS_FOR_SMALL = 0.01


def evaluations_per_second(name: str, threads: int) -> float:
    options = ("--no-proof", "--backend", "cpu", "--time-limit", LIMIT, "--threads", threads)
    result = run_json(GAVEL, "solve", TRIG8 / f"{name}.json", "--json", *options)
    return float(result["evaluations"] / (result["seconds"] - result["setup_seconds"]))


def two_threads() -> bool:
    rates = {}
    for name in WITHOUT_SOLUTION:  # In turns, so that noise hits both alike.
        rounds = [[evaluations_per_second(name, n) for n in (1, 2)] for _ in range(ROUNDS)]
        rates[name] = [statistics.median(column) for column in zip(*rounds, strict=True)]
    print_table(
        ["million evaluations a second", "one thread", "two threads", "ratio"],
        ([k, f"{a / 1e6:.2f}", f"{b / 1e6:.2f}", f"{b / a:.2f}"] for k, (a, b) in rates.items()),
    )
    gain = statistics.geometric_mean(two / one for one, two in rates.values())
    return report(
        gain >= LEAST_GAIN_OF_TWO_THREADS,
        f"two threads give {gain:.2f}x one in geometric mean, against {LEAST_GAIN_OF_TWO_THREADS}x",
    )


def overhead() -> bool:
    results = {
        name: run_json(THROUGHPUT, "overhead", TRIG8 / f"{name}.json")
        for name in THOUSAND_OPERATIONS
    }
    print_table(
        ["a generation", "tape instructions", "ns for each individual", "not evaluation"],
        ([k, r["instructions"], f"{r['ns']:.1f}", f"{r['share']:.0%}"] for k, r in results.items()),
    )
    name = THOUSAND_OPERATIONS[1]
    share = results[name]["share"]
    return report(
        share < MOST_OVERHEAD,
        f"{share:.0%} of a generation on {name} is not evaluation, against {MOST_OVERHEAD:.0%}",
    )


def whole_process_seconds(path: Path) -> float:
    """With default settings, as a stopwatch outside the process sees it."""
    start = time.perf_counter()
    point = run_json(GAVEL, "solve", path, "--json")["point"]
    seconds = time.perf_counter() - start
    if point is None or Problem.load(path).faults(point):
        raise ValueError(f"{path.stem}: the answer is not a solution: {point}")
    return seconds


def small_problems() -> bool:
    paths = [PROBLEMS / f"{name}.json" for name in SMALL]
    times = {p.stem: [whole_process_seconds(p) for _ in range(STARTS)] for p in paths}
    print_table(
        ["whole process", "median ms", "slowest ms"],
        ([k, *(f"{1000 * f(t):.1f}" for f in (statistics.median, max))] for k, t in times.items()),
    )
    return report(
        max(map(statistics.median, times.values())) < MOST_SECONDS_FOR_SMALL,
        f"each small problem is answered in under {1000 * MOST_SECONDS_FOR_SMALL:.0f} ms",
    )


def scaling() -> bool:
    return all([two_threads(), overhead(), small_problems()])
