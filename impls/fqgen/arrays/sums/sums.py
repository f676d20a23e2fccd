"""What dot products, polynomials and matrices need of a sum, and the sum that any field has."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, TypeAlias

from fqgen.arrays.routines import routine
from fqgen.fields.field import AnyField
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.places import Place
from fqgen.ir.types import U64, Record, Type, Word
from fqgen.ir.values import Index, Value

Operand: TypeAlias = Sequence[Any]
# For each term, the pair of factors that each of the totals takes.
Terms: TypeAlias = Iterable[Sequence[tuple[Operand, Operand]]]
LEFT, RIGHT = 0, 1


class Sums(ABC):
    """`lanes` sums side by side, each of up to `most` products, which are added `group` at a time.

    A factor that is used often is prepared once: a left one as planes[0] slots, which lie `stride`
    apart, and a right one as planes[1]. `m` is a row of moduli.py, if `context` names that.
    """

    element: Record
    slot: Type
    word: Word = U64
    lanes = 1
    planes = (1, 1)
    group = 1
    most: int
    rows = 1  # How many totals fit the registers.
    beside = 0  # How many terms the scalar multiplier can add while the lanes add one each.
    context = ""

    def narrow(self) -> "Sums":
        """The same in one lane."""
        return self

    @abstractmethod
    def read(self, code: Builder, array: Place, side: int) -> Operand:
        """From `lanes` elements."""

    def put(self, code: Builder, slots: Place, stride: int, operand: Operand) -> None:
        for plane, part in enumerate(operand):
            code.store(slots[plane * stride], part)

    def get(self, code: Builder, slots: Place, stride: int) -> Operand:
        """`lanes` right factors. It may read one slot more."""
        return [code.load(slots[i * stride], lanes=self.lanes) for i in range(self.planes[RIGHT])]

    def spread(self, code: Builder, slots: Place, stride: int) -> Operand:
        """One left factor, for every lane."""
        parts = (code.load(slots[i * stride]) for i in range(self.planes[LEFT]))
        return [code.convert(part, self.word) for part in parts]

    @abstractmethod
    def start(self, code: Builder) -> Place:
        """A total of no terms."""

    @abstractmethod
    def add(self, code: Builder, totals: Sequence[Place], terms: Terms) -> None: ...

    @abstractmethod
    def finish(self, code: Builder, r: Place, total: Place, count: Value, *m: Place) -> None:
        """Writes the `lanes` elements, each the sum of `count` terms."""

    def join(self, code: Builder, r: Place, total: Place, count: Value, *m: Place) -> None:
        """Writes the one element that all lanes sum to, with `count` terms between them."""
        self.finish(code, r, total, count, *m)

    @abstractmethod
    def accumulate(self, code: Builder, r: Place, a: Place, *m: Place) -> None:
        """r += a, for single elements."""

    @cached_property
    def _prepare(self) -> dict[tuple[int, int], Function]:
        return {}

    def prepare(
        self, code: Builder, slots: Place, stride: int, a: Place, count: Index, side: int
    ) -> None:
        """Zeros follow, up to a whole number of lanes."""
        lanes = self.lanes

        def last(code: Builder, r: Place, a: Place, n: Value) -> None:
            """Prepares the elements that do not fill the lanes."""
            code.clear(padded := code.local("padded", self.element, lanes))
            code.copy(padded, a, n)
            self.put(code, r, stride, self.read(code, padded, side))

        count = code.value(count)
        whole = count - count % lanes
        for i in code.loop(whole, step=lanes):
            self.put(code, slots.onward(i), stride, self.read(code, a.onward(i), side))
        if lanes > 1 and not (count.constant and count == whole):
            if (stride, side) not in self._prepare:
                record = routine(self.element, "r a n", self.word, r=(self.slot, "both"))
                self._prepare[stride, side] = record(last)
            with code.when(count - whole):
                arguments = slots.onward(whole), a.onward(whole), count - whole
                code.call(self._prepare[stride, side], *arguments)


class Elements(Sums):
    """By the field's own functions, with its unreduced products if it has them."""

    def __init__(self, field: AnyField) -> None:
        self.field, self.element, self.slot = field, field.element, field.element
        self.wide = field.wide if "mul_wide" in field.offers else None
        self.most = min(field.wide_terms if self.wide else 1 << 20, 1 << 20)

    def read(self, code: Builder, array: Place, side: int) -> Operand:
        return [array[0]]

    def put(self, code: Builder, slots: Place, stride: int, operand: Operand) -> None:
        code.store(slots[0], code.load(operand[0]))

    def get(self, code: Builder, slots: Place, stride: int) -> Operand:
        return [slots[0]]

    spread = get

    def start(self, code: Builder) -> Place:
        code.clear(total := code.local("total", self.wide or self.element))
        return total

    def add(self, code: Builder, totals: Sequence[Place], terms: Terms) -> None:
        suffix = "_wide" * bool(self.wide)
        for pairs in terms:
            for total, (x, y) in zip(totals, pairs, strict=True):
                product = self.field.call(code, f"mul{suffix}", *x, *y)
                self.field.call(code, f"add{suffix}", total, total, *product)

    def finish(self, code: Builder, r: Place, total: Place, count: Value, *m: Place) -> None:
        if self.wide:
            self.field.call(code, "reduce", r[0], total)
        else:
            code.store(r[0], code.load(total))

    def accumulate(self, code: Builder, r: Place, a: Place, *m: Place) -> None:
        self.field.call(code, "add", r, r, a)
