"""Measures cells on the host: passes of fresh processes, shuffled, until the figures hold."""

import random
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from contextlib import closing

from fqbench.build.units import Unit
from fqbench.fields.model import Field
from fqbench.measure.patience import Patience
from fqbench.measure.settling import PROCESSES, processes_wanted
from fqbench.measure.workers import Shift, Workers
from fqbench.system.progress import Progress
from fqbench.verify.checks import Ready
from fqcore.records import Floors, Recording
from fqreport.results import canary
from fqreport.results.estimator import estimate
from fqreport.results.writer import ResultsWriter

_MOST_ATTEMPTS = 60  # Processes for one cell in one run, quiet or not.
_CELLS_PER_PROCESS = 100  # Or the next whole field: what Ctrl-C may lose.
_PATIENCE = 0.5  # Seconds that one process may wait for a quiet core...
_FIRST_PATIENCE = 0.02  # ...or, if it is to measure its cells in any case, this long.
_SURVEY_SECONDS = 0.25


class Sampler:
    """Every cell gets one process at once, so that it has a bound; then quiet ones until it is
    settled or patience ends; then, if that makes fewer than five, the rest in any case."""

    def __init__(
        self,
        workers: Workers,
        cells: Mapping[Ready, int],
        writer: ResultsWriter,
        progress: Progress,
        budget: float | None,
        order: random.Random | None = None,
    ) -> None:
        self.cells = cells  # Each with its number in the results file.
        self.workers, self.writer, self.progress = workers, writer, progress
        self._patience = Patience(budget, len(cells), workers.clock)
        self._started = Counter({ready: self._processes(ready) for ready in cells})
        self._before = self._started.copy()
        self._done = 0
        self._heeds_canary = any(ready.entry.cell.timer == "tsc" for ready in cells)
        self._order = order or random.Random()  # No order should be the same in every run.

    def _processes(self, ready: Ready) -> int:
        return len(self.writer.recording.rounds.get(self.cells[ready], ()))

    def _is_alive(self, ready: Ready) -> bool:
        return self.cells[ready] not in self.writer.recording.failures

    def _groups(self, cells: Sequence[Ready]) -> list[list[Ready]]:
        """One for each process. A field's cells stay together, so that it is set up once."""
        units: dict[Unit, dict[Field, list[Ready]]] = {}
        for ready in self._order.sample(cells, len(cells)):
            units.setdefault(ready.unit, {}).setdefault(ready.task.field, []).append(ready)
        groups: list[list[Ready]] = []
        for fields in units.values():
            groups.append([])
            for same in fields.values():
                if len(groups[-1]) >= _CELLS_PER_PROCESS:
                    groups.append([])
                groups[-1] += same
        return self._order.sample(groups, len(groups))

    def _measure(self, wanted: Mapping[Ready, int], only_quiet: bool, later: int = 0) -> None:
        """Gives each cell that many processes, in passes, so that no cell runs ahead.

        `later` is how many more are known to follow.
        """
        queue = deque(
            group
            for number in range(max(wanted.values(), default=0))
            for group in self._groups([ready for ready in wanted if wanted[ready] > number])
        )
        missing = sum(wanted.values()) + later

        def next_shift() -> Shift | None:
            while queue and (self._patience.left or not only_quiet):
                if group := list(filter(self._is_alive, queue.popleft())):
                    cells = [(ready, self._started[ready]) for ready in group]
                    self._started.update(group)
                    # A share, since the processes before it have yet to spend theirs.
                    most = _PATIENCE if only_quiet else _FIRST_PATIENCE
                    return Shift(cells, min(most, self._patience.left / 4 + 1e-3), only_quiet)
            return None

        with closing(self.workers.run(next_shift)) as shifts:
            for shift, outcomes in shifts:
                free = any(self._processes(ready) < PROCESSES for ready, _ in shift.cells)
                skipped = []
                for (ready, _), outcome in zip(shift.cells, outcomes, strict=True):
                    if outcome.failure:
                        self.writer.add_failure(self.cells[ready], outcome.failure)
                    elif outcome.sampled:
                        self.writer.add_round(self.cells[ready], outcome.sampled)
                    else:
                        skipped.append(ready)
                if skipped:
                    queue.appendleft(skipped)
                    self._started.subtract(skipped)
                gained = len(outcomes) - len(skipped)
                self._patience.note(
                    sum(each.waited for each in outcomes), gained, free and gained > 0
                )
                self._done, missing = self._done + gained, missing - gained
                self._show(missing)

    def _show(self, missing: int) -> None:
        self.progress.show(
            self._done, self._done + missing, lambda: self._patience.outlook(missing)
        )

    def _review(self, cells: Sequence[Ready]) -> dict[Ready, int]:
        """The processes that these cells still want. Their readings may show that the floor was a
        neighbour's, and then every cell is looked at again."""
        whole, floors = self.writer.recording, self.workers.floors
        alive = [ready for ready in cells if self._is_alive(ready)]
        self.writer.add_floors(floors)
        rounds = {place: whole.rounds[self.cells[ready]] for place, ready in enumerate(alive)}
        results = estimate(Recording(whole.header, [ready.entry.cell for ready in alive], rounds))
        if results.floor and results.floor < floors.canary * (1 - canary.TOLERANCE / 2):
            if len(cells) == len(self.cells):  # A few cells' readings may agree on a false floor.
                self.workers.learn(Floors(results.floor))  # The traffic floor takes a new survey.
            return self._review(list(self.cells))
        wanted = {
            ready: processes_wanted(each, not ready.task.contestant.library.files)
            for ready, each in zip(alive, results.measurements, strict=True)
        }
        return {
            ready: count
            for ready, count in wanted.items()
            if count and self._processes(ready) - self._before[ready] < _MOST_ATTEMPTS
        }

    def _can_wait(self) -> bool:
        """Whether a worker would know a quiet core when it saw one, or has no need to."""
        return bool(self.workers.floors.traffic) or not self._heeds_canary

    def _up_to(self, count: int) -> dict[Ready, int]:
        lacking = {ready: count - self._processes(ready) for ready in self.cells}
        return {ready: n for ready, n in lacking.items() if n > 0 and self._is_alive(ready)}

    def run(self) -> None:
        self.progress.begin("measuring", 1)
        first = self._up_to(1)
        self._measure(first, False, (PROCESSES - 1) * len(first))
        fresh = len(first) == len(self.cells) and self._can_wait()
        wanted = self._up_to(PROCESSES) if fresh else self._review(list(self.cells))
        while wanted and self._patience.left:
            if self._can_wait():
                self._measure(wanted, self._heeds_canary)
                wanted = self._review(list(wanted))
                continue
            self.workers.survey(min(_SURVEY_SECONDS, self._patience.left + 1e-3))
            self._patience.note(_SURVEY_SECONDS, 0, False)
            self._show(sum(wanted.values()))
            if self._can_wait():
                wanted = self._review(list(self.cells))
        if rest := self._up_to(PROCESSES):
            self._measure(rest, False)
            wanted = self._review(list({**wanted, **rest}))
        if wanted:
            self.progress.say(
                f"Stopped with {len(wanted):,} of {len(self.cells):,} cells unsettled: "
                f"{self._patience.why_over}."
            )
