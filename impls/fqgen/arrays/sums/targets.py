"""What a sum of products of numbers is reduced to: an element of a field, or a residue."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from fqgen.arrays.moduli import Modulus, Primes
from fqgen.arrays.sums.sums import Sums
from fqgen.fields.prime.montgomery import Montgomery
from fqgen.fields.prime.one_word import OneWord, fold_form
from fqgen.fields.prime.saturated import Saturated
from fqgen.ir.builder import Builder
from fqgen.ir.places import Place
from fqgen.ir.types import U64, Array, Record
from fqgen.ir.values import Number, Value, Words, word_count

RESIDUE = Record("residue", "A number below a prime of one word.", {"v": Array(U64, 1)})


class Target(ABC):
    """An element is a number of 64-bit words, which is at most `limit`."""

    element: Record
    limit: int
    context = ""

    @property
    def words(self) -> int:
        return word_count(self.limit, 64)

    @abstractmethod
    def reduce(self, code: Builder, x: Number, *m: Place) -> Words:
        """The element for a sum of products. With one word, in lanes too."""

    @abstractmethod
    def accumulate(self, code: Builder, r: Place, a: Place, *m: Place) -> None: ...

    @abstractmethod
    def zero(self, code: Builder, least: Mapping[int, int], *m: Place) -> dict[int, Value]:
        """Digits of a multiple of p, by their lowest bits' places. None is below `least`."""


class InField(Target):
    def __init__(self, field: OneWord | Saturated) -> None:
        self.field, self.element, self.limit = field, field.element, field.p - 1

    def reduce(self, code: Builder, x: Number, *m: Place) -> Words:
        field, p = self.field, self.field.p
        if isinstance(field, Saturated):
            return field.reduce(code, x).padded(self.words)
        if x.max >= p << 64:
            high = code.shift_right(x, 64)
            if fold_form(p):
                top = OneWord(p, code.word, "fold").reduce(code, high)
            else:
                top = Montgomery(p, code.word).fold(code, high).word(0)
            x = code.number([x.word(0), top])
        return [OneWord(p, code.word, field.reduction).reduce(code, x)]

    def accumulate(self, code: Builder, r: Place, a: Place, *m: Place) -> None:
        self.field.call(code, "add", r, r, a)

    def zero(self, code: Builder, least: Mapping[int, int], *m: Place) -> dict[int, Value]:
        rest, digits = -sum(each << bits for bits, each in least.items()) % self.field.p, {}
        for bits in sorted(least, reverse=True):
            digits[bits], rest = code.value(least[bits] + (rest >> bits)), rest % (1 << bits)
        return digits


class InResidues(Target):
    element, context = RESIDUE, "m"

    def __init__(self, primes: Primes) -> None:
        self.primes, self.limit = primes, primes.most - 1

    def reduce(self, code: Builder, x: Number, *m: Place) -> Words:
        assert x.max < self.primes.least << 64
        return [Modulus(code, m[0], self.primes, code.word).reduce(x)]

    def accumulate(self, code: Builder, r: Place, a: Place, *m: Place) -> None:
        x, y = (code.load(each["v"][0], self.limit) for each in (r, a))
        code.store(r["v"][0], Modulus(code, m[0], self.primes).add(x, y))

    def zero(self, code: Builder, least: Mapping[int, int], *m: Place) -> dict[int, Value]:
        modulus = Modulus(code, m[0], self.primes, code.word)
        times = {
            bits: 1 << (each // self.primes.least).bit_length() for bits, each in least.items()
        }
        return {
            bits: modulus.multiple(times[bits]) if each else code.value(0)
            for bits, each in least.items()
        }


class ToTarget(Sums):
    slot = U64

    def __init__(self, target: Target) -> None:
        self.target, self.element, self.context = target, target.element, target.context

    def accumulate(self, code: Builder, r: Place, a: Place, *m: Place) -> None:
        self.target.accumulate(code, r, a, *m)
