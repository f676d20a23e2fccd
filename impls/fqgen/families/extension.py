"""GF(p)[t]/(t^m − w): optimal extension fields, towers, and degrees 2 and 3."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

from fqgen import request
from fqgen.algorithms.powers import power_from_low_bit
from fqgen.algorithms.towers import itoh_tsujii, tower_inverse, tower_steps
from fqgen.c_only.inverses import by_table, polynomial_euclid
from fqgen.families import inversions, saturated
from fqgen.families.inversions import INVERSIONS, LEAKY
from fqgen.families.parts import Part, kernel
from fqgen.fields.extension.looped import LoopedBinomial
from fqgen.fields.extension.quotient import Quotient
from fqgen.fields.extension.unrolled import Extension
from fqgen.fields.field import Called
from fqgen.fields.prime.base import PrimeField
from fqgen.fields.prime.one_word import OneWord, Reduction, fold_form
from fqgen.ir.functions import Callee
from fqgen.ir.types import U64, Word
from fqgen.kernel import Kernel
from fqgen.request import FieldSpec, Machine

Product: TypeAlias = Literal["scanning", "karatsuba", "looped"]

# The greatest degrees that are unrolled, for p of one word and for a larger p.
_UNROLLED_ON_WORDS = 16
_UNROLLED_OVER_PRIME = 3

_PRODUCTS = {
    "scanning": "product scanning, one reduction per coefficient",
    "karatsuba": "Karatsuba",
    "looped": "schoolbook product in loops",
}
_METHODS: dict[str, Callable[[Quotient[Any], Callee], Callee]] = {
    "tower": tower_inverse,
    "itoh-tsujii": itoh_tsujii,
    "euclid": polynomial_euclid,
}
# Name -> the method, the inversion in GF(p) unless it is the default's, and a summary.
_INVERSIONS = {
    "tower-table": ("tower", "table", "descends the tower, then reads a table"),
    "tower-euclid": ("tower", "quickest", "descends the tower, then binary Euclid"),
    "tower-fermat": ("tower", "fermat", "descends the tower, then Fermat's power"),
    "itoh-tsujii": ("itoh-tsujii", "", "inverts by Itoh–Tsujii"),
    "euclid": ("euclid", "quickest", "inverts by the extended Euclid on polynomials"),
}


@dataclass(frozen=True)
class Design:
    spec: request.Extension
    machine: Machine
    base: PrimeField[Any]
    product: Product
    inversion: str
    base_inversion: str

    @property
    def on_words(self) -> bool:
        return isinstance(self.base, OneWord)

    @cached_property
    def field(self) -> Quotient[Any]:
        base = self.base if self.on_words else Called(self.base)
        if self.product == "looped":
            return LoopedBinomial(base, self.spec.degree, self.spec.w)
        return Extension(base, self.spec.degree, self.spec.w, karatsuba=self.product == "karatsuba")

    def inverting(self, name: str) -> "Design":
        inversion, base_inversion, _ = _INVERSIONS[name]
        return replace(
            self, inversion=inversion, base_inversion=base_inversion or self.base_inversion
        )

    def _base_inverse(self) -> Callee:
        base, method = self.base, self.base_inversion
        if isinstance(base, OneWord) and method == "table":
            return by_table(base)
        if isinstance(base, OneWord) and method == "fermat" and base.word == U64:
            return power_from_low_bit(base, "inv", base.p - 2)
        return INVERSIONS[inversions.fastest(base) if method == "quickest" else method].functions(
            base
        )["inv"]

    def part(self) -> Part:
        invert, steady = _METHODS[self.inversion](self.field, self._base_inverse()), None
        if self.variable_time:
            usual = replace(self, base_inversion="fermat" if self.on_words else inversions.DEFAULT)
            steady = _METHODS[_inversion(self.spec)](self.field, usual._base_inverse())
        return Part(self.field, {"inv": invert}, steady_inv=steady)

    @property
    def variable_time(self) -> frozenset[str]:
        return LEAKY if self.base_inversion in ("quickest", "table") else frozenset()

    def kernel(self, name: str, summary: str, default: bool = True, *focus: str) -> Kernel:
        facts = {"variable_time": self.variable_time, "default": default, "focus": frozenset(focus)}
        return kernel(name, summary, self.machine, self.field, lambda: [self.part()], **facts)


def _inversion(spec: request.Extension) -> str:
    return "tower" if tower_steps(spec.degree) else "itoh-tsujii"


def design(spec: request.Extension, machine: Machine, reduction: Reduction | None = None) -> Design:
    """The best guess at a constant-time design. `reduction` applies where p fits a word."""
    p, bits = spec.p, machine.word_bits
    if bits < 32 or p >> bits:
        return _over_prime(spec, machine)
    # Thumb has no instruction for the high word of a product.
    reduction = reduction or ("fold" if machine.arch == "thumb" and fold_form(p) else "montgomery")
    product: Product = "scanning" if spec.degree <= _UNROLLED_ON_WORDS else "looped"
    return Design(
        spec, machine, OneWord(p, Word(bits), reduction), product, _inversion(spec), "fermat"
    )


def _over_prime(spec: request.Extension, machine: Machine) -> Design:
    base = saturated.usable(saturated.representations(spec.p, Word(machine.word_bits))[0])
    product: Product = "karatsuba" if spec.degree <= _UNROLLED_OVER_PRIME else "looped"
    return Design(spec, machine, base, product, _inversion(spec), inversions.DEFAULT)


def kernels(field: FieldSpec, machine: Machine) -> list[Kernel]:
    """The candidates for an extension field, with the best constant-time one first."""
    if not isinstance(field, request.Extension):
        return []
    best = design(field, machine)
    found = [best.kernel(best.product, _PRODUCTS[best.product])]
    if best.product != "looped":
        other: Product = "karatsuba" if best.product == "scanning" else "scanning"
        found.append(
            replace(best, product=other).kernel(other, _PRODUCTS[other], not best.on_words)
        )
    if isinstance(best.base, OneWord):
        if fold_form(field.p):
            reduction: Reduction = "montgomery" if best.base.reduction == "fold" else "fold"
            summary, likely = f"product scanning with {reduction} reduction", machine.word_bits < 64
            found.append(design(field, machine, reduction).kernel(reduction, summary, likely))
        if field.degree <= _UNROLLED_OVER_PRIME and field.p >> machine.word_bits - 2:
            found.append(
                _over_prime(field, machine).kernel("over-prime", "Karatsuba on a prime kernel")
            )
    quickest = "tower-table" if best.on_words else "tower-euclid"
    for name, (inversion, base_inversion, summary) in _INVERSIONS.items():
        fits = inversion != "tower" or best.inversion == "tower"
        if fits and (best.on_words or base_inversion != "table"):
            found.append(best.inverting(name).kernel(name, summary, name == quickest, "inv"))
    return found
