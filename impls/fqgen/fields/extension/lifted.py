"""Unreduced products in a tower over a prime of several words.

The tower is lifted to the integers. Karatsuba's method runs there through every level, on sums that
are not reduced while they fit the words, and on unreduced products in two's complement. Those may
wrap on the way, as long as the end result does not.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations, product

from fqgen.arith.towers import Constants, Coordinates
from fqgen.fields.prime.saturated import Saturated
from fqgen.ir.builder import Builder, define
from fqgen.ir.functions import Function
from fqgen.ir.places import Place, Storage
from fqgen.ir.types import Array
from fqgen.ir.values import NOTHING, Number

_SMALL = 64  # The most that a coordinate of a modulus may be.


def is_small(constants: Constants) -> bool:
    """Whether every level has a low degree and small coordinates."""
    lifted = replace(constants, lifted=True)
    if not constants.tails:
        return True
    digits = (digit for w in constants.tails[-1] for digit in lifted.below.coordinates(w))
    short = len(constants.tails[-1]) <= 3 and max(map(abs, digits)) <= _SMALL
    return short and is_small(constants.below)


def combination(code: Builder, terms: Sequence[tuple[int, Place]], known: int, size: int) -> Number:
    """Σ factor·array modulo B^size. Each array has `known` words."""
    total = NOTHING
    for factor in sorted({abs(factor) for factor, _ in terms}, reverse=True):
        signed = sorted(
            ((c < 0, array) for c, array in terms if abs(c) == factor), key=lambda t: t[0]
        )
        flipped = factor > 2 and signed[0][0]
        part = total if factor <= 2 else NOTHING
        for negative, array in signed * (factor if factor <= 2 else 1):
            x = code.number(code.load_words(array, min(known, size)))
            part = code.wrapping("-" if negative != flipped else "+", part, x, size)
        if factor > 2:
            part = code.mul_add(NOTHING, part, code.value(factor), size=size)
            part = code.wrapping("-" if flipped else "+", total, part, size)
        total = part
    return total


@dataclass(frozen=True)
class Lifted:
    """That of two elements of the lifted `tower`, or a square. Coordinates are below times·p."""

    prime: Saturated
    tower: Constants
    times: int
    square: bool

    @property
    def _summed(self) -> int:
        """`times`, for a sum of two. It stays if the sum has to be reduced."""
        return self.times << (2 * self.times * self.prime.p <= self.prime.capacity)

    @property
    def is_complex_square(self) -> bool:
        """(x + y·i)² = (x + y)(x − y) + 2xy·i."""
        return self.square and self.tower.tails == ((self.tower.p - 1, 0),)

    @cached_property
    def parts(self) -> list[tuple[tuple[int, ...], "Lifted"]]:
        """Which coefficients are summed, and the product of those sums."""
        degree, below = len(self.tower.tails[-1]), replace(self, tower=self.tower.below)
        if self.is_complex_square:
            return [((0, 1), replace(below, times=self._summed, square=False))] * 2
        singles = [((i,), below) for i in range(degree)]
        return singles + [
            (pair, replace(below, times=self._summed)) for pair in combinations(range(degree), 2)
        ]

    @cached_property
    def matrix(self) -> list[Coordinates]:
        """What each coordinate of each part adds to the result's."""
        tower, size = self.tower, self.tower.below.degree
        if self.is_complex_square:
            return [(1, 0), (0, 1)]
        found = []
        for (chosen, _), k in product(self.parts, range(size)):
            i, j = chosen[0], chosen[-1]
            others = [(-1, other) for other in range(tower.degree // size) if other != i and i == j]
            images = [
                [sign * c for c in tower.mul(tower.unit(i * size + k), tower.unit(other * size))]
                for sign, other in [(1, j), *others]
            ]
            found.append(tuple(map(sum, zip(*images, strict=True))))
        return found

    @cached_property
    def _is_exact(self) -> bool:
        """Whether it is the product over the integers, and not merely congruent to that."""
        if not self.tower.tails:
            return True
        whole = self._summed > self.times and not self.is_complex_square
        return whole and all(part._is_exact for _, part in self.parts)

    @cached_property
    def ranges(self) -> list[tuple[int, int]]:
        """The least and the most of each coordinate."""
        tower, most = self.tower, (self.times * self.prime.p - 1) ** 2
        if self._is_exact:
            units = map(tower.unit, range(tower.degree))
            rows = [tower.mul(x, y) for x, y in product(units, repeat=2)]
            ranges = [(0, most)] * len(rows)
        else:
            rows, ranges = self.matrix, [each for _, part in self.parts for each in part.ranges]
        ends = (
            [sorted((c * low, c * high)) for c, (low, high) in zip(column, ranges, strict=True)]
            for column in zip(*rows, strict=True)
        )
        return [(sum(low for low, _ in each), sum(high for _, high in each)) for each in ends]

    def words(self, size: int) -> int:
        """Those that it writes of each coordinate. Any more would be 0."""
        plain = not self.tower.tails or self.is_complex_square
        return min(size, 2 * self.prime.words) if plain else size

    def _operand(self, code: Builder, a: Place, chosen: Sequence[int], which: int) -> Place:
        prime, size = self.prime, self.tower.below.degree
        if len(chosen) == 1:
            return a.onward(chosen[0] * size)
        found, modulus = code.local("sum", prime.element, size), code.constant(self.times * prime.p)
        for k in range(size):
            x, y = (code.load_number(a[i * size + k]["v"], modulus.max - 1) for i in chosen)
            fits = self._summed > self.times
            if self.is_complex_square and which == 1:
                z = (
                    code.difference(code.add(x, modulus), y)
                    if fits
                    else code.subtract_modulo(x, y, modulus)
                )
            else:
                y = x if self.is_complex_square and which == 2 else y
                z = code.add(x, y) if fits else code.add_modulo(x, y, modulus)
            code.store_number(found[k]["v"], z, prime.words)
        return found

    def operands(self, code: Builder, index: int, *given: Place) -> list[Place]:
        """Those of a part."""
        if self.is_complex_square:
            (a,) = given
            second = a.onward(1) if index else self._operand(code, a, (0, 1), 1)
            return [self._operand(code, a, (0, 1), 2 * index), second]
        return [self._operand(code, each, self.parts[index][0], 0) for each in given]

    def terms(self, code: Builder, size: int, *given: Place) -> list[list[tuple[int, Place]]]:
        """Multiplies the parts. Gives for each coordinate what `combination` takes."""
        count, word = self.tower.below.degree, self.prime.word
        parts = code.local("parts", Array(word, size), len(self.matrix))
        for index, (_, part) in enumerate(self.parts):
            code.call(
                _function(part, size),
                parts.onward(index * count),
                *self.operands(code, index, *given),
            )
        return [
            [(c, parts[k]) for k, c in enumerate(column) if c]
            for column in zip(*self.matrix, strict=True)
        ]

    def known(self, size: int) -> int:
        return self.parts[0][1].words(size)

    def write(self, code: Builder, r: Place, size: int, *given: Place) -> None:
        prime = self.prime
        if not self.tower.tails:
            x = [code.load_number(each[0]["v"], self.times * prime.p - 1) for each in given]
            wide = prime.sqr_wide(code, *x) if self.square else prime.mul_wide(code, *x)
            return code.store_words(r[0], wide.padded(self.words(size)))
        if self.is_complex_square:
            for index, (_, part) in enumerate(self.parts):
                code.call(
                    _function(part, size), r.onward(index), *self.operands(code, index, *given)
                )
            return None
        for k, terms in enumerate(self.terms(code, size, *given)):
            code.store_number(r[k], combination(code, terms, self.known(size), size), size)
        return None


@cache
def _function(how: Lifted, size: int) -> Function:
    prime = how.prime
    if not how.tower.tails and (full := prime.capacity // prime.p) != how.times:
        return _function(replace(how, times=full), size)  # One serves all.
    given = [Storage(name, Array(prime.element), "in") for name in "ab"[: 2 - how.square]]
    parameters = [Storage("r", Array(Array(prime.word, size)), "out"), *given]

    def program(code: Builder, r: Place, *operands: Place) -> None:
        how.write(code, r, size, *operands)

    name = f"{'square' if how.square else 'product'}{how.tower.degree}"
    doc = f"Over the integers, in two's complement, for coordinates below {how.times}p."
    inlined = prime.inlines_products and not how.tower.tails
    return define(name, doc, prime.word, parameters, program, "inline" if inlined else "called")
