"""How a vector unit adds products of limbs to columns of 64 bits."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fqgen.arrays.rings.floating import SHIFTER, to_real
from fqgen.ir.builder import Builder
from fqgen.ir.ops import bits_of, real
from fqgen.ir.values import Value, Words


@dataclass(frozen=True)
class Part:
    """Of a product, for the column `shift` bits up. It lies from −`below` to `above`.

    Each chain of products adds `bias` as well.
    """

    shift: int
    above: int
    below: int = 0
    bias: int = 0


class Multiplier(ABC):
    """`radices` are the bits in a limb of a left factor, and of a right one."""

    radices: tuple[int, int]
    cost: float = 2  # The instructions for a product.
    chain = 1  # How many products it adds at once.

    @abstractmethod
    def parts(self, most: int) -> Sequence[Part]:
        """Those of a product that is at most so large."""

    @abstractmethod
    def add(self, code: Builder, columns: Words, pairs: Sequence[tuple[Value, Value]]) -> Words:
        """Adds the parts of a chain to their columns."""

    def factor(self, code: Builder, limb: Value) -> Value:
        return limb


@dataclass(frozen=True)
class Short(Multiplier):
    """Limbs of up to 32 bits, whose product fits a lane."""

    radices: tuple[int, int]

    def parts(self, most: int) -> Sequence[Part]:
        return [Part(0, most)]

    def add(self, code: Builder, columns: Words, pairs: Sequence[tuple[Value, Value]]) -> Words:
        return [columns[0] + code.apply("mul32", *pairs[0])]


class Ifma(Multiplier):
    radices = (52, 52)

    def parts(self, most: int) -> Sequence[Part]:
        return [Part(0, min(most, 2**52 - 1)), Part(52, most >> 52)]

    def add(self, code: Builder, columns: Words, pairs: Sequence[tuple[Value, Value]]) -> Words:
        low, high = columns
        return [code.apply("mac52_low", low, *pairs[0]), code.apply("mac52_high", high, *pairs[0])]


class Fused(Multiplier):
    """Limbs of r bits in doubles, where r is 50 or 51; after Emmart, Zheng and Weems.

    A chain of 2^(52−r) products is added to 2^(52+r), which rounds each to a multiple of 2^r and
    does not double it. A second fused operation finds what was lost, and that is 2^51 in all at
    most. Both totals keep their exponents, so their bits are added to the columns as integers.
    """

    def __init__(self, radix: int) -> None:
        self.radix, self.radices, self.chain = radix, (radix, radix), 1 << 52 - radix
        self.start, self.cost = bits_of(1 << 52 + radix), 4 + 1 / self.chain

    def parts(self, most: int) -> Sequence[Part]:
        half, high = 1 << self.radix - 1, (most >> self.radix) + 1
        return [Part(0, half, half, SHIFTER), Part(self.radix, high, 0, self.start)]

    def factor(self, code: Builder, limb: Value) -> Value:
        return to_real(code, limb)

    def add(self, code: Builder, columns: Words, pairs: Sequence[tuple[Value, Value]]) -> Words:
        high, before = code.value(self.start), code.value(bits_of(real(self.start) + real(SHIFTER)))
        low = None
        for x, y in pairs:
            high = code.apply("fmadd", x, y, high)
            lost = code.apply("fmadd", x, y, code.apply("fsub", before, high))
            low, before = code.apply("fadd", low, lost) if low else lost, high
        assert low
        return [columns[0] + low, columns[1] + high]


def multipliers(ifma: bool) -> Iterator[Multiplier]:
    yield from [Ifma()] * ifma
    yield from map(Short, ((32, 22), (28, 28), (27, 27), (26, 26)))
    yield from map(Fused, (50, 51))
