"""From a suite and the user's choices to the cells of a run."""

import dataclasses
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, cast

from fqbench.adapters.roster import Roster
from fqbench.arrays.calls import fit_array, stands_back
from fqbench.arrays.likeness import pointer_to_task
from fqbench.arrays.memory import footprint
from fqbench.compile.fit import fit, foreign_workload
from fqbench.contract.model import Contestant
from fqbench.fields.model import Field
from fqbench.fields.reader import parse_field
from fqbench.oracle import misfit
from fqbench.plan.array_streams import ArrayStream
from fqbench.plan.streams import Stream
from fqbench.plan.suites import Suite
from fqbench.syntax.errors import InputError
from fqbench.targets.base import Target
from fqbench.targets.tasks import Task
from fqbench.traces.array_tasks import ArrayTask
from fqbench.traces.model import Op, Trace, walk
from fqbench.traces.versions import version_for
from fqcore.operations import OPERATIONS
from fqcore.program import Unsupported
from fqcore.records import ONLY_CALLED, Cell


@dataclass(frozen=True)
class Comparison:
    """The contestants of one of these are compared with each other, so they run together."""

    target: str
    field: Field
    trace: Trace
    mode: str
    impls: tuple[str, ...]  # The suite's selection...
    without: tuple[str, ...] = ()  # ...less these.


@dataclass(frozen=True, eq=False)
class Entry:
    """A cell, and the task that measures it or the reason why there is none."""

    cell: Cell
    stream: Stream
    task: Task | None
    lack: str = ""


def comparisons(
    suite: Suite,
    fields: Sequence[Field] = (),
    traces: Sequence[Trace] = (),
    modes: Sequence[str] = (),
    targets: Sequence[str] = (),
) -> list[Comparison]:
    """Each choice replaces the suite's own. Traces are left out where they make no sense.

    Targets pick among a suite's groups for small processors, and move those for the host.
    """
    found: dict[object, Comparison] = {}
    reasons: dict[object, str] = {}
    for group in suite.groups:
        places = [group.target]
        if targets:
            places = [each for each in targets if group.target in (each, "host")]
        for trace in traces or group.traces:
            is_array = isinstance(trace, ArrayTask)
            able = [place for place in places if place == "host" or not is_array]
            own = list(map(parse_field, trace.own_fields))
            for field in fields or (own if traces else ()) or group.fields or own:
                elsewhere = "array tasks run on the host only" if places and not able else None
                if reason := misfit(trace, field) or elsewhere:
                    reasons[field] = reasons[trace.digest] = (
                        f"{trace.name} on {field.name}: {reason}"
                    )
                    continue
                for mode in ["latency"] if is_array else modes or group.modes:
                    for place in able:
                        who = (group.impls, group.without)
                        key = (place, field, trace.digest, mode, who)
                        found.setdefault(
                            key, Comparison(place, field, version_for(trace, field), mode, *who)
                        )
    used = {part for each in found.values() for part in (each.field, each.trace.digest)}
    for part in (*fields, *(trace.digest for trace in traces)):
        if part not in used:
            raise InputError(reasons.get(part, "no field to run on; name one with --field"))
    if not found:
        raise InputError(next(iter(reasons.values()), f"suite {suite.name} selects nothing"))
    return list(found.values())


def entrants(
    roster: Roster,
    field: Field,
    target: Target,
    impls: Sequence[str] = (),
    fusing: Trace | None = None,
) -> list[Contestant]:
    """With `fusing`, those that compute that trace in one function, which only the host runs."""
    if fusing and target.name != "host":
        return []
    found = roster.contestants(field, target.machine, impls or None, fusing)
    return [each for each in map(target.adapt, found) if each]


def takes_part(contestant: Contestant, trace: Trace, mode: str | None = None) -> str | None:
    """None if the contestant belongs in the comparison, or else why not."""
    variant = contestant.variant
    if variant.arrays_only:
        return "it does array tasks only"
    if variant.lanes > 1 and mode == "latency":
        return "a batch kernel runs in throughput mode only"
    return foreign_workload(trace, variant)


def touches(trace: Trace, operations: frozenset[str]) -> bool:
    ops = (each for each in walk((*trace.body, *trace.feed)) if isinstance(each, Op))
    return any(OPERATIONS[op.kind].member in operations for op in ops)


def _repeats_a_sibling(contestant: Contestant, trace: Trace) -> bool:
    return bool(contestant.variant.focus) and not touches(trace, contestant.variant.focus)


def _is_constant_time(task: Task, stream: Stream) -> bool:
    variant = task.contestant.variant
    if variant.workload:
        return variant.workload in variant.constant_time
    # The harness's own swap goes by mask where elements are plain data.
    by_mask = {"cswap"} if "pin" in variant.operations and "cswap" not in variant.operations else ()
    return not stream.schedules and task.program.members <= {*variant.constant_time, *by_mask}


def _notes(task: Task, stream: Stream, mode: str, target: Target) -> Iterator[str]:
    yield from target.notes
    yield from task.program.notes
    if task.contestant.variant.called:
        yield ONLY_CALLED
    if stream.schedules:
        yield "the scalar is recoded beforehand, untimed"
    if target.name == "host" and (pointer := pointer_to_task(task.trace, task.field)):
        yield pointer
    if target.timer != "tsc" or task.trace.afresh:
        return
    if stream.period:
        rounds = "round" if stream.period == 1 else f"{stream.period} rounds"
        yield f"fresh operands every {rounds}, since the stream would cycle or collapse"
    if not stream.changing:
        yield "no result feeds the next round, so rounds overlap and operands repeat"
    if mode == "throughput" and task.program.chains == 1:
        yield "one chain, since the trace is long or loops"


@dataclass
class Planner:
    roster: Roster
    named: Sequence[str]  # What --impl gave.
    seed: int = 0
    timer: str | None = None
    options: Sequence[str] = ()  # What a command needs in order to find the same contestants.
    _streams: dict[object, Stream] = dataclasses.field(default_factory=dict)
    _contestants: dict[object, list[Contestant]] = dataclasses.field(default_factory=dict)

    def _entrants(
        self, comparison: Comparison, target: Target, fusing: Trace | None = None
    ) -> list[Contestant]:
        key = (target.name, comparison.field, comparison.impls, fusing and fusing.digest)
        if key not in self._contestants:
            found = entrants(self.roster, comparison.field, target, comparison.impls, fusing)
            self._contestants[key] = found
        left_out = set() if self.named else self.roster.spelt(comparison.without)
        return [x for x in self._contestants[key] if not left_out & {x.impl, x.library.adapter}]

    def _cell(self, comparison: Comparison, stream: Stream, target: Target, impl: str) -> Cell:
        field, trace = comparison.field, comparison.trace
        timer = self.timer if self.timer and target.timer == "tsc" else target.timer
        words = ["--field", field.name, "--trace", trace.source or trace.name, "--impl", impl]
        words += ["--mode", comparison.mode, *self.options]
        words += ["--timer", timer] * (timer != target.timer)
        words += ["--target", target.name] * (target.name != "host")
        words += ["--seed", str(self.seed)] * bool(self.seed)
        cell = Cell(
            field.name,
            field.canonical,
            trace.name,
            trace.digest,
            cast(Literal["latency", "throughput"], comparison.mode),
            impl,
            target=target.name,
            timer=timer,
            field_kind=field.kind,
            bits=field.bits,
            degree=field.degree,
            category=trace.category,
            counts=stream.counts,
            repeat=shlex.join(["fqbench", "bench", *words]),
        )
        if isinstance(trace, ArrayTask):
            return dataclasses.replace(cell, size=trace.size, footprint=footprint(trace, field))
        return cell

    def _array_entries(
        self, comparison: Comparison, task: ArrayTask, target: Target
    ) -> Iterator[Entry]:
        """Those that cannot run are listed only if they were named, or if nobody can."""
        field, rivals = comparison.field, self._entrants(comparison, target)
        stream = self._streams.setdefault((field, task.digest), ArrayStream(field, task, self.seed))
        entries = []
        for contestant in rivals:
            named = contestant.impl in self.named
            if not named and stands_back(contestant, task, rivals):
                continue
            cell = self._cell(comparison, stream, target, contestant.impl)
            cell = dataclasses.replace(cell, build=contestant.build)
            try:
                call = fit_array(task, field, contestant, named, target.inline)
            except Unsupported as reason:
                entries.append(Entry(cell, stream, None, str(reason)))
                continue
            routine = call.routine
            steady = call.program.members <= contestant.variant.constant_time
            cell = dataclasses.replace(
                cell,
                constant_time=routine.constant_time if routine else steady,
                form="routine" if routine else "loop",
                routine=routine.calls if routine else "",
                notes=call.program.notes,
            )
            entries.append(Entry(cell, stream, call))
        running = {name for x in entries if x.task for name in (x.cell.adapter, x.cell.impl)}
        asked = {*self.named} - running
        for each in entries:
            if each.task or not running or asked & {each.cell.impl, each.cell.adapter}:
                yield each
        for impl, why in self.roster.declined(field, target.machine):
            yield Entry(self._cell(comparison, stream, target, impl), stream, None, why)

    def entries(self, comparison: Comparison, target: Target) -> Iterator[Entry]:
        field, trace, mode = comparison.field, comparison.trace, comparison.mode
        if isinstance(trace, ArrayTask):
            yield from self._array_entries(comparison, trace, target)
            return
        if not (stream := self._streams.get((field, trace.digest))):
            stream = self._streams[field, trace.digest] = Stream(field, trace, self.seed)
        fusers = self._entrants(comparison, target, trace)
        for contestant in (*self._entrants(comparison, target), *fusers):
            lack = takes_part(contestant, trace, mode)
            if contestant.impl not in self.named and (
                lack or _repeats_a_sibling(contestant, trace)
            ):
                continue
            cell = self._cell(comparison, stream, target, contestant.impl)
            cell = dataclasses.replace(cell, build=contestant.build, lanes=contestant.variant.lanes)
            try:
                if lack:
                    raise Unsupported(lack)
                program = fit(trace, field, contestant.variant, mode, target.inline)
            except Unsupported as reason:
                yield Entry(cell, stream, None, str(reason))
                continue
            task = Task(contestant, field, trace, program)
            cell = dataclasses.replace(
                cell,
                constant_time=_is_constant_time(task, stream),
                form=program.form,
                notes=tuple(_notes(task, stream, mode, target)),
            )
            yield Entry(cell, stream, task)
        fusing = trace if target.name == "host" else None
        for impl, why in self.roster.declined(field, target.machine, fusing):
            yield Entry(self._cell(comparison, stream, target, impl), stream, None, why)


def require_named(named: Sequence[str], runs: Sequence[tuple[str, str]]) -> None:
    """So that no gate passes by measuring nothing. `runs` pairs each impl with what it lacks."""
    for name in named:
        adapter, _, variant = name.partition("/")
        prefix = f"{adapter.partition('@')[0]}/{variant}".lower()
        lacks = [
            lack
            for impl, lack in runs
            if (impl.lower() == prefix if variant else impl.lower().startswith(prefix))
        ]
        if all(lacks):
            why = lacks[0] if lacks else "none of its variants takes these fields and traces"
            raise InputError(f"{name} cannot run any of this: {why}")
    if all(lack for _, lack in runs):
        slow = [f": {impl}: {lack}" for impl, lack in runs if "too long" in lack]
        raise InputError(f"no implementation can run any of this{''.join(slow[:1])}")
