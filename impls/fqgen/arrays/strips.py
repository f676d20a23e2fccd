"""A strip is a run of neighbouring elements of an array, which are computed on at once."""

from collections.abc import Sequence
from typing import Any

from fqgen.arrays.shuffles import load_columns, store_columns
from fqgen.fields.extension.unrolled import Extension
from fqgen.fields.field import AnyField, Called
from fqgen.fields.prime.one_word import OneWord
from fqgen.ir.builder import Builder
from fqgen.ir.places import Place
from fqgen.ir.types import U64, Word


class Strip:
    """This one is a single element of any field. `ops` computes on strips, in the type `word`."""

    abreast = 1  # How many are worth interleaving.

    def __init__(self, field: AnyField) -> None:
        self.field, self.element = field, field.element
        self.ops: AnyField = Called(field)
        self.word = U64

    @property
    def lanes(self) -> int:
        return self.word.lanes

    def load(self, code: Builder, array: Place) -> Any:
        return code.load(array[0])

    def store(self, code: Builder, array: Place, x: Any) -> None:
        code.store(array[0], x)

    def spread(self, code: Builder, array: Place) -> Any:
        """The first element, in every lane."""
        return self.load(code, array)

    def mul(self, code: Builder, x: Any, y: Any) -> Any:
        """What depends on x alone is done first, so it can leave a loop."""
        return self.ops.mul(code, x, y)


class Packed(Strip):
    """A prime of one word, with an element in each lane."""

    abreast = 4

    def __init__(self, field: OneWord, word: Word) -> None:
        super().__init__(field)
        self.word, self.most = word, field.p - 1
        self.ops = OneWord(field.p, word, field.reduction)

    def load(self, code: Builder, array: Place) -> Any:
        return code.load(array.viewed(self.word.scalar)[0], self.most, self.lanes)

    def store(self, code: Builder, array: Place, x: Any) -> None:
        code.store(array.viewed(self.word.scalar)[0], x)

    def spread(self, code: Builder, array: Place) -> Any:
        return code.convert(code.load(array[0]["v"][0], self.most), self.word)


class PackedExtension(Strip):
    """A vector for each coordinate. Which element is in which lane is left open."""

    def __init__(self, field: Extension, base: Packed) -> None:
        super().__init__(field)
        self.word, self.base, self.ops = base.word, base, base.ops
        for tail in field.constants_of.tails:
            self.ops = Extension(self.ops, len(tail), *tail)

    def _nested(self, columns: Sequence[Any]) -> Any:
        for size in map(len, self.field.constants_of.tails):
            columns = [tuple(columns[at : at + size]) for at in range(0, len(columns), size)]
        return columns[0]

    def load(self, code: Builder, array: Place) -> Any:
        rows = array.viewed(self.word.scalar)
        columns = load_columns(code, self.word, rows, self.field.total, in_order=False)
        return self._nested([column.at_most(self.base.most) for column in columns])

    def store(self, code: Builder, array: Place, x: Any) -> None:
        while isinstance(x[0], tuple):
            x = [part for coefficient in x for part in coefficient]
        store_columns(code, self.word, array.viewed(self.word.scalar), x)

    def spread(self, code: Builder, array: Place) -> Any:
        flat = array.viewed(self.base.element)
        return self._nested(
            [self.base.spread(code, flat.onward(i)) for i in range(self.field.total)]
        )
