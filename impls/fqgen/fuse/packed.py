"""A run or a loop in vector lanes. Its slots are turned into limbs before it, and back after it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from fqcore.program import Slot
from fqgen.fields.prime.base import PrimeField
from fqgen.fields.prime.saturated import Saturated
from fqgen.fuse import packing
from fqgen.fuse.frames import Frame
from fqgen.fuse.graph import Graph, Node
from fqgen.fuse.limbs import Overflow, Radix
from fqgen.fuse.packing import Group, Lanes
from fqgen.fuse.passes import Pass, loaded
from fqgen.fuse.vectors import Vector
from fqgen.ir.types import U64, Word
from fqgen.ir.values import ZERO, Value, Words

LANES = 4
_MOST_NODES = 160
_LEAST_SHARING = 1.9  # Products in a vector, on average.
_LEAST_PRODUCTS = 6  # That repay the conversions of a run which is not repeated.


def _is_direct(held: PrimeField[Any]) -> bool:
    """Whether an element's words are its number."""
    return isinstance(held, Saturated) and not held.radix_bits


@dataclass(frozen=True)
class Packed:
    """`targets` has the slot for each lane of the pass's results."""

    plan: Pass
    targets: Sequence[Sequence[Slot | None]]


def _chunks(items: Sequence[Any], size: int) -> list[list[Any]]:
    return [[*items[at : at + size], *[None] * size][:size] for at in range(0, len(items), size)]


def plan(
    graph: Graph, held: PrimeField[Any], radix: Radix, repeats: bool, seed: int
) -> Packed | None:
    """None if lanes are no help. A batch kernel keeps each of its lanes to itself."""
    batch = held.lanes > 1
    once = _is_direct(held) and len(graph.products) >= _LEAST_PRODUCTS
    if not (repeats or once) or not graph.products or len(graph.nodes) > _MOST_NODES:
        return None
    changing = {
        x: graph.exports[x.slot] for x in graph.nodes if repeats and x.slot in graph.exports
    }
    leaves = ("constant", "slot") if repeats else ("constant",)
    fixed = {node for node in graph.nodes if node.kind in leaves and node not in changing}
    lanes = 1 if batch else LANES
    groups: list[Group] = (
        packing.alone(graph, fixed)
        if batch
        else packing.pack(graph, fixed, changing, lanes, radix.count, seed)
    )
    if not batch and len(graph.products) < _LEAST_SHARING * sum(
        x.sort == "product" for x in groups
    ):
        return None
    states = [group for group in groups if group.sort == "state"] if repeats else []
    targets = [[node.slot if node else None for node in group.nodes] for group in states]
    read = {node.slot for node in changing}
    others = _chunks([slot for slot in graph.exports if slot not in read], lanes)
    if repeats:  # What a loop only writes is state too, which starts as 0.
        groups += [Group("state", [None] * lanes) for _ in others]
    targets += others
    results = [[graph.exports[slot] if slot else None for slot in each] for each in targets]
    word = held.word if batch else Word(64, LANES)
    try:
        chosen = Pass(radix, word, groups, results, repeats).with_carries()
    except Overflow:
        return None
    return Packed(chosen, targets)


class _Writer:
    def __init__(self, frame: Frame, held: PrimeField[Any], packed: Packed) -> None:
        self.frame, self.code, self.held, self.plan = frame, frame.code, held, packed.plan
        self.vectors = packed.plan.vectors(frame.code)

    def _words(self, node: Node | None) -> Words:
        code, held = self.code, self.held
        with code.using(held.word):
            if not node or not node.slot:
                return code.constant(node.value if node else 0).words
            if _is_direct(held):
                words: Words = held.load(code, self.frame.place(node.slot)).words
                return words
            held.call(
                code, "to_integer", integer := held.integer(code), self.frame.place(node.slot)
            )
            return code.load_number(integer, held.p - 1).words

    def enter(self, nodes: Lanes) -> Vector:
        code, vectors = self.code, self.vectors
        if all(node.kind == "constant" for node in nodes if node):
            return vectors.constant([node.value if node else 0 for node in nodes])
        numbers = [self._words(node) for node in nodes]
        words = numbers[0]
        if len(nodes) > 1:
            padded = [[*each, *[ZERO] * self.held.integer_words] for each in numbers]
            columns = list(zip(*padded, strict=False))[: self.held.integer_words]
            words = [code.gather(code.word, each) for each in columns]
        return vectors.carried(vectors.of(vectors.limbs.of_words(words)))

    def _store(self, slot: Slot, words: Words) -> None:
        """A number that is longer than an element's bytes goes in two parts."""
        code, held, place = self.code, self.held, self.frame.place(slot)
        number = code.number(words)
        if isinstance(held, Saturated) and _is_direct(held):
            return held.store(code, place, held.fold(code, number))
        bits, upper = 8 * held.byte_count, held.local(code, "upper")
        for target, part in (
            (place, code.low_bits(number, bits)),
            (upper, code.shift_right(number, bits)),
        ):
            code.store_number(integer := held.integer(code), part, held.integer_words)
            held.call(code, "from_integer", target, integer)
        if number.max >> bits:
            held.call(
                code, "product", upper, upper, held.local(code, "weight", pow(2, bits, held.p))
            )
            held.call(code, "add", place, place, upper)
        return None

    def leave(self, x: Vector, slots: Sequence[Slot | None]) -> None:
        code, words = self.code, self.vectors.limbs.words(x.limbs)
        lanes = [words]
        if len(slots) > 1:
            rows = [code.local("lanes", U64, len(slots)) for _ in words]
            for row, word in zip(rows, words, strict=True):
                code.store(
                    row[0], code.gather(code.word, [word] * LANES) if word.constant else word
                )
            pairs = list(zip(rows, words, strict=True))
            lanes = [
                [code.load(row[k], word.max) for row, word in pairs] for k in range(len(slots))
            ]
        with code.using(self.held.word):
            for slot, each in zip(slots, lanes, strict=True):
                if slot:
                    self._store(slot, each)


def write_once(frame: Frame, held: PrimeField[Any], packed: Packed) -> None:
    with frame.code.using(packed.plan.word):
        writer = _Writer(frame, held, packed)
        state = [writer.enter(group.nodes) for group in packed.plan.states]
        results = packed.plan.record(writer.vectors, state, writer.enter, ZERO)
        for vector, slots in zip(results, packed.targets, strict=True):
            writer.leave(vector, slots)


def write_loop(
    frame: Frame, held: PrimeField[Any], packed: Packed, turns: Callable[[], Iterator[Value]]
) -> None:
    """`turns` opens the loop, and yields the bits that say which lanes swap."""
    code, plan = frame.code, packed.plan
    with code.using(plan.word):
        writer = _Writer(frame, held, packed)
        cells = [
            [code.cell("state", x) for x in writer.enter(each.nodes).limbs] for each in plan.states
        ]
        wanted: dict[tuple[Node | None, ...], Vector] = {}

        def hoisted(nodes: Lanes) -> Vector:
            """With just the bounds that the plan assumed: tighter ones could move its carries."""
            x = writer.enter(nodes)
            if any(node.kind != "constant" for node in nodes if node):
                x = loaded([code.load(code.cell("fixed", each)) for each in x.limbs], plan.carried)
            return wanted.setdefault(tuple(nodes), x)

        def state() -> list[Vector]:
            pairs = zip(cells, plan.bounds, strict=True)
            return [loaded([code.load(cell) for cell in each], lanes) for each, lanes in pairs]

        # A first pass, whose results are dropped, leaves before the loop what that only reads.
        plan.record(
            writer.vectors,
            state(),
            hoisted,
            code.convert(code.load(code.cell("none", 0, U64)), plan.word),
        )
        for bits in turns():
            if held.lanes > 1 and not bits.constant:
                mask = held.mask(code, bits)
            else:
                with code.using(U64):
                    mask = code.convert(code.apply("mask", code.convert(bits, U64)), plan.word)
            results = plan.record(writer.vectors, state(), lambda x: wanted[tuple(x)], mask)
            assert plan.keeps([vector.lanes for vector in results])
            for each, vector in zip(cells, results, strict=True):
                for cell, limb in zip(each, vector.limbs, strict=True):
                    code.store(cell, limb)
        for vector, slots in zip(state(), packed.targets, strict=True):
            writer.leave(vector, slots)
