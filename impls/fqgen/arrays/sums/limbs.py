"""Sums in vectors, for any prime whose numbers are 64-bit words.

Factors are cut into limbs, and each part of a product of two limbs is added to the
column of its weight. No column can carry, so nothing moves between them until the end.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, product
from typing import TypeVar

from fqgen.arrays.routines import routine
from fqgen.arrays.shuffles import lane_sum, load_columns
from fqgen.arrays.sums.multipliers import Multiplier, multipliers
from fqgen.arrays.sums.sums import LEFT, RIGHT, Elements, Operand, Sums, Terms
from fqgen.arrays.sums.targets import InField, Target, ToTarget
from fqgen.arrays.sums.whole import Whole
from fqgen.arrays.units import Unit
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.places import Place
from fqgen.ir.types import U64
from fqgen.ir.values import NOTHING, Value, Words, single

T = TypeVar("T")
_MOST, _ENOUGH = 1 << 12, 1 << 7


class Limbs(ToTarget):
    def __init__(self, target: Target, unit: Unit, multiplier: Multiplier) -> None:
        super().__init__(target)
        self.word, self.multiplier = unit.word(64), multiplier
        self.lanes, limit = self.word.lanes, target.limit
        left, right = self.limbs = [
            {at: min(limit >> at, (1 << radix) - 1) for at in range(0, limit.bit_length(), radix)}
            for radix in multiplier.radices
        ]
        self.planes = len(left), len(right)
        # Weight -> the limbs whose products have it.
        self.pairs: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self.above: Counter[int] = Counter()
        self.below: Counter[int] = Counter()
        for (i, x), (j, y) in product(enumerate(left), enumerate(right)):
            self.pairs[x + y].append((i, j))
            for part in multiplier.parts(left[x] * right[y]):
                self.above[x + y + part.shift] += part.above
                self.below[x + y + part.shift] += part.below
        self.weights = sorted(self.above)
        # The multiple of p that keeps a column from falling below 0 may be twice what is needed.
        fitting = U64.ones // max(self.above[w] + 3 * self.below[w] for w in self.weights)
        self.most = min(_MOST, 1 << fitting.bit_length() >> 1)
        self.rows = max(1, unit.registers // 2 // len(self.weights))
        self.instructions = multiplier.cost * len(left) * len(right)
        self.beside = int(self.instructions) // 4 * (target.words == 1)
        self.group = 4 if target.words == 1 else 1

    def narrow(self) -> Sums:
        target = self.target
        if isinstance(target, InField) and target.words > 1:
            return Elements(target.field)
        return Whole(target)

    def read(self, code: Builder, array: Place, side: int) -> Operand:
        words = load_columns(code, self.word, array.viewed(U64), self.target.words)
        x, radix = code.number(words, self.target.limit), self.multiplier.radices[side]
        if radix == 32:  # The multiplier ignores what lies above.
            return [half for word in words for half in (word, code.upper_half(word))][
                : self.planes[side]
            ]
        limbs = (code.low_bits(code.shift_right(x, at), radix) for at in self.limbs[side])
        return [self.multiplier.factor(code, limb.word(0)) for limb in limbs]

    def start(self, code: Builder) -> Place:
        total = code.local("total", self.word, len(self.weights))
        code.store_words(total, [code.value(0)] * len(self.weights))
        return total

    def _chains(self, terms: Iterable[T]) -> Iterator[tuple[int, list[tuple[T, int, int]]]]:
        """A weight, and each product's term and two limbs. Terms are taken as needed."""
        length, rest = self.multiplier.chain, iter(terms)
        while taken := list(islice(rest, length if len(self.pairs) == 1 else 1)):
            for weight, pairs in sorted(self.pairs.items()):
                found = [(term, *pair) for term in taken for pair in pairs]
                yield from ((weight, found[i : i + length]) for i in range(0, len(found), length))

    def add(self, code: Builder, totals: Sequence[Place], terms: Terms) -> None:
        weights, parts = self.weights, self.multiplier.parts(1)
        sums = [
            dict(zip(weights, code.load_words(each, len(weights)), strict=True)) for each in totals
        ]
        for weight, chain in self._chains(terms):
            at = [weight + part.shift for part in parts]
            for row, columns in enumerate(sums):
                pairs = [(term[row][LEFT][i], term[row][RIGHT][j]) for term, i, j in chain]
                added = self.multiplier.add(code, [columns[k] for k in at], pairs)
                columns.update(zip(at, added, strict=True))
        for total, columns in zip(totals, sums, strict=True):
            code.store_words(total, list(columns.values()))

    def _bias(self, code: Builder, weight: int, count: Value) -> Value:
        """What `count` terms have added to a column beside their products, whole groups first."""

        def of(terms: int) -> int:
            parts = product(self._chains(range(terms)), self.multiplier.parts(1))
            return sum(part.bias for (at, _), part in parts if at + part.shift == weight) & U64.ones

        with code.using(U64):
            count = code.convert(count, U64)
            groups = code.apply("mul", count // self.group, of(self.group))
            return groups + code.apply("mul", count % self.group, of(1))

    def _reduced(self, code: Builder, columns: Words, count: Value, sums: int, *m: Place) -> Words:
        """In the lanes that `code` is using. The columns add up so many sums of `count` terms."""
        below = {weight: self.most * self.below[weight] for weight in self.weights}
        zero = self.target.zero(code, below, *m) if any(below.values()) else {}
        x = NOTHING
        for weight, column in zip(self.weights, columns, strict=True):
            offset, bias = zero.get(weight, code.value(0)), self._bias(code, weight, count) * sums
            most = self.most * self.above[weight] + offset.max
            assert most <= U64.ones
            digit = (column + (offset - code.convert(bias, code.word))).at_most(most)
            x = code.add(x, code.shift_left(single(digit), weight))
        return self.target.reduce(code, x, *m)

    @cached_property
    def _settle(self) -> Function:
        @routine(self.element, "r a count", a=(U64, "in"))
        def settle(code: Builder, r: Place, a: Place, count: Value) -> None:
            """The element for the columns of one lane."""
            columns = [code.load(a[i * self.lanes]) for i in range(len(self.weights))]
            code.store_words(r[0]["v"], self._reduced(code, columns, count, 1))

        return settle

    def finish(self, code: Builder, r: Place, total: Place, count: Value, *m: Place) -> None:
        columns = code.load_words(total, len(self.weights))
        if self.target.words == 1:
            return code.store(r.viewed(U64)[0], *self._reduced(code, columns, count, 1, *m))
        spilt = code.local("columns", U64, len(columns) * self.lanes)
        for i, column in enumerate(columns):
            code.store(spilt[i * self.lanes], column)
        for lane in code.loop(self.lanes):
            code.call(self._settle, r.onward(lane), spilt.onward(lane), count)

    def join(self, code: Builder, r: Place, total: Place, count: Value, *m: Place) -> None:
        columns = [lane_sum(code, self.word, x) for x in code.load_words(total, len(self.weights))]
        with code.using(U64):
            code.store_words(
                r[0]["v"], self._reduced(code, columns, count // self.lanes, self.lanes, *m)
            )


def in_limbs(target: Target, unit: Unit) -> Limbs:
    """The way with the fewest instructions, among those that can sum enough terms."""
    found = (Limbs(target, unit, each) for each in multipliers(unit.ifma))
    return min((each for each in found if each.most >= _ENOUGH), key=lambda each: each.instructions)
