"""Other programs' formats: published files with known answers, and the speed of each reader."""

import csv
import json
import os
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from common import GAVEL, ROOT, THROUGHPUT, print_table, report, run_json
from long_files import WRITERS

OUTSIDE = Path(os.environ.get("GAVEL_OUTSIDE", ROOT.parent / "shared" / "outside"))
LIMIT = 10
ACCURACY = 1e-5
LEAST_NL_ANSWERS = 50
LEAST_SMTLIB_DECIDED = 52
MAY_BE_REFUSED = {"logic3.nl", "sos1a.nl"}
SIZES = (1_000_000, 10_000_000)
ROUNDS = 9
LEAST_MEGABYTES_A_SECOND = 20
MOST_GROWTH = 13

Answer = dict[str, str]
RIGHT, OPEN, WRONG, REFUSED = "right", "open", "WRONG", "refused"


def judge_nl(result: Any, answer: Answer) -> str:
    if answer["status"] == "infeasible" or result["verdict"] == "infeasible":
        if result["verdict"] == "unknown":
            return OPEN
        return RIGHT if result["verdict"] == answer["status"] else WRONG
    known = float(answer["objective"])
    sign = -1 if answer["sense"] == "maximize" else 1
    slack = ACCURACY * max(1, abs(known))
    if result["bound"] is not None and sign * (result["bound"] - known) > slack:
        return WRONG
    if result["objective"] is None or sign * (result["objective"] - known) > slack:
        return OPEN
    beats_a_proof = answer["status"] == "optimal" and sign * (known - result["objective"]) > slack
    return WRONG if beats_a_proof else RIGHT


def judge_smtlib(result: Any, answer: Answer) -> str:
    if result["verdict"] == "unknown":
        return OPEN
    contradicted = "sat" if result["verdict"] == "infeasible" else "unsat"
    return WRONG if answer["status"] == contradicted else RIGHT


def outcomes(folder: str, judge: Callable[[Any, Answer], str]) -> dict[str, str]:
    """Also solves what `convert` makes of each file that is settled, which has to agree."""
    with (OUTSIDE / folder / "answers.csv").open(encoding="utf-8") as table:
        answers = list(csv.DictReader(table))
    found, rows, verdicts = {}, [], Counter[str]()
    for answer in answers:
        name = answer["file"]
        solve = [str(GAVEL), "solve", "--json", f"--time-limit={LIMIT}"]
        converted = subprocess.run(
            [GAVEL, "convert", OUTSIDE / folder / name], capture_output=True, check=False
        )
        if converted.returncode != 0:
            found[name] = REFUSED
            rows.append(
                [name, REFUSED, converted.stderr.decode().split("error: ")[1].split("\n")[0]]
            )
            continue
        done = subprocess.run([*solve, OUTSIDE / folder / name], capture_output=True, check=False)
        result = json.loads(done.stdout)
        found[name] = judge(result, answer)
        verdicts[result["verdict"] + " with tolerance" * result["uses_tolerance"]] += 1
        if found[name] == RIGHT and result["seconds"] < 1:
            again = subprocess.run(
                [*solve, "-"], input=converted.stdout, capture_output=True, check=False
            )
            found[name] = judge(json.loads(again.stdout), answer)
        if found[name] != RIGHT:
            rows.append([name, found[name], f"{result['verdict']}, {result['objective']}"])
    print_table([folder, "outcome", "detail"], rows)
    print_table(["verdict", "files"], sorted(verdicts.items()))
    return found


def ampl() -> bool:
    found = outcomes("nl", judge_nl)
    counts = Counter(found.values())
    refused = {name for name, outcome in found.items() if outcome == REFUSED}
    return report(
        refused <= MAY_BE_REFUSED and counts[WRONG] == 0 and counts[RIGHT] >= LEAST_NL_ANSWERS,
        f"{counts[RIGHT]} of {len(found)} reach the known answer, against {LEAST_NL_ANSWERS}",
    )


def smtlib() -> bool:
    counts = Counter(outcomes("smt2", judge_smtlib).values())
    return report(
        counts[REFUSED] + counts[WRONG] == 0 and counts[RIGHT] >= LEAST_SMTLIB_DECIDED,
        f"{counts[RIGHT]} of {counts.total()} are decided, against {LEAST_SMTLIB_DECIDED}",
    )


def cost_of_reading(path: Path) -> tuple[float, float]:
    """Megabytes a second, and the peak megabytes of the process."""
    peak = path.with_name("peak")
    command = ("time", "--quiet", "--format=%M", f"--output={peak}", THROUGHPUT, "reading", path)
    seconds = statistics.median(run_json(*command)["seconds"] for _ in range(ROUNDS))
    return path.stat().st_size / seconds / 1e6, int(peak.read_text(encoding="utf-8")) * 1024 / 1e6


def readers() -> bool:
    costs = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, write in WRITERS.items():
            path = Path(folder, name)
            bytes_for_a_term = len(write(1000)) / 1000
            for size in SIZES:
                path.write_bytes(write(int(size / bytes_for_a_term)))
                costs[name, size] = cost_of_reading(path)
    rows = [
        [name, *(costs[name, size][figure] for figure in (0, 1) for size in SIZES)]
        for name in WRITERS
    ]
    print_table(
        ["file", "MB/s at 1 MB", "at 10 MB", "peak MB at 1 MB", "at 10 MB"],
        ([name, *(f"{figure:.0f}" for figure in figures)] for name, *figures in rows),
    )
    small, large = SIZES
    return report(
        all(speed >= LEAST_MEGABYTES_A_SECOND for speed, _ in costs.values())
        and all(
            10 * costs[name, small][0] / costs[name, large][0] <= MOST_GROWTH for name in WRITERS
        )
        and all(costs[name, large][1] / costs[name, small][1] <= MOST_GROWTH for name in WRITERS),
        f"each reader takes {LEAST_MEGABYTES_A_SECOND} MB a second, in linear time and memory",
    )
