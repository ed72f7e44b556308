"""A run that is stopped at any moment goes on to the right verdict."""

import json
import random
import shutil
import signal
import time

import pytest
from running import ROOT, STORED, TRIG8, check_same_answer, gavel, start

SLOW = ("solve", TRIG8 / "mixing-near.json", "--json")


def wait_for(path):
    deadline = time.monotonic() + 60
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.parametrize(
    ("name", "options", "verdict"),
    [
        ("trig8/mixing-far", ("--no-lemmas",), "infeasible"),
        ("trig8/mixing-tight", (), "feasible"),
        ("rigorous/michalewicz-10", (), "optimal"),
        ("rigorous/eggholder-5", (), "optimal"),
    ],
)
def test_kills_at_random_moments_change_no_verdict(tmp_path, name, options, verdict):
    solve = ("solve", ROOT / f"bench/problems/{name}.json", "--json", *options)
    whole = json.loads(gavel(*solve).stdout)
    assert whole["verdict"] == verdict
    path, chance = tmp_path / "run.ckpt", random.Random(name)
    solve += ("--checkpoint", path, "--checkpoint-interval", 0.001)
    for _ in range(5):
        for _ in range(5):
            with start(*solve) as run:
                time.sleep(chance.uniform(0, min(whole["seconds"] / 2, 0.2) + 0.01))
                run.kill()
            assert run.returncode in (0, 3, -signal.SIGKILL)
        check_same_answer(json.loads(gavel(*solve).stdout), whole)
        assert [each.name for each in tmp_path.iterdir()] == ["run.ckpt"]
        path.unlink()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_the_proof_so_far(tmp_path, how):
    path = tmp_path / "run.ckpt"
    with start(*SLOW, "--checkpoint", path, "--checkpoint-interval", 0.3) as run:
        wait_for(path)
        time.sleep(0.1)
        run.send_signal(how)
        first = json.loads(run.stdout.read())
    assert first["stopped_by"] == "interrupted"
    second = json.loads(gavel(*SLOW, "--checkpoint", path, "--time-limit", 0.3).stdout)
    assert second["excluded"] >= first["excluded"] > 0


def flip(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (flip, (), "damaged"),
        (lambda data: data[:-1], (), "damaged"),
        (lambda data: data[:18], (), "damaged"),
        (lambda data: data.replace(b"point 1", b"point 2", 1), (), "version 2"),
        (lambda data: b"my notes", (), "not a checkpoint"),
        (bytes, ("--set", "volume=1"), "another problem"),
        (bytes, ("--gap", 0.1), "--gap"),
    ],
)
def test_a_damaged_or_foreign_one_is_left_untouched(tmp_path, change, options, cause):
    path = tmp_path / "run.ckpt"
    solve = ("solve", STORED / "can.json", "--checkpoint", path)
    gavel(*solve)
    path.write_bytes(before := change(path.read_bytes()))
    done = gavel(*solve, *options)
    assert done.returncode == 2
    assert cause in done.stderr
    assert path.read_bytes() == before


def test_a_checkpoint_of_version_1_opens_whole(tmp_path):
    path = shutil.copy(STORED / "ripples-1.ckpt", tmp_path)
    solve = ("solve", STORED / "ripples.json", "--json", "--checkpoint", path)
    saved = json.loads((STORED / "ripples-1.result").read_text())
    resumed = json.loads(gavel(*solve, "--max-evals", 1).stdout)
    assert resumed["objective"] <= saved["objective"]
    assert resumed["bound"] >= saved["bound"]
    assert json.loads(gavel(*solve).stdout)["verdict"] == "optimal"
