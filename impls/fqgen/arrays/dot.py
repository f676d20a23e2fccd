"""Dot products."""

from collections.abc import Iterable

from fqgen.arrays.routines import at_least, in_groups, least, routine
from fqgen.arrays.strips import Strip
from fqgen.arrays.sums.sums import LEFT, RIGHT, Elements, Sums
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.places import Place
from fqgen.ir.values import Value

_LONG = 128  # From here on a second total is worth its reduction.


def _add(code: Builder, sums: Sums, total: Place, a: Place, b: Place, at: Iterable[Value]) -> None:
    pairs = ((sums.read(code, a.onward(i), LEFT), sums.read(code, b.onward(i), RIGHT)) for i in at)
    sums.add(code, [total], ([pair] for pair in pairs))


def _join(code: Builder, sums: Sums, result: Place, total: Place, count: Value) -> None:
    sums.join(code, part := code.local("part", sums.element, 1), total, count)
    sums.accumulate(code, result, part[0])


def _add_rest(code: Builder, sums: Sums, result: Place, a: Place, b: Place, count: Value) -> None:
    with code.when(count):
        code.call(_alone(sums), rest := code.local("rest", sums.element, 1), a, b, count)
        sums.accumulate(code, result, rest[0])


def _alone(sums: Sums) -> Function:
    @routine(sums.element, "r a b n", sums.word, schedule=True)
    def dot(code: Builder, r: Place, a: Place, b: Place, n: Value) -> None:
        """*r = the sum of a[i]*b[i] for i < n"""
        code.clear(result := code.local("result", sums.element))
        whole = n - n % sums.lanes
        for at in code.loop(whole, step=sums.most):
            count, total = least(code, whole - at, sums.most), sums.start(code)
            for indices in in_groups(code, at, count, sums.lanes, sums.group):
                _add(code, sums, total, a, b, indices)
            _join(code, sums, result, total, count)
        if sums.lanes > 1:
            _add_rest(code, sums.narrow(), result, a.onward(whole), b.onward(whole), n - whole)
        code.store(r[0], code.load(result))

    return dot


def dot(sums: Sums) -> Function:
    """Where vectors leave the scalar multiplier idle for long, that takes some of the terms."""
    if not sums.beside:
        return _alone(sums)
    narrow, wide, short = sums.narrow(), sums.group * sums.lanes, sums.group * sums.beside
    most = min(sums.most // wide, narrow.most // short)

    @routine(sums.element, "r a b n", sums.word, schedule=True)
    def dot(code: Builder, r: Place, a: Place, b: Place, n: Value) -> None:
        """*r = the sum of a[i]*b[i] for i < n"""
        code.clear(result := code.local("result", sums.element))
        turns = n // (wide + short) * at_least(code, n, _LONG)
        others, whole = (a.onward(turns * wide), b.onward(turns * wide)), turns * (wide + short)
        for at in code.loop(turns, step=most):
            count, totals = least(code, turns - at, most), (sums.start(code), narrow.start(code))
            for i in code.loop(at + count, at):
                _add(
                    code, sums, totals[0], a, b, (i * wide + k for k in range(0, wide, sums.lanes))
                )
                with code.using(narrow.word):
                    _add(code, narrow, totals[1], *others, (i * short + k for k in range(short)))
            _join(code, sums, result, totals[0], count * wide)
            with code.using(narrow.word):
                _join(code, narrow, result, totals[1], count * short)
        _add_rest(code, sums, result, a.onward(whole), b.onward(whole), n - whole)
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
        _add_rest(code, narrow, totals[0], a.onward(whole), b.onward(whole), n - whole)
        code.store(r[0], code.load(totals[0]))

    return dot
