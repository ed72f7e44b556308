"""The same commands under a real mpirun."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from running import (
    DISC,
    GAVEL,
    ROOT,
    TRIG8,
    check_disc,
    check_same_answer,
    command,
    gavel,
    rows_of,
    save,
)

pytestmark = pytest.mark.skipif(
    not GAVEL.with_name("libgavel_mpi.so").exists(), reason="this build has no MPI"
)
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader"]
MPIRUN += ["--mca", "odls_base_sigkill_timeout", "0"]


def on_ranks(ranks, *words):
    return [*MPIRUN, "-n", str(ranks), *command(*words, "--threads", 1)]


def run(words):
    return subprocess.run(words, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("ranks", [2, 4])
def test_a_sweep_has_each_row_once(tmp_path, ranks):
    grid = ("--grid", "a=-2:2:40", "--grid", "b=-2:2:40")
    done = run(on_ranks(ranks, "sweep", save(tmp_path, DISC), *grid))
    assert done.returncode == 0
    check_disc(rows_of(done.stdout), 1600)


@pytest.mark.parametrize("ranks", [2, 4])
@pytest.mark.parametrize(
    ("name", "options", "status"),
    [
        ("trig8/mixing-far", ("--no-lemmas",), 3),
        ("trig8/mixing-tight", (), 0),
        ("rigorous/michalewicz-10", (), 0),
    ],
)
def test_ranks_give_one_answer_and_the_same(ranks, name, options, status):
    solve = ("solve", ROOT / f"bench/problems/{name}.json", "--json", *options)
    alone, done = json.loads(gavel(*solve).stdout), run(on_ranks(ranks, *solve))
    assert done.returncode == status
    check_same_answer(json.loads(done.stdout), alone)


def test_a_certificate_from_ranks_holds(tmp_path):
    problem, certificate = TRIG8 / "mixing-far.json", tmp_path / "proof"
    assert run(on_ranks(2, "solve", problem, "--certificate", certificate)).returncode == 3
    assert gavel("verify", problem, certificate).returncode == 0


def test_ranks_with_different_problems_are_refused():
    solve = command("solve", ROOT / "problems/can.json")
    done = run([*MPIRUN, "-n", "1", *solve, ":", "-n", "1", *solve, "--set", "volume=1"])
    assert (done.returncode, done.stdout) == (2, "")
    assert "different problems" in done.stderr


def lose_a_rank(words, sign_of_progress):
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as job:
        while not (sign_of_progress.exists() and sign_of_progress.stat().st_size > 1000):
            assert job.poll() is None
            time.sleep(0.002)
        ranks = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
        os.kill(int(ranks[-1]), signal.SIGKILL)
        return job.communicate(timeout=60)[0]


def test_a_sweep_resumes_after_a_lost_rank(tmp_path):
    out = tmp_path / "out.csv"
    grid = ("--grid", "a=-2:2:100", "--grid", "b=-2:2:100")
    words = on_ranks(2, "sweep", save(tmp_path, DISC), *grid, "--out", out, "--resume")
    lose_a_rank(words, tmp_path / "out.csv.journal")
    assert run(words).returncode == 0
    check_disc(rows_of(out.read_text()), 10_000)


def test_a_lost_rank_takes_no_box_with_it(tmp_path):
    path = tmp_path / "run.ckpt"
    solve = ("solve", TRIG8 / "mixing-near.json", "--json", "--checkpoint", path)
    said = lose_a_rank(on_ranks(2, *solve, "--checkpoint-interval", 0.5), path)
    assert b'"infeasible"' not in said
    resumed = json.loads(run(on_ranks(2, *solve, "--time-limit", 0.3)).stdout)
    assert resumed["verdict"] == "unknown"
    assert 0 < resumed["excluded"] < 1
