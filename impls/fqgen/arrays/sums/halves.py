"""Sums for p < 2^31, whose elements are 32-bit words.

A few products fit 64 bits. Their sum is added to one total, which wraps, and its high half to
another, from which follows how often the first has wrapped.
"""

from collections.abc import Sequence

from fqgen.arrays.shuffles import lane_sum
from fqgen.arrays.sums.sums import Operand, Sums, Terms
from fqgen.arrays.units import SCALAR, Unit
from fqgen.fields.prime.one_word import OneWord
from fqgen.ir.builder import Builder
from fqgen.ir.places import Place
from fqgen.ir.types import U32, U64
from fqgen.ir.values import Value

_GROUP, _MOST, _ENOUGH = 4, 1 << 16, 1 << 9


class Halves(Sums):
    """In vectors, the even lanes and the odd have totals of their own."""

    slot, group = U32, _GROUP

    def __init__(self, field: OneWord, unit: Unit) -> None:
        self.field, self.p, self.element = field, field.p, field.element
        self.word, self.packed = unit.word(64), unit.word(32)
        self.lanes, self.parts = self.packed.lanes, min(2, self.packed.lanes)
        fitting = U64.ones // (self.p - 1) ** 2
        self.wraps = fitting < _ENOUGH
        self.most = _MOST if self.wraps else min(_MOST, 1 << fitting.bit_length() - 1)
        self.columns = self.parts << self.wraps
        self.rows = unit.registers // 2 // max(2, self.columns)

    def narrow(self) -> Sums:
        return Halves(self.field, SCALAR)

    def _factor(self, code: Builder, x: Value) -> Value:
        return code.recut(x, 64) if self.lanes > 1 else code.convert(x, U64)

    def read(self, code: Builder, array: Place, side: int) -> Operand:
        even = self._factor(code, code.load(array.viewed(U32)[0], lanes=self.lanes))
        return [even, code.upper_half(even)][: self.parts]

    def put(self, code: Builder, slots: Place, stride: int, operand: Operand) -> None:
        even = operand[0]
        code.store(slots[0], code.recut(even, 32) if self.lanes > 1 else code.convert(even, U32))

    def get(self, code: Builder, slots: Place, stride: int) -> Operand:
        loaded = (code.load(slots[part], lanes=self.lanes) for part in range(self.parts))
        return [self._factor(code, each) for each in loaded]

    def spread(self, code: Builder, slots: Place, stride: int) -> Operand:
        return [self._factor(code, code.convert(code.load(slots[0]), self.packed))] * self.parts

    def start(self, code: Builder) -> Place:
        total = code.local("total", self.word, self.columns)
        code.store_words(total, [code.value(0)] * self.columns)
        return total

    def add(self, code: Builder, totals: Sequence[Place], terms: Terms) -> None:
        sums: dict[tuple[int, int], Value] = {}
        for count, pairs in enumerate(terms, 1):
            assert count * (self.p - 1) ** 2 <= U64.ones
            for row, (x, y) in enumerate(pairs):
                for part in range(self.parts):
                    product = code.apply("mul32", x[part], y[part])
                    sums[row, part] = product + sums.get((row, part), 0)
        for (row, part), value in sums.items():
            for at, addend in zip(
                range(part, self.columns, self.parts), (value, value >> 32), strict=False
            ):
                code.store(totals[row][at], code.load(totals[row][at]) + addend)

    def _debited(self, code: Builder, low: Value, high: Value | None = None) -> Value:
        """Its high half is the element, or that less p."""
        p, ones = self.p, U32.ones
        x = code.apply("mul32", low >> 32, 2**32 % p) + (low & ones)
        if high:
            # high falls short of the sum's own high part by less than 2^32.
            top = (high - (low >> 32) + ones >> 32).at_most(self.most * (p - 1) ** 2 >> 64)
            x += code.apply("mul32", top, 2**64 % p)
        if x.max >= p << 32:
            x = code.lift(x, code.value(p << 32), p << 32)
        return code.apply("mul32", code.apply("mul32", x, pow(p, -1, 2**32)), p) - x

    def _write(self, code: Builder, r: Place, *columns: Value) -> None:
        with code.using(U64):
            debited = self._debited(code, *columns)
            negative = code.apply("mask", debited >> 63)
            self.field.store(
                code,
                r[0],
                code.convert((debited >> 32) + (negative & self.p), U32).at_most(self.p - 1),
            )

    def finish(self, code: Builder, r: Place, total: Place, count: Value, *m: Place) -> None:
        columns = code.load_words(total, self.columns)
        if self.lanes == 1:
            return self._write(code, r, *columns)
        even, odd = (self._debited(code, *columns[part::2]) for part in (0, 1))
        pattern = [lane + lane % 2 * self.lanes for lane in range(self.lanes)]
        both = code.shuffle(code.recut(even >> 32, 32), code.recut(odd, 32), pattern)
        code.store(r.viewed(U32)[0], code.apply("min", both, both + self.p))

    def join(self, code: Builder, r: Place, total: Place, count: Value, *m: Place) -> None:
        columns, parts = code.load_words(total, self.columns), self.parts
        both = (
            sum(columns[at + 1 : at + parts], columns[at]) for at in range(0, len(columns), parts)
        )
        self._write(code, r, *(lane_sum(code, self.word, each) for each in both))

    def accumulate(self, code: Builder, r: Place, a: Place, *m: Place) -> None:
        self.field.call(code, "add", r, r, a)
