"""Measures cells on the host: passes of fresh processes, shuffled, until the figures hold."""

import random
import time
from collections.abc import Mapping, Sequence

from fqbench.build.units import Unit
from fqbench.fields.model import Field
from fqbench.measure.floors import remember_floor
from fqbench.measure.verify import Ready, judge_timed
from fqbench.progress import Progress
from fqbench.targets.base import Job
from fqbench.targets.host import Host
from fqreport.estimator import estimate
from fqreport.results import ResultsWriter
from fqreport.schema import Measurement

PROCESSES = 5
_MOST_PROCESSES = 30  # Quiet ones; a cell that is still wide then is shown so.
_MOST_ATTEMPTS = 60
_TIGHT = 0.007  # Half the interval's width.
# Of five processes the interval ignores the two extremes, which may be a second mode.
_SPLIT, _PROCESSES_IF_SPLIT = 0.03, 12
_PATIENCE = 0.3  # Seconds that one process may wait for a quiet core.
_LEAST_BUDGET = 25.0
_BUDGET_SHARE = 0.2  # Of the time that the first passes took.


def wants_more(measurement: Measurement) -> bool:
    figure = measurement.figure
    if measurement.status == "disturbed" or not figure:
        return bool(figure)
    split = max(figure.processes) > min(figure.processes) * (1 + _SPLIT)
    if len(figure.processes) < (_PROCESSES_IF_SPLIT if split else PROCESSES):
        return True
    wide = figure.cycles_hi > figure.cycles * (1 + _TIGHT)
    return wide and len(figure.processes) < _MOST_PROCESSES


class Sampler:
    """Every cell gets five processes, quiet or not. `budget` is the seconds for the rest: waiting
    for a quiet core, and coming back to cells that were starved or are still wide."""

    def __init__(
        self,
        host: Host,
        cells: Mapping[Ready, int],
        writer: ResultsWriter,
        progress: Progress,
        budget: float | None,
    ) -> None:
        self.cells = cells  # Each with its number in the results file.
        self.host, self.writer, self.progress, self.budget = host, writer, progress, budget
        self.recording = writer.recording
        self._starved_turn = False
        self._order = random.Random()  # Not seeded: no order should be the same in every run.

    def _attempts(self, ready: Ready) -> int:
        return len(self.recording.rounds.get(self.cells[ready], ()))

    def _job(self, ready: Ready) -> Job:
        task, stream, timer = ready.task, ready.entry.stream, ready.entry.cell.timer
        starts = stream.starts(task, long_loop=timer != "tsc")
        first = 13 * self._attempts(ready) % len(starts)
        return Job(
            timer,
            task.field,
            task.program,
            task.constants,
            starts,
            task.result_bytes,
            period=stream.period,
            first=first,
        )

    def _processes(self, cells: Sequence[Ready]) -> list[list[Ready]]:
        """One for each unit. A field's cells stay together, so that it is set up once."""
        units: dict[Unit, dict[Field, list[Ready]]] = {}
        for ready in self._order.sample(cells, len(cells)):
            units.setdefault(ready.unit, {}).setdefault(ready.task.field, []).append(ready)
        return [[each for same in fields.values() for each in same] for fields in units.values()]

    def _measure(self, cells: Sequence[Ready]) -> None:
        outcomes = self.host.run(cells[0].unit, cells[0].binary, [self._job(x) for x in cells])
        for ready, outcome in zip(cells, list(outcomes), strict=True):
            if failure := judge_timed(ready, outcome, self._attempts(ready)):
                self.writer.add_failure(self.cells[ready], failure)
            elif outcome.sampled:
                self.writer.add_round(self.cells[ready], outcome.sampled)

    def _review(self) -> list[Ready]:
        """Learns the floor from all readings so far, and returns the cells that want more."""
        results = estimate(self.recording)
        self.host.sampling.floor = results.floor or 0.0
        unsettled = {
            each.cell.key: each.status for each in results.measurements if wants_more(each)
        }
        wanting = [
            ready
            for ready in self.cells
            if ready.entry.cell.key in unsettled and self._attempts(ready) < _MOST_ATTEMPTS
        ]
        starved = [ready for ready in wanting if unsettled[ready.entry.cell.key] == "disturbed"]
        # The starved come first, but one that stays so must not keep the others waiting.
        self._starved_turn = bool(starved) and not self._starved_turn
        return starved if self._starved_turn else wanting

    def run(self) -> None:
        how, cells, began = self.host.sampling, self.cells, time.monotonic()
        how.floor, how.only_quiet = self.recording.header.known_floor, False
        self.host.waited = 0.0
        least = _LEAST_BUDGET if self.budget is None else self.budget
        total = sum(max(0, PROCESSES - self._attempts(ready)) for ready in cells)
        self.progress.begin("measuring", total)
        for number in range(PROCESSES):
            alive = (ready for ready in cells if self.cells[ready] not in self.recording.failures)
            for process in self._processes([x for x in alive if self._attempts(x) <= number]):
                # Half the budget is kept for revisiting.
                how.patience = min(_PATIENCE, max(0.0, least / 2 - self.host.waited))
                self._measure(process)
                self.progress.advance(len(process))
            if number in (0, 2):
                self._review()

        took = time.monotonic() - began - self.host.waited
        budget = max(least, _BUDGET_SHARE * took) if self.budget is None else self.budget
        self._revisit(budget - self.host.waited)
        if how.floor:
            remember_floor(how.cpu, how.floor)

    def _revisit(self, seconds: float) -> None:
        how, deadline = self.host.sampling, time.monotonic() + seconds
        how.only_quiet, self._starved_turn = True, False
        self.progress.begin("revisiting, at most", seconds)
        while (wanting := self._review()) and time.monotonic() < deadline:
            for process in self._processes(wanting):
                if (left := deadline - time.monotonic()) <= 0:
                    break
                how.patience = min(_PATIENCE, left)
                self._measure(process)
                self.progress.reach(seconds - left)
