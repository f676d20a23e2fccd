"""What a field is. An element is one integer: the residue, or the sum of c_i·p^i."""

import dataclasses
import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, TypeAlias

Levels: TypeAlias = tuple[tuple[int, ...], ...]


def digits(number: int, radix: int, count: int) -> list[int]:
    """The lowest first."""
    found = []
    for _ in range(count):
        number, digit = divmod(number, radix)
        found.append(digit)
    return found


def from_digits(values: Sequence[int], radix: int) -> int:
    number = 0
    for digit in reversed(values):
        number = number * radix + digit
    return number


def step_text(p: int, levels: Sequence[Sequence[int]], variables: Sequence[str]) -> str:
    """The top level's monic polynomial, multiplied out, with the highest term first."""
    *lower, top = levels
    sizes = [*map(len, lower), len(top) + 1]
    below = math.prod(sizes[:-1])
    coefficients = [digit for c in (*top, 1) for digit in digits(c, p, below)]
    exponents = itertools.product(*map(range, reversed(sizes)))
    text = ""
    for c, powers in reversed(list(zip(coefficients, exponents, strict=True))):
        if value := c - p if 2 * c > p else c:
            pairs = zip(variables, reversed(powers), strict=True)
            factors = [name if e == 1 else f"{name}^{e}" for name, e in pairs if e]
            number = [str(abs(value))] if abs(value) > 1 or not factors else []
            text += ("-" if value < 0 else "+") + "*".join(number + factors)
    return text.removeprefix("+")


@dataclass(frozen=True)
class Field(ABC):
    """Two spellings of one field are equal; `label` keeps the one to show."""

    kind: ClassVar[str]
    label: str = dataclasses.field(default="", compare=False, kw_only=True)

    @property
    @abstractmethod
    def characteristic(self) -> int: ...

    @property
    @abstractmethod
    def degree(self) -> int:
        """Over the prime field."""

    @property
    @abstractmethod
    def canonical(self) -> str:
        """The one spelling that keys results. The field reader accepts it."""

    @property
    def levels(self) -> Levels:
        """Each step's monic polynomial, from the bottom, without its leading 1 and constant first.

        A coefficient is the integer of an element of the field below.
        """
        return ()

    @property
    def modulus_bytes(self) -> bytes:
        """The words of `modulus` in runner/fqb.h."""
        return b""

    @property
    def name(self) -> str:
        return self.label or self.canonical

    @cached_property
    def order(self) -> int:
        return int(self.characteristic**self.degree)

    @cached_property
    def bits(self) -> int:
        return (self.order - 1).bit_length()

    @property
    def coefficient_bits(self) -> int:
        """The size of one of the parts in which an adapter gets an element."""
        return self.bits

    @cached_property
    def coefficient_words(self) -> int:
        return -(-self.coefficient_bits // 64)

    @cached_property
    def words(self) -> int:
        """The 64-bit words of an element on its way to or from an adapter."""
        return self.coefficient_words

    def encode(self, element: int) -> bytes:
        """The bytes that an adapter loads."""
        return element.to_bytes(8 * self.words, "little")

    def decode(self, data: bytes) -> int:
        """The inverse of `encode`. Bytes that are not canonical give `order` or more."""
        return int.from_bytes(data, "little")


@dataclass(frozen=True)
class PrimeField(Field):
    kind = "prime"
    p: int

    @property
    def characteristic(self) -> int:
        return self.p

    @property
    def degree(self) -> int:
        return 1

    @property
    def canonical(self) -> str:
        return f"GF({self.p:#x})"


@dataclass(frozen=True)
class BinaryField(Field):
    """GF(2)[x]/(polynomial), where bit i of `polynomial` is the coefficient of x^i."""

    kind = "binary"
    polynomial: int

    @property
    def characteristic(self) -> int:
        return 2

    @property
    def degree(self) -> int:
        return self.polynomial.bit_length() - 1

    @property
    def levels(self) -> Levels:
        return (tuple(self.polynomial >> i & 1 for i in range(self.degree)),)

    @property
    def modulus_bytes(self) -> bytes:
        return self.polynomial.to_bytes(8 * (self.degree // 64 + 1), "little")

    @cached_property
    def canonical(self) -> str:
        return f"GF(2)[x]/({step_text(2, self.levels, 'x')})"


@dataclass(frozen=True)
class VectorField(Field):
    """One whose elements travel as their `degree` coefficients over the prime field."""

    base: PrimeField

    @property
    def characteristic(self) -> int:
        return self.base.p

    @property
    def coefficient_bits(self) -> int:
        return self.base.bits

    @cached_property
    def words(self) -> int:
        return self.degree * self.base.words

    def encode(self, element: int) -> bytes:
        return b"".join(map(self.base.encode, digits(element, self.base.p, self.degree)))

    def decode(self, data: bytes) -> int:
        size, element = 8 * self.base.words, 0
        for start in reversed(range(0, len(data), size)):
            coefficient = self.base.decode(data[start : start + size])
            if coefficient >= self.base.p:
                return self.order + int.from_bytes(data, "little")
            element = element * self.base.p + coefficient
        return element

    @property
    def modulus_bytes(self) -> bytes:
        parts, below = [], 1
        for level in self.levels:
            parts += [digit for c in level for digit in digits(c, self.base.p, below)]
            below *= len(level)
        return b"".join(map(self.base.encode, parts))


@dataclass(frozen=True)
class ExtensionField(VectorField):
    """base[t]/(t^m + ...), where `modulus` holds the m lower coefficients, constant first."""

    kind = "extension"
    modulus: tuple[int, ...]

    @property
    def degree(self) -> int:
        return len(self.modulus)

    @property
    def levels(self) -> Levels:
        return (self.modulus,)

    @property
    def binomial(self) -> int | None:
        """The w in [1, p) for which the modulus is t^m − w, if it has that form."""
        return None if any(self.modulus[1:]) else -self.modulus[0] % self.base.p

    @property
    def modulus_text(self) -> str:
        return step_text(self.base.p, self.levels, "t")

    @property
    def canonical(self) -> str:
        return f"{self.base.canonical}[t]/({self.modulus_text})"


@dataclass(frozen=True)
class TowerField(VectorField):
    """Two or more extensions, each of the one before. The characteristic may be 2."""

    kind = "tower"
    steps: Levels

    @cached_property
    def degree(self) -> int:
        return math.prod(map(len, self.steps))

    @property
    def levels(self) -> Levels:
        return self.steps

    @cached_property
    def canonical(self) -> str:
        p, names = self.base.p, [f"t{k + 1}" for k in range(len(self.steps))]
        return ("GF(2)" if p == 2 else self.base.canonical) + "".join(
            f"[{name}]/({step_text(p, self.steps[:k], names[:k])})"
            for k, name in enumerate(names, 1)
        )
