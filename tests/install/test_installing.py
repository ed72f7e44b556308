"""What is installed works where it lands, and so does every example in the manual."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CAN = ROOT / "problems/can.json"
PAGES = ["tutorial", "library", "python", "sweeps", "from-nminimize", "from-scipy"]
BLOCK = re.compile(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def run(*words, **options):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def solves(program):
    return run(program, "solve", CAN, env={}).startswith("optimal")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    first = tmp_path_factory.mktemp("installed") / "first"
    run("cmake", "--install", ROOT / "build", "--prefix", first)
    return first.rename(first.with_name("moved"))


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run(page, prefix, tmp_path):
    shutil.copytree(ROOT / "problems", tmp_path / "problems")
    code = {"sh": [], "python": [], "cpp": []}
    for language, title, text in BLOCK.findall((ROOT / f"docs/{page}.md").read_text()):
        if title:
            (tmp_path / title).write_text(text)
        elif language != "slurm":
            code[language].append(text)
    assert any(code.values())
    path = {"PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    run("bash", "-ec", "\n".join(code["sh"]), cwd=tmp_path, env=os.environ | path)
    run(sys.executable, "-c", "\n".join(code["python"]), cwd=tmp_path)
    for program in code["cpp"]:
        (tmp_path / "main.cpp").write_text(program)
        run("cmake", "-G", "Ninja", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
        run("cmake", "--build", "out", cwd=tmp_path)
        assert run("out/example", cwd=tmp_path)


def test_pip_gives_the_command():
    assert solves(Path(sys.executable).with_name("gavel"))


def test_the_manual_page_and_completions_have_every_option(prefix):
    flags = set(re.findall(r"--([a-z-]+)", run(prefix / "bin/gavel", "sweep", "--help")))
    for name in ("gavel.1", "_gavel", "gavel.fish", "completions/gavel"):
        text = next((prefix / "share").rglob(name)).read_text().replace("\\", "")
        assert all(flag in text for flag in flags)
    script = (
        f"source {prefix}/share/bash-completion/completions/gavel; COMP_WORDS=(gavel solve);"
        "COMP_CWORD=3; _gavel gavel re --backend; echo $COMPREPLY; _gavel gavel --ti x;"
        "echo $COMPREPLY"
    )
    assert run("bash", "-c", script).split() == ["reference", "--time-limit"]


def test_the_packages_run(tmp_path):
    run("cpack", "-B", tmp_path, cwd=ROOT / "build")
    (deb,), (archive,) = tmp_path.glob("*.deb"), tmp_path.glob("*.tar.gz")
    run("dpkg-deb", "--extract", deb, tmp_path / "deb")
    assert solves(tmp_path / "deb/usr/bin/gavel")
    needs = run("dpkg-deb", "--field", deb, "Depends")
    assert "libnlopt" in needs
    assert not re.search("cuda|-dev", needs)

    run("tar", "-xf", archive, "-C", tmp_path)
    (program,) = tmp_path.glob("gavel-*/bin/gavel")
    assert solves(program)
    found = re.findall(r"(\S+?)\.so\S* => (\S+)", run("ldd", program))
    outside = {name for name, place in found if not place.startswith(str(tmp_path))}
    assert outside <= {"libc", "libm", "libgcc_s", "libstdc++"}
