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
    def on(self, code: Builder, m: Place) -> Self:
        bound = super().on(code, m)
        bound.p, bound.reciprocal = map(bound.modulus.get, ("real", "reciprocal"))
        return bound

    p: Value
    reciprocal: Value

    def limit(self, forward: bool) -> Fraction | int:
        """Two layers keep these with the fewest reductions."""
        return Fraction(9, 4) if forward else 1

    def _remainder(self, high: Value, size: Fraction | int) -> Lazy:
        """`high` is a number below size·p, perhaps rounded. Its remainder is rounded as much."""
        assert self._has_quotient(size)
        apply = self.code.apply
        quotient = apply("fsub", apply("fmadd", high, self.reciprocal, SHIFTER), SHIFTER)
        return Lazy(apply("fnmadd", quotient, self.p, high), _HALF + size * _ERROR)

    @staticmethod
    def _has_quotient(size: Fraction | int) -> bool:
        return size * (1 + _ERROR) < 2**51

    def within(self, x: Lazy, bound: Fraction | int) -> Lazy:
        return x if x.bound <= bound else self._remainder(x.value, x.bound)

    def lighten(self, x: Lazy) -> Lazy:
        return self.within(x, 1)

    def enter(self, x: Value) -> Lazy:
        return Lazy(to_real(self.code, x), 1)

    def leave(self, x: Lazy) -> Value:
        shifted = self.code.apply("fadd", self.within(x, 1).value, SHIFTER)
        return self.modulus.sub(shifted, self.code.value(SHIFTER))

    def twiddle_of(self, modulus: Modulus, w: Value) -> Words:
        half = modulus.p >> 1
        return [self.code.apply("fsub", modulus.add(w, half) - half + SHIFTER, SHIFTER)]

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
        return self.product(x, Lazy(w[0], _HALF))

    def product(self, x: Lazy, y: Lazy) -> Lazy:
        size, apply = x.bound * y.bound * self.primes.most, self.code.apply
        if not self._has_quotient(size):
            return self.product(y, self.lighten(x))
        high = apply("fmul", x.value, y.value)
        low, rest = apply("fmsub", x.value, y.value, high), self._remainder(high, size)
        return Lazy(apply("fadd", rest.value, low), rest.bound)
