"""What a kernel is asked for: a field and a machine."""

from dataclasses import dataclass
from typing import TypeAlias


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


FieldSpec: TypeAlias = Prime | Binary | Extension


@dataclass(frozen=True)
class Machine:
    """`arch` is x86_64, aarch64, portable or a small target's name.

    `features` are named as in /proc/cpuinfo. They decide which variants are worth listing; a header
    tests the compiler's own macros and falls back to portable C.
    """

    arch: str
    word_bits: int = 64
    features: frozenset[str] = frozenset()
