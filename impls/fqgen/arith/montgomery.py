"""Montgomery's reduction: t/B^n mod p, for digits in base B.

Adding m·p, with m = −t/p mod B, makes t divisible by B. Doing so once for each of n digits takes
t < p·B^n to (t + M·p)/B^n < 2p, with M < B^n. `reduce` is that loop. A Dividend is one way to hold
t: as words, as an array, as the columns of arith/limbs, or as one word that is subtracted from.
"""

from collections.abc import Iterator
from typing import Protocol

from fqgen.arith import stored
from fqgen.ir.builder import Builder
from fqgen.ir.values import NOTHING, Index, Number, Value, single


class Dividend(Protocol):
    def digits(self) -> Iterator[Index]:
        """The positions to clear, from the lowest."""

    def digit_times(self, i: Index, factor: Value) -> Value:
        """Digit i times the factor, modulo B."""

    def clear(self, i: Index, m: Value) -> None:
        """Adds m·p at digit i, which makes that 0."""


def reduce(t: Dividend, factor: Value) -> None:
    for i in t.digits():
        t.clear(i, t.digit_times(i, factor))


def factor_for(p: int, bits: int) -> Value:
    """−1/p mod 2^bits."""
    return Value(pow(-p, -1, 1 << bits))


def _products(x: Number) -> int:
    """The multiplications in a row of x: a word of one bit needs only a shift."""
    return sum(not word.constant or word.max.bit_count() > 1 for word in x.words)


class _InWords:
    """t drops each word that is cleared. Before each, it may take one more row of a product a·b.

    All steps but the last two may instead jump: they add t_0·(1/B mod p), which waits for no m,
    and adds under 2p/B to the result. The modulus need not be a constant.
    """

    def __init__(self, code: Builder, p: Number, factor: Value, most: int) -> None:
        self.code, self.p, self.factor, self.most = code, p, factor, most
        self.t, self.a, self.b = NOTHING, NOTHING, NOTHING
        self.jumps = self._jumps()

    def _gap(self, x: Number) -> Number | None:
        """2^k − x, if x is a constant whose multiples are cheaper to reach that way."""
        gap = self.code.constant(2 ** x.max.bit_length() - x.max)
        known = all(word.constant for word in x.words)
        return gap if known and _products(gap) + 2 <= _products(x) else None

    def _jumps(self) -> int:
        p = self.p
        if not all(word.constant for word in p.words) or len(p) < 3 or self.factor == Value(1):
            return 0
        if _products(p) + 2 <= len(p) or self._gap(p) is not None:
            return 0  # A row of p has fewer products than a row of 1/B mod p would.
        return len(p) - 2 if self.bound(0) // p.max == self.bound(len(p) - 2) // p.max else 0

    def bound(self, jumps: int) -> int:
        """Of the result. A jump at word i adds under p·B^(i+2), and an ordinary step p·B^(i+1)."""
        word, n = self.code.word, len(self.p)
        steps = sum(word.ones << word.bits * (i + (i < jumps)) for i in range(n))
        return (self.most + steps * self.p.max) >> n * word.bits

    def digits(self) -> Iterator[Index]:
        code, bits = self.code, self.code.word_bits
        for i in range(len(self.p)):
            if i < len(self.b):
                code.note(f"t += a*b{i}" if i else "t = a*b0")
                self.t = code.mul_add(self.t, self.a, self.b.word(i))
            if i < self.jumps:
                code.note(f"t = (t >> {bits}) + (its low word) * (2^-{bits} mod p)")
                inverse = code.constant(pow(2, -bits, self.p.max))
                self.t = code.mul_add(code.shift_right(self.t, bits), inverse, self.t.word(0))
            else:
                code.note(f"t = (t + m*p) >> {bits}, with the m that clears the low word")
                yield i

    def digit_times(self, i: Index, factor: Value) -> Value:
        return self.code.apply("mul", self.t.word(0), factor)

    def clear(self, i: Index, m: Value) -> None:
        code, bits = self.code, self.code.word_bits
        if self.factor == Value(1):
            # p = −1 mod B, so m = t_0, and t + m·p = (t − t_0) + m·(p + 1).
            upper = code.constant((self.p.max + 1) >> bits)
            self.t = self._add_multiple(code.shift_right(self.t, bits), upper, m)
        else:
            self.t = code.shift_right(self._add_multiple(self.t, self.p, m), bits)

    def _add_multiple(self, t: Number, x: Number, m: Value) -> Number:
        code, gap = self.code, self._gap(x)
        if gap is None:
            return code.mul_add(t, x, m)
        raised = code.add(t, code.shift_left(single(m), x.max.bit_length()))
        return code.difference(raised, code.mul_add(NOTHING, gap, m), t.max + x.max * m.max)


def interleaved_product(code: Builder, a: Number, b: Number, p: Number, factor: Value) -> Number:
    """a·b/R mod p, at most about a·b/R + p, where R = B^len(p). It divides after each row."""
    dividend = _InWords(code, p, factor, a.max * b.max)
    dividend.a, dividend.b = a, b
    reduce(dividend, factor)
    return code.claim(dividend.t, dividend.bound(dividend.jumps))


def divide_by_radix(code: Builder, x: Number, p: Number, factor: Value) -> Number:
    """x/R mod p, at most about x/R + p. The high half joins last, which spares registers."""
    dividend, bits = _InWords(code, p, factor, x.max), len(p) * code.word_bits
    code.note("t = the low half")
    dividend.t = code.low_bits(x, bits)
    reduce(dividend, factor)
    code.note("t += the high half")
    return code.add(dividend.t, code.shift_right(x, bits), dividend.bound(dividend.jumps))


class _InArray:
    """The place of each word that is cleared then keeps the carry out of that row."""

    def __init__(self, code: Builder, t: stored.Span, p: stored.Span) -> None:
        self.code, self.t, self.p = code, t.place, p

    def digits(self) -> Iterator[Index]:
        return self.code.loop(self.p.size)

    def digit_times(self, i: Index, factor: Value) -> Value:
        return self.code.load(self.t[i]) * factor

    def clear(self, i: Index, m: Value) -> None:
        carry = self.code.call(
            stored.row(self.code.word), self.t.onward(i), self.p.place, m, self.p.size
        )
        self.code.store(self.t[i], *carry)


def divide_stored(integers: stored.Stored, x: stored.Span, p: int) -> stored.Span:
    """x/R mod p, at most x/R + p, for x of twice p's words. It overwrites x."""
    modulus, bits = integers.constant(p), integers.word_bits * integers.size(p)
    reduce(_InArray(integers.code, x, modulus), factor_for(p, integers.word_bits))
    carries, high = (integers.span(x.place.onward(i), (1 << bits) - 1) for i in (0, modulus.size))
    return integers.claim(integers.add(carries, high), (x.max >> bits) + p)


class _Subtracted:
    """With m = +t/p mod B, the low words of t and m·p are equal: only the high ones differ."""

    def __init__(self, code: Builder, p: Value, low: Value, late: Value | None) -> None:
        self.code, self.p, self.low, self.late = code, p, low, late
        self.debit = low

    def digits(self) -> Iterator[Index]:
        yield 0

    def digit_times(self, i: Index, factor: Value) -> Value:
        m = self.code.apply("mul", self.low, factor)
        return m if self.late is None else self.code.apply("hide", m) * self.late

    def clear(self, i: Index, m: Value) -> None:
        self.debit = self.code.word_product(m, self.p)[1]


def debit(code: Builder, p: int, low: Value, late: Value | None = None) -> Value:
    """For p of one word, the d < p with t/B = (t >> word_bits) − d mod p.

    t's low word is `low`, or else low·late: then the work on `low` does not wait for `late`.
    """
    half = code.word_bits // 2
    if code.word.lanes > 1 and p == code.word.ones + 2 - (1 << half) and late is None:
        # p = B − √B + 1 has the inverse 1 + √B, so both products are shifts.
        (m,), carry = code.chain("+", [low], [code.apply("shl", low, half)], "mask")
        return (m - (m >> half) + carry).at_most(p - 1)
    return debit_by(code, Value(p), factor_for(-p, code.word_bits), low, late)


def debit_by(
    code: Builder, p: Value, inverse: Value, low: Value, late: Value | None = None
) -> Value:
    """The same, given 1/p mod B. Neither need be a constant."""
    dividend = _Subtracted(code, p, low, late)
    reduce(dividend, inverse)
    return dividend.debit
