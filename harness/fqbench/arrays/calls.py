"""An array task as one contestant does it: by its library's routine, or by the harness's loop."""

import dataclasses
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from fqbench.arrays.operands import Arrays
from fqbench.arrays.roots import root_of_unity
from fqbench.compile.array_source import carried, loop_members
from fqbench.contract.flat_towers import basis_notes
from fqbench.contract.model import ARRAYS, Contestant, Routine, Variant
from fqbench.fields.model import Field
from fqbench.oracle.meaning import arithmetic_of
from fqbench.targets.base import Job, Start
from fqbench.targets.tasks import Task
from fqbench.traces.array_tasks import ArrayTask
from fqcore.program import Program, Unsupported
from fqcore.records import ONLY_CALLED, SUPPLIED
from fqcore.tasks import TASKS, TRANSFORMS

HANDICAPPED = "handicapped in this field: "  # Begins a note.
# A schoolbook loop's products, times the words of an element.
_MOST_LOOPED, _MOST_LOOPED_IF_NAMED = 1 << 20, 1 << 28
_WORK_PER_TIME_LIMIT = 1 << 24
_LOOPS = {
    "batch-inv": "Montgomery's trick",
    "ntt": "a radix-2 transform",
    "intt": "a radix-2 transform",
    "polymul": "the schoolbook product",
    "matmul": "the schoolbook product",
}


@dataclass(frozen=True, eq=False)
class ArrayCall(Task):
    """For a routine, the contestant's variant is that routine alone, for this task alone."""

    trace: ArrayTask
    routine: Routine | None

    @cached_property
    def constants(self) -> bytes:
        """The `fqb_shape` of runner/array_shape.h, and what follows it."""
        task, field, lengths = self.trace, self.field, self.trace.lengths
        numbers = (list(TASKS).index(task.kind.name) + 1, task.size, *lengths.values())
        elements = [0, 0, 0, 1]
        if task.kind.name in TRANSFORMS:
            arithmetic, root = arithmetic_of(field), root_of_unity(field, task.size)
            inverse = arithmetic.leave(arithmetic.inv(arithmetic.enter(root)))
            elements[:3] = root, inverse, pow(task.size, -1, field.characteristic)
        fermat = max(field.order - 2, 1).to_bytes(8 * self.unit_field.words, "little")
        encoded = self.inward(b"".join(map(field.encode, elements)))
        return struct.pack("<6Q", *numbers) + encoded + fermat

    @property
    def result_bytes(self) -> int:
        own_root = bool(self.routine and self.routine.own_root)
        return 8 * self.unit_field.words * (self.trace.lengths["c"] + own_root)

    @property
    def time_limits(self) -> float:
        task = self.trace
        work = task.lengths["c"] * task.size.bit_length()
        if task.kind.shape == "matrix" or not self.routine:
            work = max(work, _schoolbook_products(task))
        return max(1, work * self.field.words // _WORK_PER_TIME_LIMIT)

    def evaluation_of(self, rows: Sequence[Arrays]) -> Job:
        return self.evaluation([Start(b"", self.inward(row.data)) for row in rows], [1] * len(rows))


def _schoolbook_products(task: ArrayTask) -> int:
    return int(task.size ** {"polynomial": 2, "matrix": 3}.get(task.kind.shape, 1))


def routine_for(variant: Variant, task: ArrayTask) -> Routine | None:
    return next((x for x in variant.routines if x.takes(task.kind.name, task.size)), None)


@lru_cache(maxsize=256)
def _alone(variant: Variant, routine: Routine, name: str) -> Variant:
    only = Routine(frozenset({name}), "", own_root=routine.own_root and name in TRANSFORMS)
    return dataclasses.replace(
        variant,
        source=routine.source if isinstance(routine.source, str) else routine.source(),
        operations=frozenset(),
        workload=None,
        lanes=1,
        flags=(*variant.flags, *routine.flags),
        routines=(only,),
    )


def _handicaps(variant: Variant, task: ArrayTask, members: frozenset[str]) -> Iterator[str]:
    """A loop, which has `members`, feels those of its scalar operations. A routine feels all."""
    for each in variant.handicaps:
        if each.variant == ARRAYS:
            felt = not members and (not each.members or task.kind.name in each.members)
        else:
            felt = not each.members or bool(each.members & (members or {task.kind.name}))
        if felt:
            yield HANDICAPPED + each.text


def _by_routine(task: ArrayTask, field: Field, who: Contestant, routine: Routine) -> ArrayCall:
    variant = _alone(who.variant, routine, task.kind.name)
    routine = dataclasses.replace(routine, own_root=variant.routines[0].own_root)
    notes = [*basis_notes(variant, field), *dict.fromkeys(_handicaps(variant, task, frozenset()))]
    if task.kind.name in TRANSFORMS:
        notes += [f"its transform: {routine.transform}"] * bool(routine.transform)
        notes += ["its transform uses the library's own root of unity"] * routine.own_root
    program = Program("routine", (), (), notes=tuple(notes))
    return ArrayCall(dataclasses.replace(who, variant=variant), field, task, program, routine)


def _loop_notes(task: ArrayTask, variant: Variant, members: frozenset[str]) -> Iterator[str]:
    if task.kind.name in _LOOPS:
        yield f"the harness's loop is {_LOOPS[task.kind.name]}"
    if "mul_wide" in members:
        yield "the harness's loop sums unreduced products"
    if carried(variant) & members:
        yield "the harness's loop carries at once, where it could wait"
    if task.kind.name == "batch-inv" and "inv" not in members:
        yield f"{SUPPLIED} inv as a power"
    if variant.called:
        yield ONLY_CALLED
    yield from dict.fromkeys(_handicaps(variant, task, members))


def fit_array(
    task: ArrayTask, field: Field, who: Contestant, named: bool = False, inline: bool = True
) -> ArrayCall:
    """Raises Unsupported. A variant that the user `named` may loop for much longer."""
    variant = who.variant
    if routine := routine_for(variant, task):
        return _by_routine(task, field, who, routine)
    if not variant.operations or variant.lanes > 1:
        raise Unsupported(f"it has no routine for {task.name}")
    members = loop_members(variant, task.kind.name)
    if lacking := sorted(members - variant.operations):
        raise Unsupported(f"it has no routine for {task.name}, and no {lacking[0]} for a loop")
    products = _schoolbook_products(task)
    most = _MOST_LOOPED_IF_NAMED if named else _MOST_LOOPED
    if products > task.size and products * field.words > most:
        advice = f"; name {who.impl} to run it" * (products * field.words <= _MOST_LOOPED_IF_NAMED)
        cause = f"a loop of {products:,} products would take too long"
        raise Unsupported(f"it has no routine for {task.name}, and {cause}{advice}")
    members |= {"carry"} if carried(variant) & members else set()
    notes = (*basis_notes(variant, field), *_loop_notes(task, variant, members))
    program = Program("loop" if inline else "called loop", (), (), members=members, notes=notes)
    return ArrayCall(who, field, task, program, None)


def stands_back(who: Contestant, task: ArrayTask, rivals: Sequence[Contestant]) -> bool:
    """Whether a variant's loop would only add a line, so that it runs only when named in full.

    One with routines for other tasks is a type for arrays, whose plain loop may well be the best.
    """
    variant = who.variant
    is_plain = task.kind.shape in ("elementwise", "sum")
    if routine_for(variant, task) or variant.arrays_only or (variant.routines and is_plain):
        return False
    siblings = (each.variant for each in rivals if each.library == who.library)
    return bool(variant.focus) or any(routine_for(each, task) for each in siblings)
