"""Checks contestants on array tasks, at many sizes."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from fqbench.arrays.calls import ArrayCall, fit_array, stands_back
from fqbench.contract.model import ARRAYS, Contestant
from fqbench.fields.model import Field
from fqbench.oracle import misfit
from fqbench.plan.array_streams import ArrayStream
from fqbench.syntax.errors import InputError, suggestion
from fqbench.syntax.text import excerpt
from fqbench.targets.base import Target
from fqbench.targets.tasks import build_and_run
from fqbench.traces.array_tasks import ArrayTask, array_task, parse_array_tasks
from fqbench.verify.array_checks import first_failure
from fqcore.program import Unsupported
from fqcore.records import Failure
from fqcore.tasks import TASKS, TaskKind

# The least, odd ones, primes, and both sides of the lengths of vectors and blocks.
_SMALL = (1, 2, 3, 4, 5, 7, 8, 9, 13, 15, 16, 17, 31, 32, 33)
_SIZES = {
    "elementwise": (*_SMALL, 63, 64, 65, 127, 257),
    "sum": (*_SMALL, 63, 64, 65, 127, 257, 1024, 4099),
    "polynomial": (*_SMALL, 47, 63, 64, 65, 127, 128, 129, 256, 257, 521, 1025),
    "matrix": (*_SMALL, 47, 64, 65, 129),
    "transform": tuple(1 << k for k in range(13)),
}
_MOST_SWEPT = 1 << 15  # Words of one operand.
_BATCH = 1 << 21  # Words of operands and results that are in memory together, for each row.


@dataclass(frozen=True)
class Finding:
    """Of one contestant on one task. `answers` counts the elements that were checked."""

    contestant: Contestant
    field: Field
    task: ArrayTask
    answers: int
    failure: Failure | None

    @property
    def lack(self) -> str:
        """Why it cannot do the task, if it cannot."""
        failure = self.failure
        return failure.message if failure and failure.status == "unsupported" else ""


def standard_tasks(kind: TaskKind, field: Field, who: Sequence[Contestant]) -> list[ArrayTask]:
    """With the sizes on both sides of each limit of a routine."""
    routines = (x for each in who for x in each.variant.routines if kind.name in x.tasks)
    limits = {size for x in routines for size in (x.min_size, x.max_size) if size}
    near = {size + step for size in limits for step in (-1, 0, 1)} - {0}
    sizes = {*_SIZES[kind.shape], *(() if kind.shape == "transform" else near)}
    small = (n for n in sorted(sizes) if n == 1 or kind.elements(n) * field.words <= _MOST_SWEPT)
    return [task for n in small if not misfit(task := array_task(kind.name, n), field)]


def routine_tasks(field: Field, who: Sequence[Contestant]) -> list[ArrayTask]:
    """The standard sizes of the tasks that any of them has a routine for."""
    names = {name for each in who for routine in each.variant.routines for name in routine.tasks}
    return [x for name in TASKS if name in names for x in standard_tasks(TASKS[name], field, who)]


@dataclass(frozen=True)
class Wanted:
    """Tasks that were named with their sizes, and kinds that were named without."""

    sized: tuple[ArrayTask, ...]
    kinds: tuple[TaskKind, ...]

    def tasks(self, field: Field, who: Sequence[Contestant]) -> list[ArrayTask]:
        standard = [task for kind in self.kinds for task in standard_tasks(kind, field, who)]
        return [task for task in dict.fromkeys([*standard, *self.sized]) if not misfit(task, field)]


def wanted_tasks(texts: Sequence[str]) -> Wanted:
    sized, kinds = [], []
    for text in texts:
        name = text.strip().lower().replace("_", "-")
        if name in (*TASKS, ARRAYS):
            kinds += [kind for kind in TASKS.values() if name in (kind.name, ARRAYS)]
        elif tasks := parse_array_tasks(text):
            sized += tasks
        else:
            hint = suggestion(name, TASKS) or f"; there are {', '.join(TASKS)}"
            raise InputError(f"check takes array tasks, and '{excerpt(text)}' is none{hint}")
    return Wanted(tuple(sized), tuple(kinds))


def _batches(tasks: Sequence[ArrayTask], field: Field) -> Iterator[list[ArrayTask]]:
    batch: list[ArrayTask] = []
    for task in tasks:
        batch.append(task)
        if field.words * sum(sum(each.lengths.values()) for each in batch) > _BATCH:
            yield batch
            batch = []
    yield batch


@dataclass(frozen=True)
class Sweep:
    target: Target
    seed: int = 0
    named: Sequence[str] = ()  # What --impl gave.
    loops: bool = True  # Whether variants without a routine take part.

    def _calls(
        self, who: Sequence[Contestant], field: Field, task: ArrayTask
    ) -> Iterator[tuple[Contestant, ArrayCall | Unsupported]]:
        for each in who:
            named = each.impl in self.named
            try:
                if named or not stands_back(each, task, who):
                    call = fit_array(task, field, each, named, self.target.inline)
                    yield from [(each, call)] if self.loops or call.routine else []
            except Unsupported as lack:
                yield each, lack

    def run(
        self, who: Sequence[Contestant], field: Field, tasks: Sequence[ArrayTask]
    ) -> Iterator[Finding]:
        for batch in _batches(tasks, field):
            work, about = [], []
            for task in batch:
                stream = ArrayStream(field, task, self.seed)
                for each, call in self._calls(who, field, task):
                    found = Finding(each, field, task, 0, None)
                    if isinstance(call, Unsupported):
                        yield dataclasses.replace(found, failure=Failure("unsupported", str(call)))
                        continue
                    rows = stream.arrays(each.variant.radix_bits, thorough=True)
                    work.append((call, call.evaluation_of(rows)))
                    about.append((found, stream.judge, rows))
            with closing(build_and_run(self.target, work)) as units:
                for built in units:
                    for position, outcome in zip(built.positions, built.outcomes, strict=True):
                        found, judge, rows = about[position]
                        answers = len(outcome.results) * found.task.lengths["c"]
                        failure = first_failure(work[position][0], judge, rows, outcome)
                        yield dataclasses.replace(found, answers=answers, failure=failure)
