"""The JSON Schema and the program agree on problem files."""

import json
import subprocess
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).parents[2]
SCHEMA = jsonschema.Draft7Validator(json.loads((ROOT / "docs/problem.schema.json").read_bytes()))
SAMPLES = [
    *ROOT.glob("problems/*.json"),
    *(p for p in ROOT.glob("tests/data/*/*") if p.suffix in (".json", ".wl", ".nl", ".smt2")),
]


def convert(path, text=None):
    return subprocess.run([ROOT / "build/gavel", "convert", path], input=text, capture_output=True)


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_samples_and_their_conversions_are_valid(path):
    assert SCHEMA.is_valid(json.loads(convert(path).stdout))
    assert path.suffix != ".json" or SCHEMA.is_valid(json.loads(path.read_bytes()))


@pytest.mark.parametrize(
    "change",
    [
        {"variables": {}},
        {"variables": {"x": [0]}},
        {"variables": {"x": {"values": [1], "integer": True}}},
        {"minimize": "x", "maximize": "x"},
        {"constraints": [{"expr": "x < 1", "weight": 0}]},
        {"constraint": []},
    ],
)
def test_both_refuse(change):
    problem = {"variables": {"x": [0, 1]}} | change
    assert not SCHEMA.is_valid(problem)
    assert convert("-", json.dumps(problem).encode()).returncode == 2
