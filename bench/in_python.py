"""What bench/interfaces.cpp does, through the Python module."""

import json
import resource
import sys
import time

import gavel


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def main(path: str, count: int) -> None:
    early, start = 0.0, time.perf_counter()
    for k in range(count):
        if not gavel.solve(gavel.Problem.load(path)).has_point:
            sys.exit("no point")
        if k == count // 10:
            early = peak_megabytes()
    seconds = (time.perf_counter() - start) / count
    print(json.dumps({"seconds": seconds, "growth": peak_megabytes() - early}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
