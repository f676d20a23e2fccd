"""Straight-line programs on vectors of two 64-bit lanes, for any carry-less multiplier."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_PRODUCT_CYCLES = 5
_PRODUCT_ISSUE_CYCLES = 2
_LOGIC_CYCLES = 2


@dataclass(frozen=True, eq=False)
class Vector:
    """`form` is a C expression with a {} for each operand; `ready` estimates its cycle."""

    form: str
    operands: tuple["Vector", ...]
    ready: int
    index: int
    is_product: bool


@dataclass(frozen=True)
class Word:
    """One lane of a vector. The other lane may hold anything."""

    vector: Vector
    lane: int


def words_of(vectors: Sequence[Vector], count: int) -> list[Word]:
    return [Word(vectors[i // 2], i % 2) for i in range(count)]


class Program:
    """Builds vectors, each distinct expression once."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, tuple[Vector, ...]], Vector] = {}

    def _make(self, form: str, *operands: Vector, product: bool = False) -> Vector:
        key = form, operands
        if key not in self._known:
            cycles = _PRODUCT_CYCLES if product else _LOGIC_CYCLES
            ready = max((operand.ready + cycles for operand in operands), default=0)
            self._known[key] = Vector(form, operands, ready, len(self._known), product)
        return self._known[key]

    def load(self, expression: str) -> Vector:
        return self._make(expression)

    def constant(self, low: int, high: int) -> Vector:
        return self._make(f"fq_TAG_pair({low:#x}u, {high:#x}u)")

    def xor(self, terms: Iterable[Vector]) -> Vector:
        """Adds the earliest terms first, so that the latest waits for one XOR only."""
        heap = sorted((term.ready, place, term) for place, term in enumerate(terms))
        while len(heap) > 1:
            (_, _, a), (_, place, b) = heapq.heappop(heap), heapq.heappop(heap)
            total = self._make("{} ^ {}", a, b)
            heapq.heappush(heap, (total.ready, place, total))
        return heap[0][2] if heap else self.constant(0, 0)

    def shift(self, a: Vector, left: int) -> Vector:
        """Each lane by itself; to the right if `left` is negative."""
        if left == 0:
            return a
        return self._make(f"{{}} << {left}" if left > 0 else f"{{}} >> {-left}", a)

    def straddle(self, low: Vector | None, high: Vector | None) -> Vector:
        """(lane 1 of `low`, lane 0 of `high`), with None for zero."""
        zero = self.constant(0, 0)
        return self._make("fq_TAG_straddle({}, {})", low or zero, high or zero)

    def low_lane(self, a: Vector) -> Vector:
        return self._make("{} & {}", a, self.constant(2**64 - 1, 0))

    def product(self, a: Word, b: Word) -> Vector:
        if a.lane > b.lane:
            a, b = b, a
        name = f"fq_TAG_clmul{a.lane}{b.lane}"
        return self._make(name + "({}, {})", a.vector, b.vector, product=True)

    def scale(self, a: Word, constant: int) -> Vector:
        """The constant goes in the lane of `a`, since PMULL cannot cross lanes."""
        vector = self.constant(0, constant) if a.lane else self.constant(constant, 0)
        return self.product(a, Word(vector, a.lane))


def _needed(outputs: Sequence[Vector]) -> list[Vector]:
    seen, waiting = set(outputs), list(outputs)
    while waiting:
        fresh = set(waiting.pop().operands) - seen
        seen |= fresh
        waiting += fresh
    return sorted(seen, key=lambda vector: vector.index)


def cost(outputs: Sequence[Vector]) -> int:
    """Latency plus the multiplier's busy time: both matter, in unknown proportion."""
    products = sum(vector.is_product for vector in _needed(outputs))
    return max(vector.ready for vector in outputs) + _PRODUCT_ISSUE_CYCLES * products


def statements(outputs: Sequence[Vector]) -> list[str]:
    """C that leaves the outputs in r->v. Every load comes before every store, so r may alias."""
    names = {vector: f"t{i}" for i, vector in enumerate(_needed(outputs))}
    lines = [
        f"const fq_TAG_vec {name} = {vector.form.format(*map(names.get, vector.operands))};"
        for vector, name in names.items()
    ]
    return lines + [f"r->v[{i}] = {names[vector]};" for i, vector in enumerate(outputs)]
