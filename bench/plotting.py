"""Performance profiles, after Dolan and Moré (Mathematical Programming 91, 2002)."""

import importlib.util
import math
from pathlib import Path

# Okabe and Ito's colours, which colour-blind readers can tell apart, and dashes for print.
STYLES = (
    ("#0072B2", "solid"),
    ("#D55E00", "dashed"),
    ("#009E73", "dashdot"),
    ("#CC79A7", "dotted"),
    ("#E69F00", (0, (5, 1, 1, 1, 1, 1))),
)


def ratios_to_fastest(times: dict[str, list[float]]) -> dict[str, list[float]]:
    """In rising order, for the problems that each solver solves."""
    fastest = [min(row) for row in zip(*times.values(), strict=True)]
    return {
        solver: sorted(t / best for t, best in zip(column, fastest, strict=True) if t < math.inf)
        for solver, column in times.items()
    }


def plot_profiles(times: dict[str, list[float]], path: Path) -> None:
    """Takes each solver's time on each problem, infinite where it fails."""
    if not importlib.util.find_spec("matplotlib"):
        print("The plot is left out, because matplotlib is not installed.", end="\n\n")
        return
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    ratios = ratios_to_fastest(times)
    widest = 2 * max((ratio for column in ratios.values() for ratio in column), default=1)
    count = len(next(iter(times.values())))
    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    for (solver, column), (colour, dashes) in zip(ratios.items(), STYLES, strict=False):
        solved = [*range(len(column) + 1), len(column)]
        style = {"color": colour, "linestyle": dashes, "linewidth": 2, "label": solver}
        axes.step([1, *column, widest], [100 * k / count for k in solved], where="post", **style)
    axes.set(xscale="log", xlim=(1, widest), ylim=(0, 102))
    axes.set_xlabel("time allowed, as a multiple of the fastest solver's on each problem")
    axes.set_ylabel(f"% of {count} problems solved")
    axes.grid(alpha=0.3)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, handlelength=3)
    with rc_context({"svg.hashsalt": "gavel"}):  # With no date, equal times give equal files.
        figure.savefig(path, metadata={"Date": None})
