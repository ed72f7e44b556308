"""What the benchmarks share: where things are, running the programs, and printing tables."""

import json
import os
import resource
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
GAVEL = Path(os.environ.get("GAVEL", ROOT / "build" / "gavel"))
THROUGHPUT = ROOT / "build" / "gavel_throughput"
PROBLEMS = ROOT / "bench" / "problems"
TRIG8 = PROBLEMS / "trig8"
STATUSES_WITHOUT_A_POINT = (3, 4)


def run_json(*command: object) -> Any:
    """The JSON that a command prints."""
    done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=False)
    if done.returncode not in STATUSES_WITHOUT_A_POINT:
        done.check_returncode()
    return json.loads(done.stdout)


def child_seconds() -> float:
    """The processor time of all the commands that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints Markdown, each row as soon as it is known."""
    print("|", " | ".join(header), "|")
    print("|", " | ".join("---" for _ in header), "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()


def report(met: bool, target: str) -> bool:
    print("met:" if met else "MISSED:", target, end="\n\n")
    return met
