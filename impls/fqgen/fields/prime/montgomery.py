"""Montgomery form: a is held as a·R mod p, where R = B^words."""

from fqgen.arith import montgomery
from fqgen.arith.barrett import nearly_reduce
from fqgen.arith.integers import Integers, N
from fqgen.arith.products import ROWS, Product
from fqgen.arith.stored import Span, Stored
from fqgen.fields.prime.saturated import Saturated
from fqgen.ir.builder import Builder
from fqgen.ir.types import Word
from fqgen.ir.values import Number, Value, single


class Montgomery(Saturated):
    name = "montgomery"

    def __init__(self, p: int, word: Word, product: Product = ROWS) -> None:
        super().__init__(p, word, product)
        self.radix_bits = self.words * word.bits
        self._factor = montgomery.factor_for(p, word.bits)

    @property
    def summary(self) -> str:
        return "Montgomery form"

    def fold(self, code: Integers[N], x: N) -> N:
        if 2 * self.p <= x.max < 4 * self.p and not self.too_long:
            x = code.reduce_once(x, code.constant(2 * self.p))
        x = nearly_reduce(code, x, self.p)
        return x if x.max <= self.limit else self.canonical(code, x)

    def reduce(self, code: Builder, x: Number) -> Number:
        if self.words == 1:
            return self._less(code, x, montgomery.debit(code, self.p, x.word(0)))
        return self.fold(
            code, montgomery.divide_by_radix(code, x, code.constant(self.p), self._factor)
        )

    def reduce_stored(self, code: Stored, x: Span) -> Span:
        return self.fold(code, montgomery.divide_stored(code, x, self.p))

    def _less(self, code: Builder, x: Number, debit: Value) -> Number:
        """The element for all but the low word of x, less the debit."""
        p, high = code.constant(self.p), code.shift_right(x, code.word_bits)
        if high.max >= self.p:
            high = self.canonical(code, self.fold(code, high))
        if self.limit >= 2 * self.p - 1:
            return code.difference(code.add(high, p), single(debit))
        return code.subtract_modulo(high, single(debit), p)

    def mul(self, code: Builder, x: Number, y: Number) -> Number:
        if self.product != ROWS or self.words == 1:
            return super().mul(code, x, y)
        p = code.constant(self.p)
        return self.fold(code, montgomery.interleaved_product(code, x, y, p, self._factor))


class RedundantMontgomery(Montgomery):
    """Elements lie in [0, 2p). As 4p < R, (4p² + R·p)/R < 2p: a product needs no subtraction."""

    name = "montgomery-redundant"

    @property
    def summary(self) -> str:
        return "Montgomery form below 2p, whose products need no final subtraction"

    @property
    def suits(self) -> bool:
        return 4 * self.p < self.capacity and not self.too_long

    @property
    def limit(self) -> int:
        return 2 * self.p - 1


class PrescaledMontgomery(Montgomery):
    """For one word: m = (a/p)·b mod B. That is one multiplication more, but b waits for one less.

    So it pays only where the first factor is known earlier than the second.
    """

    name = "montgomery-prescaled"

    @property
    def summary(self) -> str:
        return "Montgomery form, quicker when a product's first factor is known early"

    @property
    def suits(self) -> bool:
        return self.words == 1

    def mul(self, code: Builder, x: Number, y: Number) -> Number:
        debit = montgomery.debit(code, self.p, x.word(0), y.word(0))
        return self._less(code, code.multiply(x, y), debit)
