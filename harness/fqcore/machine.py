"""The processor that code is written for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Machine:
    """`arch` is x86_64, aarch64, all (for both), portable or a small target's name.

    `features` are named as in /proc/cpuinfo. They decide which variants are worth listing; a header
    tests the compiler's own macros and falls back to portable C.
    """

    arch: str
    word_bits: int = 64
    features: frozenset[str] = frozenset()
