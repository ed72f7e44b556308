"""Evaluation on one core, against the same formulas compiled by gcc."""

import statistics
from collections.abc import Callable, Sequence

from common import THROUGHPUT, TRIG8, print_table, report, run_json
from compiling import shared_library
from formulas import LIBMVEC_FLAGS, scalar_source, vector_source
from oracle import Problem

FILES = ("arm-loose", "mixing-loose", "waves-medium", "arm-expanded", "waves-long")
LANES = ("avx512", "avx2", "baseline")
SPEEDUP_OVER_SCALAR = 3
SPEEDUP_OVER_VECTORIZED = 2
ROUNDING = 1e-11

Times = dict[str, float]


def nanoseconds(name: str, source: Callable[[Problem], str], flags: Sequence[str]) -> Times:
    """For one point: "peer", and each instruction set that this processor has."""
    path = TRIG8 / f"{name}.json"
    library = shared_library(source(Problem.load(path)), ["-O3", *flags])
    result = run_json(THROUGHPUT, "evaluation", path, library)
    if result["largest_difference"] is None or result["largest_difference"] > ROUNDING:
        raise ValueError(f"{name}: Gavel and the compiled C give different values")
    return dict(result["ns"])


def lanes_of(times: dict[str, Times]) -> list[str]:
    return [key for key in LANES if key in times[FILES[0]]]


def print_speedups(peer: str, times: dict[str, Times], lanes: Sequence[str]) -> float:
    """Returns the geometric mean for the first of the lanes."""
    speedups = [
        statistics.geometric_mean(ns["peer"] / ns[key] for ns in times.values()) for key in lanes
    ]
    rows = [
        [name, f"{ns['peer']:.1f}", *(f"{ns[k]:.1f} ({ns['peer'] / ns[k]:.1f}x)" for k in lanes)]
        for name, ns in times.items()
    ]
    rows.append(["geometric mean", "", *(f"{speedup:.1f}x" for speedup in speedups)])
    print_table(["ns for each point", peer, *lanes], rows)
    return speedups[0]


def evaluation() -> bool:
    times = {name: nanoseconds(name, scalar_source, ["-march=native"]) for name in FILES}
    speedup = print_speedups("scalar C", times, lanes_of(times))
    return report(speedup >= SPEEDUP_OVER_SCALAR, f"at least {SPEEDUP_OVER_SCALAR}x scalar C")


def vectorized_times(architecture: str) -> dict[str, Times]:
    flags = [f"-march={architecture}", "-ffast-math", *LIBMVEC_FLAGS]
    return {name: nanoseconds(name, vector_source, flags) for name in FILES}


def vectorized() -> bool:
    times = vectorized_times("native")
    speedup = print_speedups("gcc -march=native", times, lanes_of(times)[:1])
    if "avx2" in lanes_of(times):
        print_speedups("gcc -march=haswell", vectorized_times("haswell"), ["avx2"])
    return report(
        speedup >= SPEEDUP_OVER_VECTORIZED,
        f"{speedup:.2f}x vectorized C, against {SPEEDUP_OVER_VECTORIZED}x",
    )
