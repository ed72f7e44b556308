"""What is proved within a time limit, with every claim checked against what is known."""

import json
import tempfile
from pathlib import Path
from typing import Any

from common import GAVEL, PROBLEMS, TRIG8, print_table, report, run_json
from oracle import Problem
from solving import files_marked

FEWEST_TRIG8 = 6
FEWEST_CEC2006 = 18
MOST_SECONDS_TO_VERIFY = 60
# The published optima are rounded.
KNOWN_ACCURACY = 1e-7


def checked_run(path: Path, seconds: int, *options: object) -> Any:
    """Raises if the result contradicts the oracle or the file's known answer."""
    result = run_json(GAVEL, "solve", path, "--json", "--time-limit", seconds, *options)
    spec = json.loads(path.read_bytes())
    best, bound = spec["meta"].get("best_known"), result["bound"]
    wrong = result["verdict"] == "infeasible" and spec["meta"]["expect"] == "feasible"
    if result["point"] is not None:
        wrong |= bool(Problem.load(path).faults(result["point"]))
    if best is not None and bound is not None and spec["meta"]["expect"] == "feasible":
        excess = best - bound if "maximize" in spec else bound - best
        wrong |= excess > KNOWN_ACCURACY * max(1, abs(best))
    if wrong:
        raise ValueError(f"{path.stem}: the result is wrong: {result}")
    return result


def decided_count(paths: list[Path], seconds: int, *options: str) -> int:
    results = {path.stem: checked_run(path, seconds, *options) for path in paths}
    print_table(
        ["file", "verdict", "seconds", "boxes"],
        ([k, r["verdict"], f"{r['seconds']:.3f}", f"{r['boxes']:,}"] for k, r in results.items()),
    )
    return sum(result["stopped_by"] in ("proof", "solution") for result in results.values())


def refuting() -> bool:
    paths = [TRIG8 / f"{name}.json" for name in files_marked("infeasible")]
    print("Without lemmas:", decided_count(paths, 60, "--no-lemmas"), "proved", end="\n\n")
    count = decided_count(paths, 60)
    return report(count >= FEWEST_TRIG8, f"{count} proved infeasible, against {FEWEST_TRIG8}")


def deciding() -> bool:
    paths = sorted((PROBLEMS / "rigorous").glob("*.json"))
    count = decided_count(paths, 10)
    return report(count == len(paths), f"{count} decided, against {len(paths)}")


def optimizing() -> bool:
    count = decided_count(sorted((PROBLEMS / "cec2006").glob("*.json")), 10)
    return report(count >= FEWEST_CEC2006, f"{count} proved optimal, against {FEWEST_CEC2006}")


def certifying() -> bool:
    names = ["mixing-far", "arm-grazing", "waves-long-far", "eggholder-5", "g09", "g19", "g22"]
    rows, seconds = [], {}
    with tempfile.TemporaryDirectory() as folder:
        certificate = Path(folder, "proof.cert")
        for name in names:
            path = next(PROBLEMS.glob(f"*/{name}.json"))
            result = checked_run(path, 60, "--certificate", certificate)
            check = run_json(GAVEL, "verify", path, certificate, "--json")
            if not check["holds"]:
                raise ValueError(f"{name}: {check['reason']}")
            seconds[name] = check["seconds"]
            size = result["certificate"]["bytes"] / 1000
            times = (f"{result['seconds']:.3f}", f"{check['seconds']:.2f}")
            rows.append([name, f"{check['boxes']:,}", f"{size:,.0f}", *times])
    print_table(["file", "boxes", "KB", "s to solve", "s to verify"], rows)
    return report(
        seconds["mixing-far"] < MOST_SECONDS_TO_VERIFY, "mixing-far is verified within a minute"
    )
