"""Montgomery form: a is held as a·R mod p, in [0, p), where R = B^words.

Adding m·p, with m = −t/p mod B, makes t divisible by B. Doing so once for each word takes
t < p·R to (t + M·p)/R < 2p with M < R, and one subtraction ends it.
"""

from dataclasses import dataclass

from fqgen.prime.barrett import nearly_reduce
from fqgen.prime.representation import Representation
from fqgen.words.products import ROWS
from fqgen.words.routine import Routine
from fqgen.words.values import ZERO, Number, Word, single


def divide_by_base(code: Routine, t: Number, p: Number, factor: Word) -> Number:
    """(t + m·p)/B, where `factor` is −1/p mod B. The modulus need not be a constant."""
    if factor == Word(1):
        # p = −1 mod B, so m = t_0, and t + m·p = (t − t_0) + m·(p + 1).
        upper = code.constant((p.max + 1) >> code.word_bits)
        return code.mul_add(code.shift_right(t, code.word_bits), upper, t.word(0))
    m = code.operation("*", t.word(0), factor)
    return code.shift_right(code.mul_add(t, p, m), code.word_bits)


def interleaved_product(code: Routine, a: Number, b: Number, p: Number, factor: Word) -> Number:
    """(a·b + M·p)/R for some M < R, dividing after each row."""
    t = single(ZERO)
    for index, word in enumerate(b.padded(len(p))):
        code.note(f"t = (t + a*b{index} + m*p) / 2^{code.word_bits}")
        t = divide_by_base(code, code.mul_add(t, a, word), p, factor)
    bits = len(p) * code.word_bits
    return code.number(t.words, (a.max * b.max + (2**bits - 1) * p.max) >> bits)


def divide_by_radix(code: Routine, x: Number, p: Number, factor: Word) -> Number:
    """(x + M·p)/R for some M < R. The high half of x joins at the end, which spares registers."""
    bits = len(p) * code.word_bits
    code.note(f"t = (x + m*p) / 2^{bits}, a word at a time")
    t = code.low_bits(x, bits)
    for _ in p.words:
        t = divide_by_base(code, t, p, factor)
    return code.add(t, code.shift_right(x, bits), bound=(x.max + (2**bits - 1) * p.max) >> bits)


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
        return self.fold(code, divide_by_radix(code, x, code.constant(self.p), self._factor))

    def mul(self, code: Routine, a: Number, b: Number) -> Number:
        if self.product != ROWS:
            return super().mul(code, a, b)
        return self.fold(code, interleaved_product(code, a, b, code.constant(self.p), self._factor))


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
