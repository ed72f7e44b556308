"""Sweeps of many rows, and ranks that share a sweep or a proof."""

import csv
import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from common import GAVEL, PROBLEMS, ROOT, TRIG8, print_table, report, run_json
from oracle import Problem

SWEEPS = PROBLEMS / "sweeps"
MOST_SECONDS_FOR_MAP = 30
LEAST_GAIN_OVER_SOLVE = 3
LEAST_DECIDED = 190
EASY_ROWS = (10_000, 100_000, 1_000_000)
MOST_MEGABYTES = 200
MOST_GROWTH = 13
LEAST_GAIN_OF_TWO_RANKS = 1.7
# Without this setting, mpirun sleeps for 2 s after any exit status but 0.
MPIRUN = ("mpirun", "--allow-run-as-root", "--mca", "odls_base_sigkill_timeout", 0, "-n")


def timed(*command: object) -> tuple[float, list[Any]]:
    """The seconds that a command takes, and its lines of JSON."""
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, check=False)
    return time.perf_counter() - start, list(map(json.loads, done.stdout.splitlines()))


def sweep_of(name: str) -> tuple[object, ...]:
    return (GAVEL, "sweep", SWEEPS / f"{name}.json", "--table", SWEEPS / f"{name}.csv", "--json")


def faulty_points(name: str, rows: list[Any], parameters: tuple[str, ...]) -> int:
    def is_faulty(row: Any) -> bool:
        values = {key: row["cells"][key] for key in parameters}
        return bool(Problem.load(SWEEPS / f"{name}.json", values).faults(row["point"]))

    return sum(is_faulty(row) for row in rows if row["point"])


def mixing_map() -> bool:
    seconds, rows = timed(*sweep_of("mixing-map"))
    wrong = sum(row["verdict"] != row["cells"]["expect"] for row in rows)
    wrong += faulty_points("mixing-map", rows, ("a", "b"))
    start = time.perf_counter()
    for row in csv.DictReader((SWEEPS / "mixing-map.csv").read_text().splitlines()):
        settings = ("--set", f"a={row['a']}", "--set", f"b={row['b']}")
        run_json(GAVEL, "solve", SWEEPS / "mixing-map.json", "--json", *settings)
    gain = (time.perf_counter() - start) / seconds
    return report(
        wrong == 0 and seconds < MOST_SECONDS_FOR_MAP and gain >= LEAST_GAIN_OVER_SOLVE,
        f"mixing-map: {len(rows)} rows, {wrong} wrong, in {seconds:.1f} s; {gain:.1f}x solve",
    )


def scalar_sector() -> bool:
    seconds, rows = timed(*sweep_of("scalar-sector"), "--time-limit", 5)
    decided = sum(row["verdict"] != "unknown" for row in rows)
    faulty = faulty_points("scalar-sector", rows, ("m2", "m3"))
    return report(
        decided >= LEAST_DECIDED and faulty == 0,
        f"scalar-sector: {decided} of {len(rows)} decided in {seconds:.1f} s, {faulty} bad points",
    )


def easy_rows(count: int) -> tuple[float, float]:
    """Seconds, and the peak of memory in megabytes."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lines = (f"row {k},{1 + k % 997 / 5000},{k * 0.4 / count:.7f}\n" for k in range(count))
        (folder / "in.csv").write_text("label,tx,ty\n" + "".join(lines))
        measure = ("/usr/bin/time", "-o", folder / "peak", "-f", "%M")
        files = ("--table", folder / "in.csv", "--out", folder / "out.csv")
        problem = json.loads((ROOT / "problems" / "two-link-arm.json").read_text())
        del problem["minimize"]
        (folder / "arm.json").write_text(json.dumps(problem))
        seconds, _ = timed(*measure, GAVEL, "sweep", folder / "arm.json", *files)
        if (folder / "out.csv").read_text().count("feasible,") != count:
            raise ValueError("an easy row was not decided")
        return seconds, int((folder / "peak").read_text()) / 1000


def many_rows() -> bool:
    costs = [easy_rows(count) for count in EASY_ROWS]
    print_table(
        ["rows", "seconds", "peak MB"],
        ([f"{n:,}", f"{s:.2f}", f"{mb:.0f}"] for n, (s, mb) in zip(EASY_ROWS, costs, strict=True)),
    )
    return report(
        costs[1][1] < MOST_MEGABYTES and costs[1][0] / costs[0][0] < MOST_GROWTH,
        f"{EASY_ROWS[1]:,} rows take linear time and under {MOST_MEGABYTES} MB",
    )


def sweeps() -> bool:
    return all([mixing_map(), scalar_sector(), many_rows()])


def ranks() -> bool:
    jobs = {
        "a sweep of mixing-map": sweep_of("mixing-map"),
        "a proof of mixing-near": (GAVEL, "solve", TRIG8 / "mixing-near.json", "--json"),
    }
    times = {}
    for name, job in jobs.items():
        runs = [timed(*MPIRUN, n, *job, "--threads", 1, "--time-limit", 600) for n in (1, 2)]
        if any(not rows or "unknown" in [r["verdict"] for r in rows] for _, rows in runs):
            raise ValueError(f"{name} was not finished")
        times[name] = [seconds for seconds, _ in runs]
    print_table(
        ["seconds", "one rank", "two ranks", "ratio"],
        ([k, f"{a:.1f}", f"{b:.1f}", f"{a / b:.2f}"] for k, (a, b) in times.items()),
    )
    least = min(one / two for one, two in times.values())
    return report(
        least >= LEAST_GAIN_OF_TWO_RANKS, f"two ranks give {LEAST_GAIN_OF_TWO_RANKS}x one"
    )
