"""Primes of one word that a routine is given as a row of a table, so one routine serves many.

What a row holds of GF(p) is in the form of fields/prime/one_word.py: a as −a·2^64.
"""

from dataclasses import dataclass

from fqgen.arith.montgomery import debit_by
from fqgen.ir.builder import Builder
from fqgen.ir.ops import bits_of
from fqgen.ir.places import Place
from fqgen.ir.types import U64, Word
from fqgen.ir.values import Number, Value

# The first HEAD of them are all that a transform needs once it is planned.
ROW = (
    "p",
    "inverse",
    "real",
    "reciprocal",
    "one",
    "half",
    "root",
    "coroot",
    "base",
    "factor",
    "word",
)
HEAD = 4


def held(p: int, value: int) -> int:
    return -(value << 64) % p


def row(p: int, root: int = 1, base: int = 1, factor: int = 1) -> list[int]:
    """For a transform: its root of unity, its ring's base, and what its inverse scales by."""
    elements = (1, (p + 1) // 2, root, pow(root, -1, p), base, factor, 1 << 64)
    head = [p, pow(p, -1, 1 << 64), bits_of(p), bits_of(1 / p)]
    return head + [held(p, each) for each in elements]


@dataclass(frozen=True)
class Primes:
    """The range of those that a routine may be given."""

    least: int
    most: int


class Modulus:
    """A row, with arithmetic in each lane of `word`. B is 2^bits, and the radix is −B."""

    def __init__(self, code: Builder, m: Place, primes: Primes, word: Word = U64) -> None:
        self.code, self.m, self.primes, self.word = code, m, primes, word
        self.p, self.inverse = self.get("p").at_most(primes.most), self.get("inverse")

    def get(self, name: str) -> Value:
        return self.code.convert(self.code.load(self.m[ROW.index(name)]), self.word)

    def sub(self, x: Value, y: Value, times: int = 1) -> Value:
        """x − y modulo so many times p, where adding that once is enough."""
        modulus = self.multiple(times)
        return self.code.compute("lift", [x, y, modulus], [modulus.max - 1], word=self.word)[0]

    def multiple(self, times: int) -> Value:
        assert times.bit_count() == 1
        with self.code.using(self.word):
            return self.code.apply("shl", self.p, times.bit_length() - 1)

    def add(self, x: Value, y: Value) -> Value:
        return self.sub(x + y, self.p)

    def reduce(self, x: Number) -> Value:
        """x/radix mod p, for x < p·B."""
        with self.code.using(self.word):
            return self.sub(debit_by(self.code, self.p, self.inverse, x.word(0)), x.word(1))

    def mul(self, x: Value, y: Value) -> Value:
        with self.code.using(self.word):
            return self.reduce(self.code.word_number(x, y))
