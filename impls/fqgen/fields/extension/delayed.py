"""A tower over a prime of several words, whose product is reduced once for each coordinate."""

from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

from fqgen.fields.extension.lifted import Lifted, combination
from fqgen.fields.extension.unrolled import Extension
from fqgen.fields.field import Called, Field
from fqgen.fields.layout import Program
from fqgen.fields.prime.saturated import Saturated
from fqgen.fields.signatures import WIDE
from fqgen.ir.builder import Builder, define
from fqgen.ir.functions import Function, Linkage
from fqgen.ir.places import Place, Storage
from fqgen.ir.types import Array, Record
from fqgen.ir.values import Number

_TERMS = 1024


class Delayed(Extension):
    """`base` is the prime field or another of these. Anything but a product is left to that."""

    def __init__(self, base: Field[Any], degree: int, *tail: int) -> None:
        super().__init__(Called(base), degree, *tail, karatsuba=True)
        self.form: Saturated = base.form if isinstance(base, Delayed) else _saturated(base)
        self.inlines_products = False
        self.offers |= {"add_t"} if degree == 2 and self.tail[1] == 0 else set()
        if self.constants_of.tails == ((self.characteristic - 1, 0),):
            self.offers |= WIDE | {"sub_wide", "add_t_wide"}
            self.wide_terms = _TERMS

    def _product(self, square: bool) -> Lifted:
        tower, form = replace(self.constants_of, lifted=True), self.form
        return Lifted(form, tower, (form.limit + 1) // form.p, square)

    def _offset(self, low: int) -> int:
        return -(low // self.form.p) * self.form.p

    def _element(self, code: Builder, x: Number, low: int, high: int, size: int) -> Number:
        """For x in two's complement, within those bounds."""
        form, offset = self.form, self._offset(low)
        x = code.claim(code.wrapping("+", x, code.constant(offset), size), high + offset)
        return form.reduce(code, x)

    def _reducer(self, low: int, high: int, size: int) -> Function:
        form = self.form

        def program(code: Builder, r: Place, a: Place) -> None:
            form.store(
                code, r, self._element(code, code.number(code.load_words(a, size)), low, high, size)
            )

        parameters = [Storage("r", form.element, "out"), Storage("a", Array(form.word), "in")]
        doc = "The coordinate for a number in two's complement."
        return define("reduce_signed", doc, form.word, parameters, program, "called")

    def write_mul(self, code: Builder, r: Place, *operands: Place) -> None:
        how, form = self._product(square=len(operands) == 1), self.form
        given, flat = [self.flat(each) for each in operands], self.flat(r)
        low, high = min(low for low, _ in how.ranges), max(high for _, high in how.ranges)
        size = max(code.size(high + self._offset(low)), 2 * form.words)
        if how.is_complex_square:
            pairs = [how.operands(code, index, *given) for index in (0, 1)]
            most = how.parts[0][1].times * form.p - 1
            bounds = (most, most), (most, form.limit)
            results = [
                form.mul(
                    code, *(code.load_number(z[0]["v"], n) for z, n in zip(pair, ns, strict=True))
                )
                for pair, ns in zip(pairs, bounds, strict=True)
            ]
            for k, result in enumerate(results):
                form.store(code, flat[k], result)
        elif self.total == 2:
            for k, terms in enumerate(how.terms(code, size, *given)):
                x = combination(code, terms, how.known(size), size)
                form.store(code, flat[k], self._element(code, x, *how.ranges[k], size))
        else:
            wide = code.local("wide", Array(form.word, size), self.total)
            how.write(code, wide, size, *given)
            reducer = self._reducer(low, high, size)
            for i in code.loop(self.total):
                code.call(reducer, flat[i], wide[i])

    write_sqr = write_mul

    @cached_property
    def _wide_range(self) -> tuple[int, int]:
        """The most that a coordinate's magnitude may be, and its words."""
        ends = (
            end for square in (False, True) for each in self._product(square).ranges for end in each
        )
        most = _TERMS * max(map(abs, ends))
        return most, Builder(self.word).size(most + self._offset(-most))

    @cached_property
    def wide(self) -> Record | None:
        if not self.wide_terms:
            return None
        doc = f"Sums and differences of up to {_TERMS} unreduced products, in two's complement."
        coordinates = Array(Array(self.word, self._wide_range[1]), 2)
        return Record(f"{self.label}_wide", doc, {"c": coordinates})

    def program(self, name: str) -> Program:
        if name == "opaque_wide":
            return lambda code, a: code.effect("forget", a)
        if name == "opaque" and self.total * self.form.words > self.most_pinned:
            return lambda code, a: code.effect("forget", a)
        return super().program(name)

    def define(
        self, name: str, program: Program, doc: str = "", linkage: Linkage | None = None
    ) -> Function:
        if name in ("mul", "sqr") and self.total > 2:
            return replace(super().define(name, program, doc, "called"), whole=True)
        return super().define(name, program, doc, linkage)

    def write_mul_wide(self, code: Builder, r: Place, *operands: Place) -> None:
        how, size = self._product(square=len(operands) == 1), self._wide_range[1]
        how.write(code, r["c"], size, *map(self.flat, operands))
        for k, i in product(range(2), range(how.words(size), size)):
            code.store(r["c"][k][i], 0)

    write_sqr_wide = write_mul_wide

    def _write_sums(
        self, code: Builder, r: Place, a: Place, b: Place, *signs: tuple[int, int]
    ) -> None:
        """Each of `signs` has a factor, and the coordinate of b that it is for."""
        size = self._wide_range[1]
        crossed = signs[0][1] == 1  # Then r may be b, which the second sum still needs.
        spare = code.local("spare", self.word, size)
        for k, (sign, source) in enumerate(signs):
            x = combination(code, [(1, a["c"][k]), (sign, b["c"][source])], size, size)
            code.store_number(spare if crossed and not k else r["c"][k], x, size)
        if crossed:
            code.store_words(r["c"][0], code.load_words(spare, size))

    def write_add_wide(self, code: Builder, r: Place, a: Place, b: Place) -> None:
        self._write_sums(code, r, a, b, (1, 0), (1, 1))

    def write_sub_wide(self, code: Builder, r: Place, a: Place, b: Place) -> None:
        self._write_sums(code, r, a, b, (-1, 0), (-1, 1))

    def write_add_t_wide(self, code: Builder, r: Place, a: Place, b: Place) -> None:
        self._write_sums(code, r, a, b, (-1, 1), (1, 0))

    def write_reduce(self, code: Builder, r: Place, a: Place) -> None:
        most, size = self._wide_range
        reducer = self._reducer(-most, most, size)
        for k in range(2):
            code.call(reducer, r["c"][k], a["c"][k])


def _saturated(field: Field[Any]) -> Saturated:
    assert isinstance(field, Saturated)
    return field
