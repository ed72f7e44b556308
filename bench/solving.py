"""Time to a verified point on the trig8 systems, with every point judged by the oracle."""

import json
import statistics
from typing import Any

from common import GAVEL, TRIG8, print_table, report, run_json
from oracle import Problem

SEEDS = range(1, 21)
TIME_LIMIT = 1
REQUIRED = (
    "arm-loose",
    "arm-tight",
    "arm-expanded",
    "mixing-loose",
    "mixing-tight",
    "waves-short",
)


def files_marked(expect: str) -> list[str]:
    paths = sorted(TRIG8.glob("*.json"))
    return [p.stem for p in paths if json.loads(p.read_bytes())["meta"]["expect"] == expect]


def solved_runs(name: str) -> list[Any]:
    """The results that hold a point, of one run for each seed."""
    command = (GAVEL, "solve", TRIG8 / f"{name}.json", "--json", "--time-limit", TIME_LIMIT)
    results = (run_json(*command, "--seed", seed) for seed in SEEDS)
    return [result for result in results if result["point"] is not None]


def feasible() -> bool:
    rows, all_accepted, all_solved = [], True, True
    for name in files_marked("feasible"):
        problem, runs = Problem.load(TRIG8 / f"{name}.json"), solved_runs(name)
        accepted = sum(not problem.faults(run["point"]) for run in runs)
        times = [1000 * run["seconds"] for run in runs if run["seconds"] <= TIME_LIMIT]
        all_accepted &= accepted == len(runs)
        all_solved &= len(times) == len(SEEDS) or name not in REQUIRED
        spread = [f"{f(times):.1f}" if times else "-" for f in (statistics.median, max)]
        rows.append([name, f"{len(times)} of {len(SEEDS)}", f"{accepted} of {len(runs)}", *spread])
    print_table(["file", "solved in 1 s", "oracle accepts", "median ms", "slowest ms"], rows)
    return report(
        all_accepted and all_solved,
        f"{', '.join(REQUIRED)} solved on every seed, and every point accepted",
    )


def infeasible() -> bool:
    points = {name: len(solved_runs(name)) for name in files_marked("infeasible")}
    print_table(["file", f"points in {len(SEEDS)} runs of 1 s"], points.items())
    return report(not any(points.values()), "no infeasible file gets a point")
