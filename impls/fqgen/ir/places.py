"""Memory: parameters, local variables and tables, and the places within them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

from fqgen.ir.types import Array, Record, Type, Word
from fqgen.ir.values import Index

# A parameter is a word by value, or a pointer that is read, written or both.
Role: TypeAlias = Literal["value", "in", "out", "both", "local", "table"]


@dataclass(frozen=True, eq=False)
class Storage:
    """`max` bounds a parameter that is given by value, and `contents` are a table's."""

    name: str
    type: Type
    role: Role
    secret: bool = True
    max: int | None = None
    contents: Sequence[int] = ()

    @property
    def place(self) -> "Place":
        return Place(self, (), self.type)


@dataclass(frozen=True, slots=True)
class Place:
    """`place[i]` is an item of an array, and `place["v"]` a member of a record.

    An Array in the path says that the memory from there on is viewed as that.
    """

    storage: Storage
    path: tuple[str | Index | Array, ...]
    type: Type
    start: Index = 0

    def __getitem__(self, step: str | Index) -> "Place":
        if isinstance(step, str):
            assert isinstance(self.type, Record)
            return Place(self.storage, (*self.path, step), self.type.members[step])
        assert isinstance(self.type, Array)
        return Place(self.storage, (*self.path, self.start + step), self.type.item)

    def onward(self, start: Index) -> "Place":
        """The array from that item on."""
        assert isinstance(self.type, Array)
        return Place(self.storage, self.path, Array(self.type.item), self.start + start)

    def viewed(self, item: Type) -> "Place":
        """The memory from here on, as an array of another type."""
        if isinstance(self.type, Array) and self.type.item == item:
            return self
        first = self[0] if isinstance(self.type, Array) and self.start != 0 else self
        return Place(self.storage, (*first.path, Array(item)), Array(item))


def table(name: str, word: Word, contents: Sequence[int]) -> Place:
    """Public constants. Equal tables are one."""
    return _table(name, word.scalar, tuple(contents)).place


@lru_cache(maxsize=256)
def _table(name: str, word: Word, contents: tuple[int, ...]) -> Storage:
    return Storage(name, Array(word, len(contents)), "table", secret=False, contents=contents)


def given(name: str, word: Word, most: int | None = None) -> Storage:
    """A parameter that is a secret word."""
    return Storage(name, word, "value", max=most)


def public(name: str, word: Word, most: int | None = None) -> Storage:
    """A parameter that is a word on which the time may depend."""
    return Storage(name, word, "value", secret=False, max=most)
