"""Montgomery form: a is held as a·R mod p, in [0, p), where R = B^words.

Adding m·p, with m = −t/p mod B, makes t divisible by B. Doing so once for each word takes
t < p·R to (t + M·p)/R < 2p with M < R, and one subtraction ends it. All steps but the last two may
instead add t_0·(1/B mod p), which shortens the critical path and adds under 2p/B to the result.
"""

from dataclasses import dataclass

from fqgen.prime.barrett import nearly_reduce
from fqgen.prime.representation import Representation
from fqgen.words.products import ROWS
from fqgen.words.routine import Routine
from fqgen.words.values import ZERO, Number, Word, single


def _products(x: Number) -> int:
    """The multiplications in a row of x: a word of one bit needs only a shift."""
    return sum(not word.constant or word.max.bit_count() > 1 for word in x.words)


def _gap(code: Routine, x: Number) -> Number | None:
    """2^k − x, if x is a constant whose multiples are cheaper to reach that way."""
    gap = code.constant(2 ** x.max.bit_length() - x.max)
    known = all(word.constant for word in x.words)
    return gap if known and _products(gap) + 2 <= _products(x) else None


def _add_multiple(code: Routine, t: Number, x: Number, m: Word) -> Number:
    gap = _gap(code, x)
    if gap is None:
        return code.mul_add(t, x, m)
    raised = code.add(t, code.shift_left(single(m), x.max.bit_length()))
    return code.difference(raised, code.mul_add(single(ZERO), gap, m), t.max + x.max * m.max)


def divide_by_base(code: Routine, t: Number, p: Number, factor: Word) -> Number:
    """(t + m·p)/B, where `factor` is −1/p mod B. The modulus need not be a constant."""
    code.note(f"t = (t + m*p) >> {code.word_bits}, with the m that clears the low word")
    if factor == Word(1):
        # p = −1 mod B, so m = t_0, and t + m·p = (t − t_0) + m·(p + 1).
        upper = code.constant((p.max + 1) >> code.word_bits)
        return _add_multiple(code, code.shift_right(t, code.word_bits), upper, t.word(0))
    m = code.operation("*", t.word(0), factor)
    return code.shift_right(_add_multiple(code, t, p, m), code.word_bits)


def _jumps(code: Routine, p: Number, factor: Word, most: int) -> int:
    """How many of the first words to divide away by `_jump`, for a product of at most `most`."""
    if not all(word.constant for word in p.words) or len(p) < 3 or factor == Word(1):
        return 0
    if _products(p) + 2 <= len(p) or _gap(code, p) is not None:
        return 0  # A row of p has fewer products than a row of 1/B mod p would.
    plain, jumping = (_quotient_bound(code, p, most, count) for count in (0, len(p) - 2))
    return len(p) - 2 if plain // p.max == jumping // p.max else 0


def _jump(code: Routine, t: Number, p: int) -> Number:
    """t/B mod p as (t >> word_bits) + t_0·(1/B mod p), which need not wait for an m."""
    inverse = code.constant(pow(2, -code.word_bits, p), f"2^-{code.word_bits} mod p")
    code.note(f"t = (t >> {code.word_bits}) + (its low word) * (2^-{code.word_bits} mod p)")
    return code.mul_add(code.shift_right(t, code.word_bits), inverse, t.word(0))


def _quotient_bound(code: Routine, p: Number, most: int, jumps: int) -> int:
    """A jump at word i adds under p·B^(i+2) to the dividend, and an ordinary step p·B^(i+1)."""
    steps = sum(code.ones << code.word_bits * (i + (i < jumps)) for i in range(len(p)))
    return (most + steps * p.max) >> (len(p) * code.word_bits)


def interleaved_product(code: Routine, a: Number, b: Number, p: Number, factor: Word) -> Number:
    """a·b/R mod p, at most about a·b/R + p. It divides after each row."""
    t, jumps = single(ZERO), _jumps(code, p, factor, a.max * b.max)
    for index, word in enumerate(b.padded(len(p))):
        code.note(f"t += a*b{index}" if index else "t = a*b0")
        t = code.mul_add(t, a, word)
        t = _jump(code, t, p.max) if index < jumps else divide_by_base(code, t, p, factor)
    return code.number(t.words, _quotient_bound(code, p, a.max * b.max, jumps))


def divide_by_radix(code: Routine, x: Number, p: Number, factor: Word) -> Number:
    """x/R mod p, at most about x/R + p. The high half joins last, which spares registers."""
    bits, jumps = len(p) * code.word_bits, _jumps(code, p, factor, x.max)
    code.note("t = the low half")
    t = code.low_bits(x, bits)
    for index in range(len(p)):
        t = _jump(code, t, p.max) if index < jumps else divide_by_base(code, t, p, factor)
    code.note("t += the high half")
    return code.add(t, code.shift_right(x, bits), bound=_quotient_bound(code, p, x.max, jumps))


@dataclass(frozen=True)
class Montgomery(Representation):
    name = "montgomery"

    @property
    def summary(self) -> str:
        return "Montgomery form"

    @property
    def radix_bits(self) -> int:
        return self.words * self.word_bits

    @property
    def _factor(self) -> Word:
        return Word(pow(-self.p, -1, 1 << self.word_bits))

    def fold(self, code: Routine, x: Number) -> Number:
        x = nearly_reduce(code, x, self.p)
        return x if x.max <= self.limit else self.canonical(code, x)

    def reduce(self, code: Routine, x: Number) -> Number:
        if self.words == 1:
            return self._reduce_word(code, x, self._scale(code, x))
        return self.fold(code, divide_by_radix(code, x, code.constant(self.p, "p"), self._factor))

    def _scale(self, code: Routine, x: Number) -> Word:
        """x/p mod B."""
        return code.operation("*", x.word(0), Word(pow(self.p, -1, 1 << self.word_bits)))

    def _reduce_word(self, code: Routine, x: Number, m: Word) -> Number:
        """With m = x/p mod B, the low words of x and m·p are equal: subtract the high ones."""
        p = code.constant(self.p, "p")
        high = code.shift_right(x, self.word_bits)
        debit = single(code.word_product(m, p.word(0))[1])
        if high.max >= self.p:
            high = self.canonical(code, self.fold(code, high))
        if self.limit >= 2 * self.p - 1:
            return code.difference(code.add(high, p), debit)
        return code.subtract_modulo(high, debit, p)

    def mul(self, code: Routine, a: Number, b: Number) -> Number:
        if self.product != ROWS or self.words == 1:
            return super().mul(code, a, b)
        return self.fold(
            code, interleaved_product(code, a, b, code.constant(self.p, "p"), self._factor)
        )


@dataclass(frozen=True)
class RedundantMontgomery(Montgomery):
    """Elements lie in [0, 2p). As 4p < R, (4p² + R·p)/R < 2p: a product needs no subtraction."""

    name = "montgomery-redundant"

    @property
    def summary(self) -> str:
        return "Montgomery form below 2p, whose products need no final subtraction"

    @property
    def limit(self) -> int:
        return 2 * self.p - 1

    @property
    def fits(self) -> bool:
        return 4 * self.p < self.capacity


@dataclass(frozen=True)
class PrescaledMontgomery(Montgomery):
    """For one word: m = (a/p)·b mod B. That is one multiplication more, but b waits for one less.

    So it pays only where the first factor is known earlier than the second.
    """

    name = "montgomery-prescaled"

    @property
    def summary(self) -> str:
        return "Montgomery form, quicker when a product's first factor is known early"

    def mul(self, code: Routine, a: Number, b: Number) -> Number:
        m = code.operation("*", code.hidden(self._scale(code, a)), b.word(0))
        return self._reduce_word(code, ROWS.multiply(code, a, b), m)
