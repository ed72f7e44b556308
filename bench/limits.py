"""How closely a run keeps its time limit, as a stopwatch outside the process sees it."""

import json
import tempfile
import time
from pathlib import Path

from common import GAVEL, TRIG8, print_table, report, run_json

LIMITS = (0.05, 0.3, 2)
SLACK_SHARE = 0.05
SLACK_SECONDS = 0.05


def without_solution(variables: int, terms: int) -> str:
    """A ring of constraints, and a tie that no proof settles, so only the limit ends the run."""
    sums = (
        " + ".join(f"sin({k + 1}*x{i})*x{(i + 1) % variables}" for k in range(terms))
        for i in range(variables)
    )
    return json.dumps(
        {
            "variables": {f"x{i}": [-1, 1] for i in range(variables)},
            "constraints": [*(f"{total} >= 0.5" for total in sums), "exp(2*x0) > exp(x0)^2"],
        }
    )


def overshoot(path: Path, limit: float) -> float:
    start = time.perf_counter()
    options = ["--no-lemmas"] if path.parent == TRIG8 else []  # Lemmas would end these early.
    run_json(GAVEL, "solve", path, "--json", "--time-limit", limit, *options)
    return time.perf_counter() - start - limit


def limits() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: TRIG8 / f"{name}.json" for name in ("arm-far", "waves-long-far")}
        for variables, terms in ((150, 3), (5000, 3), (2, 50_000)):
            name = f"{variables} variables, {variables * terms} terms"
            paths[name] = Path(folder, f"{name}.json")
            paths[name].write_text(without_solution(variables, terms), encoding="utf-8")
        late = {name: [overshoot(path, limit) for limit in LIMITS] for name, path in paths.items()}
    print_table(
        ["ms past a limit of", *(f"{limit} s" for limit in LIMITS)],
        ([name, *(f"{1000 * seconds:.0f}" for seconds in row)] for name, row in late.items()),
    )
    allowed = [SLACK_SHARE * limit + SLACK_SECONDS for limit in LIMITS]
    met = all(a <= b for row in late.values() for a, b in zip(row, allowed, strict=True))
    return report(met, "within 5% + 50 ms")
