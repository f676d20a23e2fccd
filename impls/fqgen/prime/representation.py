"""What the representations on saturated words have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from fqgen.words.products import ROWS, Product
from fqgen.words.routine import Routine
from fqgen.words.values import Number, word_count


@dataclass(frozen=True)
class Representation(ABC):
    """An element is `words` words, whose value is at most `limit`.

    The operations here keep that by adding or subtracting `limit` + 1, a multiple of p, once.
    """

    name: ClassVar[str]
    p: int
    word_bits: int
    product: Product = ROWS

    @property
    def words(self) -> int:
        return word_count(self.p, self.word_bits)

    @property
    def capacity(self) -> int:
        """R: the least number that the words cannot hold."""
        return 1 << (self.words * self.word_bits)

    @property
    def limit(self) -> int:
        return self.p - 1

    @property
    def radix_bits(self) -> int:
        """a is held as a·2^radix_bits."""
        return 0

    @property
    @abstractmethod
    def summary(self) -> str: ...

    @abstractmethod
    def fold(self, code: Routine, x: Number) -> Number:
        """An element that is congruent to x, which may be of any size."""

    def reduce(self, code: Routine, x: Number) -> Number:
        """The element for a product of elements, or for a sum of such products."""
        return self.fold(code, x)

    def canonical(self, code: Routine, a: Number) -> Number:
        assert a.max < 2 * self.p
        if a.max >= self.p:
            code.note("Subtract p, unless that borrows.")
        return code.reduce_once(a, code.constant(self.p, "p"))

    def add(self, code: Routine, a: Number, b: Number) -> Number:
        return code.add_modulo(a, b, code.constant(self.limit + 1))

    def sub(self, code: Routine, a: Number, b: Number) -> Number:
        return code.subtract_modulo(a, b, code.constant(self.limit + 1))

    def mul(self, code: Routine, a: Number, b: Number) -> Number:
        code.note(f"a*b, by {self.product.summary}")
        return self.reduce(code, self.product.multiply(code, a, b))

    def sqr(self, code: Routine, a: Number) -> Number:
        code.note(f"a*a, by {self.product.summary}")
        return self.reduce(code, self.product.square(code, a))

    def mul_small(self, code: Routine, a: Number, k: Number) -> Number:
        return self.fold(code, ROWS.multiply(code, a, k))
