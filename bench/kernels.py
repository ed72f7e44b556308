"""What NVRTC takes to compile kernels for sm_90. It needs the toolkit, and no card."""

from common import THROUGHPUT, TRIG8, print_table, report, run_json

FILES = ("arm-loose", "mixing-loose", "waves-medium", "arm-expanded", "waves-long", "waves-huge")
MOST_SECONDS = {"waves-medium": 1, "waves-long": 5}
COUNTS = ("instructions", "slots", "live_values", "registers", "spilled_bytes")


def kernels() -> bool:
    runs = {name: run_json(THROUGHPUT, "kernel", TRIG8 / f"{name}.json") for name in FILES}
    print_table(
        ["file", "seconds", *(key.replace("_", " ") for key in COUNTS)],
        ([k, f"{r['seconds']:.2f}", *(f"{r[key]:,}" for key in COUNTS)] for k, r in runs.items()),
    )
    met = all(runs[name]["seconds"] < most for name, most in MOST_SECONDS.items())
    return report(met, "under 1 s for waves-medium, and 5 s for waves-long")
