"""The operations, and what each means on integers. B stands for 2^bits.

A row of a product and a carry chain are single operations, since each is one piece of assembly.
"""

import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias, TypeVar

from fqgen.ir.places import Place
from fqgen.ir.types import Word
from fqgen.ir.values import Value, join, split

Operand: TypeAlias = Value | Place | tuple[Value, ...]
Sign: TypeAlias = Literal["+", "-"]
# What becomes of a chain's last carry: there is none, it is ignored, 0 or 1, 0 or B − 1.
Carry: TypeAlias = Literal["none", "drop", "bit", "mask"]


@dataclass(frozen=True, slots=True)
class Op:
    """`word` is the type that it computes in, and `detail` is what is fixed when it is recorded.

    Besides those with a meaning below, there are:

    - load, store, clear and same, on places; forget, which hides a place's contents from a compiler
    - copy and zero, on so many items of arrays; setting, a public value that a build may change
    - loop and when, which have a `body`, and call
    - claim, which only the interpreter checks; check and require, which FQ_VERIFY checks too
    - pin, by which a vector is computed before what follows
    - note, a comment; and asm, a statement that a back end has chosen
    - routine, all of a function's body as assembly, which is given the parameters
    """

    name: str
    word: Word
    results: tuple[Value, ...] = ()
    operands: tuple[Operand, ...] = ()
    detail: tuple[Any, ...] = ()
    body: tuple["Op", ...] = ()


def values_in(operands: Sequence[Operand]) -> Iterator[Value]:
    """With the indices of places."""
    for operand in operands:
        if isinstance(operand, Value):
            yield operand
        elif isinstance(operand, Place):
            yield from (step for step in (*operand.path, operand.start) if isinstance(step, Value))
        else:
            yield from operand


def walk(ops: Sequence[Op]) -> Iterator[Op]:
    for op in ops:
        yield op
        if op.body:
            yield from walk(op.body)


class BrokenBound(Exception):
    """A value exceeded what the program claimed for it."""


def signed(bits: int, x: int) -> int:
    return x - (x >> bits - 1 << bits)


@dataclass(frozen=True)
class WordOp:
    """One word from words. `meaning(bits, ...)` is taken modulo B.

    `bound` gives the result's from the operands, and is the meaning itself if that never falls as
    they grow. A last operand equal to `neutral` leaves the first unchanged.
    """

    meaning: Callable[..., int]
    bound: Callable[..., int] | None = None
    neutral: int | None = None
    commutes: bool = False


def _bitwise_bound(_: int, x: Value, y: Value) -> int:
    return min(x.max + y.max, (1 << (x.max | y.max).bit_length()) - 1)


def _difference_bound(bits: int, x: Value, y: Value) -> int:
    return x.max if x.constant and x.max >= y.max else 1 << bits


def _anything(bits: int, *_: Value) -> int:
    return 1 << bits


def _low(x: Value, bits: int) -> int:
    return min(x.max, (1 << bits) - 1)


def real(bits: int) -> float:
    """The double that has these 64 bits."""
    number: float = struct.unpack("<d", bits.to_bytes(8, "little"))[0]
    return number


def bits_of(number: float) -> int:
    return int.from_bytes(struct.pack("<d", number), "little")


def _on_doubles(meaning: Callable[..., float]) -> WordOp:
    return WordOp(lambda _, *words: bits_of(meaning(*map(real, words))), _anything)


def _fused(x: float, y: float, z: float) -> float:
    return float(Fraction(x) * Fraction(y) + Fraction(z))


WORD_OPS = {
    "add": WordOp(lambda _, x, y: x + y, None, 0, True),
    "sub": WordOp(lambda _, x, y: x - y, _difference_bound, 0),
    "mul": WordOp(lambda _, x, y: x * y, None, 1, True),
    "and": WordOp(lambda _, x, y: x & y, lambda _, x, y: min(x.max, y.max), None, True),
    "or": WordOp(lambda _, x, y: x | y, _bitwise_bound, 0, True),
    "xor": WordOp(lambda _, x, y: x ^ y, _bitwise_bound, 0, True),
    "shl": WordOp(lambda bits, x, y: x << min(y, bits), None, 0),
    "shr": WordOp(lambda _, x, y: x >> y, lambda _, x, y: x.max >> y.max * y.constant, 0),
    "sar": WordOp(lambda bits, x, y: signed(bits, x) >> y, _anything, 0),
    "min": WordOp(lambda _, x, y: min(x, y)),
    "less": WordOp(lambda _, x, y: int(x < y), lambda *_: 1),
    "below": WordOp(lambda _, x, y: -(x < y), _anything),  # A mask, in lanes.
    "log2": WordOp(lambda _, x: max(x.bit_length() - 1, 0)),  # Of a public value, rounded down.
    "equal": WordOp(lambda _, x, y: int(x == y), lambda *_: 1),
    # Division is for public values. `rest` is mod by subtraction, for small processors.
    "div": WordOp(lambda _, x, y: x // y, lambda _, x, y: x.max, 1),
    "mod": WordOp(lambda _, x, y: x % y, lambda _, x, y: y.max - 1),
    "rest": WordOp(lambda _, x, y: x % y, lambda _, x, y: y.max - 1),
    "mul_up": WordOp(lambda _, x, y: x * y),  # Its factors are of half the width.
    # The multipliers of vector units read only the low 32 or 52 bits of each factor.
    "mul32": WordOp(
        lambda _, x, y: x % 2**32 * (y % 2**32),
        lambda _, x, y: _low(x, 32) * _low(y, 32),
        commutes=True,
    ),
    # Only a whole routine can have this one.
    "mul32_signed": WordOp(
        lambda _, x, y: signed(32, x % 2**32) * signed(32, y % 2**32), _anything, commutes=True
    ),
    "mac52_low": WordOp(lambda _, t, x, y: t + x * y % 2**52, lambda _, t, x, y: t.max + 2**52),
    "mac52_high": WordOp(
        lambda _, t, x, y: t + (x % 2**52 * (y % 2**52) >> 52),
        lambda _, t, x, y: t.max + (_low(x, 52) * _low(y, 52) >> 52),
    ),
    # On the doubles that 64-bit words spell. Each rounds once, to the nearest.
    "fadd": _on_doubles(lambda x, y: x + y),
    "fsub": _on_doubles(lambda x, y: x - y),
    "fmul": _on_doubles(lambda x, y: x * y),
    "fmadd": _on_doubles(_fused),
    "fmsub": _on_doubles(lambda x, y, z: _fused(x, y, -z)),
    "fnmadd": _on_doubles(lambda x, y, z: _fused(-x, y, z)),
    "mask": WordOp(lambda _, bit: -bit, _anything),
    # Barriers: x itself, but a compiler forgets its value. `hide` also stays where it is written,
    # `conceal` may move, and `blur` is only for clang on small processors (see prelude.h).
    "hide": WordOp(lambda _, x: x),
    "conceal": WordOp(lambda _, x: x),
    "blur": WordOp(lambda _, x: x),
}

# name -> meaning(bits, operands..., details...), a list of results. These act on each lane alone.
LANEWISE: dict[str, Callable[..., list[int]]] = {}
# name -> meaning(word, operands..., details...), where a value is the list of its lanes.
ACROSS_LANES: dict[str, Callable[..., list[int]]] = {}
_F = TypeVar("_F", bound=Callable[..., list[int]])
_Ints: TypeAlias = Sequence[int]


def _entered(table: dict[str, Callable[..., list[int]]]) -> Callable[[_F], _F]:
    def enter(meaning: _F) -> _F:
        table[meaning.__name__] = meaning
        return meaning

    return enter


@_entered(LANEWISE)
def product(bits: int, x: int, y: int) -> list[int]:
    return split(x * y, bits, 2)


@_entered(LANEWISE)
def signed_mac(bits: int, total: _Ints, x: int, y: int) -> list[int]:
    """total + x·y in two words, all in two's complement."""
    return split(join(total, bits) + signed(bits, x) * signed(bits, y), bits, 2)


@_entered(LANEWISE)
def chain(bits: int, x: _Ints, y: _Ints, carry_in: int, sign: Sign, carry: Carry) -> list[int]:
    """x ± (y + carry_in) in as many words as each has, then the carry or borrow if it is kept."""
    result = join(x, bits) + (1 if sign == "+" else -1) * (join(y, bits) + carry_in)
    out = abs(result >> bits * len(x))
    if out and carry == "none":
        raise BrokenBound("a chain carried")
    kept = {"bit": [out], "mask": split(-out, bits, 1)}.get(carry, [])
    return split(result, bits, len(x)) + kept


@_entered(LANEWISE)
def row(bits: int, total: _Ints, x: _Ints, factor: int, extra: int, exact: bool) -> list[int]:
    """total + x·factor + extra, in len(total) ≥ len(x) words. If `exact`, it is known to fit."""
    result = join(total, bits) + join(x, bits) * factor + extra
    if exact and result >> bits * len(total):
        raise BrokenBound("a row carried")
    return split(result, bits, len(total))


@_entered(LANEWISE)
def add_squares(bits: int, cross: _Ints, x: _Ints, most: int) -> list[int]:
    """2·cross + the sum of x_i²·B^2i, which is at most `most`."""
    result = 2 * join(cross, bits) + join([word**2 for word in x], 2 * bits)
    if result > most:
        raise BrokenBound("a square is too large")
    return split(result, bits, -(-most.bit_length() // bits))


def _chosen(bits: int, mask: int) -> bool:
    if mask not in (0, (1 << bits) - 1):
        raise BrokenBound("a mask is neither 0 nor all ones")
    return bool(mask)


@_entered(LANEWISE)
def select(bits: int, mask: int, x: _Ints, y: _Ints) -> list[int]:
    return list(y if _chosen(bits, mask) else x)


@_entered(LANEWISE)
def swap(bits: int, mask: int, x: _Ints, y: _Ints) -> list[int]:
    return [*y, *x] if _chosen(bits, mask) else [*x, *y]


@_entered(LANEWISE)
def add_if(bits: int, mask: int, x: _Ints, y: _Ints) -> list[int]:
    return split(join(x, bits) + join(y, bits) * _chosen(bits, mask), bits, len(y))


@_entered(LANEWISE)
def difference_or(bits: int, x: _Ints, y: _Ints, other: _Ints) -> list[int]:
    """`other` if x < y, else as many low words of x − y."""
    difference = join(x, bits) - join(y, bits)
    return list(other) if difference < 0 else split(difference, bits, len(other))


@_entered(LANEWISE)
def lift(_: int, x: int, y: int, modulus: int) -> list[int]:
    """x − y mod the modulus, where adding that once is enough."""
    if not -modulus <= x - y < modulus:
        raise BrokenBound("a difference is too far from 0")
    return [(x - y) % modulus]


@_entered(LANEWISE)
def divsteps(bits: int, f: int, g: int, zeta: int, count: int) -> list[int]:
    """Division steps on signed words, for an odd f: see algorithms/divsteps.py."""
    f, g, zeta = (signed(bits, each) for each in (f, g, zeta))
    for _ in range(count):
        if zeta < 0 and g % 2:
            f, g, zeta = g, (g - f) // 2, -2 - zeta
        else:
            g, zeta = (g + g % 2 * f) // 2, zeta - 1
    return [each % (1 << bits) for each in (f, g, zeta)]


@_entered(ACROSS_LANES)
def convert(word: Word, x: _Ints) -> list[int]:
    """To another width, or from one lane to all."""
    return [lane & word.ones for lane in x] * (word.lanes // len(x))


@_entered(ACROSS_LANES)
def gather(_: Word, *words: _Ints) -> list[int]:
    return [word[0] for word in words]


@_entered(ACROSS_LANES)
def lane(_: Word, x: _Ints, index: int) -> list[int]:
    return [x[index]]


@_entered(ACROSS_LANES)
def shuffle(_: Word, x: _Ints, y: _Ints, pattern: _Ints) -> list[int]:
    return [[*x, *y][index] for index in pattern]


@_entered(ACROSS_LANES)
def recut(word: Word, x: _Ints) -> list[int]:
    """The same bits as lanes of another width, the low ones first."""
    return split(join(x, word.bits * word.lanes // len(x)), word.bits, word.lanes)


@_entered(ACROSS_LANES)
def clmul(_: Word, x: _Ints, y: _Ints, x_lane: int, y_lane: int) -> list[int]:
    """The carry-less product of a lane of each, in two lanes of 64 bits."""
    result = 0
    for bit in range(64):
        result ^= (x[x_lane] >> bit & 1) * y[y_lane] << bit
    return split(result, 64, 2)
