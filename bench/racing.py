"""Mean time to a verified point on the trig8 systems, against restarted SLSQP, one thread each."""

import statistics
from collections.abc import Iterator
from typing import NamedTuple

from common import print_table, report
from peers.heuristics import is_installed
from trials import (
    NO_PROOF,
    ONE_THREAD,
    Task,
    Trial,
    feasible_tasks,
    mean_seconds,
    milliseconds,
    report_cost_of_proving,
    solved_count,
)

SEEDS = range(1, 21)
LIMIT = 10
LEAST_LEAD_ON_WAVES = 10
SLACK_FACTOR = 1.25
SLACK_SECONDS = 0.25e-3


class Race(NamedTuple):
    search: list[Trial]
    default: list[Trial]
    slsqp: list[Trial]  # Empty if it is not installed.

    def lead(self) -> float:
        return mean_seconds(self.slsqp) / mean_seconds(self.search)

    def keeps_up(self) -> bool:
        return mean_seconds(self.search) <= SLACK_FACTOR * mean_seconds(self.slsqp) + SLACK_SECONDS


def run_race(task: Task, with_slsqp: bool) -> Race:
    race = Race([], [], [])
    for seed in SEEDS:  # In turns, so that noise hits all alike.
        race.search.append(task.run_gavel(seed, LIMIT, *ONE_THREAD, NO_PROOF))
        race.default.append(task.run_gavel(seed, LIMIT, *ONE_THREAD))
        if with_slsqp:
            race.slsqp.append(task.run_peer(seed, LIMIT, "SLSQP"))
    return race


def report_leads(races: dict[str, Race]) -> bool:
    waves = [name for name in races if name.startswith("waves")]
    lead = statistics.geometric_mean(races[name].lead() for name in waves)
    behind = [name for name, race in races.items() if name not in waves and not race.keeps_up()]
    rejected = sum(trial.rejected for race in races.values() for trial in race.slsqp)
    print(f"The oracle rejected {rejected} of SLSQP's points.", end="\n\n")
    ahead = report(
        lead >= LEAST_LEAD_ON_WAVES,
        f"{lead:.1f}x SLSQP in geometric mean on the waves files, against {LEAST_LEAD_ON_WAVES}x",
    )
    level = report(
        not behind,
        f"slower than {SLACK_FACTOR}x SLSQP + {1000 * SLACK_SECONDS} ms on "
        f"{', '.join(behind) or 'none'} of the others",
    )
    return ahead and level


def racing() -> bool:
    with_slsqp = is_installed("SLSQP")
    races: dict[str, Race] = {}

    def rows() -> Iterator[list[str]]:
        for task in feasible_tasks("trig8"):
            race = races[task.name] = run_race(task, with_slsqp)
            cells = [f"{milliseconds(mean_seconds(t))} ({solved_count(t)})" for t in race if t]
            yield [task.name, *cells, *([f"{race.lead():.2f}x"] if with_slsqp else [])]

    header = [f"mean ms (solved of {len(SEEDS)})", "Gavel, --no-proof", "Gavel, default"]
    print_table([*header, *(["SLSQP", "lead of --no-proof"] if with_slsqp else [])], rows())
    leads = report_leads(races) if with_slsqp else report(False, "the lead was not measured")
    reliable = report(
        all(trial.solved for race in races.values() for trial in race.search),
        f"every file solved on every seed within {LIMIT} s",
    )
    ratios = {k: mean_seconds(r.default) / mean_seconds(r.search) for k, r in races.items()}
    return report_cost_of_proving(ratios) and leads and reliable
