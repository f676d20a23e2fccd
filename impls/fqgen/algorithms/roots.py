"""Square roots and the quadratic character, in a field of odd order m·2^s + 1 with m odd."""

from fqgen.algorithms.logarithms import Logarithms
from fqgen.algorithms.powers import fixed_power
from fqgen.algorithms.residues import TwoPart
from fqgen.fields.field import AnyField
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.places import Place
from fqgen.ir.types import INT
from fqgen.ir.values import Words

SQRT_DOC = "If a is a square, r is one of its roots and 1 is returned. If not, both are 0."


def _odd_powers(field: AnyField, odd: int) -> Function:
    def program(code: Builder, x: Place, b: Place, a: Place) -> None:
        if odd == 1:
            code.store(x, code.load(a))
            return code.store(b, code.load(a))
        code.call(fixed_power(field, "half_power", odd // 2, quick=False), b, a)
        field.call(code, "product", x, b, a)
        field.call(code, "product", b, b, x)

    doc = "With m the odd part of the group's order, x = a^((m + 1)/2) and b = a^m. So x^2 = a*b."
    return field.helper("odd_powers", doc, "x:r b:r a", program)


def root_functions(field: AnyField, group: TwoPart, equals: Function) -> dict[str, Function]:
    odd_powers = _odd_powers(field, group.odd)

    def legendre(code: Builder, a: Place) -> Words:
        """Euler's criterion."""
        code.call(odd_powers, field.local(code, "x"), b := field.local(code, "b"), a)
        for _ in code.loop(group.adicity - 1):
            field.call(code, "square", b, b)
        one, zero = (code.convert(code.call(equals, b, bit)[0], INT) for bit in (1, 0))
        return [one + one + zero - 1]

    def sqrt(code: Builder, r: Place, a: Place) -> Words:
        """x² = a·b, and b = g^e in the group of order 2^s. So a root is x/g^(e/2), if e is even."""
        x, b = field.local(code, "x"), field.local(code, "b")
        code.call(odd_powers, x, b, a)
        if group.adicity > 1:
            logarithms = Logarithms(field, group)
            logarithms.divide(code, x, 0, logarithms.halved(code, b), logarithms.count)
        field.call(code, "square", b, x)
        field.call(code, "sub", b, b, a)
        (found,) = code.call(equals, b, 0)
        field.set(code, b, 0)
        field.call(code, "select", r, b, x, found)
        return [code.convert(found, INT)]

    return {
        "sqrt": field.define("sqrt", sqrt, SQRT_DOC),
        "legendre": field.define("legendre", legendre),
    }
