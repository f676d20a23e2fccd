"""The types of values and of memory."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias


@dataclass(frozen=True)
class Word:
    """An unsigned integer that wraps at 2^bits, in each of `lanes` lanes.

    `kind` says what holds it: an integer of just that width, a double that is never rounded, or
    one of the three types whose width C leaves open. A `void` byte is only ever pointed to.
    """

    bits: int
    lanes: int = 1
    kind: Literal["exact", "double", "size", "unsigned", "int", "void"] = "exact"

    @property
    def ones(self) -> int:
        return (1 << self.bits) - 1

    @property
    def scalar(self) -> "Word":
        return Word(self.bits, 1, self.kind)


@dataclass(frozen=True)
class Array:
    """A parameter's array may leave its length to the caller."""

    item: "Type"
    count: int | None = None


@dataclass(frozen=True, eq=False)
class Record:
    name: str
    doc: str
    members: Mapping[str, "Type"]


Type: TypeAlias = Word | Array | Record

U8, U16, U32, U64 = map(Word, (8, 16, 32, 64))
DOUBLE = Word(53, kind="double")
SIZE = Word(64, kind="size")
UNSIGNED = Word(32, kind="unsigned")
INT = Word(32, kind="int")
VOID = Word(8, kind="void")


def scalars(kind: Type) -> int:
    """How many integers it holds, counting each lane."""
    if isinstance(kind, Word):
        return kind.lanes
    if isinstance(kind, Array):
        assert kind.count is not None
        return kind.count * scalars(kind.item)
    return sum(map(scalars, kind.members.values()))


def size_in_bytes(kind: Type) -> int:
    """For a type that is made of one kind of word, and so has no padding."""
    if isinstance(kind, Word):
        return kind.lanes * kind.bits // 8
    if isinstance(kind, Array):
        assert kind.count is not None
        return kind.count * size_in_bytes(kind.item)
    return sum(map(size_in_bytes, kind.members.values()))
