"""Kernels with array functions: a field that suits them, and a module for each vector unit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from fqcore.tasks import MOST_ELEMENTS
from fqgen import request
from fqgen.algorithms.powers import power_from_low_bit
from fqgen.algorithms.residues import roots_of_unity
from fqgen.arith.towers import Constants
from fqgen.arrays.designs import Design, ExtensionDesign, PrimeDesign
from fqgen.arrays.exports import exports
from fqgen.arrays.guesses import guesses
from fqgen.arrays.thresholds import Thresholds
from fqgen.arrays.units import SCALAR, UNITS, Unit, units_of
from fqgen.families import binary, extension, inversions, saturated, towers
from fqgen.families.parts import Part, module, of_modules
from fqgen.fields.extension.quotient import Quotient
from fqgen.fields.prime.base import PrimeField
from fqgen.fields.prime.one_word import OneWord
from fqgen.fields.signatures import SIGNATURES
from fqgen.ir.functions import Function, Module
from fqgen.ir.types import U32, U64
from fqgen.kernel import Kernel
from fqgen.request import Binary, FieldSpec, Machine

NAME = "arrays"
_LONGEST_TRANSFORM = 31  # Its logarithm.


def _prime_field(p: int) -> PrimeField[Any]:
    if not p >> 64:
        return OneWord(p, U64 if p >> 31 else U32, "montgomery")
    return saturated.usable(
        next(each for each in saturated.representations(p, U64) if each.holds_words)
    )


def _parts(spec: FieldSpec, machine: Machine) -> Sequence[Part]:
    """A binary field has one for each multiplier."""
    if isinstance(spec, Binary):
        return binary.best_parts(spec, machine)
    held = _prime_field(spec.p)
    if isinstance(spec, request.Extension):
        return [replace(extension.design(spec, machine), base=held).part()]
    if isinstance(spec, request.Tower):
        field = towers.composed(held, spec.tails)
        return [Part(field, {"inv": towers.inverse(field)})]
    if held.word == U32:
        fermat = power_from_low_bit(held, "inv", spec.p - 2)
        return [Part(held, {"inv": replace(fermat, doc=SIGNATURES["inv"].doc)})]
    return [Part(held, inversions.INVERSIONS[inversions.DEFAULT].functions(held))]


def _design(spec: FieldSpec, part: Part, unit: Unit, tuned: Mapping[str, int]) -> Design:
    field = part.field
    thresholds = Thresholds({**guesses(field, unit), **tuned})
    if isinstance(spec, Binary):
        return Design(field, unit, thresholds, None)
    roots = roots_of_unity(field.constants_of, _LONGEST_TRANSFORM)
    if not isinstance(field, Quotient):
        return PrimeDesign(field, unit, thresholds, roots)
    below = roots_of_unity(Constants(spec.p), _LONGEST_TRANSFORM)
    shared = below.adicity >= min(roots.adicity, MOST_ELEMENTS.bit_length() - 1)
    held = getattr(field.prime, "field", field.prime)
    base_thresholds = Thresholds(guesses(held, unit), "BASE_", thresholds.used)
    base = PrimeDesign(
        held,
        unit,
        base_thresholds,
        roots_of_unity(field.constants_of, below.adicity) if shared else below,
    )
    return ExtensionDesign(field, base, thresholds, None if shared else roots)


def _module(spec: FieldSpec, part: Part, unit: Unit, tuned: Mapping[str, int]) -> Module:
    scalar, design = module(part, spec), _design(spec, part, unit, tuned)
    batch_inv = scalar.exports["batch_inv"]
    assert isinstance(batch_inv, Function)
    arrays = exports(design, batch_inv)
    roots = design.roots or (design.base.roots if isinstance(design, ExtensionDesign) else None)
    return replace(
        scalar,
        exports={**scalar.exports, **arrays},
        constants={**scalar.constants, **({"NTT_BITS": roots.adicity} if roots else {})},
        condition=part.condition or unit.name,
        settings=design.thresholds.used,
    )


def _kernel(
    spec: FieldSpec, machine: Machine, unit: Unit | None, tuned: Mapping[str, int]
) -> Kernel:
    """For one unit, or for each that the machine has. `tuned` are thresholds for the best."""
    units = [unit] if unit else units_of(machine)

    def modules(_: FieldSpec | None) -> Sequence[Module]:
        parts = _parts(spec, machine)
        if isinstance(spec, Binary):
            pairs = [(part, SCALAR) for part in (parts[-1:] if unit else parts)]
        else:
            pairs = [(parts[0], each) for each in units]
        return [_module(spec, *pair, {} if i else tuned) for i, pair in enumerate(pairs)]

    titles = [each.title for each in units]
    if isinstance(spec, Binary):
        titles = ["integer products" if unit else "the best carry-less products"]
    return of_modules(
        f"{NAME}-{unit.name}" if unit else NAME,
        f"array functions, in {', else '.join(titles)}",
        machine,
        modules,
        default=unit is None,
        radix_bits=0 if isinstance(spec, Binary) else _prime_field(spec.p).radix_bits,
        arrays=True,
    )


def kernels(spec: FieldSpec, machine: Machine, tuned: Mapping[str, int]) -> list[Kernel]:
    """The default first. That of a unit which the build lacks runs on the portable twins."""
    if machine.word_bits != 64 or getattr(spec, "p", None) == 2:
        return []
    units = [SCALAR] if isinstance(spec, Binary) else UNITS
    return [_kernel(spec, machine, unit, tuned) for unit in (None, *units)]
