"""An extension whose products are written out.

Under a binomial t^m − w, a subfield of degree d is F[u]/(u^d − w) with u = t^(m/d), so its
elements are shorter tuples with the same w, and the same formulas serve.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import Any, TypeAlias

from fqgen.fields.extension.quotient import Quotient
from fqgen.fields.field import Field, Term
from fqgen.fields.signatures import WIDE
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function, Linkage
from fqgen.ir.places import Place
from fqgen.ir.types import Array, Record
from fqgen.ir.values import Value

Element: TypeAlias = tuple[Any, ...]  # The coefficients, constant first.
Product: TypeAlias = tuple[int, int, Sequence[Any], Sequence[Any]]  # sign·t^shift·a·b

_ANY_NUMBER = 1 << 30
_MOST_INLINED = 250  # Instructions in a product.
_MOST_PINNED_WIDE = 4


class Extension(Quotient[Element]):
    def __init__(self, base: Field[Any], degree: int, *tail: int, karatsuba: bool = False) -> None:
        super().__init__(base, degree, *tail)
        self.karatsuba = karatsuba
        self.delays = base.wide_terms >= _ANY_NUMBER  # Then products of coefficients are cheap.
        self.mul_size = degree * (degree + 1) * base.mul_size * 2 // 3
        if self.delays:
            self.offers |= WIDE
            self.wide_terms, self.mul_size = base.wide_terms, 3 * self.total * (self.total + 2)
        self.inlines_products = self.mul_size < _MOST_INLINED

    @cached_property
    def wide(self) -> Record | None:
        if not self.delays or self.base.wide is None:
            return None
        doc = "An unreduced product, or the sum of any number."
        return Record(f"{self.label}_wide", doc, {"c": Array(self.base.wide, self.degree)})

    def _parts(self, place: Place) -> list[Place]:
        return [place["c"][i] for i in range(self.degree)]

    def load(self, code: Builder, place: Place, magnitude: int = 1) -> Element:
        return tuple(self.base.load(code, part) for part in self._parts(place))

    def store(self, code: Builder, place: Place, x: Element, magnitude: int = 1) -> None:
        for part, coefficient in zip(self._parts(place), x, strict=True):
            self.base.store(code, part, coefficient)

    def load_wide(self, code: Builder, place: Place) -> Element:
        return tuple(self.base.load_wide(code, part) for part in self._parts(place))

    def store_wide(self, code: Builder, place: Place, x: Element) -> None:
        for part, coefficient in zip(self._parts(place), x, strict=True):
            self.base.store_wide(code, part, coefficient)

    def constant(self, code: Builder, value: int) -> Element:
        return tuple(self.base.constant(code, digit) for digit in self.digits(value))

    def _each(self, code: Builder, name: str, *operands: Element) -> Element:
        return tuple(map(partial(self.base.operate, code, name), *operands))

    def add(self, code: Builder, x: Element, y: Element) -> Element:
        return self._each(code, "add", x, y)

    def sub(self, code: Builder, x: Element, y: Element) -> Element:
        return self._each(code, "sub", x, y)

    def neg(self, code: Builder, x: Element) -> Element:
        return self._each(code, "neg", x)

    def add_wide(self, code: Builder, x: Element, y: Element) -> Element:
        return self._each(code, "add_wide", x, y)

    def reduce(self, code: Builder, x: Element) -> Element:
        return self._each(code, "reduce", x)

    def scale(self, code: Builder, x: Element, factor: int) -> Element:
        return tuple(self.base.scale(code, coefficient, factor) for coefficient in x)

    def mul_small(self, code: Builder, x: Element, k: Value) -> Element:
        return tuple(self.base.small_multiple(code, coefficient, k) for coefficient in x)

    def _fold(self, code: Builder, c: list[Any]) -> Element:
        """The remainder of a polynomial. None stands for 0."""
        while len(c) > self.degree:
            top = c.pop()
            for i, w in enumerate(self.tail, len(c) - self.degree):
                c[i] = self.base.add_product(code, c[i], top, w) if w else c[i]
        return tuple(c)

    def add_product(self, code: Builder, x: Element | None, y: Element, value: int) -> Element:
        """Coefficient by coefficient, since a modulus's constants tend to be sparse and small."""
        c: list[Any] = list(x or [None] * self.degree)
        for digit in self.digits(value):
            if digit:
                c = [self.base.add_product(code, u, v, digit) for u, v in zip(c, y, strict=True)]
            y = self._fold(code, [None, *y])
        return tuple(c)

    def add_t(self, code: Builder, x: Element, y: Element) -> Element:
        shifted = (self.base.add(code, u, v) for u, v in zip(x[1:], y, strict=False))
        return self._fold(code, [x[0], *shifted, y[-1]])

    def _times_w(self, code: Builder, x: Any) -> tuple[int, Any]:
        """w·x, as an integer factor and a coefficient."""
        if self.w < self.characteristic:
            return self.w, x
        return 1, self.base.add_product(code, None, x, self.w)

    def columns(self, code: Builder, *products: Product) -> list[list[Term[Any]]]:
        """The terms of each coefficient in the sum of the products."""
        degree = len(products[0][2])
        result: list[list[Term[Any]]] = [[] for _ in range(degree)]
        for sign, shift, a, b in products:
            if not self.is_binomial:
                for j, y in enumerate([None] * shift + list(b)):
                    a = self._fold(code, [None, *a]) if j else a
                    for column, x in zip(result, a, strict=True):
                        column += [] if y is None else [(sign, x, y)]
                continue
            for i, coefficient in enumerate(a):
                for j, y in enumerate(b):
                    wraps, place = divmod(i + j + shift, degree)
                    factor, x = sign, coefficient
                    for _ in range(wraps):
                        w, x = self._times_w(code, x)
                        factor *= w
                    result[place].append((factor, x, y))
        return result

    def wide_dot(self, code: Builder, terms: Iterable[Term[Element]]) -> Element:
        """Each coordinate is one sum, through all the levels below."""
        products = ((c, 0, x, y) for c, x, y in self.merged(terms))
        return tuple(self.base.wide_dot(code, each) for each in self.columns(code, *products))

    def dot(self, code: Builder, terms: Iterable[Term[Element]]) -> Element:
        if not self.delays:
            return super().dot(code, terms)
        return self.scan(code, *((c, 0, x, y) for c, x, y in self.merged(terms)))

    def scan(self, code: Builder, *products: Product) -> Element:
        """Product scanning: one reduction for each coefficient."""
        return tuple(self.base.dot(code, terms) for terms in self.columns(code, *products))

    def mul_wide(self, code: Builder, x: Element, y: Element) -> Element:
        return tuple(self.base.wide_dot(code, terms) for terms in self.columns(code, (1, 0, x, y)))

    def sqr_wide(self, code: Builder, x: Element) -> Element:
        return self.mul_wide(code, x, x)

    def mul(self, code: Builder, x: Element, y: Element) -> Element:
        if not self.karatsuba:
            return self.scan(code, (1, 0, x, y))
        plain = self.is_binomial and self.w < self.characteristic
        if plain and (c := self.base.wrapped_product(code, x, y, self.w)):
            return tuple(c)
        return self._fold(code, self.base.convolve(code, x, y))

    def sqr(self, code: Builder, x: Element) -> Element:
        """In degree 2, two products can do: u² + w·v² = (u + v)(u + w·v) − (w + 1)·u·v."""
        if self.degree != 2 or self.delays or not self.is_binomial:
            return self.scan(code, (1, 0, x, x))
        base, (u, v), w = self.base, x, self.w
        cross = base.mul(code, u, v)
        both = base.mul(code, base.add(code, u, v), base.add_product(code, u, v, w))
        if w < self.characteristic:
            real = base.add_multiple(code, both, cross, -w - 1)
        else:
            real = base.sub(code, both, base.add_product(code, cross, cross, w))
        return real, base.add(code, cross, cross)

    def _frobenius(self, k: int) -> Function:
        prime, images = self.prime, self.constants_of.frobenius(k)

        def program(code: Builder, r: Place, a: Place) -> None:
            found: list[Any] = [None] * self.total
            for i, image in enumerate(images):
                x = prime.load(code, self.flat(a)[i])
                found = [
                    prime.add_product(code, y, x, c) if c else y
                    for y, c in zip(found, image, strict=True)
                ]
            for i, y in enumerate(found):
                prime.store(code, self.flat(r)[i], y)

        linkage: Linkage = "inline" if self.total == 2 else self.linkage("mul")
        return self.helper(f"frobenius{k}", f"r = a^(p^{k})", "r a", program, linkage)

    def write_frobenius(self, code: Builder, r: Place, a: Place, k: Value) -> None:
        k = self.reduced_power(code, k)
        for power in range(1, self.total):
            with code.when(code.apply("equal", k, power)):
                code.call(self._frobenius(power), r, a)
        with code.when(code.apply("equal", k, 0)):
            code.store(r, code.load(a))

    def write_constant_term(self, code: Builder, r: Place, a: Place, b: Place) -> None:
        """Sets only that coefficient of a·b, in the field below."""
        terms = self.columns(code, (1, 0, self.load(code, a), self.load(code, b)))[0]
        self.base.store(code, r["c"][0], self.base.dot(code, terms))

    def _coefficientwise(self, name: str, code: Builder, *arguments: Place | Value) -> None:
        if name == "opaque_wide" and self.total > _MOST_PINNED_WIDE:
            return code.effect("forget", *arguments)
        super()._coefficientwise(name, code, *arguments)
