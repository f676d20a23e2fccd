"""Which arithmetic and which methods serve a field's arrays on a vector unit."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from fqcore.tasks import MOST_ELEMENTS, MOST_ROWS
from fqgen.algorithms.residues import Roots
from fqgen.arrays import convolutions, extensions, matrices, polynomials
from fqgen.arrays.dot import dot, dot_in_strips
from fqgen.arrays.elementwise import FORMULAS, elementwise
from fqgen.arrays.moduli import Primes, row
from fqgen.arrays.residues import ADICITY, PRIMES, Residues
from fqgen.arrays.rings.floating import MOST, Floating
from fqgen.arrays.rings.ring import Exact, Ring
from fqgen.arrays.rings.shoup import Shoup, Shoup52
from fqgen.arrays.rings.words import ByRing, WordRing
from fqgen.arrays.routines import Choices, Condition, Method, always, at_least, chosen, routine
from fqgen.arrays.strassen import strassen
from fqgen.arrays.strips import Packed, PackedExtension, Strip
from fqgen.arrays.sums.halves import Halves
from fqgen.arrays.sums.limbs import in_limbs
from fqgen.arrays.sums.sums import Elements, Sums
from fqgen.arrays.sums.targets import RESIDUE, InField, InResidues, Target
from fqgen.arrays.sums.whole import Whole
from fqgen.arrays.thresholds import Thresholds
from fqgen.arrays.transforms import Transforms
from fqgen.arrays.units import Unit
from fqgen.fields.extension.quotient import Quotient
from fqgen.fields.extension.unrolled import Extension
from fqgen.fields.field import AnyField
from fqgen.fields.prime.base import PrimeField
from fqgen.fields.prime.one_word import OneWord
from fqgen.fields.prime.saturated import Saturated
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.places import Place, table
from fqgen.ir.types import U32, U64, Record, Word
from fqgen.ir.values import Value

_GOLDILOCKS = 2**64 - 2**32 + 1
_MOST_PACKED_DEGREE = 6
_MOST_FLATTENED_DEGREE = 16  # The scratch space grows with its square.
_MOST_SHORT_LANES = 8  # A transform needs the square of its lanes.


def word_ring(element: Record, primes: Primes, unit: Unit) -> WordRing:
    """For elements of 64 bits, below 2^63."""
    if not unit.bits or primes.most > MOST:
        return Shoup(element, U64, primes)
    return (Shoup52 if unit.ifma else Floating)(element, unit.word(64), primes)


def _up_to(condition: Condition, most: int) -> Condition:
    return lambda code, n: condition(code, n) & at_least(code, most, n)


class Design:
    """For any field, by its own functions. `roots` are those of its transforms, if it has any."""

    def __init__(
        self, field: AnyField, unit: Unit, thresholds: Thresholds, roots: Roots | None
    ) -> None:
        self.field, self.unit, self.thresholds, self.roots = field, unit, thresholds, roots
        self.element = field.element

    @cached_property
    def strip(self) -> Strip:
        """For products."""
        return Strip(self.field)

    @cached_property
    def sums(self) -> Sums:
        return Elements(self.field)

    def row_function(self, name: str) -> Function:
        return dot(self.sums) if name == "dot" else elementwise(name, self.strip)

    @cached_property
    def rows(self) -> Mapping[str, Function]:
        return {name: self.row_function(name) for name in (*FORMULAS, "dot")}

    def ring(self, roots: Roots) -> Ring[Any]:
        return Exact(
            self.strip if isinstance(self.strip, Packed) else Strip(self.field),
            roots.root,
            roots.coroot,
        )

    @cached_property
    def transforms(self) -> Transforms:
        assert self.roots
        ring, adicity, narrow = self.ring(self.roots), self.roots.adicity, None
        if isinstance(ring, Shoup) and ring.lanes > _MOST_SHORT_LANES:
            word = Word(ring.word.bits, _MOST_SHORT_LANES)
            narrow = Transforms(Shoup(self.element, word, ring.primes), adicity)
        return Transforms(ring, adicity, narrow=narrow)

    def modulus_row(self, convolves: bool) -> Place:
        return table("modulus", U64, row(3))  # Nothing reads it.

    def transform(self, forward: bool) -> Method:
        transforms, modulus = self.transforms, self.modulus_row(convolves=False)

        @routine(self.element, "r a n plan scratch", linkage="inline")
        def in_field(code: Builder, r: Place, a: Place, n: Value, plan: Place, _: Place) -> None:
            code.call(transforms.function(forward), r, a, n, plan)

        @routine(self.element, "new_plan n", linkage="inline")
        def plan(code: Builder, new_plan: Place, n: Value) -> None:
            transforms.plan(code, new_plan, n, modulus)

        return Method(in_field, lambda *_: 0, plan, transforms.plan_size)

    def long_products(self) -> Choices:
        return []

    @cached_property
    def polymul(self) -> Method:
        splitting = polynomials.by_splitting(self.field, self.sums, self.rows, self.thresholds)
        choices = [*self.long_products(), (always, splitting)]

        @routine(self.element, polynomials.SIGNATURE, linkage="inline")
        def polynomial_product(code: Builder, *given: Any) -> None:
            for wanted, method in chosen(code, choices, given[3]):
                with code.when(wanted):
                    code.call(method.run, *given)

        @routine(self.element, "new_plan n", linkage="inline")
        def plan(code: Builder, new_plan: Place, n: Value) -> None:
            for wanted, method in chosen(code, choices, n):
                if method.plan:
                    with code.when(wanted):
                        code.call(method.plan, new_plan, n)

        return Method(
            polynomial_product,
            lambda code, n: sum(k * each.scratch(code, n) for k, each in chosen(code, choices, n)),
            plan,
            lambda code, n: sum(
                k * each.plan_size(code, n) for k, each in chosen(code, choices, n)
            ),
        )

    def large_products(self) -> Choices:
        return []

    @cached_property
    def matmul(self) -> Method:
        reached = self.thresholds.reached
        winograd = reached("winograd"), matrices.winograd(self.field, self.rows)
        basic = [*self.large_products(), winograd, (always, matrices.blocked(self.sums))]
        return strassen(self.element, self.rows, reached("strassen"), basic)


class PrimeDesign(Design):
    """The field holds plain words. Its polynomials may be `stretch` times as long as a user's."""

    field: PrimeField[Any]
    stretch = 1

    @cached_property
    def _word_ring(self) -> WordRing | None:
        p = self.field.p
        if self.field.word == U32:
            return Shoup(self.element, self.unit.word(32), Primes(p, p))
        return None if p >> 63 else word_ring(self.element, Primes(p, p), self.unit)

    @cached_property
    def strip(self) -> Strip:
        field, unit, ring = self.field, self.unit, self._word_ring
        if not isinstance(field, OneWord) or not unit.bits:
            return Strip(field)
        if field.word == U32 or (field.p == _GOLDILOCKS and unit.bits > 128):
            return Packed(field, unit.word(field.word.bits))
        return ByRing(field, ring) if ring and ring.lanes > 1 else Strip(field)

    def row_function(self, name: str) -> Function:
        field = self.field
        if name in ("add_array", "sub_array") and isinstance(field, OneWord) and self.unit.bits:
            return elementwise(name, Packed(field, self.unit.word(field.word.bits)))
        return super().row_function(name)

    def _sums_for(self, target: Target) -> Sums:
        if self.unit.bits:
            return in_limbs(target, self.unit)
        return Whole(target) if target.words == 1 else Elements(self.field)

    @cached_property
    def sums(self) -> Sums:
        field = self.field
        if isinstance(field, OneWord) and field.word == U32:
            return Halves(field, self.unit)
        return (
            self._sums_for(InField(field))
            if isinstance(field, OneWord | Saturated)
            else Elements(field)
        )

    def ring(self, roots: Roots) -> Ring[Any]:
        return self._word_ring or super().ring(roots)

    def modulus_row(self, convolves: bool) -> Place:
        ring, field = self._word_ring, self.field
        if not ring or not self.roots:
            return super().modulus_row(convolves)
        factor = ring.radix * pow(field.radix, -1, field.p) if convolves else 1
        return table("modulus", U64, ring.row(field.p, self.roots.root, factor))

    def _systems(self, terms: int) -> list[Residues]:
        """One for so many terms, after one with a prime less if that is of any use."""
        full = Residues(self.field, terms)
        fewer = Residues(self.field, 64)
        return [full] if fewer.most >= terms else [fewer, full]

    def long_products(self) -> Choices:
        assert self.roots
        reached, longest, direct = (
            self.thresholds.reached,
            MOST_ELEMENTS * self.stretch,
            1 << self.roots.adicity - 1,
        )
        found = []
        if direct >= 32:
            method = convolutions.directly(self.transforms, self.modulus_row(convolves=True))
            found.append((_up_to(reached("transform"), direct), method))
        if direct < longest or not isinstance(self.field, OneWord):
            modular = Transforms(word_ring(RESIDUE, PRIMES, self.unit), ADICITY)
            for each in self._systems(longest):
                wanted = _up_to(reached("primes"), min(each.most, 1 << ADICITY - 1))
                found.append((wanted, convolutions.by_primes(modular, each)))
        return found

    def large_products(self) -> Choices:
        if isinstance(self.field, OneWord):
            return []
        residues = Residues(self.field, MOST_ROWS * self.stretch)
        modular, large = (
            matrices.blocked(self._sums_for(InResidues(PRIMES))),
            self.thresholds.reached("residues"),
        )

        def wanted(code: Builder, rows: Value, inner: Value, columns: Value) -> Value:
            return large(code, rows, inner, columns) & at_least(
                code, min(residues.most, 1 << 31), inner
            )

        return [(wanted, matrices.by_residues(residues, modular))]


class ExtensionDesign(Design):
    """If the prime field has the roots, they are `base.roots` and not its own."""

    field: Quotient[Any]

    def __init__(
        self, field: Quotient[Any], base: PrimeDesign, thresholds: Thresholds, roots: Roots | None
    ) -> None:
        super().__init__(field, base.unit, thresholds, roots)
        self.base, base.stretch = base, 2 * field.degree - 1

    @cached_property
    def strip(self) -> Strip:
        field, base = self.field, self.base.strip
        if (
            type(base) is Packed
            and isinstance(field, Extension)
            and field.total <= _MOST_PACKED_DEGREE
        ):
            return PackedExtension(field, base)
        return Strip(field)

    def row_function(self, name: str) -> Function:
        if name in ("add_array", "sub_array"):
            return extensions.coefficientwise(self.field, self.base.rows[name])
        if name == "dot" and self.strip.lanes > 1:
            return dot_in_strips(self.strip)
        return super().row_function(name)

    def transform(self, forward: bool) -> Method:
        if self.roots:
            return super().transform(forward)
        return extensions.by_planes(self.field, self.base.transform(forward))

    @property
    def _is_binomial(self) -> bool:
        return self.field.is_binomial and self.field.total == self.field.degree

    def long_products(self) -> Choices:
        if not self._is_binomial:
            return []
        return [
            (
                self.thresholds.reached("kronecker"),
                extensions.kronecker(self.field, self.base.polymul),
            )
        ]

    def large_products(self) -> Choices:
        if not self._is_binomial or self.field.degree > _MOST_FLATTENED_DEGREE:
            return []
        return [
            (
                self.thresholds.reached("flattened"),
                extensions.flattened(self.field, self.base.matmul),
            )
        ]
