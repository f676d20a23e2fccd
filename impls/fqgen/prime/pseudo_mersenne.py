"""p = 2^k − c, with c below 2^64 and below 2^(k/2). An element need not be below p.

To fold x at bit j ≥ k is to replace high·2^j + low by high·(2^j mod p) + low. If the top word has a
spare bit, an element is at most 2^k + 2^(k−4), and folding at bit k gets there. If it has none, any
words are an element, and a carry out of them is folded in as c.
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
        return self.capacity - 1 if self.full else 17 << (self.k - 4)

    def fold(self, code: Routine, x: Number) -> Number:
        boundary = self.words * self.word_bits
        while x.max > self.limit:
            if self.full and x.max + self.c < 2 * self.capacity:
                return self._fold_carry(code, x)
            # A fold at the word boundary needs no shifts, but seldom is the last.
            long = (x.max >> self.k) * self.c > code.ones and x.max >> boundary > 1
            short_factor = code.size(self.c << (boundary - self.k)) <= code.size(self.c)
            bit = boundary if long and short_factor and self.c > 1 else self.k
            if x.max >> bit < 4 << (bit - self.k) or self.c << (bit - self.k) > self.p >> 2:
                bit = self.k
            x = self._fold_at(code, x, bit)
        return x

    def _fold_at(self, code: Routine, x: Number, bit: int) -> Number:
        factor = code.constant(self.c << (bit - self.k))
        code.note(f"2^{bit} = {factor.max}")
        total, high = code.low_bits(x, bit), code.shift_right(x, bit)
        most = total.max + high.max * factor.max
        if (
            self.full
            and most + self.c < 2 * self.capacity
            and code.size(most - total.max) <= len(total)
        ):
            addend = self.product.multiply(code, high, factor)
            return self._wrap(code, "+", total, addend)
        for index, word in enumerate(factor.words):
            total = code.mul_add(total, high, word, index, bound=most)
        return total

    def _fold_carry(self, code: Routine, x: Number) -> Number:
        low = code.low_bits(x, self.k)
        addend = code.masked(code.constant(self.c), code.mask(x.word(self.words)))
        return code.add(low, addend, bound=self.limit)

    def _wrap(self, code: Routine, sign: Sign, x: Number, y: Number) -> Number:
        """x ± y as any words, for y + (R mod p) ≤ R: then putting back a carry cannot carry again.

        After a carry the words are below y, and after a borrow they are at least R − y. So only as
        many of them as y + (R mod p) has can change.
        """
        excess = self.capacity - (self.capacity >> self.k) * self.p
        assert y.max + excess <= self.capacity
        result, carry = code.with_carry(sign, x, y, self.words)
        size = code.size(y.max + excess - 1)
        low = code.wrapping(sign, result, code.masked(code.constant(excess), carry), size)
        return code.number([*low.padded(size), *result.words[size:]])

    def _wrap_twice(self, code: Routine, sign: Sign, a: Number, b: Number) -> Number:
        result, carry = code.with_carry(sign, a, b, self.words)
        return self._wrap(code, sign, result, code.masked(code.constant(self.c), carry))

    def add(self, code: Routine, a: Number, b: Number) -> Number:
        if self.full:
            return self._wrap_twice(code, "+", a, b)
        return self.fold(code, code.add(a, b))

    def sub(self, code: Routine, a: Number, b: Number) -> Number:
        if self.full:
            return self._wrap_twice(code, "-", a, b)
        return self.fold(code, self._offset_difference(code, a, b))

    def _offset_difference(self, code: Routine, a: Number, b: Number) -> Number:
        offset = code.constant(-(-b.max // self.p) * self.p)
        return code.add(a, code.difference(offset, b))


@dataclass(frozen=True)
class LazyPseudoMersenne(PseudoMersenne):
    """Sums and differences use the spare bits, and products take them as they are.

    With one spare bit, magnitude 2 means any words. With more, magnitude m is at most m·limit.
    """

    name = "pseudo-mersenne-lazy"

    @property
    def summary(self) -> str:
        return f"{super().summary}, with lazy carries"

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

    def add_lazy(self, code: Routine, a: Number, b: Number) -> Number:
        return code.add(a, b) if self._headroom else self._wrap(code, "+", a, b)

    def sub_lazy(self, code: Routine, a: Number, b: Number) -> Number:
        if self._headroom:
            return self._offset_difference(code, a, b)
        return self._wrap(code, "-", a, b)
