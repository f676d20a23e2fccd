"""A trace on a field by a contestant, and the way between its operands and a job's bytes."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from fqbench.build.c_diagnosis import explain
from fqbench.build.tools import BuildFailure, in_parallel
from fqbench.build.units import Unit, pack
from fqbench.compile.tape import Tape
from fqbench.contract.flat_towers import FlatTower, flat_tower
from fqbench.contract.model import Contestant
from fqbench.fields.model import Field
from fqbench.oracle.claims import same_pairing
from fqbench.oracle.pairing import POWERS_OF_W
from fqbench.targets.base import Job, Outcome, Start, Target
from fqbench.traces.model import Trace
from fqbench.traces.operands import Operands
from fqcore.program import Program
from fqcore.records import Failure

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Task:
    contestant: Contestant
    field: Field
    trace: Trace
    program: Program

    @property
    def lanes(self) -> int:
        return self.contestant.variant.lanes

    @property
    def width(self) -> int:
        """The rows of operands in one start: lane by lane within chain by chain."""
        return self.program.chains * self.lanes

    @cached_property
    def _flat(self) -> FlatTower | None:
        return flat_tower(self.field) if self.contestant.variant.flat else None

    @property
    def unit_field(self) -> Field:
        """The field that the unit computes in."""
        return self._flat.field if self._flat else self.field

    def inward(self, data: bytes) -> bytes:
        """Elements of `field`, as the unit takes them."""
        return self._flat.inward(data) if self._flat else data

    def outward(self, data: bytes) -> bytes:
        """What the unit stored, as elements of `field`."""
        return self._flat.outward(data) if self._flat else data

    @cached_property
    def constants(self) -> bytes:
        values = self.program.constant_values
        return self.inward(b"".join(self.field.encode(each) * self.lanes for each in values))

    @property
    def result_bytes(self) -> int:
        return 8 * self.unit_field.words * self.lanes * len(self.program.results)

    @property
    def time_limits(self) -> float:
        """How many of them one step may take."""
        return 1

    def agrees(self, got: Sequence[int], right: Sequence[int]) -> bool:
        """A library's own pairing is judged by the conventions that it declares."""
        variant, claim = self.contestant.variant, self.trace.claim
        if variant.workload and claim:
            return same_pairing(claim, self.field, right, got, variant.power)
        return tuple(got) == tuple(right)

    def _in_its_order(self, row: Operands) -> Operands:
        order, claim = self.contestant.variant.order, self.trace.claim
        if order and claim and claim.what == "final-exponentiation":
            return Operands(tuple(row.elements[POWERS_OF_W.index(k)] for k in order))
        return row

    def _in_our_order(self, results: list[int]) -> tuple[int, ...]:
        order = self.contestant.variant.order
        return tuple([results[order.index(k)] for k in POWERS_OF_W] if order else results)

    def grouped(self, rows: Sequence[T]) -> list[list[T]]:
        """The rows of each start. The last is filled up from the first rows."""
        return [
            [rows[(first + each) % len(rows)] for each in range(self.width)]
            for first in range(0, len(rows), self.width)
        ]

    @property
    def layout(self) -> object:
        """All that `starts` depends on, beside the trace, the field and the rows."""
        variant = self.contestant.variant
        return self.program.chains, self.lanes, self.unit_field, variant.order, bool(variant.fused)

    def starts(self, rows: Sequence[Operands]) -> list[Start]:
        encode, lanes = self.field.encode, self.lanes
        tape = Tape(self.trace, lanes, self.program.form == "fused")
        starts = []
        for group in self.grouped(list(map(self._in_its_order, rows))):
            inputs = b"".join(
                encode(row.elements[place])
                for chain in range(0, self.width, lanes)
                for place in range(len(self.trace.inputs))
                for row in group[chain : chain + lanes]
            )
            scalars = tape.encode([row.scalars for row in group[:lanes]])
            starts.append(Start(self.inward(inputs), scalars))
        return starts

    def results(self, data: bytes) -> list[tuple[int, ...]]:
        """For each row of one start: the outputs, then the inputs that a round changes."""
        size, lanes, data = 8 * self.field.words, self.lanes, self.outward(data)
        values = [self.field.decode(data[at : at + size]) for at in range(0, len(data), size)]
        span = len(values) // self.program.chains
        return [
            self._in_our_order(values[chain * span + lane : (chain + 1) * span : lanes])
            for chain in range(self.program.chains)
            for lane in range(lanes)
        ]

    def evaluation(self, starts: Sequence[Start], rounds: Sequence[int]) -> Job:
        what = (self.unit_field, self.program, self.constants, starts, self.result_bytes, rounds)
        return Job("evaluate", *what, time_limits=self.time_limits)


@dataclass(frozen=True)
class Built:
    """A unit, the positions of its tasks and their outcomes. Without a binary, all are failures."""

    unit: Unit
    binary: Path | None
    positions: Sequence[int]
    outcomes: Sequence[Outcome]


def build_and_run(target: Target, work: Sequence[tuple[Task, Job]]) -> Generator[Built, None, None]:
    """Builds the units that the tasks need and runs each one's job, on all cores."""
    pairs = [(task.contestant, task.program) for task, _ in work]
    members: dict[Unit, list[int]] = {}
    for position, unit in enumerate(pack(pairs, target.one_program_per_unit)):
        members.setdefault(unit, []).append(position)

    def one(unit: Unit) -> Built:
        positions = members[unit]
        try:
            binary = target.build(unit)
        except BuildFailure as error:
            failed = Outcome(failure=Failure("build-failed", explain(unit.contestant, str(error))))
            return Built(unit, None, positions, [failed] * len(positions))
        outcomes = target.run(unit, binary, [work[position][1] for position in positions])
        return Built(unit, binary, positions, list(outcomes))

    with closing(in_parallel(one, members)) as built:
        yield from built
