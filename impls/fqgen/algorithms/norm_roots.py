"""Square roots and the quadratic character in an extension, from those of its norm to a subfield.

The method of roots.py then meets only the power of 2 that divides p − 1.
"""

from collections.abc import Mapping
from typing import Any

from fqgen.algorithms.comparison import equals_bit
from fqgen.algorithms.conjugate_powers import fixed_conjugate_power
from fqgen.algorithms.residues import two_part
from fqgen.algorithms.roots import SQRT_DOC, root_functions
from fqgen.fields.extension.quotient import Quotient
from fqgen.fields.field import AnyField, Called
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Callee, Function
from fqgen.ir.places import Place
from fqgen.ir.types import UNSIGNED
from fqgen.ir.values import Words


class _Subfield:
    """That of the coefficients at multiples of `spacing`."""

    def __init__(self, field: Quotient[Any], spacing: int, invert: Callee) -> None:
        self.field, self.spacing, self.count = field, spacing, field.degree // spacing
        base = field.base.field if isinstance(field.base, Called) else field.base
        self.own = base if self.count == 1 else type(field)(field.base, self.count, field.w)

        def inverse(code: Builder, r: Place, a: Place) -> None:
            code.call(invert, whole := self.raised(code, a), whole)
            code.store(r, code.load(self.lowered(code, whole)))

        self.roots = roots(self.own, self.own.helper("inv", "By that above.", "r a", inverse))

    def _parts(self, place: Place) -> Place:
        return place["c"] if self.count > 1 else place.viewed(self.own.element)

    def lowered(self, code: Builder, a: Place) -> Place:
        found = self.own.local(code, "below")
        for i in code.loop(self.count):
            code.store(self._parts(found)[i], code.load(a["c"][i * self.spacing]))
        return found

    def raised(self, code: Builder, a: Place) -> Place:
        code.clear(found := self.field.local(code, "above"))
        for i in code.loop(self.count):
            code.store(found["c"][i * self.spacing], code.load(self._parts(a)[i]))
        return found

    def call(self, code: Builder, name: str, a: Place) -> Words:
        """On an element of the field that lies in the subfield. Its root replaces it."""
        x = self.lowered(code, a)
        if name == "legendre":
            return code.call(self.roots[name], x)
        found = code.call(self.roots[name], x, x)
        code.store(a, code.load(self.raised(code, x)))
        return found


def _odd(field: Quotient[Any], invert: Callee) -> dict[str, Function]:
    """The norm is a^r for an odd r, so a^((r+1)/2) is a root of a times the norm."""
    below = _Subfield(field, field.degree, invert)
    half = fixed_conjugate_power(
        field, "half_norm", (field.order - 1) // (field.base.order - 1) // 2
    )

    def powers(code: Builder, a: Place) -> tuple[Place, Place]:
        code.call(half, norm := field.local(code, "norm"), a)
        field.call(code, "product", x := field.local(code, "x"), norm, a)
        field.call(code, "product", norm, norm, x)
        return x, norm

    def sqrt(code: Builder, r: Place, a: Place) -> Words:
        x, norm = powers(code, a)
        found = below.call(code, "sqrt", norm)
        code.call(invert, norm, norm)
        field.call(code, "product", r, x, norm)
        return found

    def legendre(code: Builder, a: Place) -> Words:
        return below.call(code, "legendre", powers(code, a)[1])

    return {
        "sqrt": field.define("sqrt", sqrt, SQRT_DOC),
        "legendre": field.define("legendre", legendre),
    }


def _even(field: Quotient[Any], invert: Callee) -> dict[str, Function]:
    """With a' the conjugate of a and s² = a·a', (a + s)² = a·u for u = a + a' + 2s.

    u lies in the subfield, where either it or u·t² is a square.
    """
    below, equals = _Subfield(field, 2, invert), equals_bit(field)

    def norm(code: Builder, a: Place) -> tuple[Place, Place]:
        code.store(other := field.local(code, "other"), code.load(a))
        for i in code.loop(field.degree, 1, 2):
            field.base.call(code, "neg", other["c"][i], other["c"][i])
        field.call(code, "product", found := field.local(code, "norm"), a, other)
        return other, found

    def sqrt(code: Builder, r: Place, a: Place) -> Words:
        u, s = norm(code, a)
        (found,), t = below.call(code, "sqrt", s), field.local(code, "t", field.base.order)
        x, y = field.local(code, "x"), field.local(code, "y")
        field.call(code, "add", x, a, s)
        field.call(code, "neg", y, s)
        field.call(code, "select", s, s, y, *code.call(equals, x, 0))
        field.call(code, "add", x, a, s)
        for term in (x, s):
            field.call(code, "add", u, u, term)
        non_square = code.convert(below.call(code, "legendre", u)[0], UNSIGNED) >> 1 & 1
        for each in (x, u, u):
            field.call(code, "product", y, each, t)
            field.call(code, "select", each, each, y, non_square)
        below.call(code, "sqrt", u)
        code.call(invert, u, u)
        field.call(code, "product", x, x, u)
        code.clear(y)
        field.call(code, "select", r, y, x, code.convert(found, UNSIGNED))
        return [found]

    def legendre(code: Builder, a: Place) -> Words:
        return below.call(code, "legendre", norm(code, a)[1])

    return {
        "sqrt": field.define("sqrt", sqrt, SQRT_DOC),
        "legendre": field.define("legendre", legendre),
    }


def roots(field: AnyField, invert: Callee) -> Mapping[str, Function]:
    """`sqrt` and `legendre`. They are constant-time if `invert` is, or if this is a prime field."""
    if isinstance(field, Quotient) and field.degree % 2:
        return _odd(field, invert)
    if isinstance(field, Quotient) and field.is_binomial:
        return _even(field, invert)
    return root_functions(field, two_part(field.constants_of), equals_bit(field))
