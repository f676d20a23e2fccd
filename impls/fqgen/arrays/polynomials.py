"""Products of two polynomials of n coefficients, by the methods that need no transform."""

from collections.abc import Mapping

from fqgen.arrays.routines import (
    Method,
    Room,
    at_least,
    in_groups,
    least,
    parameters,
    routine,
    words_for,
)
from fqgen.arrays.sums.sums import LEFT, RIGHT, Sums
from fqgen.arrays.thresholds import Thresholds
from fqgen.fields.field import AnyField
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function, Itself
from fqgen.ir.places import Place
from fqgen.ir.types import size_in_bytes
from fqgen.ir.values import Index, Value

SIGNATURE = "r a b n plan scratch"
_SCHOOLBOOK_BYTES = 1 << 12  # Of an operand. Beyond them it is split, whatever the thresholds say.


def longest_schoolbook(sums: Sums) -> int:
    return min(sums.most, max(16, _SCHOOLBOOK_BYTES // size_in_bytes(sums.element)))


def schoolbook(sums: Sums) -> Method:
    """A vector of coefficients is a sum over a of a[i] times a window of b, padded with zeros."""
    lanes, narrow = sums.lanes, schoolbook(sums.narrow()) if sums.lanes > 1 else None
    stride = longest_schoolbook(sums) + 3 * lanes

    @routine(sums.element, "r a b n scratch", sums.word, schedule=True)
    def by_schoolbook(
        code: Builder, r: Place, a: Place, b: Place, n: Value, scratch: Place
    ) -> None:
        room, length = Room(scratch), 2 * n - 1
        left, right = (room.take(sums.slot, planes * stride) for planes in sums.planes)
        wide = at_least(code, length, lanes)
        if narrow:
            with code.when(wide ^ 1):
                code.call(narrow.run, r, a, b, n, scratch)
        with code.when(wide):
            for plane in range(sums.planes[RIGHT] if narrow else 0):
                code.zero(right.onward(plane * stride), lanes)
                code.zero(right.onward(n + (plane * stride + lanes)), lanes)
            sums.prepare(code, right.onward(lanes), stride, b, n, RIGHT)
            sums.prepare(code, left, stride, a, n, LEFT)
            for step in code.loop(length, step=lanes):
                at = least(code, step, length - lanes)  # The last vector may overlap.
                first = at + 1 - least(code, at + 1, n)
                count, total = least(code, n, at + lanes) - first, sums.start(code)
                for indices in in_groups(code, first, count, 1, sums.group):
                    window = right.onward(at + lanes - indices[-1])
                    terms = (
                        [
                            (
                                sums.spread(code, left.onward(i), stride),
                                sums.get(code, window.onward(k), stride),
                            )
                        ]
                        for k, i in enumerate(reversed(indices))
                    )
                    sums.add(code, [total], terms)
                sums.finish(code, r.onward(at), total, count)

    words = sum(words_for(sums.slot, planes * stride) for planes in sums.planes)
    return Method(by_schoolbook, lambda code, n: words + (narrow.scratch(code, n) if narrow else 0))


class _Splitter:
    """One level of a recursive product. `rows` are the functions of elementwise.py."""

    def __init__(
        self, code: Builder, field: AnyField, rows: Mapping[str, Function], scratch: Place
    ) -> None:
        self.code, self.field, self.rows, self.room = code, field, rows, Room(scratch)
        self.itself = Itself(tuple(parameters(field.element, "r a b n scratch")))

    def take(self, count: Value) -> Place:
        return self.room.take(self.field.element, count)

    def multiply(self, r: Place, a: Place, b: Place, n: Value) -> None:
        self.code.call(self.itself, r, a, b, n, self.room.rest)

    def add(self, r: Place, a: Place, b: Place, n: Index) -> None:
        self.code.call(self.rows["add_array"], r, a, b, n)

    def sub(self, r: Place, a: Place, b: Place, n: Index) -> None:
        self.code.call(self.rows["sub_array"], r, a, b, n)

    def divide(self, r: Place, divisor: int, n: Value) -> None:
        code, field = self.code, self.field
        factor = code.local("factor", field.element, 1)
        field.set(code, factor[0], pow(divisor, -1, field.characteristic))
        code.call(self.rows["scale_array"], r, factor, r, n)

    def add_short(self, r: Place, a: Place, n: Value, b: Place, short: Value) -> None:
        """r = a + b, where b has fewer coefficients."""
        self.add(r, a, b, short)
        self.code.copy(r.onward(short), a.onward(short), n - short)

    def karatsuba(self, r: Place, a: Place, b: Place, n: Value) -> None:
        half = n + 1 >> 1
        rest, length = n - half, 2 * half - 1
        x, y, middle, high = self.take(half), self.take(half), self.take(length), r.onward(2 * half)
        for total, operand in ((x, a), (y, b)):
            self.add_short(total, operand, half, operand.onward(half), rest)
        self.multiply(middle, x, y, half)
        self.multiply(r, a, b, half)
        self.multiply(high, a.onward(half), b.onward(half), rest)
        self.code.zero(r.onward(length), 1)
        self.sub(middle, middle, r, length)
        self.sub(middle, middle, high, 2 * rest - 1)
        self.add(r.onward(half), r.onward(half), middle, n - 1)

    def toom(self, r: Place, a: Place, b: Place, n: Value) -> None:
        """In three parts, at 0, 1, −1, 2 and infinity, with Bodrato's interpolation."""
        third = (n + 2) // 3
        rest, length, top = n - 2 * third, 2 * third - 1, 2 * (n - 2 * third) - 1
        x, y, u, v = (self.take(third) for _ in range(4))
        one, minus, two = (self.take(length) for _ in range(3))
        high, sides = r.onward(4 * third), ((x, u, a), (y, v, b))
        for value, other, operand in sides:
            self.add_short(value, operand, third, operand.onward(2 * third), rest)
            self.sub(other, value, operand.onward(third), third)
            self.add(value, value, operand.onward(third), third)
        self.multiply(minus, u, v, third)
        self.multiply(one, x, y, third)
        for value, _, operand in sides:
            self.add(value, value, operand.onward(2 * third), rest)
            self.add(value, value, value, third)
            self.sub(value, value, operand, third)
        self.multiply(two, x, y, third)
        self.multiply(r, a, b, third)
        self.multiply(high, a.onward(2 * third), b.onward(2 * third), rest)
        self.sub(two, two, minus, length)
        self.divide(two, 3, length)
        self.sub(minus, one, minus, length)
        self.divide(minus, 2, length)
        self.sub(one, one, r, length)
        self.sub(two, two, one, length)
        self.divide(two, 2, length)
        self.sub(one, one, minus, length)
        for part in (one, two, two):
            self.sub(part, part, high, top)
        self.sub(minus, minus, two, length)
        self.code.zero(r.onward(length), 2 * third + 1)
        for k, part in enumerate((minus, one, two), 1):
            place = r.onward(k * third)
            self.add(place, place, part, length if k < 3 else third + rest - 1)


def by_splitting(
    field: AnyField, sums: Sums, rows: Mapping[str, Function], thresholds: Thresholds
) -> Method:
    basic, halves = schoolbook(sums), thresholds.reached("karatsuba")
    thirds = thresholds.reached("toom") if field.characteristic > 3 else None

    def splits(code: Builder, n: Value) -> tuple[Value, Value]:
        toom = thirds(code, n) if thirds else code.value(0)
        return toom, toom | halves(code, n) | code.apply("less", longest_schoolbook(sums), n)

    @routine(field.element, "r a b n scratch")
    def product(code: Builder, r: Place, a: Place, b: Place, n: Value, scratch: Place) -> None:
        toom, split = splits(code, n)
        with code.when(split ^ 1):
            code.call(basic.run, r, a, b, n, scratch)
        with code.when(split ^ toom):
            _Splitter(code, field, rows, scratch).karatsuba(r, a, b, n)
        if thirds:
            with code.when(toom):
                _Splitter(code, field, rows, scratch).toom(r, a, b, n)

    @routine(field.element, SIGNATURE, linkage="inline")
    def unplanned(
        code: Builder, r: Place, a: Place, b: Place, n: Value, _: Place, scratch: Place
    ) -> None:
        split = splits(code, n)[1]
        for function, wanted in ((basic.run, split ^ 1), (product, split)):
            with code.when(wanted):
                code.call(function, r, a, b, n, scratch)

    def scratch(code: Builder, n: Value) -> Index:
        """A level of size k takes under 2k + 2 or 10k/3 + 7 elements, in 7 parts at most."""
        levels = code.apply("log2", n) + 1
        parts = words_for(field.element, 5 * n + 12 * levels) + 7 * 8 * levels
        return splits(code, n)[1] * parts + basic.scratch(code, n)

    return Method(unplanned, scratch)
