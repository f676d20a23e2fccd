"""An extension of degree 4 over p < 2^31, with an element's coordinates across lanes."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

from fqgen.arith.towers import Constants
from fqgen.fields.extension.unrolled import Extension
from fqgen.fields.field import Field, Term
from fqgen.fields.layout import Program
from fqgen.fields.prime.one_word import OneWord
from fqgen.fields.signatures import SIGNATURES
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Callee, Function
from fqgen.ir.places import Place
from fqgen.ir.types import U32, Array, Record, Word
from fqgen.ir.values import Value

LANES = 4
_VECTOR = Word(32, LANES)
_OWN = frozenset({"add", "sub", "neg", "mul", "sqr", "opaque", "copy", "product", "square"})


class Across(Field[Value]):
    """`plain` is the same field in scalars, which does whatever gains nothing from lanes."""

    label, word, mul_size = "across", _VECTOR, 40
    offers = Extension.offers

    def __init__(self, plain: Extension) -> None:
        self.plain, self.constants = plain, plain.constants
        self.characteristic, self.order = plain.characteristic, plain.order
        self.radix_bits, self.each = 32, OneWord(plain.characteristic, _VECTOR, "montgomery")

    @property
    def lanes(self) -> int:
        return 1

    @property
    def integer_word(self) -> Word:
        return U32

    @property
    def constants_of(self) -> Constants:
        return self.plain.constants_of

    @cached_property
    def element(self) -> Record:
        doc = "Lane i has coordinate i, as -c * 2^32 mod p."
        return Record("across_elt", doc, {"v": Array(_VECTOR, 1)})

    def load(self, code: Builder, place: Place, magnitude: int = 1) -> Value:
        return self.each.load(code, place)

    def store(self, code: Builder, place: Place, x: Value, magnitude: int = 1) -> None:
        self.each.store(code, place, x)

    def _held(self, code: Builder, coordinates: Sequence[int]) -> Value:
        return code.gather(_VECTOR, [*map(self.each.held, coordinates)])

    def constant(self, code: Builder, value: int) -> Value:
        return self._held(code, self.constants_of.coordinates(value))

    def add(self, code: Builder, x: Value, y: Value) -> Value:
        return self.each.add(code, x, y)

    def sub(self, code: Builder, x: Value, y: Value) -> Value:
        return self.each.sub(code, x, y)

    def _column(self, code: Builder, x: Value, j: int) -> Value:
        """x times unit j. Each lane is a sum of multiples of x's lanes, picked in rounds."""
        tower, each = self.constants_of, self.each
        images = [tower.mul(tower.unit(i), tower.unit(j)) for i in range(LANES)]
        rows = [[(c, i) for i, c in enumerate(row) if c] for row in zip(*images, strict=True)]
        total = None
        for picks in zip(
            *([*row, *[(0, 0)] * LANES][: max(map(len, rows))] for row in rows), strict=True
        ):
            factors = sorted({c for c, _ in picks}, reverse=True)
            multiples = [each.scale(code, x, c) if c else code.value(0) for c in factors]
            found = multiples[0]
            for rank, (factor, source) in enumerate(zip(factors, multiples, strict=True)):
                if rank or len(factors) == 1:
                    kept = [lane if rank > 1 else i for lane, (_, i) in enumerate(picks)]
                    pattern = [
                        LANES + i if c == factor else k
                        for (c, i), k in zip(picks, kept, strict=True)
                    ]
                    found = code.shuffle(found, source, pattern)
            total = found if total is None else each.add(code, total, found)
        assert total
        return total

    def mul(self, code: Builder, x: Value, y: Value) -> Value:
        terms: list[Term[Value]] = [
            (1, self._column(code, x, j) if j else x, code.shuffle(y, y, [j] * LANES))
            for j in range(LANES)
        ]
        return self.each.dot(code, terms)

    def program(self, name: str) -> Program:
        return (
            super().program(name)
            if name in _OWN
            else partial(self._in_scalars, self.plain.function(name))
        )

    def in_scalars(self, name: str, function: Callee) -> Function:
        return self.define(
            name, partial(self._in_scalars, function), SIGNATURES[name].doc, "static"
        )

    def _in_scalars(self, function: Callee, code: Builder, *given: Any) -> None:
        arguments, written = list(given), []
        for at, each in enumerate(given):
            if isinstance(each, Place) and each.type is self.element:
                arguments[at] = self.plain.local(code, "plain")
                words = arguments[at].viewed(U32)
                if each.storage.role != "out":
                    code.store(words[0], code.load(each["v"][0]))
                written += [(each, words)] * (each.storage.role != "in")
        code.call(function, *arguments)
        for each, words in written:
            code.store(each["v"][0], code.load(words[0], lanes=LANES))
