"""Routines on an extension's arrays, by way of those on its prime field's."""

from dataclasses import replace
from typing import Any

from fqgen.arrays import matrices, polynomials
from fqgen.arrays.matrices import Operands
from fqgen.arrays.routines import Method, Room, routine, words_for
from fqgen.fields.extension.quotient import Quotient
from fqgen.fields.field import Called
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.places import Place
from fqgen.ir.values import Index, Value


def coefficientwise(field: Quotient[Any], function: Function) -> Function:
    @routine(field.element, "r a b n", linkage="static")
    def flat(code: Builder, r: Place, a: Place, b: Place, n: Value) -> None:
        code.call(
            function, *(each.viewed(field.prime.element) for each in (r, a, b)), n * field.total
        )

    return replace(flat, doc=function.doc)


def by_planes(field: Quotient[Any], transform: Method) -> Method:
    """Where the root lies in the prime field, each coordinate is transformed alone."""
    base, degree = field.prime.element, field.total

    def stride(n: Value) -> Value:
        return n + 16  # Not a power of 2, which caches handle badly.

    @routine(field.element, "r a n plan scratch")
    def in_planes(code: Builder, r: Place, a: Place, n: Value, plan: Place, scratch: Place) -> None:
        planes = scratch.viewed(base)
        for i in code.loop(n):
            for j in field.coordinates(code):
                code.store(planes[j * stride(n) + i], code.load(field.flat(a[i])[j]))
        for j in code.loop(degree):
            plane = planes.onward(j * stride(n))
            code.call(transform.run, plane, plane, n, plan, scratch)
        for i in code.loop(n):
            for j in field.coordinates(code):
                code.store(field.flat(r[i])[j], code.load(planes[j * stride(n) + i]))

    return replace(
        transform, run=in_planes, scratch=lambda _, n: words_for(base, degree * stride(n))
    )


def kronecker(field: Quotient[Any], inner: Method) -> Method:
    """With x = t^(2m−1), products of coefficients stay apart in one polynomial in t."""
    base, degree, width = Called(field.base), field.degree, 2 * field.degree - 1

    def length(n: Value) -> Value:
        return n * width - (degree - 1)

    def counts(n: Value) -> tuple[Value, Value, Value]:
        return n * width, n * width, 2 * n * width

    @routine(field.element, polynomials.SIGNATURE)
    def by_kronecker(
        code: Builder, r: Place, a: Place, b: Place, n: Value, plan: Place, scratch: Place
    ) -> None:
        room = Room(scratch)
        x, y, z = (room.take(base.element, count) for count in counts(n))
        for i in code.loop(n):
            for spaced, operand in ((x, a), (y, b)):
                code.copy(spaced.onward(i * width), operand[i]["c"], degree)
                code.zero(spaced.onward(i * width + degree), degree - 1)
        code.call(inner.run, z, x, y, length(n), plan, room.rest)
        for i in code.loop(2 * n - 1):
            for j in code.each(degree - 1, degree <= 4):
                low, high = (code.load(z[i * width + (j + k)]) for k in (0, degree))
                code.store(r[i]["c"][j], base.add_multiple(code, low, high, field.w))
            code.store(r[i]["c"][degree - 1], code.load(z[i * width + (degree - 1)]))

    @routine(field.element, "new_plan n")
    def plan_kronecker(code: Builder, plan: Place, n: Value) -> None:
        assert inner.plan
        code.call(inner.plan, plan, length(n))

    def scratch(code: Builder, n: Value) -> Index:
        return sum(words_for(base.element, each) for each in counts(n)) + inner.scratch(
            code, length(n)
        )

    return Method(
        by_kronecker, scratch, plan_kronecker, lambda code, n: inner.plan_size(code, length(n))
    )


def flattened(field: Quotient[Any], inner: Method) -> Method:
    """Each entry of b becomes the m by m matrix that multiplies by it. a and r stay as they lie."""
    base, degree = Called(field.base), field.degree

    @routine(field.element, matrices.SIGNATURE)
    def by_flattening(code: Builder, *given: Any) -> None:
        o = Operands(*given)
        room, width = Room(o.scratch), o.columns * degree
        wide = room.take(base.element, o.inner * degree * width)
        for k in code.loop(o.inner):
            code.copy(
                wide.onward(k * degree * width), o.b.onward(k * o.ldb).viewed(base.element), width
            )
            for i in code.loop(k * degree + degree, k * degree + 1):
                for j in code.loop(width, step=degree):
                    before, after = wide.onward((i - 1) * width + j), wide.onward(i * width + j)
                    code.copy(after.onward(1), before, degree - 1)
                    code.store(after[0], base.scale(code, code.load(before[degree - 1]), field.w))
        r, a = o.r.viewed(base.element), o.a.viewed(base.element)
        arrays = r, o.ldr * degree, a, o.lda * degree, wide, width
        code.call(inner.run, *arrays, o.rows, o.inner * degree, width, room.rest)

    def scratch(code: Builder, rows: Value, depth: Value, columns: Value) -> Index:
        sizes = rows, depth * degree, columns * degree
        return words_for(base.element, sizes[1] * sizes[2]) + inner.scratch(code, *sizes)

    return Method(by_flattening, scratch)
