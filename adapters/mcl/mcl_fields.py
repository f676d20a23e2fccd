"""mcl's types for the fields of its two common curves."""

from collections.abc import Callable

from fqbench.adapters.model import Variant
from fqbench.fields.model import Field
from fqbench.fields.reader import parse_field
from fqgen.request import Machine

TOWERS = True

# mcl's own BN254 is another curve.
_CURVES = {"bn254": ("BN_SNARK1", 256), "bls12-381": ("BLS12_381", 384)}
_COMMON = frozenset({"add", "sub", "neg", "mul", "sqr", "inv", "mul_small"})
_WIDE = frozenset({"mul_wide", "sqr_wide", "add_wide", "reduce"})
_EXTENSION = frozenset({"mul_base", "frobenius"})
_TYPES = {
    "scalar": ("Fr", _COMMON),
    "base": ("Fp", _COMMON | _WIDE),
    "fp2": ("Fp2", _COMMON | _WIDE | _EXTENSION),
    "fp6": ("Fp6", _COMMON | _WIDE | _EXTENSION),
    "fp12": ("Fp12", _COMMON | _EXTENSION),
}


def _variant(field: Field, curve: str, suffix: str) -> Variant:
    (parameters, bits), (name, operations) = _CURVES[curve], _TYPES[suffix]
    macros = {
        "mcl": f"mcl{bits}",
        "MCL_FP_BIT": bits,
        "CURVE": parameters,
        "DEGREE": field.degree,
        "ELEMENT": name,
        "COEFFICIENT": "Fr" if name == "Fr" else "Fp",
        **({"WIDE": f"{name}Dbl"} if operations >= _WIDE else {}),
    }
    defines = "".join(f"#define {macro} {value}\n" for macro, value in macros.items())
    return Variant(
        name=name,
        source=f'{defines}#include "field.hpp"\n',
        operations=operations,
        summary=f"mcl::{name}, in Montgomery form",
        language="c++",
        wide_terms=1 << 30 if operations >= _WIDE else 0,  # Its sums reduce their upper half.
        called=True,
        radix_bits=64 * field.coefficient_words,
    )


def variants(field: Field, machine: Machine, wanted: Callable[[str, bool], bool]) -> list[Variant]:
    return [
        _variant(field, curve, suffix)
        for curve in _CURVES
        for suffix, (name, _) in _TYPES.items()
        if field == parse_field(f"{curve}-{suffix}") and wanted(name, True)
    ]
