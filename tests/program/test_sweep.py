"""Tables in, tables out, and nothing lost in between."""

import json
import random
import resource
import shutil
import signal
import time

import pytest
from running import DISC, STORED, check_disc, gavel, rows_of, save, start

GRID = ("--grid", "a=-2:2:100", "--grid", "b=-2:2:100")


@pytest.fixture
def disc(tmp_path):
    return save(tmp_path, DISC)


def sweep_table(problem, text, *options):
    table = problem.with_name("table.csv")
    table.write_bytes(text if isinstance(text, bytes) else text.encode())
    return gavel("sweep", problem, "--table", table, *options)


def test_grids_multiply_with_the_last_fastest(disc):
    done = gavel("sweep", disc, "--grid", "a=0:2:3", "--grid", "b=0.1:0.3:3")
    rows = rows_of(done.stdout)
    assert done.returncode == 0
    assert [(r["a"], r["b"]) for r in rows] == [
        (a, b) for a in "012" for b in ("0.1", "0.2", "0.3")
    ]
    assert list(rows[0]) == "a b verdict objective bound x y uses_tolerance seconds".split()
    check_disc(rows, 9)


def test_json_has_a_line_for_each_row_in_order(disc):
    done = sweep_table(disc, "name,a\nfar,1.9\nnear,0.5\n", "--json")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(r["row"], r["cells"]["name"], r["verdict"]) for r in lines] == [
        (1, "far", "infeasible"),
        (2, "near", "feasible"),
    ]


def test_decimals_are_exact(tmp_path):
    problem = {"variables": {"x": [0, 1]}, "parameters": {"a": 0}, "constraints": ["10*a > 1"]}
    done = sweep_table(save(tmp_path, problem), "a\n0.1\n0.10000000000000000001\n")
    assert [row["verdict"] for row in rows_of(done.stdout)] == ["infeasible", "feasible"]


@pytest.mark.parametrize(
    "text",
    [
        "name;a;b\r\nα;0,5;-0,25\r\nβ;1,5;1\r\n",
        "name\ta\tb\nα\t0.5\t-0.25\nβ\t1.5\t1",
        "\ufeffname,a,b\rα,0.5,-0.25\rβ,1.5,1\r",
        "Scan of a,,\n\nname,a,b\n,,\nα,0.5,-0.25\n\nβ,1.5,1\n,,\n",
        " name , a ,\u00a0b,\n α , 0.5 , -0.25 ,\nβ,1.5 ,1,\n",
        '"name","a","b"\n"α","0,5","-0,25"\n"β","1,5","1"\n',
        "sep=;\nname;a;b\nα;0.5;-0.25\nβ;1.5;1\n",
    ],
)
def test_spreadsheets_give_the_same_rows(disc, text):
    rows = rows_of(sweep_table(disc, text).stdout)
    assert [list(row.values())[:4] for row in rows] == [
        ["α", "0.5", "-0.25", "feasible"],
        ["β", "1.5", "1", "infeasible"],
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("a\n", "no rows"),
        ("name,size\nx,1\n", "no column"),
        ("a,raduis\n1,1\n", "radius"),
        ("a,radius (m)\n1,1\n", "radius"),
        ("a,a\n1,1\n", "two columns"),
        ("a,b\n1,\n", "missing"),
        ("a,b\n1,2 kg\n", "not a number"),
        ("a,b\n1,2024-03-01\n", "date"),
        ("a,b\n0,5,1,5\n", "4 cells"),
        ('a,b\n"1,000",1\n', "thousands"),
        ('a,b\n"1,1\n', "never closed"),
        ('a,note\n0.5,"big" one\n2,foo\n3,"x"\n', "inside a cell"),
        ("a\nfloor(log(8)/log(2))\n", "no double can be shown"),
        ("a,b\n1,1\n".encode("utf-16"), "UTF-16"),
        ("a,name\n1,é\n".encode("latin-1"), "UTF-8"),
    ],
)
def test_a_bad_table_is_refused_before_any_work(disc, text, cause):
    done = sweep_table(disc, text, "--out", disc.with_name("out.csv"))
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert not list(disc.parent.glob("out*"))


def test_no_label_becomes_a_formula(disc):
    labels = ["=1+1", "+A1", "-A1", "@SUM(A1)", "-3", 'a "b", c\nd']
    lines = ['"' + label.replace('"', '""') + '",0' for label in labels]
    rows = rows_of(sweep_table(disc, "\n".join(["=name,a", *lines])).stdout)
    assert [row["'=name"] for row in rows] == ["'" + x for x in labels[:4]] + labels[4:]


def test_each_certificate_holds_for_its_own_row_alone(disc):
    folder = disc.with_name("proofs")
    sweep_table(disc, "a\n1.9\n0\n1.5\n", "--certificate", folder)
    assert sorted(path.name for path in folder.iterdir()) == ["row-1.cert", "row-3.cert"]
    assert gavel("verify", disc, folder / "row-1.cert", "--set", "a=1.9").returncode == 0
    assert gavel("verify", disc, folder / "row-1.cert", "--set", "a=0").returncode == 4
    assert sweep_table(disc, "a\n1.8\n", "--certificate", folder).returncode == 2


def test_an_output_is_never_replaced(disc):
    out = disc.with_name("out.csv")
    out.write_text("mine")
    for options in ((), ("--resume",)):
        assert sweep_table(disc, "a\n1\n", "--out", out, *options).returncode == 2
    out.unlink()
    assert sweep_table(disc, "a\n1\n", "--out", out).returncode == 0
    assert sweep_table(disc, "a\n1\n", "--out", out, "--resume").returncode == 0
    out.write_text("edited")
    assert sweep_table(disc, "a\n1\n", "--out", out, "--resume").returncode == 2
    assert out.read_text() == "edited"


@pytest.mark.parametrize(
    ("table", "options"), [("a\n1.1\n", ()), ("a\n1\n", ("--set", "b=1")), ("a\n1\n", ("--gap", 1))]
)
def test_another_sweeps_journal_is_refused(disc, table, options):
    out = disc.with_name("out.csv")
    sweep_table(disc, "a\n1\n", "--out", out)
    before = out.with_name("out.csv.journal").read_bytes()
    done = sweep_table(disc, table, "--out", out, "--resume", *options)
    assert done.returncode == 2
    assert "another problem, table or options" in done.stderr
    assert out.with_name("out.csv.journal").read_bytes() == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"constraints": ["x >= a"]}, {"constraints": ["x >= b"]}),
        ({"maximize": "x + a"}, {"minimize": "-(x + a)"}),
        ({"minimize": "sum(i in 1..a, x)"}, {"minimize": "sum(i in a..1, x)"}),
    ],
)
def test_problems_that_agree_only_at_their_defaults_share_no_journal(tmp_path, before, after):
    base = {"variables": {"x": [0, 1]}, "parameters": {"a": 1, "b": 1}}
    options = ("a,b\n2,0\n", "--out", tmp_path / "out.csv", "--resume")
    assert sweep_table(save(tmp_path, base | before), *options).returncode == 0
    assert "another problem" in sweep_table(save(tmp_path, base | after), *options).stderr


def finish(disc, out):
    """Resumes, and checks that every row is right and was done once."""
    assert gavel("sweep", disc, *GRID, "--out", out, "--resume").returncode == 0
    check_disc(rows_of(out.read_text()), 10_000)
    lines = out.with_name("out.csv.journal").read_text().splitlines()
    rows = [line.split()[1] for line in lines if line.count("{") == line.count("}") > 0]
    assert len(rows) == len(set(rows)) == 10_000


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_sweep_resumes(disc, how):
    out, chance = disc.with_name("out.csv"), random.Random(1)
    for _ in range(20):
        with start("sweep", disc, *GRID, "--out", out, "--resume") as run:
            time.sleep(chance.uniform(0, 0.06))
            run.send_signal(how)
        assert run.returncode in (0, 1, -how)
        if out.exists():
            check_disc(rows_of(out.read_text()), 10_000)
    finish(disc, out)


def test_a_sweep_that_ran_out_of_room_resumes(disc):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    out = disc.with_name("out.csv")
    done = gavel("sweep", disc, *GRID, "--out", out, preexec_fn=limit)
    assert done.returncode == 1
    assert "out.csv.journal" in done.stderr
    assert not out.exists()
    finish(disc, out)


def test_a_journal_of_version_1_opens_whole(tmp_path):
    shutil.copy(STORED / "can-1.csv.journal", tmp_path / "out.csv.journal")
    options = ("--grid", "volume=-100:500:7", "--out", tmp_path / "out.csv", "--resume")
    assert gavel("sweep", STORED / "can.json", *options).returncode == 0
    assert (tmp_path / "out.csv").read_bytes() == (STORED / "can-1.csv").read_bytes()
