"""Runs the program as a user would."""

import csv
import io
import json
import math
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
GAVEL = ROOT / "build/gavel"
STORED = ROOT / "tests/data/stored"
TRIG8 = ROOT / "bench/problems/trig8"

# It has a solution just where a^2 + b^2 <= 2, and no table below has a row on that circle.
DISC = {
    "variables": {"x": [-2, 2], "y": [-2, 2]},
    "parameters": {"a": 0, "b": 0, "radius": 1},
    "constraints": ["x^2 + y^2 <= radius", "a*x + b*y >= (a^2 + b^2) / sqrt(2)"],
}


def command(*words):
    return [str(word) for word in (GAVEL, *words)]


def gavel(*words, **options):
    return subprocess.run(command(*words), capture_output=True, text=True, timeout=120, **options)


def start(*words):
    return subprocess.Popen(command(*words), stdout=subprocess.PIPE)


def save(folder, problem):
    path = folder / "problem.json"
    path.write_text(json.dumps(problem))
    return path


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def check_same_answer(result, expected):
    assert result["verdict"] == expected["verdict"]
    assert math.isclose(result["objective"] or 0, expected["objective"] or 0, rel_tol=2e-6)


def check_disc(rows, count):
    assert len(rows) == count
    for row in rows:
        inside = float(row["a"]) ** 2 + float(row["b"]) ** 2 <= 2
        assert row["verdict"] == ("feasible" if inside else "infeasible"), row
