"""GF(p) by calls to one of the generated prime-field kernels, whose tag is TAG_base."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

from fqgen.c_templates import initializer, split
from fqgen.extension import formulas
from fqgen.extension.ring import Ring, Term, Value
from fqgen.kernel import Kernel


@dataclass(frozen=True)
class PrimeBase:
    p: int
    word_bits: int
    kernel: Kernel

    @property
    def words(self) -> int:
        return -(-self.p.bit_length() // self.word_bits)

    @property
    def radix(self) -> int:
        return pow(2, self.kernel.radix_bits, self.p)

    def held_words(self, value: int) -> str:
        """An initializer of the words from which the kernel's `from_words` makes this element."""
        return initializer(split(value * self.radix % self.p, self.word_bits, self.words))

    def ring(self) -> "PrimeRing":
        return PrimeRing(self)


class PrimeRing(Ring):
    def __init__(self, base: PrimeBase) -> None:
        super().__init__(base.p)
        self._base = base
        self.chain_limit = 4 if "mul_small" in base.kernel.extras else 16

    def _call(self, function: str, *operands: Value, result: str = "elt", more: str = "") -> Value:
        arguments = "".join(f", &{operand.name}" for operand in operands) + more
        return self._define(f"fq_TAG_base_{result} @; fq_TAG_base_{function}(&@{arguments});")

    def load(self, expression: str) -> Value:
        return self._define(f"const fq_TAG_base_elt @ = {expression};")

    def constant(self, value: int) -> Value:
        words = self._define(f"static const fq_TAG_word @[] = {self._base.held_words(value)};")
        return self._call("from_words", more=f", {words.name}")

    def add(self, x: Value, y: Value) -> Value:
        return self._call("add", x, y)

    def sub(self, x: Value, y: Value) -> Value:
        return self._call("sub", x, y)

    def neg(self, x: Value) -> Value:
        return self._call("neg", x)

    def mul(self, x: Value, y: Value) -> Value:
        return self._call("sqr", x) if x == y else self._call("mul", x, y)

    def _scale_by_product(self, x: Value, factor: int) -> Value:
        if abs(factor) >= 1 << 32 or "mul_small" not in self._base.kernel.extras:
            return super()._scale_by_product(x, factor)
        product = self._call("mul_small", x, more=f", {abs(factor)}u")
        return self.neg(product) if factor < 0 else product

    def dot(self, terms: Iterable[Term]) -> Value:
        merged = self._merged(terms)
        kernel = self._base.kernel
        if "wide" in kernel.extras and 1 < len(merged) <= kernel.wide_terms:
            products = [
                self._call("mul_wide", self.scale(x, c), y, result="wide") for c, x, y in merged
            ]
            total = reduce(lambda u, v: self._call("add_wide", u, v, result="wide"), products)
            return self._call("reduce", total)
        by_factor = defaultdict(list)
        for factor, x, y in merged:
            by_factor[factor].append(self.mul(x, y))
        (factor, total), *rest = ((c, reduce(self.add, group)) for c, group in by_factor.items())
        total = self.scale(total, factor)
        for factor, part in rest:
            total = self.add_multiple(total, part, factor)
        return total

    def karatsuba(self, w: int, a: Sequence[Value], b: Sequence[Value]) -> list[Value]:
        return formulas.karatsuba(self, w, a, b)
