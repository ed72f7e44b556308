"""Runs Gavel's benchmarks on the build in build/, and exits 1 if a target is missed."""

import argparse
import sys

from ablation import ablation
from contests import contest, engineering
from evaluation import evaluation, vectorized
from foreign import ampl, readers, smtlib
from interfaces import callbacks, interfaces
from kernels import kernels
from limits import limits
from profiles import profiles
from proving import certifying, deciding, optimizing, refuting
from racing import racing
from reading import reading
from rivals import rivals
from scaling import scaling
from solving import feasible, infeasible
from sweeping import ranks, sweeps

BENCHMARKS = {
    run.__name__: run
    for run in (
        feasible,
        infeasible,
        racing,
        contest,
        engineering,
        profiles,
        ablation,
        evaluation,
        vectorized,
        scaling,
        reading,
        limits,
        refuting,
        deciding,
        optimizing,
        certifying,
        rivals,
        ampl,
        smtlib,
        readers,
        sweeps,
        ranks,
        interfaces,
        callbacks,
        kernels,
    )
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)} (default all)")
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"no benchmark is called {unknown.pop()}")
    results = [BENCHMARKS[name]() for name in names]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
