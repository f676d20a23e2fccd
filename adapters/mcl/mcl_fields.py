"""mcl's fields and pairings, for its two common curves."""

import itertools
from collections.abc import Callable, Mapping

from fqbench.adapters.model import Variant
from fqbench.fields.model import Field
from fqbench.fields.reader import parse_field
from fqgen.request import Machine

TOWERS = True

# mcl's own BN254 is another curve.
_CURVES = {"bn254": ("BN_SNARK1", 256), "bls12-381": ("BLS12_381", 384)}
_Z = 4965661367192848881  # Of BN254.
_POWERS = {"bn254": 2 * _Z * (6 * _Z**2 + 3 * _Z + 1), "bls12-381": 3}  # Of the reduced pairing.
_PAIRING_PARTS = {
    "pairing": "pairing(call->result, call->p, call->q)",
    "miller-loop": "millerLoop(call->result, call->p, call->q)",
    "final-exponentiation": "finalExp(call->result, call->f)",
}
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


def _source(curve: str, header: str, macros: Mapping[str, object]) -> str:
    parameters, bits = _CURVES[curve]
    macros = {"mcl": f"mcl{bits}", "MCL_FP_BIT": bits, "CURVE": parameters, **macros}
    defines = "".join(f"#define {macro} {value}\n" for macro, value in macros.items())
    return f'{defines}#include "{header}"\n'


def _arithmetic(field: Field, curve: str, suffix: str) -> Variant:
    name, operations = _TYPES[suffix]
    macros = {
        "DEGREE": field.degree,
        "ELEMENT": name,
        "COEFFICIENT": "Fr" if name == "Fr" else "Fp",
        **({"WIDE": f"{name}Dbl"} if operations >= _WIDE else {}),
    }
    return Variant(
        name=name,
        source=_source(curve, "field.hpp", macros),
        operations=operations,
        summary=f"mcl::{name}, in Montgomery form",
        language="c++",
        wide_terms=1 << 30 if operations >= _WIDE else 0,  # Its sums reduce their upper half.
        called=True,
        radix_bits=64 * field.coefficient_words,
    )


def _pairing(curve: str, name: str) -> Variant:
    call = _PAIRING_PARTS[name]
    macros = {"CALL": call, "POINTS": int(name != "final-exponentiation")}
    return Variant(
        name=name,
        source=_source(curve, "pairing.hpp", macros),
        operations=frozenset(),
        summary=f"mcl::{call.partition('(')[0]}",
        language="c++",
        workload=f"{curve}-{name}",
        in_place=True,
        power=1 if name == "miller-loop" else _POWERS[curve],
    )


def variants(field: Field, machine: Machine, wanted: Callable[[str, bool], bool]) -> list[Variant]:
    found = []
    for curve, suffix in itertools.product(_CURVES, _TYPES):
        if field == parse_field(f"{curve}-{suffix}"):
            found.append(_arithmetic(field, curve, suffix))
            found += [_pairing(curve, name) for name in _PAIRING_PARTS if suffix == "fp2"]
    return [each for each in found if wanted(each.name, True)]
