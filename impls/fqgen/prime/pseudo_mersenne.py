"""p = 2^k − c, with c below 2^64 and below 2^(k/2).

To fold x at bit j ≥ k is to replace high·2^j + low by high·(2^j mod p) + low. Two folds bring a
product to little over 2^k. If the top word has a spare bit, elements lie in [0, 2p) and that is
enough. If it has none, they lie in [0, p), and one subtraction follows.
"""

from dataclasses import dataclass

from fqgen.prime.representation import Representation
from fqgen.words.routine import Routine, Sign
from fqgen.words.values import Number


def is_pseudo_mersenne(p: int) -> bool:
    k = p.bit_length()
    return k >= 7 and (2**k - p).bit_length() <= min(64, k // 2)


@dataclass(frozen=True)
class PseudoMersenne(Representation):
    name = "pseudo-mersenne"

    @property
    def k(self) -> int:
        return self.p.bit_length()

    @property
    def c(self) -> int:
        return (1 << self.k) - self.p

    @property
    def full(self) -> bool:
        return 1 << self.k == self.capacity

    @property
    def summary(self) -> str:
        return f"saturated words, folded by 2^{self.k} = {self.c}"

    @property
    def limit(self) -> int:
        return self.p - 1 if self.full else 2 * self.p - 1

    def fold(self, code: Routine, x: Number) -> Number:
        reduced = self.limit < self.p
        while x.max > (2 * self.p - 1 if reduced else self.limit):
            bit = self._folding_bit(code, x)
            factor = code.constant(self.c << (bit - self.k))
            code.note(f"2^{bit} = {factor.max}")
            high, x = code.shift_right(x, bit), code.low_bits(x, bit)
            most = x.max + high.max * factor.max
            for index, word in enumerate(factor.words):
                x = code.mul_add(x, high, word, index, bound=most)
        return self.canonical(code, x) if reduced else x

    def _folding_bit(self, code: Routine, x: Number) -> int:
        """A fold at the word boundary needs no shifts. It suits a long x, and is never last."""
        boundary = self.words * self.word_bits
        factor = self.c << (boundary - self.k)
        long = x.max >> boundary >> self.word_bits
        cheap = code.size(factor) == code.size(self.c)
        # The fold at bit k that follows must bring its high part within a word's product.
        shrinks = (factor << (boundary - self.k)) * self.c < self.p >> 8
        return boundary if long and cheap and shrinks else self.k


@dataclass(frozen=True)
class ReducedPseudoMersenne(PseudoMersenne):
    """Elements lie in [0, p) even if there is a spare bit, as the looped functions need."""

    @property
    def limit(self) -> int:
        return self.p - 1


@dataclass(frozen=True)
class LazyPseudoMersenne(PseudoMersenne):
    """Sums and differences use the spare bits, and products take them as they are.

    An element is at most 2^k + 2^(k−4), the limit. With one spare bit, magnitude 2 means any words.
    With more, magnitude m is at most m·limit.
    """

    name = "pseudo-mersenne-lazy"

    @property
    def summary(self) -> str:
        return f"{super().summary}, with lazy carries"

    @property
    def limit(self) -> int:
        return 17 << (self.k - 4)

    @property
    def _headroom(self) -> int:
        """The h for which magnitude 2h + 1 fits the words. 0 with one spare bit."""
        return min(4, ((self.capacity - 1) // self.limit - 1) // 2)

    @property
    def top_magnitude(self) -> int:
        return max(2, 2 * self._headroom + 1)

    def magnitude_limit(self, magnitude: int) -> int:
        return min(magnitude * self.limit, self.capacity - 1)

    @property
    def lazy_bounds(self) -> dict[str, tuple[tuple[int, ...], tuple[int, ...]]]:
        h, top = self._headroom, self.top_magnitude
        products = {"mul": ((top, top), (1,)), "sqr": ((top,), (1,)), "mul_small": ((top,), (1,))}
        if not h:
            return {"add": ((2, 1), (2,)), "sub": ((2, 1), (2,)), **products}
        return {"add": ((h, h), (0, 1, 1)), "sub": ((h, h), (h + 1, 1, 0)), **products}

    def _wrap(self, code: Routine, sign: Sign, x: Number, y: Number) -> Number:
        """x ± y as any words. R = 2c mod p, and as y + 2c ≤ R, putting back a carry makes none."""
        result, carry = code.with_carry(sign, x, y, self.words)
        excess = code.masked(code.constant(2 * self.c), carry)
        return code.wrapping(sign, result, excess, self.words)

    def _offset_difference(self, code: Routine, a: Number, b: Number) -> Number:
        offset = code.constant(-(-b.max // self.p) * self.p)
        return code.add(a, code.difference(offset, b))

    def add(self, code: Routine, a: Number, b: Number) -> Number:
        return self.fold(code, code.add(a, b))

    def sub(self, code: Routine, a: Number, b: Number) -> Number:
        return self.fold(code, self._offset_difference(code, a, b))

    def add_lazy(self, code: Routine, a: Number, b: Number) -> Number:
        return code.add(a, b) if self._headroom else self._wrap(code, "+", a, b)

    def sub_lazy(self, code: Routine, a: Number, b: Number) -> Number:
        if self._headroom:
            return self._offset_difference(code, a, b)
        return self._wrap(code, "-", a, b)
