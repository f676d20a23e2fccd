"""Sums for any prime whose numbers are 64-bit words.

In vectors, factors are cut into limbs, and each part of a product of two limbs is added to the
column of its weight. No column can carry, so nothing moves between them until the end.
"""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from fqgen.arrays.rings.floating import SHIFTER, to_real
from fqgen.arrays.routines import routine
from fqgen.arrays.shuffles import lane_sum, load_columns
from fqgen.arrays.sums.sums import LEFT, RIGHT, Elements, Operand, Sums, Terms
from fqgen.arrays.sums.targets import InField, Target
from fqgen.arrays.units import Unit
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.ops import bits_of, real
from fqgen.ir.places import Place
from fqgen.ir.types import U64
from fqgen.ir.values import NOTHING, Value, Words, single

_MOST, _ENOUGH = 1 << 12, 1 << 7


class _ToTarget(Sums):
    slot = U64

    def __init__(self, target: Target) -> None:
        self.target, self.element, self.context = target, target.element, target.context

    def accumulate(self, code: Builder, r: Place, a: Place, *m: Place) -> None:
        self.target.accumulate(code, r, a, *m)


class Whole(_ToTarget):
    """In scalars, for one word: the total is a number."""

    most, group, rows = _MOST, 4, 2

    @property
    def _bound(self) -> int:
        return self.most * self.target.limit**2

    def read(self, code: Builder, array: Place, side: int) -> Operand:
        return [code.load(array[0]["v"][0])]

    def start(self, code: Builder) -> Place:
        total = code.local("total", U64, size := code.size(self._bound))
        code.store_number(total, NOTHING, size)
        return total

    def add(self, code: Builder, totals: Sequence[Place], terms: Terms) -> None:
        sums = [code.load_number(total, self._bound) for total in totals]
        for pairs in terms:
            for row, ((x,), (y,)) in enumerate(pairs):
                product = code.word_number(*(each.at_most(self.target.limit) for each in (x, y)))
                sums[row] = code.add(sums[row], product, self._bound)
        for total, number in zip(totals, sums, strict=True):
            code.store_number(total, number, code.size(self._bound))

    def finish(self, code: Builder, r: Place, total: Place, count: Value, *m: Place) -> None:
        code.store_words(
            r[0]["v"], self.target.reduce(code, code.load_number(total, self._bound), *m)
        )


@dataclass(frozen=True)
class _Part:
    """Of a product: it lies from −`below` to `above`, and is added to its column with `bias`."""

    shift: int
    above: int
    below: int = 0
    bias: int = 0


class Limbs(_ToTarget):
    """`radices` are the bits in a limb of a left factor, and of a right one."""

    cost: int  # The instructions for a product of limbs.

    def __init__(self, target: Target, unit: Unit, radices: tuple[int, int]) -> None:
        super().__init__(target)
        self.word, self.radices = unit.word(64), radices
        self.lanes, limit = self.word.lanes, target.limit
        left, right = self.limbs = [
            {at: min(limit >> at, (1 << radix) - 1) for at in range(0, limit.bit_length(), radix)}
            for radix in radices
        ]
        self.planes = len(left), len(right)
        self.above: Counter[int] = Counter()
        self.below: Counter[int] = Counter()
        self.bias: Counter[int] = Counter()
        for weight, part in (
            (i + j + part.shift, part)
            for i in left
            for j in right
            for part in self.parts(left[i] * right[j])
        ):
            self.above[weight] += part.above
            self.below[weight] += part.below
            self.bias[weight] += part.bias
        self.weights = sorted(self.above)
        # The multiple of p that keeps a column from falling below 0 may be twice what is needed.
        fitting = U64.ones // max(self.above[w] + 3 * self.below[w] for w in self.weights)
        self.most = min(_MOST, 1 << fitting.bit_length() >> 1)
        self.rows = max(1, unit.registers // 2 // len(self.weights))
        self.instructions = self.cost * len(left) * len(right)
        self.group = 4 if self.instructions * self.rows <= 16 else 2 if target.words == 1 else 1

    @abstractmethod
    def parts(self, most: int) -> Sequence[_Part]:
        """Those of a product that is at most so large."""

    @abstractmethod
    def multiply_add(self, code: Builder, columns: Words, x: Value, y: Value) -> Words:
        """Adds each part to its column."""

    def factor(self, code: Builder, limb: Value) -> Value:
        return limb

    def narrow(self) -> Sums:
        target = self.target
        if isinstance(target, InField) and target.words > 1:
            return Elements(target.field)
        return Whole(target)

    def read(self, code: Builder, array: Place, side: int) -> Operand:
        words = load_columns(code, self.word, array.viewed(U64), self.target.words)
        x, radix = code.number(words, self.target.limit), self.radices[side]
        limbs = (code.low_bits(code.shift_right(x, at), radix) for at in self.limbs[side])
        return [self.factor(code, limb.word(0)) for limb in limbs]

    def start(self, code: Builder) -> Place:
        total = code.local("total", self.word, len(self.weights))
        code.store_words(total, [code.value(0)] * len(self.weights))
        return total

    def add(self, code: Builder, totals: Sequence[Place], terms: Terms) -> None:
        count, shifts = len(self.weights), [part.shift for part in self.parts(1)]
        sums = [code.load_words(total, count) for total in totals]
        for pairs in terms:
            for columns, (xs, ys) in zip(sums, pairs, strict=True):
                for i, x in zip(self.limbs[LEFT], xs, strict=True):
                    for j, y in zip(self.limbs[RIGHT], ys, strict=True):
                        at = [self.weights.index(i + j + shift) for shift in shifts]
                        new = self.multiply_add(code, [columns[k] for k in at], x, y)
                        for k, column in zip(at, new, strict=True):
                            columns[k] = code.apply("conceal", column)
        for total, columns in zip(totals, sums, strict=True):
            code.store_words(total, columns)

    def _reduced(self, code: Builder, columns: Words, count: Value, *m: Place) -> Words:
        """In the lanes that `code` is using."""
        below = {weight: self.most * self.below[weight] for weight in self.weights}
        zero = self.target.zero(code, below, *m) if any(below.values()) else {}
        x = NOTHING
        for weight, column in zip(self.weights, columns, strict=True):
            offset = zero.get(weight, code.value(0))
            with code.using(U64):
                bias = code.apply("mul", code.convert(count, U64), self.bias[weight] & U64.ones)
            most = self.most * self.above[weight] + offset.max
            assert most <= U64.ones
            digit = (column - code.convert(bias, code.word) + offset).at_most(most)
            x = code.add(x, code.shift_left(single(digit), weight))
        return self.target.reduce(code, x, *m)

    @cached_property
    def _settle(self) -> Function:
        @routine(self.element, "r a count", a=(U64, "in"))
        def settle(code: Builder, r: Place, a: Place, count: Value) -> None:
            """The element for the columns of one lane."""
            columns = [code.load(a[i * self.lanes]) for i in range(len(self.weights))]
            code.store_words(r[0]["v"], self._reduced(code, columns, count))

        return settle

    def _lanes(self, code: Builder, columns: Words, count: int) -> Iterator[tuple[Value, Place]]:
        spilt = code.local("columns", U64, len(columns) * self.lanes)
        for i, column in enumerate(columns):
            code.store(spilt[i * self.lanes], column)
        return ((lane, spilt.onward(lane)) for lane in code.loop(count))

    def finish(self, code: Builder, r: Place, total: Place, count: Value, *m: Place) -> None:
        columns = code.load_words(total, len(self.weights))
        if self.target.words == 1:
            return code.store(r.viewed(U64)[0], *self._reduced(code, columns, count, *m))
        for lane, spilt in self._lanes(code, columns, self.lanes):
            code.call(self._settle, r.onward(lane), spilt, count)

    def join(self, code: Builder, r: Place, total: Place, count: Value, *m: Place) -> None:
        columns = [lane_sum(code, self.word, x) for x in code.load_words(total, len(self.weights))]
        with code.using(U64):
            code.store_words(r[0]["v"], self._reduced(code, columns, count, *m))


class _Short(Limbs):
    """Limbs of up to 32 bits, whose product fits a lane."""

    cost = 2

    def parts(self, most: int) -> Sequence[_Part]:
        return [_Part(0, most)]

    def multiply_add(self, code: Builder, columns: Words, x: Value, y: Value) -> Words:
        return [columns[0] + code.apply("mul32", x, y)]


class _Ifma(Limbs):
    cost = 2

    def parts(self, most: int) -> Sequence[_Part]:
        return [_Part(0, min(most, 2**52 - 1)), _Part(52, most >> 52)]

    def multiply_add(self, code: Builder, columns: Words, x: Value, y: Value) -> Words:
        return [
            code.apply("mac52_low", columns[0], x, y),
            code.apply("mac52_high", columns[1], x, y),
        ]


class _Fused(Limbs):
    """Limbs of 51 bits in doubles, after Emmart, Zheng and Weems.

    Added to 2^103, a product is rounded to a multiple of 2^51, and a second fused operation finds
    what was lost. Both results have a fixed exponent, so their bits are summed as integers.
    """

    cost = 5
    _HIGH = bits_of(2**103)

    def parts(self, most: int) -> Sequence[_Part]:
        return [_Part(0, 2**50, 2**50, SHIFTER), _Part(51, (most >> 51) + 1, 0, self._HIGH)]

    def factor(self, code: Builder, limb: Value) -> Value:
        return to_real(code, limb)

    def multiply_add(self, code: Builder, columns: Words, x: Value, y: Value) -> Words:
        high = code.apply("fmadd", x, y, self._HIGH)
        rest = code.apply("fsub", bits_of(real(self._HIGH) + real(SHIFTER)), high)
        return [columns[0] + code.apply("fmadd", x, y, rest), columns[1] + high]


def in_limbs(target: Target, unit: Unit) -> Limbs:
    """The way with the fewest instructions, among those that can sum enough terms."""
    found: list[Limbs] = [_Ifma(target, unit, (52, 52))] if unit.ifma else []
    found += [_Short(target, unit, radices) for radices in ((32, 22), (28, 28), (27, 27), (26, 26))]
    found.append(_Fused(target, unit, (51, 51)))
    return min((each for each in found if each.most >= _ENOUGH), key=lambda each: each.instructions)
