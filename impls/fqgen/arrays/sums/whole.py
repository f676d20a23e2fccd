"""Sums in scalars, for a prime of one word. The total is a number of two or three."""

from collections.abc import Sequence

from fqgen.arrays.sums.sums import Operand, Terms
from fqgen.arrays.sums.targets import ToTarget
from fqgen.ir.builder import Builder
from fqgen.ir.places import Place
from fqgen.ir.types import U64
from fqgen.ir.values import NOTHING, Value


class Whole(ToTarget):
    most, group, rows = 1 << 12, 4, 2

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
