"""The processes that take samples. Several get ready while one measures; runner/turns.c has how."""

import os
import tempfile
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import dataclass

from fqbench.build.tools import child_pool
from fqbench.measure.floors import floor_limit, known_floors, remember_floors, traffic_tolerance
from fqbench.measure.survey import Survey, read_survey
from fqbench.system.cores import Cores
from fqbench.targets.base import Job, Outcome
from fqbench.targets.host import Host, Sampling
from fqbench.verify.checks import Ready, judge_timed
from fqcore.records import Floors
from fqreport.results.canary import lower_floors

_AHEAD = 4  # One measures, and the others get ready or wait their turn.
_PRIVATE_BYTES = 1 << 18  # Operands that surely stay in a core's own caches.


@dataclass(frozen=True)
class Shift:
    """The work of one process: cells of one unit, each with the number of its earlier processes."""

    cells: Sequence[tuple[Ready, int]]
    patience: float
    only_quiet: bool

    @property
    def needs_solitude(self) -> bool:
        """A worker that got ready beside it would share its cache, unseen by the canary."""
        return any(ready.entry.cell.footprint > _PRIVATE_BYTES for ready, _ in self.cells)


def _job(ready: Ready, attempt: int) -> Job:
    task, stream, timer = ready.task, ready.entry.stream, ready.entry.cell.timer
    starts = stream.starts(task, long_loop=timer != "tsc")
    return Job(
        timer,
        task.unit_field,
        task.program,
        task.constants,
        starts,
        task.result_bytes,
        period=stream.period,
        first=13 * attempt % len(starts),
        time_limits=task.time_limits,
    )


class Workers:
    """All that the sampler asks of the machine. Tests put a simulated one in its place."""

    clock = staticmethod(time.monotonic)

    def __init__(self, host: Host, cores: Cores, heeds_canary: bool = True) -> None:
        self.host, self.cores = host, cores
        self.floors = known_floors(cores.home)
        self._product_cycles = Sampling.product_cycles
        # Without the canary, or a second CPU, a process that gets ready would spoil the samples.
        self._ahead = _AHEAD if heeds_canary and len(os.sched_getaffinity(0)) > 1 else 1

    def learn(self, floors: Floors) -> None:
        self.floors = lower_floors(self.floors, floors)
        remember_floors(self.cores.home, self.floors)

    def survey(self, seconds: float) -> Survey:
        found = self.host.describe_clocks(self.cores.usable(), seconds)
        survey = read_survey(found, self.floors, floor_limit(self.cores.home))
        self._product_cycles = survey.product_cycles
        self.learn(survey.floors)
        return survey

    def run(
        self, next_shift: Callable[[], Shift | None]
    ) -> Generator[tuple[Shift, list[Outcome]], None, None]:
        """Each shift with an outcome for each cell, its answers checked, until none is left."""
        running: dict[Future[list[Outcome]], Shift] = {}
        cpus = self.cores.usable()

        def start(shift: Shift) -> Future[list[Outcome]]:
            first, jobs = shift.cells[0][0], [_job(*each) for each in shift.cells]
            traffic = self.floors.traffic * (1 + traffic_tolerance())
            how = Sampling(
                *(cpus, self._product_cycles, self.floors.canary, traffic),
                *(shift.patience, shift.only_quiet, baton.name),
            )
            return pool.submit(_politely, self.host.run(first.unit, first.binary, jobs, how))

        with tempfile.NamedTemporaryFile() as baton, child_pool(self._ahead) as pool:
            waiting: Shift | None = None
            while True:
                while len(running) < self._ahead and (waiting := waiting or next_shift()):
                    if running and any(x.needs_solitude for x in (waiting, *running.values())):
                        break
                    running[start(waiting)], waiting = waiting, None
                if not running:
                    return
                done = wait(running, return_when=FIRST_COMPLETED).done.pop()
                shift = running.pop(done)
                pairs = zip(shift.cells, done.result(), strict=True)
                yield shift, [_judged(*cell, outcome) for cell, outcome in pairs]


def _politely(outcomes: Iterator[Outcome]) -> list[Outcome]:
    """Each reply wakes this thread, often on the core that measures, where it must not cut in."""
    with suppress(OSError):
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    return list(outcomes)


def _judged(ready: Ready, attempt: int, outcome: Outcome) -> Outcome:
    failure = judge_timed(ready, outcome, attempt)
    return Outcome(failure=failure, waited=outcome.waited) if failure else outcome
