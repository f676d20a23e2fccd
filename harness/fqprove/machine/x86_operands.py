"""The operands of x86-64 instructions, from Intel's syntax."""

import re
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

from fqprove.machine.processor import Unmodelled

_SIZES = {
    "": 0, "byte": 8, "word": 16, "dword": 32, "qword": 64,
    "xmmword": 128, "ymmword": 256, "zmmword": 512,
}  # fmt: skip
_NUMBER = re.compile(r"-?(0x[0-9a-f]+|\d+)")
_MEMORY = re.compile(r"(?:(\w+) ptr )?(fs:)?\[([^]]+)\](?:\{1to(\d+)\})?")
_MASKED_MASK = re.compile(r"(k[0-7]) \{(k[1-7])\}")
_VECTOR = re.compile(r"([xyz])mm(\d+)(?: \{(k[1-7])\}( \{z\})?)?")


@dataclass(frozen=True)
class Register:
    name: str  # Of the whole.
    bits: int
    start: int = 0
    mask: str = ""  # For a comparison's result: the register that says which bits may be set.

    @property
    def is_mask(self) -> bool:
        return self.name.startswith("k")


@dataclass(frozen=True)
class Vector:
    number: int
    bits: int
    mask: str = ""  # The register that says which lanes are written.
    zeroing: bool = False  # Whether the others become 0.


@dataclass(frozen=True)
class Immediate:
    value: int
    bits: int = 0


@dataclass(frozen=True)
class Address:
    bits: int
    terms: tuple[tuple[str, int], ...]  # Registers, `rip` and `fs`, with their scales.
    displacement: int
    copies: int = 1  # In a broadcast.


Operand: TypeAlias = Register | Vector | Immediate | Address


def _registers() -> dict[str, Register]:
    spellings = {f"r{x}x": (f"e{x}x", f"{x}x", f"{x}l") for x in "abcd"}
    spellings |= {f"r{x}": (f"e{x}", x, f"{x}l") for x in ("si", "di", "bp", "sp")}
    spellings |= {f"r{i}": (f"r{i}d", f"r{i}w", f"r{i}b") for i in range(8, 16)}
    found = {f"{x}h": Register(f"r{x}x", 8, 8) for x in "abcd"}
    for whole, parts in spellings.items():
        found |= {name: Register(whole, 64 >> i) for i, name in enumerate((whole, *parts))}
    return found | {f"k{i}": Register(f"k{i}", 64) for i in range(8)}


REGISTERS = _registers()


def _address(size: str, segment: str, inside: str, copies: int) -> Address:
    terms, displacement = [("fs", 1)] if segment else [], 0
    for term in inside.replace(" - ", " + -").split(" + "):
        name, _, scale = term.partition("*")
        if _NUMBER.fullmatch(term):
            displacement += int(term, 0)
        elif name == "rip" or (name in REGISTERS and REGISTERS[name].bits == 64):
            terms.append((name, int(scale or 1)))
        else:
            raise Unmodelled
    return Address(_SIZES[size], tuple(terms), displacement, copies)


def _operand(text: str) -> Operand:
    if text in REGISTERS:
        return REGISTERS[text]
    if _NUMBER.fullmatch(text):
        return Immediate(int(text, 0))
    if found := _MASKED_MASK.fullmatch(text):
        return Register(found[1], 64, mask=found[2])
    if found := _VECTOR.fullmatch(text):
        return Vector(int(found[2]), 128 << "xyz".index(found[1]), found[3] or "", bool(found[4]))
    if (found := _MEMORY.fullmatch(text)) and (found[1] or "") in _SIZES:
        return _address(found[1] or "", found[2], found[3], int(found[4] or 1))
    raise Unmodelled


@cache
def parse(text: str) -> tuple[Operand, ...]:
    return tuple(map(_operand, text.split(", "))) if text else ()
