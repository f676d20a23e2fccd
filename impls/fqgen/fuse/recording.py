"""Records a formula's control flow, and hands each run to the way of computing that suits it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from fqcore.program import Action, Enter, Exchange, LadderLoop, Loop, Slot
from fqgen.fields.prime.base import PrimeField
from fqgen.fields.prime.one_word import OneWord
from fqgen.fields.prime.saturated import Saturated
from fqgen.fuse import halves, numbers, packed
from fqgen.fuse.flow import Flow, Run, Step, passes, steps
from fqgen.fuse.frames import Frame
from fqgen.fuse.graph import Graph, is_polynomial
from fqgen.fuse.members import Members
from fqgen.fuse.vectors import radix_for
from fqgen.ir.builder import Builder, define
from fqgen.ir.functions import Function
from fqgen.ir.places import Place, Storage
from fqgen.ir.types import SIZE, U8, UNSIGNED, Array
from fqgen.ir.values import Index, Value, word_count

_LEAST_PACKED_PASSES = 4


class Recording:
    """Given a vector unit's `multiplier`, it uses that where it helps, and `is_packed` tells."""

    def __init__(self, flow: Flow, members: Members, multiplier: int, seed: int) -> None:
        self.flow, self.formula, self.members = flow, flow.formula, members
        self.held, self.multiplier, self.seed = members.held, multiplier, seed
        self.is_packed = False
        self._procedure = cache(self._define_procedure)
        self._scalars: dict[int, Place] = {}

    def function(self, doc: str, names: Sequence[str]) -> Function:
        """`names` are those of the outputs, the inputs and the scalars."""
        formula, element = self.formula, self.held.element
        kinds = [(element, "out")] * len(formula.outputs) + [(element, "in")] * len(formula.inputs)
        sizes = (self.held.lanes * ((scalar.bits + 7) // 8) for scalar in formula.scalars)
        listed: list[tuple[Any, Any]] = [*kinds, *((Array(U8, size), "in") for size in sizes)]
        parameters = [Storage(name, *kind) for name, kind in zip(names, listed, strict=True)]

        def program(code: Builder, *places: Place) -> None:
            frame = Frame(code, self.held, self.flow, formula.body)
            given, copy = iter(places[len(formula.outputs) :]), self.members.function("copy")
            only_read = self.flow.only_read()
            for (_, slot), place in zip(formula.inputs, given, strict=False):
                if not (slot in only_read and frame.borrow(slot, place)):
                    code.call(copy, frame.place(slot), place)
            self._scalars = self._clamped(code, list(given))
            self._block(frame, formula.body, frozenset(slot for _, slot in formula.outputs))
            for place, (_, slot) in zip(places, formula.outputs, strict=False):
                code.call(copy, place, frame.read(slot))

        function = define("trace", doc, self.held.word, parameters, program, "called")
        count = len(formula.outputs)
        declared = (*parameters[:count], *(parameters[count + at] for at in formula.order))
        return replace(function, parameters=declared)

    def _clamped(self, code: Builder, sources: Sequence[Place]) -> dict[int, Place]:
        """Each scalar as an array, for each byte, of the lanes' bytes."""
        found, lanes = {}, self.held.lanes
        for scalar, source in zip(self.formula.scalars, sources, strict=True):
            size = word_count((1 << scalar.bits) - 1, 8)
            copy = found[scalar.offset] = code.local("scalar", Array(U8, lanes), size)
            for lane in code.each(lanes, lanes == 1):
                for at in code.loop(size):
                    code.store(copy[at][lane], code.load(source[lane * size + at]))
                for k in range(size):
                    clear, force = (each >> 8 * k & 255 for each in (scalar.clear, scalar.force))
                    if clear or force:
                        byte = code.convert(code.load(copy[k][lane]), UNSIGNED)
                        code.store(copy[k][lane], code.convert(byte & 255 - clear | force, U8))
        return found

    def _bits(self, code: Builder, offset: int, position: Index) -> Value:
        """That bit of each lane's scalar."""
        row, bits = self._scalars[offset][position >> 3], code.value(0)
        for lane in range(self.held.lanes):
            bits |= (code.convert(code.load(row[lane]), UNSIGNED) >> (position & 7) & 1) << lane
        return bits

    def _define_procedure(self, number: int) -> Function:
        procedure = self.formula.procedures[number]
        pointers = [
            Storage(f"p{k}", Array(self.held.element), "both") for k in range(procedure.pointers)
        ]
        reached = frozenset(x for x in self.flow.slots(procedure.body) if x.space == "p")

        def program(code: Builder, *places: Place) -> None:
            frame = Frame(code, self.held, self.flow, procedure.body, places)
            self._block(frame, procedure.body, reached)

        doc = "A function of the trace."
        return define(f"part{number}", doc, self.held.word, pointers, program, "called")

    def _block(self, frame: Frame, actions: Sequence[Action], live: frozenset[Slot]) -> None:
        listed: list[tuple[Step, frozenset[Slot]]] = []
        for step in reversed(list(steps(actions))):
            listed.append((step, live))
            live = self.flow.live_before(step, live)
        for step, after in reversed(listed):
            if isinstance(step, tuple):
                self._run(frame, step, after)
            elif isinstance(step, Enter):
                for slot in (each for span in self.flow.spans(step) for each in span):
                    frame.read(slot)
                frame.code.call(self._procedure(step.procedure), *map(frame.onward, step.pointers))
            elif isinstance(step, Exchange):
                self._swap(frame, step.pairs, self._bits(frame.code, step.offset, step.bit))
            else:
                self._loop(frame, step, self.flow.live_before(step, after))

    def _swap(self, frame: Frame, pairs: Sequence[tuple[Slot, Slot]], bits: Value) -> None:
        for pair in pairs:
            frame.code.call(self.members.function("cswap"), *map(frame.place, pair), bits)

    def _graph(
        self, run: Run, live: frozenset[Slot], swaps: Sequence[tuple[Slot, Slot]] = ()
    ) -> Graph:
        return Graph(run, self.held.characteristic, self.formula.constants, live, swaps)

    def _packed(self, graph: Graph, repeats: bool) -> packed.Packed | None:
        held = self.held
        if not (self.multiplier and isinstance(held, PrimeField) and held.word.bits == 64):
            return None
        radix = radix_for(held.p, self.multiplier)
        found = packed.plan(graph, held, radix, repeats, self.seed) if radix else None
        self.is_packed |= found is not None
        return found

    def _run(self, frame: Frame, run: Run, live: frozenset[Slot]) -> None:
        held = self.held
        if isinstance(held, Saturated) and is_polynomial(run):
            graph = self._graph(run, live)
            if plan := self._packed(graph, repeats=False):
                return packed.write_once(frame, held, plan)
            if held.inlines_products and self.members.in_place(run):
                return numbers.write(frame, held, graph)
        lanes = self.multiplier and is_polynomial(run) and self.members.in_place(run)
        if lanes and isinstance(held, OneWord) and halves.suits(held):
            self.is_packed = True
            return halves.write(frame, held, self._graph(run, live))
        return self.members.write(frame, run)

    def _turns(self, code: Builder, loop: Loop | LadderLoop) -> Iterator[Value]:
        """Yields once, within the loop: the lanes whose bit differs from the one before."""
        if isinstance(loop, Loop):
            yield from (code.value(0) for _ in code.loop(loop.count, downwards=True))
            return
        before = code.cell("before", 0, UNSIGNED)
        for position in code.loop(loop.bits, downwards=True):
            with code.using(SIZE):
                bits = self._bits(code, loop.offset, position)
            changed = bits ^ code.load(before, bits.max)
            code.store(before, bits)
            yield changed

    def _loop(self, frame: Frame, loop: Loop | LadderLoop, live: frozenset[Slot]) -> None:
        pairs = loop.pairs if isinstance(loop, LadderLoop) else ()
        body, plan = list(steps(loop.body)), None
        turns = partial(self._turns, frame.code, loop)
        straight = len(body) == 1 and isinstance(body[0], tuple) and is_polynomial(body[0])
        if straight and isinstance(body[0], tuple) and passes(loop) >= _LEAST_PACKED_PASSES:
            plan = self._packed(self._graph(body[0], live, pairs), repeats=True)
        if plan and isinstance(self.held, PrimeField):
            packed.write_loop(frame, self.held, plan, turns)
        else:
            for bits in turns():
                self._swap(frame, pairs, bits)
                self._block(frame, loop.body, live)
        if isinstance(loop, LadderLoop):
            self._swap(frame, pairs, self._bits(frame.code, loop.offset, 0))
