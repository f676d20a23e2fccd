"""One choice of base field, product and inversion, and the C that it gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from fqgen.derived import emit_power
from fqgen.extension import formulas
from fqgen.extension.prime_ring import PrimeBase, PrimeRing
from fqgen.extension.ring import Ring, Value
from fqgen.extension.word_ring import WordBase, WordRing
from fqgen.inversion import emit_word_inverse, fastest_method
from fqgen.kernel import Kernel
from fqgen.request import Extension
from fqgen.tagged_templates import render_tagged

Product: TypeAlias = Literal["scanning", "karatsuba", "looped"]
Inversion: TypeAlias = Literal["tower", "itoh-tsujii", "euclid"]
# "own" is the inversion of the prime-field kernel underneath.
BaseInversion: TypeAlias = Literal["fermat", "euclid", "table", "own"]
Overrides: TypeAlias = Mapping[str, Callable[[str], str]]

# Up to here the table holds every inverse. For a larger p it holds those of small odd numbers.
_WHOLE_TABLE = 2**16 + 1
_PARTIAL_TABLE = 2**14


@dataclass(frozen=True)
class Design:
    extension: Extension
    base: WordBase | PrimeBase
    product: Product
    inversion: Inversion
    base_inversion: BaseInversion
    overrides: Overrides = field(default_factory=dict, hash=False)
    # Offers `wide` as a name for `elt`, to stand in for a design that has the real thing.
    wide_by_products: bool = False

    @property
    def on_words(self) -> bool:
        return isinstance(self.base, WordBase)

    @property
    def has_wide(self) -> bool:
        return self.on_words and self.product != "looped"

    @property
    def mul_size(self) -> int:
        m = self.extension.degree
        if self.product == "looped":
            return 1000
        if isinstance(self.base, PrimeBase):
            return m * (m + 1) * self.base.kernel.mul_size * 2 // 3
        return 3 * m * m + 6 * m

    def kernel(self, name: str, summary: str, emit: Callable[[str], str] | None = None) -> Kernel:
        extras = {"copy", "mul_small", "mul_base", "frobenius"}
        extras |= {"from_coefficients", "to_coefficients"}
        if self.has_wide:
            extras |= {"wide", "mul_wide", "sqr_wide", "add_wide", "reduce", "opaque_wide"}
        leaks = self.inversion == "euclid" or self.base_inversion in ("euclid", "table")
        if isinstance(self.base, PrimeBase):
            radix_bits = self.base.kernel.radix_bits
        else:
            radix_bits = self.base.word_bits if self.base.reduction == "montgomery" else 0
        return Kernel(
            name,
            summary,
            emit or self.emit,
            extras=frozenset(extras),
            variable_time=frozenset({"inv", "batch_inv"} if leaks else ()),
            wide_terms=1 << 30 if self.has_wide else 0,  # Sums are taken modulo p·2^W.
            mul_size=self.mul_size,
            radix_bits=radix_bits,
        )

    def emit(self, tag: str) -> str:
        extension = self.extension
        return render_tagged(
            "extension/templates/kernel.c.j2",
            tag,
            design=self,
            base=self.base,
            p=extension.p,
            m=extension.degree,
            w=extension.w,
            pow=pow,
            steps=formulas.tower_steps(extension.degree),
            overrides={name: write(tag) for name, write in self.overrides.items()},
            base_tag=f"{tag}_base",
        )

    def _elements(self, ring: Ring, names: str) -> list[list[Value]]:
        return [[ring.load(f"{x}->c[{i}]") for i in range(self.extension.degree)] for x in names]

    def _multiply(self, ring: WordRing | PrimeRing, a: list[Value], b: list[Value]) -> list[Value]:
        w = self.extension.w
        if self.product == "karatsuba" and a != b:
            return ring.karatsuba(w, a, b)
        if a == b and len(a) == 2 and not self.on_words:
            return formulas.complex_square(ring, w, a)
        return formulas.scan(ring, w, (1, 0, a, b))

    def body(self, function: str, k: int = 0) -> list[str]:
        """The statements of an unrolled function; k is the power of a Frobenius map."""
        ring, m, w = self.base.ring(), self.extension.degree, self.extension.w
        operands = self._elements(ring, "ab" if function in ("mul", "norm") else "a")
        a, b = operands[0], operands[-1]
        if function == "frobenius":
            return ring.finish(formulas.frobenius(ring, w, a, k))
        if function == "inv":
            return ring.finish(formulas.tower_inverse(ring, w, a, formulas.tower_steps(m) or ()))
        if function == "norm":
            return ring.finish([ring.dot(formulas.columns(w, (1, 0, a, b))[0])])
        return ring.finish(self._multiply(ring, a, b))

    def wide_body(self, function: str) -> list[str]:
        ring, w = self._word_ring(), self.extension.w
        if function == "reduce":
            wide = (ring.load_wide(f"a->c[{i}]") for i in range(self.extension.degree))
            return ring.finish([ring.reduce(value) for value in wide])
        operands = self._elements(ring, "ab" if function == "mul_wide" else "a")
        columns = formulas.columns(w, (1, 0, operands[0], operands[-1]))
        sums = [ring.wide_dot(terms) for terms in columns]
        return ring.finish([]) + [f"r->c[{i}] = {value.name};" for i, value in enumerate(sums)]

    def word_body(self, function: str) -> list[str]:
        """The statements of a function in GF(p) that leaves its result in *r."""
        ring = self._word_ring()
        if function == "from_word":
            result = ring.from_integer(ring.integer("a", (1 << self.base.word_bits) - 1))
        elif function == "from_small":
            result = ring.from_integer(ring.integer("a", (1 << 32) - 1))
        elif function == "to_word":
            result = ring.reduce(ring.load("*a"))
        else:
            result = ring.mul(ring.load("*a"), ring.load("*b"))
        return [*ring.finish([]), f"*r = {result.name};"]

    def _word_ring(self) -> WordRing:
        assert isinstance(self.base, WordBase)
        return self.base.ring()

    def fermat(self) -> str:
        names = (f"fq_TAG_base_{name}" for name in ("invert", "elt", "mul", "sqr"))
        name, elt, mul, sqr = names
        return emit_power(name, elt, mul, sqr, self.base.p - 2)

    def word_inverse(self, name: str) -> str:
        """The held a·radix must become radix/a, which is radix²/(a·radix)."""
        p, bits = self.base.p, self.base.word_bits
        return emit_word_inverse(fastest_method(p, bits), name, p, bits, self.base.radix**2 % p)

    @property
    def whole_table(self) -> bool:
        return self.base.p <= _WHOLE_TABLE

    def table(self) -> Sequence[int]:
        p, radix = self.base.p, self.base.radix
        if self.whole_table:
            return [0, *(radix**2 * pow(x, -1, p) % p for x in range(1, p // 2 + 1))]
        return [radix * pow(x, -1, p) % p for x in range(1, _PARTIAL_TABLE, 2)]
