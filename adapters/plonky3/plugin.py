"""Plonky3's fields. A packed form has as many lanes as the widest vector of the CPU holds."""

from collections.abc import Callable

from fqbench.adapters.model import Variant
from fqbench.adapters.rust_members import module_source
from fqbench.fields.model import ExtensionField, Field
from fqgen.request import Machine

_BABY_BEAR, _KOALA_BEAR = 2**31 - 2**27 + 1, 2**31 - 2**24 + 1
_MERSENNE, _GOLDILOCKS = 2**31 - 1, 2**64 - 2**32 + 1

_BASES = {
    _BABY_BEAR: "p3_baby_bear::BabyBear",
    _KOALA_BEAR: "p3_koala_bear::KoalaBear",
    _MERSENNE: "p3_mersenne_31::Mersenne31",
    _GOLDILOCKS: "p3_goldilocks::Goldilocks",
}
# By characteristic and modulus.
_BINOMIALS = {
    _BABY_BEAR: ("t^4-11", "t^5-2", "t^8-11"),
    _KOALA_BEAR: ("t^4-3", "t^8-3"),
    _MERSENNE: ("t^2+1", "t^3-5"),
    _GOLDILOCKS: ("t^2-7", "t^5-3"),
}
_TRINOMIALS = {(_KOALA_BEAR, "t^5+t^2-1"): "Quintic", (_GOLDILOCKS, "t^3-t-1"): "Cubic"}

_OPERATIONS = frozenset({"add", "sub", "neg", "mul", "sqr", "inv", "pin"})


def _scalar_type(field: Field) -> str | None:
    p = field.characteristic
    if not isinstance(field, ExtensionField):
        return "Base" if p in _BASES else None
    if field.modulus_text in _BINOMIALS.get(p, ()):
        return f"p3_field::extension::BinomialExtensionField<Base, {field.degree}>"
    if name := _TRINOMIALS.get((p, field.modulus_text)):
        return f"p3_field::extension::{name}TrinomialExtensionField<Base>"
    return None


def _vector_bits(machine: Machine) -> int:
    if machine.arch == "aarch64":
        return 128
    return 512 if "avx512f" in machine.features else 256 if "avx2" in machine.features else 0


def variants(field: Field, machine: Machine, wanted: Callable[[str, bool], bool]) -> list[Variant]:
    if not (scalar := _scalar_type(field)):
        return []
    p, extension = field.characteristic, field.degree > 1
    found = []
    packed = _vector_bits(machine) // (64 if p == _GOLDILOCKS else 32)
    for name, lanes in (("scalar", 1), ("packed", packed)):
        if not lanes or not wanted(name, True):
            continue
        items = [f"pub type Base = {_BASES[p]};", f"pub type Scalar = {scalar};"]
        items.append(f"const LANES: usize = {lanes};")
        operations = _OPERATIONS | ({"mul_base"} if extension else set())
        if extension and lanes == 1:
            operations |= {"frobenius"}
            items.append('#[path = "frobenius.rs"] mod frobenius;')
        found.append(
            Variant(
                name=name,
                source=module_source(f"{name}.rs", items),
                operations=operations,
                summary="one element" if lanes == 1 else f"{lanes} elements across vector lanes",
                language="rust",
                lanes=lanes,
                mul_size=10 * field.degree**2,
                radix_bits=32 if p in (_BABY_BEAR, _KOALA_BEAR) else 0,
            )
        )
    return found
