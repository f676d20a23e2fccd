"""What a kernel is asked for: a field and a machine."""

from dataclasses import dataclass
from math import prod
from typing import TypeAlias

from fqcore.machine import Machine

__all__ = ["Binary", "Extension", "FieldSpec", "Machine", "Prime", "Tower"]


@dataclass(frozen=True)
class Prime:
    p: int


@dataclass(frozen=True)
class Binary:
    """Bit i of `polynomial` is the coefficient of x^i."""

    polynomial: int


@dataclass(frozen=True)
class Extension:
    """GF(p)[t]/(t^degree − w), with w in [1, p)."""

    p: int
    degree: int
    w: int

    @property
    def tails(self) -> tuple[tuple[int, ...], ...]:
        return ((self.w, *[0] * (self.degree - 1)),)


@dataclass(frozen=True)
class Tower:
    """Extensions of GF(p), each of the one before, by any irreducible polynomials.

    Each of `tails`, from the bottom, has the w_i of t^m = Σ w_i·t^i. They are integers of the field
    below, where Σ c_i·q^i stands for Σ c_i·t^i over a field of q elements.
    """

    p: int
    tails: tuple[tuple[int, ...], ...]

    @property
    def degree(self) -> int:
        return prod(map(len, self.tails))


FieldSpec: TypeAlias = Prime | Binary | Extension | Tower
