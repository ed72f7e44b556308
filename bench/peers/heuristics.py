"""The peers that only search, each restarted until it reaches a target or runs out of time."""

import ctypes
import functools
import importlib.util
import time
from collections.abc import Callable
from pathlib import Path

from compiling import has_header, shared_library
from peers.model import Outcome
from peers.native import FLAGS, Native
from peers.scipy_de import scipy_de

Search = Callable[[int], None]  # Takes a seed.


def slsqp(native: Native) -> Search:
    return functools.partial(native.library.restart_nlopt, True)


def isres(native: Native) -> Search:
    return functools.partial(native.library.restart_nlopt, False)


def pagmo(native: Native) -> Search:
    source = Path(__file__).with_name("pagmo.cpp.in").read_text(encoding="utf-8")
    driver = ctypes.CDLL(str(shared_library(source, FLAGS, ["pagmo"], "c++")))
    sizes, library = (len(native.bounds), len(native.model.inequalities)), native.library
    return functools.partial(
        driver.restart_pagmo, library.evaluate_batch, *sizes, library.LOW, library.HIGH
    )


HEURISTICS: dict[str, Callable[[Native], Search]] = {
    "SLSQP": slsqp,
    "ISRES": isres,
    "pagmo": pagmo,
    "SciPy DE": scipy_de,
}


def is_installed(peer: str) -> bool:
    """Says so if it is not."""
    missing = None
    if not has_header("nlopt.h"):  # The harness that they all share is linked with it.
        missing = "NLopt"
    elif peer == "pagmo" and not has_header("pagmo/pagmo.hpp"):
        missing = "pagmo"
    elif peer == "SciPy DE" and not importlib.util.find_spec("scipy"):
        missing = "SciPy"
    if missing:
        print(f"{peer} is left out, because {missing} is not installed.", end="\n\n")
    return not missing


@functools.lru_cache(maxsize=1)
def compiled(path: Path) -> Native:
    return Native(path)


def run_heuristic(
    peer: str, path: Path, target: float | None, seed: int, seconds: float
) -> Outcome:
    """Translating, compiling and loading are not timed."""
    native = compiled(path)
    search = HEURISTICS[peer](native)
    native.begin_run(target, seconds)
    start = time.process_time()
    search(seed)
    used = time.process_time() - start
    point = native.best_point()
    return Outcome("unknown" if point is None else "feasible", used, point)
