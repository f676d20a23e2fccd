"""Dot products."""

from fqgen.arrays.routines import in_groups, least, routine
from fqgen.arrays.strips import Strip
from fqgen.arrays.sums.sums import LEFT, RIGHT, Elements, Sums
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.places import Place
from fqgen.ir.values import Value


def _finish(
    code: Builder, narrow: Sums, result: Place, *given: Place, whole: Value, n: Value
) -> None:
    """Adds the terms that fill no vector."""
    with code.when(n - whole):
        rest = code.local("rest", narrow.element, 1)
        code.call(dot(narrow), rest, *(each.onward(whole) for each in given), n - whole)
        narrow.accumulate(code, result, rest[0])


def dot(sums: Sums) -> Function:
    @routine(sums.element, "r a b n", sums.word, schedule=True)
    def dot(code: Builder, r: Place, a: Place, b: Place, n: Value) -> None:
        """*r = the sum of a[i]*b[i] for i < n"""
        result, part = code.local("result", sums.element), code.local("part", sums.element, 1)
        code.clear(result)
        whole = n - n % sums.lanes
        for at in code.loop(whole, step=sums.most):
            count, total = least(code, whole - at, sums.most), sums.start(code)
            for indices in in_groups(code, at, count, sums.lanes, sums.group):
                terms = (
                    [(sums.read(code, a.onward(i), LEFT), sums.read(code, b.onward(i), RIGHT))]
                    for i in indices
                )
                sums.add(code, [total], terms)
            sums.join(code, part, total, count)
            sums.accumulate(code, result, part[0])
        if sums.lanes > 1:
            _finish(code, sums.narrow(), result, a, b, whole=whole, n=n)
        code.store(r[0], code.load(result))

    return dot


def dot_in_strips(strip: Strip) -> Function:
    """Each product is reduced."""
    narrow = Elements(strip.field)

    @routine(strip.element, "r a b n", strip.word, schedule=True)
    def dot(code: Builder, r: Place, a: Place, b: Place, n: Value) -> None:
        """*r = the sum of a[i]*b[i] for i < n"""
        code.clear(totals := code.local("totals", strip.element, strip.lanes))
        whole = n - n % strip.lanes
        for i in code.loop(whole, step=strip.lanes):
            product = strip.mul(code, strip.load(code, a.onward(i)), strip.load(code, b.onward(i)))
            strip.store(code, totals, strip.ops.add(code, strip.load(code, totals), product))
        for lane in code.loop(strip.lanes, 1):
            narrow.accumulate(code, totals[0], totals[lane])
        _finish(code, narrow, totals[0], a, b, whole=whole, n=n)
        code.store(r[0], code.load(totals[0]))

    return dot
