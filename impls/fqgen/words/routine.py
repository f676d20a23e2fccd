"""Straight-line multiword arithmetic. B stands for 2^word_bits.

The public methods derive each result's bound, and from it how many words are needed and which
carries cannot happen. A `bound` argument is a tighter one that the caller has proved. A back end
supplies the `emit_` primitives, which know nothing of bounds.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import count
from typing import Literal, TypeAlias

from fqgen.c_templates import split
from fqgen.words.values import ZERO, Number, Word, single, word_count

Sign: TypeAlias = Literal["+", "-"]
Operator: TypeAlias = Literal["&", "|", "^", "*", "<<", ">>"]
# What becomes of a chain's last carry: there is none, it is ignored, 0 or 1, 0 or B − 1.
Carry: TypeAlias = Literal["none", "drop", "bit", "mask"]
Words: TypeAlias = Sequence[Word]


class Routine(ABC):
    def __init__(self, word_bits: int) -> None:
        self.word_bits = word_bits
        self.ones = (1 << word_bits) - 1
        self._ids = count()

    @abstractmethod
    def emit_load(self, name: str, index: int) -> Word:
        """A word of the parameter `name`."""

    @abstractmethod
    def emit_store(self, name: str, index: int, word: Word) -> None: ...

    @abstractmethod
    def emit_operation(self, operator: Operator, x: Word, y: Word) -> Word:
        """Modulo B. A shift is by a constant between 1 and word_bits − 1."""

    @abstractmethod
    def emit_product(self, x: Word, y: Word) -> tuple[Word, Word]:
        """The low and the high word."""

    @abstractmethod
    def emit_chain(
        self, sign: Sign, x: Words, y: Words, carry: Carry, carry_in: Word = ZERO
    ) -> tuple[list[Word], Word]:
        """x ± (y + carry_in) in as many words as each has, and the carry or borrow."""

    def emit_row(self, total: Words, x: Words, factor: Word, exact: bool) -> list[Word]:
        """total + x·factor, in len(total) ≥ len(x) words. If `exact`, it is known to fit."""
        products = [self.word_product(word, factor) for word in x]
        result = list(total)
        for half in ([low for low, _ in products], [ZERO, *(high for _, high in products)]):
            half = (half + [ZERO] * len(total))[: len(total)]
            result = self._chain("+", result, half, "none" if exact else "drop")[0]
        return result

    def emit_row_with_carry(self, total: Words, x: Words, factor: Word, carry: Word) -> list[Word]:
        """total + x·factor + carry, in one word more than `total` and x each have."""
        row = self.emit_row([*total, ZERO], x, factor, True)
        return self._chain("+", row, [carry, *[ZERO] * len(x)], "none")[0]

    def emit_select(self, mask: Word, x: Words, y: Words) -> list[Word]:
        """x if the mask is 0, y if it is B − 1."""
        return [
            self.operation("^", u, self.operation("&", self.operation("^", u, v), mask))
            for u, v in zip(x, y, strict=True)
        ]

    def emit_swap(self, mask: Word, x: Words, y: Words) -> tuple[list[Word], list[Word]]:
        """(x, y) if the mask is 0, (y, x) if it is B − 1."""
        return self.emit_select(mask, x, y), self.emit_select(mask, y, x)

    def emit_difference_or(self, x: Words, y: Words, other: Words) -> list[Word]:
        """`other` if x < y, else as many low words of x − y."""
        difference, borrow = self._chain("-", x, y, "mask")
        return self.emit_select(borrow, difference[: len(other)], other)

    def emit_add_if(self, mask: Word, x: Number, y: Number) -> Number:
        """x if the mask is 0, x + y if it is B − 1, in as many words as y has."""
        return self.wrapping("+", x, self.masked(y, mask), len(y))

    def emit_add_squares(self, cross: Number, x: Number) -> Number:
        """2·cross + the sum of x_i²·B^2i, which is x²."""
        doubled = self.add(cross, cross)
        squares = [half for word in x.words for half in self.word_product(word, word)]
        return self.add(doubled, self.number(squares), bound=x.max**2)

    def note(self, text: str) -> None:  # noqa: B027
        """A comment on what follows."""

    def hidden(self, word: Word) -> Word:
        """The same word, but a compiler cannot regroup the operations before and after it."""
        return word

    def variable(self) -> Word:
        return Word(self.ones, next(self._ids))

    def size(self, value: int) -> int:
        return word_count(value, self.word_bits)

    def constant(self, value: int, meaning: str = "") -> Number:
        """`meaning` is for the reader of the generated code."""
        return Number(tuple(map(Word, split(value, self.word_bits, self.size(value)))), value)

    def number(self, words: Words, bound: int | None = None) -> Number:
        """Words above the bound are known to be 0, and are dropped."""
        most = sum(word.max << (self.word_bits * i) for i, word in enumerate(words))
        most = most if bound is None else min(most, bound)
        kept = list(words[: self.size(most)])
        if kept and not kept[-1].constant:
            kept[-1] = Word(
                min(kept[-1].max, most >> self.word_bits * (len(kept) - 1)), kept[-1].id
            )
        return Number(tuple(kept), most)

    def load(self, name: str, bound: int) -> Number:
        return self.number([self.emit_load(name, i) for i in range(self.size(bound))], bound)

    def store(self, name: str, x: Number, size: int) -> None:
        assert len(x) <= size
        for index, word in enumerate(x.padded(size)):
            self.emit_store(name, index, word)

    def operation(self, operator: Operator, x: Word, y: Word) -> Word:
        if operator in ("<<", ">>"):
            if y == ZERO:
                return x
            most = x.max << y.max if operator == "<<" else x.max >> y.max
            if x.constant:
                return Word(most & self.ones)
        else:
            x, y = (y, x) if x.constant else (x, y)
            cover = (1 << x.max.bit_length()) - 1
            most = {"&": min(x.max, y.max), "*": x.max * y.max}.get(
                operator, min(x.max + y.max, (1 << (x.max | y.max).bit_length()) - 1)
            )
            if x.constant:
                u, v = x.max, y.max
                return Word({"&": u & v, "|": u | v, "^": u ^ v, "*": u * v}[operator] & self.ones)
            if y.constant and {"&": y.max & cover == cover, "*": y.max == 1}.get(
                operator, not y.max
            ):
                return x
        return Word(min(most, self.ones), self.emit_operation(operator, x, y).id) if most else ZERO

    def is_cheap_product(self, x: Word, y: Word) -> bool:
        """Whether it needs no double-width multiplication."""
        shift = any(word.constant and word.max.bit_count() == 1 for word in (x, y))
        return shift or x.max * y.max <= self.ones or (x.constant and y.constant)

    def word_product(self, x: Word, y: Word) -> tuple[Word, Word]:
        x, y = (y, x) if x.constant else (x, y)
        top = x.max * y.max >> self.word_bits
        if not self.is_cheap_product(x, y):
            low, high = self.emit_product(x, y)
            return low, Word(top, high.id)
        if x.constant or not top:
            return self.operation("*", x, y), Word(top)
        shift = y.max.bit_length() - 1
        low = self.operation("<<", x, Word(shift))
        return low, self.operation(">>", x, Word(self.word_bits - shift))

    def _chain(self, sign: Sign, x: Words, y: Words, carry: Carry) -> tuple[list[Word], Word]:
        """Passes over the low positions where nothing is added."""
        done: list[Word] = []
        for u, v in zip(x, y, strict=True):
            if v != ZERO and (u != ZERO or sign == "-"):
                rest, out = self.emit_chain(sign, x[len(done) :], y[len(done) :], carry)
                return done + rest, out
            done.append(u if v == ZERO else v)
        return done, ZERO

    def add(self, x: Number, y: Number, bound: int | None = None) -> Number:
        most = x.max + y.max if bound is None else min(bound, x.max + y.max)
        size = min(self.size(most), max(len(x), len(y)))
        carry: Carry = "bit" if self.size(most) > size else "none"
        words, out = self._chain("+", x.padded(size), y.padded(size), carry)
        return self.number([*words, out], most)

    def difference(self, x: Number, y: Number, bound: int | None = None) -> Number:
        """x − y, where x ≥ y is known."""
        words, _ = self._chain("-", x.words, y.padded(len(x)), "none")
        return self.number(words, x.max if bound is None else min(bound, x.max))

    def wrapping(self, sign: Sign, x: Number, y: Number, size: int) -> Number:
        """x ± y modulo B^size."""
        return self.number(self._chain(sign, x.padded(size), y.padded(size), "drop")[0])

    def with_carry(self, sign: Sign, x: Number, y: Number, size: int) -> tuple[Number, Word]:
        """x ± y modulo B^size, and a mask that is B − 1 if that wrapped, else 0."""
        assert max(len(x), len(y)) <= size
        words, mask = self._chain(sign, x.padded(size), y.padded(size), "mask")
        return self.number(words), mask

    def mul_add(
        self, total: Number, x: Number, factor: Word, shift: int = 0, bound: int | None = None
    ) -> Number:
        """total + x·factor·B^shift."""
        most = total.max + (x.max * factor.max << self.word_bits * shift)
        most = most if bound is None else min(most, bound)
        return self.number(self._row(total, x, factor, shift, self.size(most), True), most)

    def mul_add_low(self, total: Number, x: Number, factor: Word, shift: int, size: int) -> Number:
        """total + x·factor·B^shift, modulo B^size."""
        if self.size(total.max + (x.max * factor.max << self.word_bits * shift)) <= size:
            return self.mul_add(total, x, factor, shift)
        return self.number(self._row(total, x, factor, shift, size, False))

    def _row(
        self, total: Number, x: Number, factor: Word, shift: int, size: int, exact: bool
    ) -> list[Word]:
        words, terms = total.padded(size), x.words[: max(0, size - shift)]
        while terms and terms[0] == ZERO:
            terms, shift = terms[1:], shift + 1
        if not terms or factor == ZERO:
            return words
        if len(terms) == 1:
            term = self.number([*[ZERO] * shift, *self.word_product(terms[0], factor)])
            return self._chain("+", words, term.padded(size), "none" if exact else "drop")[0]
        if factor == Word(1):
            term = self.number([*[ZERO] * shift, *terms])
            return self._chain("+", words, term.padded(size), "none" if exact else "drop")[0]
        return words[:shift] + self.emit_row(words[shift:], terms, factor, exact)

    def shift_right(self, x: Number, bits: int) -> Number:
        start, bits = divmod(bits, self.word_bits)
        most = x.max >> (start * self.word_bits + bits)
        indices = range(start, start + self.size(most))
        return self.number([self._funnel(x.word(i), x.word(i + 1), bits) for i in indices], most)

    def shift_left(self, x: Number, bits: int) -> Number:
        start, rest = divmod(-bits, self.word_bits)
        indices = range(start, start + self.size(x.max << bits))
        words = [self._funnel(x.word(i), x.word(i + 1), rest) for i in indices]
        return self.number(words, x.max << bits)

    def _funnel(self, low: Word, high: Word, bits: int) -> Word:
        if not bits:
            return low
        upper = self.operation("<<", high, Word(self.word_bits - bits))
        return self.operation("|", self.operation(">>", low, Word(bits)), upper)

    def low_bits(self, x: Number, bits: int) -> Number:
        masks = self.constant((1 << bits) - 1).words
        words = [
            self.operation("&", word, mask) for word, mask in zip(x.words, masks, strict=False)
        ]
        return self.number(words, x.max)

    def masked(self, x: Number, mask: Word) -> Number:
        """x if the mask is B − 1, 0 if it is 0."""
        return self.number([self.operation("&", word, mask) for word in x.words], x.max)

    def mask(self, bit: Word) -> Word:
        return self.wrapping("-", single(ZERO), single(bit), 1).word(0)

    def select(self, mask: Word, x: Number, y: Number) -> Number:
        """x if the mask is 0, y if it is B − 1."""
        size = max(len(x), len(y))
        words = self.emit_select(mask, x.padded(size), y.padded(size))
        return self.number(words, max(x.max, y.max))

    def reduce_once(self, x: Number, modulus: Number) -> Number:
        """x mod modulus, for x < 2·modulus."""
        if x.max < modulus.max and all(word.constant for word in modulus.words):
            return x
        size = max(len(x), len(modulus))
        words = self.emit_difference_or(
            x.padded(size), modulus.padded(size), x.padded(len(modulus))
        )
        return self.number(words, modulus.max - 1)

    def subtract_modulo(self, x: Number, y: Number, modulus: Number) -> Number:
        """x − y, plus the modulus if that is negative. Both are below the modulus."""
        if len(modulus) == 1:
            raised = self.wrapping("-", self.wrapping("+", x, modulus, 1), y, 1)
            words = self.emit_difference_or(x.padded(1), y.padded(1), raised.padded(1))
            return self.number(words, modulus.max - 1)
        difference, borrow = self.with_carry("-", x, y, len(modulus))
        return self.number(self.emit_add_if(borrow, difference, modulus).words, modulus.max - 1)

    def add_modulo(self, x: Number, y: Number, modulus: Number) -> Number:
        """x + y, less the modulus if that is not negative. Both are below the modulus."""
        if len(modulus) == 1:
            gap, total = self.difference(modulus, y), self.wrapping("+", x, y, 1)
            words = self.emit_difference_or(x.padded(1), gap.padded(1), total.padded(1))
            return self.number(words, modulus.max - 1)
        return self.reduce_once(self.add(x, y), modulus)
