"""Compiles the peers' C and C++, and keeps it: the longest problems take gcc many seconds."""

import functools
import hashlib
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from common import ROOT

CACHE = ROOT / "build" / "bench-cache"
COMPILERS = {"c": "gcc", "c++": "g++"}


@functools.cache
def toolchain() -> str:
    """The compiler's version, and what `-march=native` means here."""
    queries = (["--version"], ["-march=native", "-Q", "--help=target"])
    return "".join(subprocess.check_output(["gcc", *query], text=True) for query in queries)


def has_header(name: str) -> bool:
    probe = f"#if !__has_include(<{name}>)\n#error\n#endif\n".encode()
    command = ["g++", "-E", "-x", "c++", "-"]
    return subprocess.run(command, input=probe, capture_output=True, check=False).returncode == 0


def shared_library(
    source: str, flags: Sequence[str], libraries: Sequence[str] = (), language: str = "c"
) -> Path:
    key = repr((source, list(flags), list(libraries), language, toolchain()))
    path = CACHE / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.so"
    if path.exists():
        return path
    CACHE.mkdir(parents=True, exist_ok=True)
    compiler = COMPILERS[language]
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        code, library = Path(folder, "peer.o"), Path(folder, "peer.so")
        command = [compiler, *flags, "-fPIC", "-c", "-x", language, "-", "-o", str(code)]
        subprocess.run(command, input=source, text=True, check=True)
        # Linked without the flags: -ffast-math would make the whole process flush subnormals.
        links = [f"-l{name}" for name in (*libraries, "m")]
        subprocess.run([compiler, "-shared", code, "-o", library, *links], check=True)
        library.rename(path)  # An interrupted build leaves nothing in the cache.
    return path
