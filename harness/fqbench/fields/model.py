"""What a field is. An element is one integer: the residue, or the sum of c_i·p^i."""

import dataclasses
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar


def _polynomial_text(coefficients: dict[int, int], variable: str) -> str:
    text = ""
    for power, value in sorted(coefficients.items(), reverse=True):
        monomial = {0: "", 1: variable}.get(power, f"{variable}^{power}")
        factor = "" if abs(value) == 1 and power else str(abs(value))
        text += ("-" if value < 0 else "+") + "*".join(filter(None, (factor, monomial)))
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
    def canonical(self) -> str:
        terms = {i: 1 for i in range(self.degree + 1) if self.polynomial >> i & 1}
        return f"GF(2)[x]/({_polynomial_text(terms, 'x')})"


@dataclass(frozen=True)
class ExtensionField(Field):
    """base[t]/(t^m + ...), where `modulus` holds the m lower coefficients, constant first."""

    kind = "extension"
    base: PrimeField
    modulus: tuple[int, ...]

    @property
    def characteristic(self) -> int:
        return self.base.p

    @property
    def degree(self) -> int:
        return len(self.modulus)

    @property
    def binomial(self) -> int | None:
        """The w in [1, p) for which the modulus is t^m − w, if it has that form."""
        return None if any(self.modulus[1:]) else -self.modulus[0] % self.base.p

    @property
    def modulus_text(self) -> str:
        p = self.base.p
        terms = {i: c - p if 2 * c > p else c for i, c in enumerate(self.modulus) if c}
        return _polynomial_text({**terms, self.degree: 1}, "t")

    @property
    def canonical(self) -> str:
        return f"{self.base.canonical}[t]/({self.modulus_text})"

    @property
    def coefficient_bits(self) -> int:
        return self.base.bits

    @cached_property
    def words(self) -> int:
        return self.degree * self.base.words

    def encode(self, element: int) -> bytes:
        parts = []
        for _ in self.modulus:
            element, coefficient = divmod(element, self.base.p)
            parts.append(self.base.encode(coefficient))
        return b"".join(parts)

    def decode(self, data: bytes) -> int:
        size, element = 8 * self.base.words, 0
        for start in reversed(range(0, len(data), size)):
            coefficient = self.base.decode(data[start : start + size])
            if coefficient >= self.base.p:
                return self.order + int.from_bytes(data, "little")
            element = element * self.base.p + coefficient
        return element
