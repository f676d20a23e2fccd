"""Inversion in an extension, down to one inversion in the field below."""

from collections.abc import Sequence
from typing import Any

from fqgen.algorithms.comparison import equals_bit
from fqgen.fields.extension.looped import LoopedBinomial, LoopedExtension
from fqgen.fields.extension.quotient import Quotient
from fqgen.fields.extension.unrolled import Element, Extension
from fqgen.fields.field import AnyField
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Callee, Function
from fqgen.ir.places import Place
from fqgen.ir.types import U32, UNSIGNED


def tower_steps(degree: int) -> list[int] | None:
    """The degrees of the steps down to the base, if each is 2 or 3."""
    steps = []
    for step in (2, 3):
        while degree % step == 0:
            steps.append(step)
            degree //= step
    return steps if degree == 1 else None


def _descend(
    code: Builder, field: Extension, a: Element, steps: Sequence[int], invert: Callee
) -> Element:
    if not steps:
        return (field.base.apply(code, invert, a[0]),)
    parts = [a[i :: steps[0]] for i in range(steps[0])]
    if steps[0] == 2:
        even, odd = parts
        adjugate = [(1, even), (-1, odd)]
        norm = field.scan(code, (1, 0, even, even), (-1, 1, odd, odd))
    else:
        x, y, z = parts
        c0 = field.scan(code, (1, 0, x, x), (-1, 1, y, z))
        c1 = field.scan(code, (1, 1, z, z), (-1, 0, x, y))
        c2 = field.scan(code, (1, 0, y, y), (-1, 0, x, z))
        adjugate = [(1, c0), (1, c1), (1, c2)]
        norm = field.scan(code, (1, 0, x, c0), (1, 1, z, c1), (1, 1, y, c2))
    inverse = _descend(code, field, norm, steps[1:], invert)
    scaled = [field.scan(code, (sign, 0, part, inverse)) for sign, part in adjugate]
    return tuple(value for group in zip(*scaled, strict=True) for value in group)


def _descend_in_loops(
    code: Builder, field: LoopedBinomial, r: Place, a: Place, steps: Sequence[int], invert: Callee
) -> None:
    """A subfield's elements have coefficients only at multiples of `spacing`."""
    norm, numerator, others, third = (
        field.local(code, n) for n in ("norm", "numerator", "others", "third")
    )
    code.store(norm, code.load(a))
    spacing = 1
    for step in steps:
        below = field.degree // spacing // step
        field.call(code, "frobenius", others, norm, below)
        if step == 3:
            field.call(code, "frobenius", third, others, below)
            code.call(field.sparse_product, others, spacing, others, spacing, third)
        code.call(field.sparse_product, norm, spacing * step, others, spacing, norm)
        if spacing == 1:
            code.store(numerator, code.load(others))
        else:
            code.call(field.sparse_product, numerator, 1, others, spacing, numerator)
        spacing *= step
    code.call(invert, norm["c"][0], norm["c"][0])
    field.call(code, "mul_base", r, numerator, norm)


def tower_inverse(field: Quotient[Any], invert: Callee) -> Function:
    """At each step, 1/a is the product of a's other conjugates over its norm in the subfield."""
    steps = tower_steps(field.degree)
    assert steps

    def program(code: Builder, r: Place, a: Place) -> None:
        if isinstance(field, LoopedBinomial):
            return _descend_in_loops(code, field, r, a, steps, invert)
        assert isinstance(field, Extension)
        field.store(code, r, _descend(code, field, field.load(code, a), steps, invert))

    return field.define("inv", program)


def conjugate_product(code: Builder, field: AnyField, t: Place, a: Place, count: int) -> None:
    """t = a^(1 + p + ... + p^(count−1)), as the count grows through its own leading bits."""
    u, so_far = field.local(code, "u"), a
    if count == 1:
        code.store(t, code.load(a))
    for bit in reversed(range(count.bit_length() - 1)):
        field.call(code, "frobenius", u, so_far, count >> bit + 1)
        field.call(code, "mul", t, so_far, u)
        so_far = t
        if count >> bit & 1:
            field.call(code, "frobenius", u, t, 1)
            field.call(code, "mul", t, a, u)


def itoh_tsujii(field: Quotient[Any], invert: Callee) -> Function:
    """With t the product of a's other conjugates, a·t is the norm. `invert` is that of GF(p)."""

    def program(code: Builder, r: Place, a: Place) -> None:
        t, norm = field.local(code, "t"), field.local(code, "norm")
        conjugate_product(code, field, t, a, field.total - 1)
        field.call(code, "frobenius", t, t, 1)
        field.call(code, "constant_term", norm, a, t)
        code.call(invert, field.flat(norm)[0], field.flat(norm)[0])
        field.call(code, "mul_base", r, t, norm)

    return field.define("inv", program)


def polynomial_divsteps(field: LoopedExtension, invert: Callee) -> Function:
    """Euclid's algorithm in Bernstein and Yang's constant-time form, for any modulus.

    f and g start as the modulus and a, reversed, and v and u as their cofactors 0 and 1.
    """
    base, m, equals = field.base, field.degree, equals_bit(field.base)

    def program(code: Builder, r: Place, a: Place) -> None:
        f, g, v, u = (code.local(name, base.element, m + 2) for name in "fgvu")
        for each in (f, g, v, u):
            code.clear(each)
        field.fill(code, f, [1, *reversed(field.tail)])
        base.set(code, u[0], 1)
        for i in code.loop(m):
            base.call(code, "neg", f[i + 1], f[i + 1])
            code.store(g[i], code.load(a["c"][m - 1 - i]))
        delta = code.cell("delta", 1, U32)
        for _ in code.loop(2 * m - 1):
            for i in code.loop(m, downwards=True):
                code.store(v[i + 1], code.load(v[i]))
            code.clear(v[0])
            before, (zero,) = code.load(delta), code.call(equals, g[0], 0)
            with code.using(U32):
                swap = code.apply("hide", 0 - before) >> 31 & (code.convert(zero, U32) ^ 1)
                code.store(delta, (before ^ code.apply("mask", swap)) + swap + 1)
            for i in code.loop(m + 1):
                for x, y in ((f, g), (v, u)):
                    base.call(code, "cswap", x[i], y[i], code.convert(swap, UNSIGNED))
            f0, g0 = code.load(f[0]), code.load(g[0])
            for i in code.loop(m + 1):
                for target, x, y in ((g[i], g[i + 1], f[i + 1]), (u[i], u[i], v[i])):
                    products = (base.call(code, "product", *pair)[0] for pair in ((f0, x), (g0, y)))
                    base.call(code, "sub", target, *products)
        code.call(invert, f[0], f[0])
        for i in code.loop(m):
            base.call(code, "product", r["c"][i], f[0], v[m - 1 - i])

    return field.define("inv", program)
