"""The operands of AArch64 instructions, from their text."""

import re
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

from fqprove.machine.processor import Unmodelled

BITS = {"b": 8, "h": 16, "s": 32, "d": 64, "q": 128}

_GENERAL = re.compile(r"([xw])(\d+|zr)")
_SCALAR = re.compile(r"([bhsdq])(\d+)")
_VECTOR = re.compile(r"v(\d+)\.(\d*)([bhsdq])(?:\[(\d+)\])?")
_NUMBER = re.compile(r"#(-?(?:0x[0-9a-f]+|[1-9]\d*)|0+)")
_MODIFIER = re.compile(r"(lsl|lsr|asr|ror|[us]xt[bhwx])(?: #(\w+))?")
_PIECE = re.compile(r"\[[^]]*\]!?(?=,|$)|\{[^}]*\}(?:\[\d+\])?|[^, ][^,]*")


@dataclass(frozen=True)
class Register:
    name: str  # Of the whole; `xzr` and `sp` too.
    bits: int


@dataclass(frozen=True)
class Vector:
    """`count` lanes of `bits` each, from the lane `index`."""

    number: int
    bits: int
    count: int = 1
    index: int | None = None


@dataclass(frozen=True)
class Immediate:
    value: int


@dataclass(frozen=True)
class Modifier:
    """A shift or an extension of the operand before it."""

    kind: str
    amount: int


@dataclass(frozen=True)
class Address:
    parts: tuple["Operand", ...]
    written_back: bool


Operand: TypeAlias = Register | Vector | Immediate | Modifier | Address | tuple[Vector, ...] | str


def _vector(text: str) -> Vector:
    if not (found := _VECTOR.fullmatch(text)):
        raise Unmodelled
    number, count, size, index = found.groups()
    return Vector(int(number), BITS[size], int(count or 1), None if index is None else int(index))


def _operand(text: str) -> Operand:
    if text in ("sp", "wsp"):
        return Register("sp", 64 if text == "sp" else 32)
    if found := _GENERAL.fullmatch(text):
        return Register(f"x{found[2]}", 64 if found[1] == "x" else 32)
    if found := _SCALAR.fullmatch(text):
        return Vector(int(found[2]), BITS[found[1]])
    if found := _NUMBER.fullmatch(text):
        return Immediate(int(found[1], 0))
    if found := _MODIFIER.fullmatch(text):
        return Modifier(found[1], int(found[2] or "0", 0))
    if text.startswith("["):
        return Address(parse(text.rstrip("!")[1:-1]), text.endswith("!"))
    if text.startswith("{"):
        inside, _, index = text[1:].partition("}")
        return tuple(_vector(each.strip() + index) for each in inside.split(","))
    return text if re.fullmatch("[a-z]{2}", text) else _vector(text)


@cache
def parse(text: str) -> tuple[Operand, ...]:
    return tuple(map(_operand, _PIECE.findall(text)))
