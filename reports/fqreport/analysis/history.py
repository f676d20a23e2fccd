"""How each cell's figure went from run to run on one machine, and where it jumped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median, median_high, median_low
from typing import NamedTuple

from fqcore.records import FAILED, Header, Results
from fqreport.analysis.comparison import THRESHOLD
from fqreport.analysis.conclusions import own_handicaps
from fqreport.analysis.standings import Scope
from fqreport.results.statistics import SMALLEST_DIFFERENCE

BEFORE, AFTER = 5, 3  # Runs that set the old level, and runs that must stay at the new one.


class Track(NamedTuple):
    """What a line of the history follows. An edited trace starts a new one."""

    scope: str
    field_key: str
    trace: str
    trace_key: str
    contestant: str


class Level(NamedTuple):
    cycles: float
    lo: float
    hi: float
    disturbed: bool


@dataclass(frozen=True)
class Run:
    """As much of a results file as the history needs."""

    path: Path
    header: Header
    levels: dict[Track, Level]
    fields: dict[str, str]  # The spelling of each key.
    failed: int
    incomplete: bool
    loops: frozenset[Track] = frozenset()  # Array tasks that the harness made of scalar operations.
    handicaps: Mapping[Track, Sequence[str]] = field(default_factory=dict)  # Of single cells.

    @classmethod
    def of(cls, results: Results) -> "Run":
        levels, loops, handicaps = {}, set(), {}
        for m in results.measurements:
            if figure := m.figure:
                cell = m.cell
                scope = Scope(cell.target, cell.timer, cell.mode).title
                # A counted figure's range is over the data: it is no uncertainty.
                ends = (figure.cycles_lo, figure.cycles_hi) if figure.processes else None
                lo, hi = ends or (figure.cycles, figure.cycles)
                track = Track(scope, cell.field_key, cell.trace, cell.trace_key, cell.contestant)
                levels[track] = Level(figure.cycles, lo, hi, m.status == "disturbed")
                if cell.form == "loop":
                    loops.add(track)
                if slowed := own_handicaps(cell):
                    handicaps[track] = slowed
        return cls(
            Path(results.path),
            results.header,
            levels,
            {m.cell.field_key: m.cell.field for m in results.measurements},
            sum(m.status in FAILED for m in results.measurements),
            bool(results.unmeasured or results.warnings),
            frozenset(loops),
            handicaps,
        )


@dataclass(frozen=True)
class Jump:
    run: int
    ratio: float  # The new level over the old.
    confirmed: bool  # Later runs stayed there too.
    earliest: int  # Before `run` if disturbed runs, which may hide the jump, came just before it.


def _apart(before: Sequence[float], after: Sequence[float], threshold: float) -> bool:
    """Enough runs on each side show a jump that one run's wide interval cannot."""
    gap = max(min(after) / max(before), min(before) / max(after))
    return len(before) == len(after) == BEFORE and gap > 1 + threshold


def jumps(levels: Sequence[tuple[int, Level]], threshold: float = THRESHOLD) -> list[Jump]:
    """The runs at which a figure moved beyond the threshold and its noise, and stayed."""
    calm = [(run, level) for run, level in levels if not level.disturbed]
    found, since = [], 0
    for index in range(1, len(calm)):
        (run, level), last = calm[index], calm[index - 1][1]
        if abs(level.cycles / last.cycles - 1) < SMALLEST_DIFFERENCE:
            continue
        before = [each.cycles for _, each in calm[max(since, index - BEFORE) : index]]
        later = [each.cycles for _, each in calm[index : index + BEFORE]]
        if level.lo <= last.hi and last.lo <= level.hi and not _apart(before, later, threshold):
            continue
        after = later[:AFTER]
        # Of two middle values take the nearer, so that the end of a spike is no jump either.
        rose = min(after) > median_high(before) * (1 + threshold)
        if rose or max(after) < median_low(before) / (1 + threshold):
            earliest = next(each for each, _ in levels if each > calm[index - 1][0])
            found.append(Jump(run, median(after) / median(before), len(after) > 1, earliest))
            since = index
    return found


def tracks(runs: Sequence[Run]) -> dict[Track, list[tuple[int, Level]]]:
    found: dict[Track, list[tuple[int, Level]]] = {}
    for number, run in enumerate(runs):
        for track, level in run.levels.items():
            found.setdefault(track, []).append((number, level))
    return found
