"""An element as words that are the same for equal elements, in a field's quickest way."""

from collections.abc import Iterator

from fqgen.fields.binary.base import BinaryField
from fqgen.fields.extension.quotient import Quotient
from fqgen.fields.field import AnyField, Called
from fqgen.fields.prime.base import PrimeField
from fqgen.ir.builder import Builder
from fqgen.ir.places import Place
from fqgen.ir.values import split


class Canonical:
    """They are `size` words of type `word`, and all 0 just for the element 0."""

    def __init__(self, field: AnyField) -> None:
        self.field, self.word = field, field.integer_word
        part = field.prime if isinstance(field, Quotient) else field
        self.part = part.field if isinstance(part, Called) else part
        self.parts = field.total if isinstance(field, Quotient) else 1
        self.size = self.parts * self.part.integer_words
        self._form = "words" if isinstance(self.part, PrimeField | BinaryField) else "integer"

    def _each(self, code: Builder, a: Place, words: Place) -> Iterator[tuple[Place, Place]]:
        if self.parts == 1:
            yield a, words
        else:
            for i in code.loop(self.parts):
                yield self.field.flat(a)[i], words.onward(i * self.part.integer_words)

    def room(self, code: Builder) -> Place:
        return code.local("w", self.word, self.size)

    def words(self, code: Builder, a: Place) -> Place:
        for part, words in self._each(code, a, found := self.room(code)):
            self.part.call(code, f"to_{self._form}", words, part)
        return found

    def read(self, code: Builder, r: Place, found: Place) -> None:
        for part, words in self._each(code, r, found):
            self.part.call(code, f"from_{self._form}", part, words)

    def constant(self, value: int) -> list[int]:
        """Those of the element with that integer."""
        part, found = self.part, []
        for _ in range(self.parts):
            value, digit = divmod(value, part.order)
            held = part.held(digit) if isinstance(part, PrimeField) else digit
            found += split(held, self.word.bits, part.integer_words)
        return found
