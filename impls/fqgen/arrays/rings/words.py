"""What the rings for primes of one word share. A value carries its bound, as a multiple of p."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from fqgen.arrays.moduli import Modulus, Primes, row
from fqgen.arrays.rings.ring import Ring, Twiddle
from fqgen.arrays.shuffles import transposed
from fqgen.arrays.strips import Packed
from fqgen.fields.prime.one_word import OneWord
from fqgen.ir.builder import Builder
from fqgen.ir.places import Place, table
from fqgen.ir.types import U64, Record, Word
from fqgen.ir.values import Value, Words, single


@dataclass(frozen=True)
class Lazy:
    """Its magnitude is below bound·p."""

    value: Value
    bound: Fraction | int


class WordRing(Ring[Lazy]):
    """An element is any number below p in a word. Twiddles are plain, so its form is kept."""

    power = U64
    radix = 1  # What `product` divides by.
    modulus: Modulus

    def __init__(self, element: Record, word: Word, primes: Primes) -> None:
        self.element, self.word, self.primes, self.slot = element, word, primes, word.scalar

    def on(self, code: Builder, m: Place) -> Self:
        bound = super().on(code, m)
        bound.modulus = Modulus(code, m, self.primes, self.word)
        return bound

    def narrow(self) -> Self:
        return type(self)(self.element, self.word.scalar, self.primes)

    def row(self, p: int, root: int = 1, factor: int = 1) -> list[int]:
        return row(p, root, abs(self.radix), factor)

    @abstractmethod
    def limit(self, forward: bool) -> Fraction | int:
        """The bound of values in memory."""

    @abstractmethod
    def within(self, x: Lazy, bound: Fraction | int) -> Lazy:
        """x, reduced if it must be."""

    @abstractmethod
    def enter(self, x: Value) -> Lazy: ...

    @abstractmethod
    def leave(self, x: Lazy) -> Value: ...

    @abstractmethod
    def twiddle_of(self, modulus: Modulus, w: Value) -> Words: ...

    def _words(self, array: Place, at: int = 0) -> Value:
        return self.code.load(array.viewed(self.slot)[at], lanes=self.lanes)

    def read(self, array: Place) -> Lazy:
        return self.enter(self._words(array))

    def write(self, array: Place, x: Lazy) -> None:
        self.code.store(array.viewed(self.slot)[0], self.leave(x))

    def load(self, array: Place, forward: bool) -> Lazy:
        return Lazy(self._words(array), self.limit(forward))

    def store(self, array: Place, x: Lazy, forward: bool) -> None:
        self.code.store(array.viewed(self.slot)[0], self.storable(x, forward).value)

    def storable(self, x: Lazy, forward: bool) -> Lazy:
        return self.within(x, self.limit(forward))

    def twiddle(self, slots: Place) -> Twiddle:
        return [self.code.convert(self.code.load(slots[i]), self.word) for i in range(self.width)]

    def twiddles(self, slots: Place) -> Twiddle:
        return [self._words(slots, i * self.lanes) for i in range(self.width)]

    def transposed(self, xs: Sequence[Lazy]) -> list[Lazy]:
        values = transposed(self.code, self.word, [x.value for x in xs])
        return [Lazy(value, max(x.bound for x in xs)) for value in values]

    def _scalars(self) -> Modulus:
        return Modulus(self.code, self.modulus.m, self.primes)

    def set_power(self, power: Place, name: str) -> None:
        self.code.store(power, self._scalars().get(name))

    def multiply_powers(self, r: Place, a: Place, b: Place) -> None:
        self.code.store(r, self._scalars().mul(self.code.load(a), self.code.load(b)))

    def put_twiddle(self, slots: Place, stride: int, power: Place) -> None:
        code, modulus = self.code, self._scalars()
        for i, word in enumerate(
            self.twiddle_of(modulus, modulus.reduce(single(code.load(power))))
        ):
            code.store(slots[i * stride], code.convert(word, self.word.scalar))


class ByRing(Packed):
    """A strip whose products are a ring's. It takes two, as the ring's radix is not the field's."""

    def __init__(self, field: OneWord, ring: WordRing) -> None:
        super().__init__(field, ring.word)
        self.ring, self.row = ring, table("modulus", U64, ring.row(field.p))
        self.correction = ring.radix**2 * pow(field.radix, -1, field.p) % field.p

    def mul(self, code: Builder, x: Any, y: Any) -> Any:
        ring = self.ring.on(code, self.row)
        scaled = ring.product(ring.enter(x), ring.enter(code.value(self.correction)))
        return ring.leave(ring.product(scaled, ring.enter(y))).at_most(self.most)
