"""p = 2^k − c, with c below 2^64 and below 2^(k/2).

Two folds bring a product to little over 2^k. If the top word has a spare bit, elements lie in
[0, 2p) and that is enough. If it has none, they lie in [0, p), and one subtraction follows.
"""

from fqgen.arith.folding import fold
from fqgen.arith.integers import Integers, N
from fqgen.arith.products import ROWS, Product
from fqgen.fields.prime.saturated import Saturated
from fqgen.fields.signatures import LAZY
from fqgen.ir.builder import Builder
from fqgen.ir.ops import Sign
from fqgen.ir.types import Word
from fqgen.ir.values import Number, single


class PseudoMersenne(Saturated):
    name = "pseudo-mersenne"

    def __init__(self, p: int, word: Word, product: Product = ROWS) -> None:
        self.k = p.bit_length()
        self.c = (1 << self.k) - p
        super().__init__(p, word, product)

    @property
    def summary(self) -> str:
        return f"saturated words, folded by 2^{self.k} = {self.c}"

    @property
    def suits(self) -> bool:
        longest = self.word.bits if self.too_long else 64
        return self.k >= 7 and self.c.bit_length() <= min(longest, self.k // 2)

    @property
    def favoured(self) -> bool:
        """In one word, Montgomery's three products are quicker than two folds by products."""
        return self.words > 1 or self.c == 1

    @property
    def has_spare_bit(self) -> bool:
        return 1 << self.k < self.capacity and not self.too_long

    @property
    def limit(self) -> int:
        return 2 * self.p - 1 if self.has_spare_bit else self.p - 1

    @property
    def reduction_products(self) -> int:
        return self.words + 2

    def fold(self, code: Integers[N], x: N) -> N:
        reduced = self.limit < self.p
        while x.max > (2 * self.p - 1 if reduced else self.limit):
            bit = self._folding_bit(code, x)
            x = fold(code, x, bit, self.c << bit - self.k)
        return self.canonical(code, x) if reduced else x

    def reduce(self, code: Builder, x: Number) -> Number:
        """The top word folds first. What it has from bit k up then joins the others' row.

        That spares the second carry chain, where the result may be a little over 2^k.
        """
        n, bits = self.words, code.word_bits
        factor = self.c << n * bits - self.k
        most = (1 << self.k) + (2 * factor << (n - 1) * bits)
        if bits < 64 or n < 2 or len(x) != 2 * n or most > self.limit or factor >> 30:
            return self.fold(code, x)
        top = code.mul_add(single(x.word(n - 1)), single(x.word(2 * n - 1)), code.value(factor))
        kept = self.k - (n - 1) * bits
        excess = code.apply("mul", code.shift_right(top, kept).word(0), self.c)
        low = [*x.words[: n - 1], code.low_bits(top, kept).word(0)]
        return code.number(code.row(low, x.words[n:-1], code.value(factor), excess), most)

    def _folding_bit(self, code: Integers[N], x: N) -> int:
        """A fold at the word boundary needs no shifts. It suits a long x, and is never last."""
        boundary = self.words * code.word_bits
        factor = self.c << (boundary - self.k)
        long = x.max >> boundary >> code.word_bits
        cheap = code.size(factor) == code.size(self.c)
        # The fold at bit k that follows must bring its high part within a word's product.
        shrinks = (factor << (boundary - self.k)) * self.c < self.p >> 8
        return boundary if long and cheap and shrinks else self.k


class LazyPseudoMersenne(PseudoMersenne):
    """Sums and differences use the spare bits, and products take them as they are.

    An element is at most 2^k + 2^(k−4), the limit. With one spare bit, magnitude 2 means any words.
    With more, magnitude m is at most m·limit.
    """

    name = "pseudo-mersenne-lazy"
    offers = PseudoMersenne.offers | LAZY

    def __init__(self, p: int, word: Word, product: Product = ROWS) -> None:
        super().__init__(p, word, product)
        # The h for which magnitude 2h + 1 fits the words. 0 with one spare bit.
        h = self._headroom = min(4, ((self.capacity - 1) // self.limit - 1) // 2)
        top = self.top_magnitude = max(2, 2 * h + 1)
        self.bounds = {
            "add": ((h, h), (0, 1, 1)) if h else ((2, 1), (2,)),
            "sub": ((h, h), (h + 1, 1, 0)) if h else ((2, 1), (2,)),
            "mul": ((top, top), (1,)),
            "sqr": ((top,), (1,)),
            "mul_small": ((top,), (1,)),
        }

    @property
    def summary(self) -> str:
        return f"{super().summary}, with lazy carries"

    @property
    def suits(self) -> bool:
        return super().suits and self.has_spare_bit

    @property
    def limit(self) -> int:
        return (17 << self.k) >> 4

    def _wrap(self, code: Builder, sign: Sign, x: Number, y: Number) -> Number:
        """x ± y as any words. R = 2c mod p, and as y + 2c ≤ R, putting back a carry makes none."""
        result, carry = code.with_carry(sign, x, y, self.words)
        excess = code.masked(code.constant(2 * self.c), carry)
        return code.wrapping(sign, result, excess, self.words)

    def _offset_difference(self, code: Builder, x: Number, y: Number) -> Number:
        offset = code.constant(-(-y.max // self.p) * self.p)
        return code.add(x, code.difference(offset, y))

    def add(self, code: Builder, x: Number, y: Number) -> Number:
        return self.fold(code, code.add(x, y))

    def sub(self, code: Builder, x: Number, y: Number) -> Number:
        return self.fold(code, self._offset_difference(code, x, y))

    def carry(self, code: Builder, x: Number) -> Number:
        return self.fold(code, x)

    def add_lazy(self, code: Builder, x: Number, y: Number) -> Number:
        return code.add(x, y) if self._headroom else self._wrap(code, "+", x, y)

    def sub_lazy(self, code: Builder, x: Number, y: Number) -> Number:
        return (
            self._offset_difference(code, x, y) if self._headroom else self._wrap(code, "-", x, y)
        )
