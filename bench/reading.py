"""Time and memory to read a long file and make it ready, at its own size and ten times that."""

import json
import random
import re
import statistics
import tempfile
from pathlib import Path

from common import GAVEL, TRIG8, print_table, report, run_json

ORIGINAL = TRIG8 / "waves-huge.json"
REPEATS = 15
MOST_MILLISECONDS = 100
MOST_MEGABYTES = 100
MOST_GROWTH = 12


def disguised(formula: str, rng: random.Random) -> str:
    """Permutes the variables and redraws each coefficient's last digits, so that copies differ."""
    order = rng.sample(range(1, 9), 8)
    formula = re.sub(r"x(\d)", lambda match: f"x{order[int(match[1]) - 1]}", formula)
    return re.sub(
        r"(?<=\.\d)\d+", lambda m: "".join(rng.choices("0123456789", k=len(m[0]))), formula
    )


def tenfold(path: Path) -> str:
    """The problem with ten times as many terms in each constraint."""
    problem, rng = json.loads(path.read_bytes()), random.Random(1)
    for k, constraint in enumerate(problem["constraints"]):
        left, comparison, right = re.split(r"(<=|>=)", constraint)
        copies = [left, *(disguised(left, rng) for _ in range(9))]
        problem["constraints"][k] = "+ ".join(copies) + comparison + right
    return json.dumps(problem)


def cost(path: Path, folder: Path) -> tuple[float, float]:
    """Milliseconds until ready, and the peak megabytes of a short search."""
    peak = folder / "peak"
    measure = ("time", "--quiet", "--format=%M", f"--output={peak}")
    result = run_json(*measure, GAVEL, "solve", path, "--json", "--max-evals", 5000)
    return 1000 * result["setup_seconds"], int(peak.read_text(encoding="utf-8")) * 1024 / 1e6


def reading() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, "tenfold.json")
        large.write_text(tenfold(ORIGINAL), encoding="utf-8")
        sizes = [path.stat().st_size / 1000 for path in (ORIGINAL, large)]
        runs = [[cost(path, Path(folder)) for path in (ORIGINAL, large)] for _ in range(REPEATS)]
    times, memories = (
        [statistics.median(run[size][figure] for run in runs) for size in (0, 1)]
        for figure in (0, 1)
    )
    print_table(
        ["", "waves-huge", "ten times as long", "ratio"],
        (
            [label, f"{small:.0f}", f"{big:.0f}", f"{big / small:.1f}"]
            for label, (small, big) in (("file, KB", sizes), ("ms", times), ("MB", memories))
        ),
    )
    return report(
        times[0] < MOST_MILLISECONDS
        and memories[0] < MOST_MEGABYTES
        and max(times[1] / times[0], memories[1] / memories[0]) <= MOST_GROWTH,
        f"under {MOST_MILLISECONDS} ms and {MOST_MEGABYTES} MB, growing at most {MOST_GROWTH}-fold",
    )
