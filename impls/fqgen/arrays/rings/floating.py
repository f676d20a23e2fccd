"""Integers of either sign in doubles, for p < 2^50, with fused products.

For a product t, let h be t rounded, and q the integer nearest to h·(1/p rounded). Both roundings
are within 2^−53 of their size, so |t − q·p| ≤ p/2 + |t|·(2^−52 + 2^−106). A fused operation gives
each of t − h and h − q·p exactly, since they are integers below 2^53.
"""

from fractions import Fraction
from typing import Self

from fqgen.arrays.moduli import Modulus
from fqgen.arrays.rings.ring import Twiddle
from fqgen.arrays.rings.words import Lazy, WordRing
from fqgen.ir.builder import Builder
from fqgen.ir.ops import bits_of
from fqgen.ir.places import Place
from fqgen.ir.values import Value, Words

MOST = 2**50 - 2**32 + 1
# Doubles within 2^51 of this have a last place of 1, and bits that count along with them.
SHIFTER = bits_of(3 << 51)
_ERROR = Fraction(1, 2**52) + Fraction(1, 2**105)  # With a margin, as bounds are strict.
_UNIT = bits_of(1 << 52)
_HALF = Fraction(1, 2)


def to_real(code: Builder, x: Value) -> Value:
    """For an integer below 2^52."""
    return code.apply("fsub", x | _UNIT, _UNIT)


class Floating(WordRing):
    """A twiddle is w, within p/2 of 0, and w/p."""

    width = 2
    p: Value
    reciprocal: Value

    def on(self, code: Builder, m: Place) -> Self:
        bound = super().on(code, m)
        bound.p, bound.reciprocal = map(bound.modulus.get, ("real", "reciprocal"))
        return bound

    def limit(self, forward: bool) -> Fraction | int:
        """Two layers keep these with the fewest reductions."""
        return Fraction(9, 4) if forward else 1

    def _quotient(self, x: Value, y: Value) -> Value:
        """The integer nearest to x·y."""
        return self.code.apply("fsub", self.code.apply("fmadd", x, y, SHIFTER), SHIFTER)

    def _exactly(self, x: Value, y: Value, quotient: Value, size: Fraction | int) -> Lazy:
        """x·y − quotient·p, where x·y is below size·p."""
        apply = self.code.apply
        high = apply("fmul", x, y)
        low, rest = apply("fmsub", x, y, high), apply("fnmadd", quotient, self.p, high)
        return Lazy(apply("fadd", rest, low), _HALF + size * _ERROR)

    @staticmethod
    def _has_quotient(size: Fraction | int) -> bool:
        return size * (1 + _ERROR) < 2**51

    def within(self, x: Lazy, bound: Fraction | int) -> Lazy:
        if x.bound <= bound:
            return x
        quotient = self._quotient(x.value, self.reciprocal)
        return Lazy(self.code.apply("fnmadd", quotient, self.p, x.value), _HALF + x.bound * _ERROR)

    def lighten(self, x: Lazy) -> Lazy:
        return self.within(x, 1)

    def enter(self, x: Value) -> Lazy:
        return Lazy(to_real(self.code, x), 1)

    def leave(self, x: Lazy) -> Value:
        shifted = self.code.apply("fadd", self.within(x, 1).value, SHIFTER)
        return self.modulus.sub(shifted, self.code.value(SHIFTER))

    def twiddle_of(self, modulus: Modulus, w: Value) -> Words:
        half = modulus.p >> 1
        w = self.code.apply("fsub", modulus.add(w, half) - half + SHIFTER, SHIFTER)
        return [w, self.code.apply("fmul", w, modulus.get("reciprocal"))]

    def forward(self, x: Lazy, y: Lazy, w: Twiddle | None) -> tuple[Lazy, Lazy]:
        y = self.times(y, w) if w else y
        bound, apply = x.bound + y.bound, self.code.apply
        assert bound * self.primes.most <= 2**53
        total, difference = (apply(name, x.value, y.value) for name in ("fadd", "fsub"))
        return Lazy(total, bound), Lazy(difference, bound)

    def backward(self, x: Lazy, y: Lazy, w: Twiddle | None) -> tuple[Lazy, Lazy]:
        total, difference = self.forward(x, y, None)
        return total, self.times(difference, w) if w else difference

    def times(self, x: Lazy, w: Twiddle) -> Lazy:
        """The quotient need not wait for the product, and is rounded as often."""
        size = x.bound * _HALF * self.primes.most
        if not self._has_quotient(size):
            return self.times(self.lighten(x), w)
        return self._exactly(x.value, w[0], self._quotient(x.value, w[1]), size)

    def product(self, x: Lazy, y: Lazy) -> Lazy:
        size = x.bound * y.bound * self.primes.most
        if not self._has_quotient(size):
            return self.product(y, self.lighten(x))
        quotient = self._quotient(self.code.apply("fmul", x.value, y.value), self.reciprocal)
        return self._exactly(x.value, y.value, quotient, size)
