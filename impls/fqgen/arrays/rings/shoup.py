"""Shoup's products by a twiddle, in Harvey's butterflies.

With B the multiplier's base, a twiddle w comes with w' = ⌊w·B/p⌋. For any x < B, ⌊x·w'/B⌋ is short
of x·w/p by less than 2, so x·w less that many p lies in [0, 2p).
"""

from fractions import Fraction

from fqgen.arrays.moduli import Modulus, Primes
from fqgen.arrays.rings.ring import Twiddle
from fqgen.arrays.rings.words import Lazy, WordRing
from fqgen.ir.types import Record, Word
from fqgen.ir.values import Value, Words


class Shoup(WordRing):
    """For p < B/2, where B is that of the word."""

    width = 2

    def __init__(self, element: Record, word: Word, primes: Primes, bits: int = 0) -> None:
        super().__init__(element, word, primes)
        self.bits = bits or word.bits
        self.radix = -(1 << self.bits)
        # Half the bound that sums reach. Where 4p fits, a product needs no correction.
        self.half = 2 if 4 * primes.most < 1 << self.bits else 1
        assert 2 * primes.most < 1 << self.bits

    def limit(self, forward: bool) -> int:
        return self.half << forward

    def within(self, x: Lazy, bound: Fraction | int) -> Lazy:
        while x.bound > bound:
            half = int(x.bound + 1) // 2
            x = Lazy(self.modulus.sub(x.value, self.modulus.multiple(half), half), half)
        return x

    def enter(self, x: Value) -> Lazy:
        return Lazy(x, 1)

    def leave(self, x: Lazy) -> Value:
        return self.within(x, 1).value

    def twiddle_of(self, modulus: Modulus, w: Value) -> Words:
        """w·B less its remainder is a multiple of p, so to divide is to multiply by 1/p mod B."""
        remainder = modulus.mul(w, modulus.get("base"))
        return [w, (0 - remainder) * modulus.inverse & (1 << self.bits) - 1]

    def forward(self, x: Lazy, y: Lazy, w: Twiddle | None) -> tuple[Lazy, Lazy]:
        x, y = self.within(x, self.half), self.within(self.times(y, w) if w else y, self.half)
        difference = x.value + self.modulus.multiple(1 if y.bound == 1 else 2) - y.value
        bound = 2 if x.bound == y.bound == 1 else 4
        return Lazy(x.value + y.value, bound), Lazy(difference, bound)

    def backward(self, x: Lazy, y: Lazy, w: Twiddle | None) -> tuple[Lazy, Lazy]:
        total, difference = self.forward(x, y, None)
        return total, self.times(difference, w) if w else difference

    def times(self, x: Lazy, w: Twiddle) -> Lazy:
        quotient = self.code.word_product(x.value, w[1])[1]
        return Lazy(x.value * w[0] - quotient * self.modulus.p, 2)

    def product(self, x: Lazy, y: Lazy) -> Lazy:
        """One factor below p and any other keep the product below p·B."""
        return Lazy(self.modulus.mul(self.leave(x), y.value), 1)


class Shoup52(Shoup):
    """On IFMA's multiplier, for p < 2^50."""

    def __init__(self, element: Record, word: Word, primes: Primes) -> None:
        super().__init__(element, word, primes, 52)

    def _mac(self, half: str, x: Value, y: Value, total: Value | int = 0) -> Value:
        code = self.code
        if self.lanes > 1:
            return code.apply(f"mac52_{half}", total, x, y)
        product = code.word_number(x & 2**52 - 1, y & 2**52 - 1)
        part = code.low_bits(product, 52) if half == "low" else code.shift_right(product, 52)
        return part.word(0) + code.value(total)

    def times(self, x: Lazy, w: Twiddle) -> Lazy:
        quotient, negated = self._mac("high", x.value, w[1]), 2**52 - self.modulus.p
        low = self._mac("low", quotient, negated, self._mac("low", x.value, w[0]))
        return Lazy(low & 2**52 - 1, 2)

    def product(self, x: Lazy, y: Lazy) -> Lazy:
        modulus, factors = self.modulus, (self.leave(x), y.value)
        m = self._mac("low", self._mac("low", *factors), modulus.inverse & 2**52 - 1)
        return Lazy(modulus.sub(self._mac("high", m, modulus.p), self._mac("high", *factors)), 1)
