"""Extensions of any degree: schoolbook products in loops, each term reduced."""

from collections.abc import Sequence
from functools import cached_property

from fqgen.fields.extension.quotient import Quotient
from fqgen.fields.field import AnyField, ByCalls
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function, Linkage
from fqgen.ir.places import Place, table
from fqgen.ir.types import SIZE, U8, U16
from fqgen.ir.values import Value, split


def _add_product(code: Builder, field: AnyField, total: Place, x: Place, y: Place) -> None:
    field.call(code, "add", total, total, *field.call(code, "mul", x, y))


class LoopedExtension(ByCalls, Quotient[Value]):
    mul_size = 1000

    def linkage(self, name: str) -> Linkage:
        linkage = super().linkage(name)
        if name == "frobenius":
            return "called"
        return "static" if linkage == "inline" and name not in ("mul", "sqr", "opaque") else linkage

    def set(self, code: Builder, place: Place, value: int) -> None:
        code.clear(place)
        for i, digit in enumerate(self.digits(value)):
            if digit:
                self.base.set(code, place["c"][i], digit)

    def fill(self, code: Builder, array: Place, values: Sequence[int]) -> None:
        """Sets elements of the field below, from a table of their coordinates."""
        prime, flat = self.prime, array.viewed(self.prime.element)
        digits = [digit for each in values for digit in self.base.constants_of.coordinates(each)]
        numbers = self._table("modulus", digits)
        for i in code.loop(len(digits)):
            prime.call(code, "from_integer", flat[i], numbers.onward(i * prime.integer_words))

    def _table(self, name: str, coordinates: Sequence[int]) -> Place:
        word, count = self.prime.integer_word, self.prime.integer_words
        return table(name, word, [w for each in coordinates for w in split(each, word.bits, count)])

    def write_mul(self, code: Builder, r: Place, a: Place, b: Place) -> None:
        base, m = self.base, self.degree
        used = [i for i, w in enumerate(self.tail) if w]
        places, tail = table("places", U16, used), code.local("tail", base.element, len(used))
        self.fill(code, tail, [self.tail[i] for i in used])
        code.clear(c := code.local("c", base.element, 2 * m - 1))
        for i in code.loop(m):
            for j in code.loop(m):
                _add_product(code, base, c[i + j], a["c"][i], b["c"][j])
        for i in code.loop(m - 1, downwards=True):
            for j in code.loop(len(used)):
                place = c[i + code.convert(code.load(places[j]), SIZE)]
                _add_product(code, base, place, c[i + m], tail[j])
        code.copy(r["c"], c, m)

    def write_sqr(self, code: Builder, r: Place, a: Place) -> None:
        self.call(code, "mul", r, a, a)

    def write_mul_small(self, code: Builder, r: Place, a: Place, k: Value) -> None:
        base = self.prime
        factor = base.local(code, "factor", 1)
        base.store(code, factor, base.small_multiple(code, base.load(code, factor), k))
        for i in self.coordinates(code):
            base.call(code, "mul", self.flat(r)[i], self.flat(a)[i], factor)

    def _coefficientwise(self, name: str, code: Builder, *arguments: Place | Value) -> None:
        if name == "opaque":  # It is too large to stay in registers.
            return code.effect("forget", *arguments)
        super()._coefficientwise(name, code, *arguments)

    def write_frobenius(self, code: Builder, r: Place, a: Place, k: Value) -> None:
        """A linear map, by the table of its nonzero entries."""
        prime, images = self.prime, self.constants_of.frobenius(1)
        entries = [(i, j, c) for i, image in enumerate(images) for j, c in enumerate(image) if c]
        sources, targets, values = zip(*entries, strict=True)
        indices = table("sources", U16, sources), table("targets", U16, targets)
        factors, factor = self._table("factors", values), prime.local(code, "factor")
        power, before = self.local(code, "power"), self.local(code, "before")
        code.store(power, code.load(a))
        for _ in code.loop(self.reduced_power(code, k)):
            code.store(before, code.load(power))
            code.clear(power)
            for n in code.loop(len(entries)):
                i, j = (code.convert(code.load(each[n]), SIZE) for each in indices)
                prime.call(code, "from_integer", factor, factors.onward(n * prime.integer_words))
                _add_product(code, prime, self.flat(power)[j], self.flat(before)[i], factor)
        code.store(r, code.load(power))


class LoopedBinomial(LoopedExtension):
    """By t^m − w over GF(p), where subfields and the Frobenius map are sparse."""

    @cached_property
    def sparse_product(self) -> Function:
        base, m = self.base, self.degree

        def program(
            code: Builder, r: Place, step: Value, a: Place, a_step: Value, b: Place
        ) -> None:
            w, c = base.local(code, "w", self.w), self.local(code, "c", 0)
            term, wrapped = base.local(code, "term"), base.local(code, "wrapped")
            for k in code.loop(m, step=step):
                code.clear(wrapped)
                for i in code.loop(m, step=a_step):
                    for wraps, total in enumerate((c["c"][k], wrapped)):
                        with code.when(
                            code.apply("less", k, i) if wraps else code.apply("less", i, k + 1)
                        ):
                            base.call(code, "mul", term, a["c"][i], b["c"][k + m * wraps - i])
                            base.call(code, "add", total, total, term)
                base.call(code, "mul", wrapped, wrapped, w)
                base.call(code, "add", c["c"][k], c["c"][k], wrapped)
            code.store(r, code.load(c))

        doc = (
            "The coefficients of a*b at multiples of `step`, and 0 for the others. "
            "Those of a must be 0 except at multiples of `a_step`."
        )
        return self.helper("sparse_product", doc, "r step:count a a_step:count b:a", program)

    def write_mul(self, code: Builder, r: Place, a: Place, b: Place) -> None:
        code.call(self.sparse_product, r, 1, a, 1, b)

    def write_constant_term(self, code: Builder, r: Place, a: Place, b: Place) -> None:
        code.call(self.sparse_product, r, self.degree, a, 1, b)

    def write_frobenius(self, code: Builder, r: Place, a: Place, k: Value) -> None:
        """t^(i·p) = w^(i·p div m)·t^(i·p mod m), and each such factor follows from the last."""
        base, m, p = self.base, self.degree, self.characteristic
        factors, steps = (
            code.local("factors", base.element, m),
            code.local("steps", base.element, 2),
        )
        base.set(code, factors[0], 1)
        for wraps in (0, 1):
            base.set(code, steps[wraps], pow(self.w, p // m + wraps, p))
        places = table("places", U16, [i * p % m for i in range(m)])
        wrapped = table("wrapped", U8, [int(i * p % m < p % m) for i in range(m)])
        for i in code.loop(m, start=1):
            step = steps[code.convert(code.load(wrapped[i]), SIZE)]
            base.call(code, "mul", factors[i], factors[i - 1], step)
        power = self.local(code, "power")
        code.store(power, code.load(a))
        for _ in code.loop(self.reduced_power(code, k)):
            code.store(before := self.local(code, "before"), code.load(power))
            for i in code.loop(m):
                place = power["c"][code.convert(code.load(places[i]), SIZE)]
                base.call(code, "mul", place, before["c"][i], factors[i])
        code.store(r, code.load(power))
