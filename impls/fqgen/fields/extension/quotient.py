"""F[t]/(t^m − Σ w_i·t^i) over any field F: what is done coefficient by coefficient."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

from fqgen.arith import base_p
from fqgen.arith.digits import read_bytes, write_bytes
from fqgen.arith.towers import Constants
from fqgen.fields.field import E, Field
from fqgen.fields.layout import MOST_WRITTEN_OUT, Program
from fqgen.ir.builder import Builder
from fqgen.ir.places import Place
from fqgen.ir.types import Array, Record, Word
from fqgen.ir.values import Index, Value, word_count

_COEFFICIENTWISE = frozenset(
    {"add", "sub", "neg", "copy", "select", "cswap", "opaque", "opaque_wide"}
)


class Quotient(Field[E]):
    """An element's integer is the sum of c_i·q^i, where F has q elements.

    `tail` has the w_i as integers of F. Zeros at its end may be left out.
    """

    offers = frozenset(
        {"copy", "mul_small", "mul_base", "frobenius", "from_coefficients", "to_coefficients"}
    )

    def __init__(self, base: Field[Any], degree: int, *tail: int) -> None:
        self.base, self.degree, self.tail = base, degree, (*tail, *[0] * (degree - len(tail)))
        self.is_binomial = not any(self.tail[1:])
        self.word, self.radix_bits = base.word, base.radix_bits
        self.characteristic, self.order = base.characteristic, base.order**degree
        self.constants = {"COEFFICIENT_BYTES": self.coefficient_bytes}
        self.label = (
            f"{base.label}{degree}"
            if base.order == base.characteristic
            else f"{base.label}_{degree}"
        )

    @property
    def w(self) -> int:
        assert self.is_binomial
        return self.tail[0]

    @property
    def prime(self) -> Field[Any]:
        return self.base.prime

    @cached_property
    def _constants_of(self) -> Constants:
        return Constants(self.characteristic, (*self.base.constants_of.tails, self.tail))

    @property
    def constants_of(self) -> Constants:
        return self._constants_of

    def flat(self, place: Place) -> Place:
        return place["c"].viewed(self.prime.element)

    @property
    def lanes(self) -> int:
        return self.base.lanes

    @property
    def integer_word(self) -> Word:
        return self.base.integer_word

    @cached_property
    def element(self) -> Record:
        coefficients = Array(self.base.element, self.degree)
        return Record(f"{self.label}_elt", "The sum of c[i] t^i.", {"c": coefficients})

    def digits(self, value: int) -> list[int]:
        return [value // self.base.order**i % self.base.order for i in range(self.degree)]

    def coefficients(self, code: Builder) -> Iterator[Index]:
        return code.each(self.degree, self.degree <= MOST_WRITTEN_OUT)

    def program(self, name: str) -> Program:
        if name in _COEFFICIENTWISE:
            return partial(self._coefficientwise, name)
        return super().program(name)

    def coordinates(self, code: Builder) -> Iterator[Index]:
        return code.each(self.total, self.total <= MOST_WRITTEN_OUT)

    def _coefficientwise(self, name: str, code: Builder, *arguments: Place | Value) -> None:
        for i in self.coefficients(code):
            parts = [each["c"][i] if isinstance(each, Place) else each for each in arguments]
            self.base.call(code, name, *parts)

    def write_mul_base(self, code: Builder, r: Place, a: Place, b: Place) -> None:
        factor = code.load(self.flat(b)[0])
        for i in self.coordinates(code):
            self.prime.call(code, "mul", self.flat(r)[i], self.flat(a)[i], factor)

    def reduced_power(self, code: Builder, k: Value) -> Value:
        """k mod the degree over GF(p)."""
        return code.apply("mod" if self.word.bits == 64 else "rest", k, self.total)

    @property
    def coefficient_bytes(self) -> int:
        """Those of all the coordinates, each in whole 64-bit words."""
        return self.total * 8 * word_count(self.prime.order - 1, 64)

    def write_from_coefficients(self, code: Builder, r: Place, source: Place) -> None:
        base, size = self.prime, self.coefficient_bytes
        for i in code.loop(self.total):
            start = source.onward(i * (size // self.total))
            words = read_bytes(code, start, base.byte_count, self.integer_word, size)
            base.call(code, "from_integer", self.flat(r)[i], words)

    def write_to_coefficients(self, code: Builder, target: Place, a: Place) -> None:
        base, size = self.prime, self.coefficient_bytes
        for i in code.loop(size * self.lanes):
            code.store(target[i], 0)
        for i in code.loop(self.total):
            base.call(code, "to_integer", words := base.integer(code), self.flat(a)[i])
            start = target.onward(i * (size // self.total))
            write_bytes(code, start, base.byte_count, words, self.integer_word, size)

    def write_from_integer(self, code: Builder, r: Place, words: Place) -> None:
        with code.using(self.integer_word):
            digits = base_p.to_digits(
                code, words, 8 * self.byte_count, self.prime.order, self.total
            )
        for i in code.loop(self.total):
            self.prime.call(code, "from_integer", self.flat(r)[i], digits[i])

    def write_to_integer(self, code: Builder, words: Place, a: Place) -> None:
        for i in code.loop(self.integer_words):
            code.store(words[i], 0)
        for i in code.loop(self.total, downwards=True):
            self.prime.call(code, "to_integer", digit := self.prime.integer(code), self.flat(a)[i])
            with code.using(self.integer_word):
                base_p.append_digit(code, words, self.integer_words, digit, self.prime.order)
