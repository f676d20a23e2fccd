"""A sum of products of elements, as its residues modulo primes just below 2^50.

With M the primes' product and y_i the residue times p_i/M, the sum is Σ y_i·M/p_i − k·M. It is well
below M, so k is the whole part of Σ y_i/p_i, which a few bits of each term tell. So it is found
modulo the field's prime from the y_i and k alone, as Montgomery and Silverman did.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import count
from math import prod
from typing import Any

from fqgen.arith import montgomery, stored
from fqgen.arrays.moduli import ROW, Modulus, Primes, row
from fqgen.arrays.rings.floating import MOST
from fqgen.arrays.rings.ring import Ring
from fqgen.arrays.rings.words import WordRing
from fqgen.arrays.routines import routine
from fqgen.arrays.sums.targets import RESIDUE
from fqgen.fields.prime.base import PrimeField
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.places import Place, table
from fqgen.ir.types import U64
from fqgen.ir.values import NOTHING, Value, single, split, word_count

ADICITY = 32
PRIMES = Primes(2**50 - 2**46, MOST)
_MOST_UNROLLED = 9  # Words of the field's prime.
_FEW_PRIMES = 4
_DROPPED, _PLACES = 30, 40  # y_i/p_i is found to 40 binary places, from y_i without 30 of its bits.


def _primes() -> Iterator[tuple[int, int]]:
    """Each with a root of order 2^ADICITY. By Proth's theorem, a non-square proves it prime."""
    for p in count(MOST, -1 << ADICITY):
        assert p >= PRIMES.least
        powers = ((z, pow(z, p // 2, p)) for z in count(2))
        z, power = next((z, power) for z, power in powers if power != 1)
        if power == p - 1:
            yield p, pow(z, p >> ADICITY, p)


class Residues:
    """For sums of up to `most` products, which is at least `terms`."""

    def __init__(self, field: PrimeField[Any], terms: int) -> None:
        self.field, self.words = field, word_count(field.p, 64)
        self.primes: dict[int, int] = {}
        found, room = _primes(), 2 * (field.p - 1) ** 2
        while prod(self.primes) < room * terms:
            self.primes.update([next(found)])
        self.product = prod(self.primes)
        self.most = self.product // room

    def rows(self, ring: Ring[Any] | None = None) -> Place:
        """Each `factor` takes a result of the ring's, or else a reduced sum, to y_i."""
        words: list[int] = []
        for p, root in self.primes.items():
            share = pow(self.product // p, -1, p)
            if isinstance(ring, WordRing):
                words += ring.row(p, root, ring.radix * share)
            else:
                words += row(p, factor=-share << 64)
        return table("moduli", U64, words)

    def _word(self, code: Builder, element: Place, index: Value | int) -> Value:
        most = self.field.p - 1 if self.words == 1 else None
        return code.convert(code.load(element["v"][index], most), U64)

    @cached_property
    def _split(self) -> Function:
        written_out = self.words <= _MOST_UNROLLED
        most = self.words * min(self.field.p, U64.ones) * PRIMES.most

        @routine(self.field.element, "r a n m s", r=(RESIDUE, "both"), s=(U64, "in"))
        def to_residues(code: Builder, r: Place, a: Place, n: Value, m: Place, s: Place) -> None:
            """r[i] = s*a[i] modulo the prime of m."""
            modulus, weights = Modulus(code, m, PRIMES), code.local("weights", U64, self.words)
            code.store(weights[0], code.load(s[0]))
            for j in code.each(self.words, written_out, 1):
                code.store(weights[j], modulus.mul(code.load(weights[j - 1]), modulus.get("word")))
            for i in code.loop(n):
                code.store_number(total := code.local("total", U64, 2), NOTHING, 2)
                for j in code.each(self.words, written_out):
                    weight = code.load(weights[j], PRIMES.most - 1)
                    before = code.load_number(total, most) if j != 0 else NOTHING
                    product = code.word_number(self._word(code, a[i], j), weight)
                    code.store_number(total, code.add(before, product, most), 2)
                x = code.load_number(total, most)
                high = code.value(x.word(1))
                if self.words > 1:
                    gap = (2**50 - modulus.p).at_most(2**50 - PRIMES.least)
                    while high.max >= 2 * PRIMES.least:
                        high = (high & 2**50 - 1) + (high >> 50) * gap
                    high = modulus.sub(high, modulus.p)
                code.store(r[i]["v"][0], modulus.reduce(code.number([x.word(0), high])))

        return to_residues

    def split(self, code: Builder, r: Place, a: Place, n: Value, m: Place, factor: str) -> None:
        """The residues of n elements' numbers, times that entry of the row."""
        if factor == "one" and self.field.p <= PRIMES.least:
            for i in code.loop(n):
                code.store(r[i]["v"][0], self._word(code, a[i], 0))
        else:
            code.call(self._split, r, a, n, m, m.onward(ROW.index(factor)))

    def _sum(self, code: Builder, r: Place, terms: Iterator[tuple[Place, Value]]) -> None:
        """r = the sum of the terms' products, over 2^64, modulo p."""
        p, size = self.field.p, self.words
        most = p * (len(self.primes) + 1) * PRIMES.most
        factor = montgomery.factor_for(p, 64)
        code.clear(total := code.local("total", U64, size + 2))
        if size <= _MOST_UNROLLED:
            for constant, y in terms:
                x = code.load_number(constant, p - 1)
                more = code.mul_add(code.load_number(total, most), x, y, bound=most)
                code.store_number(total, more, code.size(most))
            x, modulus = code.load_number(total, most), code.constant(p)
            x = code.shift_right(code.mul_add(x, modulus, x.word(0) * factor), 64)
            words = code.reduce_once(x, modulus).padded(size)
            code.store_words(r["v"], [code.convert(word, self.field.word) for word in words])
            return
        integers, add_row = stored.Stored(code, r["v"]), stored.row(U64)
        for constant, y in terms:
            (carry,) = code.call(add_row, total, constant, y, size)
            code.store(total[size], code.load(total[size]) + carry)
        span = integers.constant(p)
        (carry,) = code.call(add_row, total, span.place, code.load(total[0]) * factor, size)
        code.store_number(
            total.onward(size), code.add(single(code.load(total[size])), single(carry)), 2
        )
        integers.reduce_once(integers.span(total.onward(1), 2 * p - 1), span)

    @cached_property
    def combine(self) -> Function:
        field, size, number = self.field, self.words, len(self.primes)
        scale = pow(field.radix, -1, field.p) << 64
        factors = [*(self.product // p for p in self.primes), -self.product]
        digits = [word for each in factors for word in split(each * scale % field.p, 64, size)]
        constants = table("cofactors", U64, digits)
        reciprocals = table(
            "reciprocals", U64, [(1 << _DROPPED + _PLACES) // p for p in self.primes]
        )

        @routine(field.element, "r a stride n", a=(RESIDUE, "in"))
        def from_residues(code: Builder, r: Place, a: Place, stride: Value, n: Value) -> None:
            """Residue j of r[i] is a[i + j*stride]."""

            def terms(i: Value) -> Iterator[tuple[Place, Value]]:
                # Each term falls short by under 2^−18, and the sum's fraction is below a half.
                quotient = code.cell("quotient", 1 << _PLACES - 2)
                for j in code.each(number, number <= _FEW_PRIMES):
                    y = code.load(a[i + j * stride]["v"][0], PRIMES.most - 1)
                    share = (y >> _DROPPED) * code.load(reciprocals[j])
                    code.store(quotient, code.load(quotient) + share)
                    yield constants.onward(j * size), y
                yield (
                    constants.onward(number * size),
                    (code.load(quotient) >> _PLACES).at_most(number),
                )

            for i in code.loop(n):
                self._sum(code, r[i], terms(i))

        return from_residues
