"""GF(p) in one word, for coefficients and for lanes: a sum of products is reduced once.

With W the word size, every unreduced value stays below p·2^W. There are two reductions:

- montgomery: a is held as −a·2^W, so that x/radix is the debit of arith/montgomery.py less x's high
  word. When x fits one word, the result needs no correction at all.
- fold: for p = 2^n − c, the bits from n up are multiplied by c and added back. a is held as itself.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Literal, TypeAlias

from fqgen.arith import montgomery
from fqgen.arith.folding import fold
from fqgen.arith.polynomials import convolve
from fqgen.fields.field import Term
from fqgen.fields.layout import holds
from fqgen.fields.prime.base import PrimeField
from fqgen.fields.signatures import WIDE
from fqgen.ir.builder import Builder, define
from fqgen.ir.functions import Function
from fqgen.ir.places import Place, given
from fqgen.ir.types import U32, U64, Array, Record, Word
from fqgen.ir.values import NOTHING, Number, Value, Words, single

Reduction: TypeAlias = Literal["montgomery", "fold"]

# From this many terms on, gcc gains by summing a column in vectors; with fewer it loses.
_VECTOR_TERMS = 8


def fold_form(p: int) -> tuple[int, int] | None:
    """The n and c of p = 2^n − c, if c² < 2^n or c = −1."""
    n = p.bit_length()
    if ((1 << n) - p) ** 2 < 1 << n:
        return n, (1 << n) - p
    return (n - 1, -1) if p == (1 << n - 1) + 1 else None


def _packed(
    values: Iterator[Number], limit: int, add: Callable[[Number, Number], Number]
) -> Iterator[Number]:
    """Adds neighbours for as long as their sum stays below the limit."""
    total = next(values)
    for value in values:
        if total.max + value.max < limit:
            total = add(total, value)
        else:
            yield total
            total = value
    yield total


class OneWord(PrimeField[Value]):
    offers = WIDE | {"copy", "mul_small"}
    wide_terms = 1 << 30  # Sums are taken modulo p·2^W.
    holds_words = True

    def __init__(self, p: int, word: Word, reduction: Reduction) -> None:
        super().__init__(p, word)
        self.reduction, self._limit = reduction, p << word.bits
        self.radix_bits = word.bits if reduction == "montgomery" else 0

    @property
    def radix(self) -> int:
        return -(1 << self.radix_bits) % self.p if self.radix_bits else 1

    @cached_property
    def element(self) -> Record:
        held = f"-a * 2^{self.radix_bits}" if self.radix_bits else "a"
        return Record("fp_elt", f"a is held as {held} mod p, below p.", {"v": Array(self.word, 1)})

    @cached_property
    def wide(self) -> Record:
        doc = f"A sum of any number of unreduced products, modulo p * 2^{self.word.bits}."
        return Record("fp_wide", doc, {"v": Array(self.word, 2)})

    def load(self, code: Builder, place: Place, magnitude: int = 1) -> Value:
        return code.load(place["v"][0], self.p - 1)

    def store(self, code: Builder, place: Place, x: Value, magnitude: int = 1) -> None:
        assert x.max < self.p
        code.store(place["v"][0], x)

    def load_wide(self, code: Builder, place: Place) -> Number:
        return code.load_number(place["v"], self._limit - 1)

    def store_wide(self, code: Builder, place: Place, x: Number) -> None:
        code.store_number(place["v"], x, 2)

    def constant(self, code: Builder, value: int) -> Value:
        return code.value(self.held(value))

    def add(self, code: Builder, x: Value, y: Value) -> Value:
        """y may be p itself."""
        if self.p >> self.word.bits - 1:
            return code.lift(x, self.p - y, self.p)
        return code.lift(x + y, code.value(self.p), self.p)

    def sub(self, code: Builder, x: Value, y: Value) -> Value:
        return code.lift(x, y, self.p)

    def mul_wide(self, code: Builder, x: Value, y: Value) -> Number:
        return code.word_number(x, y)

    def sqr_wide(self, code: Builder, x: Value) -> Number:
        return code.word_number(x, x)

    def add_wide(self, code: Builder, x: Number, y: Number) -> Number:
        if x.max + y.max < self._limit:
            return code.add(x, y)
        part = code.add(y, code.low_bits(x, code.word_bits))
        high = self.add(code, code.value(x.word(1)), code.value(part.word(1)))
        return code.number([part.word(0), high])

    def mul(self, code: Builder, x: Value, y: Value) -> Value:
        if self.reduction == "fold" and self.lanes > 1 and 2 * self.p + 1 == self.word.ones:
            low, high = code.word_product(x + x, y)  # So the words part at p's own length.
            return self.add(code, high, low >> 1)
        return self.reduce(code, code.word_number(x, y))

    def _has_small_product(self, factor: int) -> bool:
        return False

    def _negated(self, code: Builder, x: Number) -> Number:
        """The least multiple of p that x cannot exceed, less x."""
        return code.difference(code.constant(-(-x.max // self.p) * self.p), x)

    def _multiple(self, code: Builder, x: Value, factor: int) -> Value:
        """A word congruent to factor·x."""
        size = abs(factor)
        if size * self.p > self.word.ones or (
            self.lanes > 1 and size * self.p >> self.word.bits - 1
        ):
            x, size = self.scale(code, x, size), 1
        return code.apply("mul", self._negated(code, single(x)).word(0) if factor < 0 else x, size)

    def _below_limit(self, code: Builder, x: Number) -> Number:
        if x.max < self._limit:
            return x
        return code.number([x.word(0), self.sub(code, x.word(1), code.value(self.p))])

    def wide_dot(self, code: Builder, terms: Iterable[Term[Value]]) -> Number:
        """Sums are free of carries within a word, and of reductions below twice the limit."""

        def in_scalars(x: Number, y: Number) -> Number:
            return single(code.apply("conceal", code.add(x, y).word(0)))

        terms = self.merged(terms)
        products = (code.word_number(self._multiple(code, x, c), y) for c, x, y in terms)
        short = self.word == U64 and len(terms) < _VECTOR_TERMS
        words = _packed(products, self.word.ones + 1, in_scalars if short else code.add)
        most = min(2 * self._limit, 1 << 2 * self.word.bits) if self.lanes > 1 else self._limit
        sums = [self._below_limit(code, each) for each in _packed(words, most, code.add)]
        while len(sums) > 1:
            x, y, *sums = sums
            sums.append(self.add_wide(code, x, y))
        return sums[0]

    def dot(self, code: Builder, terms: Iterable[Term[Value]]) -> Value:
        return self.reduce(code, self.wide_dot(code, terms))

    def reduce(self, code: Builder, x: Number) -> Value:
        """x/radix mod p."""
        assert x.max < self._limit
        if self.reduction == "montgomery":
            debit = montgomery.debit(code, self.p, x.word(0))
            return debit if len(x) < 2 else self.sub(code, debit, x.word(1))
        form = fold_form(self.p)
        assert form is not None
        n, c = form
        while x.max >= min(2 * self.p, self.word.ones + 1):
            high, low = code.shift_right(x, n), code.low_bits(x, n)
            if c < 0:
                x = code.add(low, self._negated(code, high))
            elif (2 * c + 1) << n <= self.word.ones < low.max + c * high.max:
                # Folded itself, the high part stays within a word when it is multiplied.
                x = code.mul_add(low, fold(code, high, n, c), code.value(c))
            else:
                x = fold(code, x, n, c)
        return self.sub(code, x.word(0), code.value(self.p)) if x.max >= self.p else x.word(0)

    def wrapped_product(
        self, code: Builder, a: Sequence[Value], b: Sequence[Value], w: int
    ) -> list[Value] | None:
        """The middle terms may wrap around. That does no harm, as each column is known to fit."""
        degree, w = len(a), self.centered(w)
        column = degree * self.p**2
        bound = (1 + abs(w)) * column
        if bound >= self._limit:
            return None
        size = code.size(bound)

        def add(x: Number, y: Number) -> Number:
            return code.add(x, y) if x.max + y.max <= bound else code.wrapping("+", x, y, size)

        sub, mul = partial(code.wrapping, "-", size=size), partial(code.multiply, size=size)
        c = convolve([*map(single, a)], [*map(single, b)], add, sub, mul)
        for place, wrapped in enumerate(c[degree:]):
            wrapped = sub(code.constant(column), wrapped) if w < 0 else wrapped
            c[place] = add(c[place], mul(code.claim(wrapped, column), code.constant(abs(w))))
        return [self.reduce(code, code.claim(value, bound)) for value in c[:degree]]

    def _from_word(self, code: Builder, x: Value) -> Value:
        square = code.value(self.held(self.radix))
        return self.reduce(code, code.mul_add(NOTHING, single(x), square))

    @cached_property
    def _small_factor(self) -> Function:
        """Without assembly, so that a compiler can evaluate it for a constant."""

        def program(code: Builder, k: Value) -> Words:
            return [self._from_word(code, code.convert(k, self.word))]

        doc = "The element for an integer."
        return define("fp_from_small", doc, self.word, [given("k", U32)], program, cold=True)

    def mul_small(self, code: Builder, x: Value, k: Value) -> Value:
        return self.mul(code, x, *code.call(self._small_factor, k))

    def write_from_integer(self, code: Builder, r: Place, words: Place) -> None:
        self.store(code, r, self._from_word(code, code.load(words[0])))

    def write_to_integer(self, code: Builder, words: Place, a: Place) -> None:
        code.store(words[0], self.reduce(code, single(self.load(code, a))))

    def write_to_words(self, code: Builder, words: Place, a: Place) -> None:
        code.store(words[0], self.load(code, a))

    def write_copy(self, code: Builder, r: Place, a: Place) -> None:
        """Else a compiler copies several in a vector, whose load waits for their stores."""
        self.store(code, r, code.apply("hide", self.load(code, a)))

    def write_within(self, code: Builder, a: Place, magnitude: Value) -> Words:
        return holds(
            code, code.chain("-", [code.value(self.p - 1)], [code.load(a["v"][0])], "bit")[1]
        )
