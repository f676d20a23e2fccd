"""The 64-bit modules of the fiat-crypto crate. Each puts its own name before every function's."""

from collections.abc import Callable, Iterator

from fqbench.adapters.model import Bound, Variant
from fqbench.adapters.rust_members import module_source
from fqbench.fields.model import Field, PrimeField
from fqgen.request import Machine

_P25519, _SECP256K1 = 2**255 - 19, 2**256 - 2**32 - 977

_MONTGOMERY = {
    2**224 - 2**96 + 1: "p224",
    2**256 - 2**224 + 2**192 + 2**96 - 1: "p256",
    2**384 - 2**128 - 2**96 + 2**32 - 1: "p384",
    2**216 * 3**137 - 1: "p434",
    2**256 - 2**224 - 2**96 + 2**64 - 1: "sm2",
    _SECP256K1: "secp256k1_montgomery",
    2**252 + 27742317777372353535851937790883648493: "curve25519_scalar",
    2**256 - 2**224 + 2**192 - 89188191075325690597107910205041859247: "p256_scalar",
    2**384 - 1388124618062372383947042015309946732620727252194336364173: "p384_scalar",
    2**256 - 2**224 - 188730267045675049073202170516080344797: "sm2_scalar",
    2**256 - 432420386565659656852420866394968145599: "secp256k1_montgomery_scalar",
}
# The module, and its limbs.
_UNSATURATED = {
    _P25519: ("curve25519", 5),
    2**448 - 2**224 - 1: ("p448_solinas", 8),
    2**521 - 1: ("p521", 9),
    2**130 - 5: ("poly1305", 3),
}
# These have only products. The variant, the module, its limbs, and the bits of one.
_PRODUCTS = {
    _P25519: ("solinas", "curve25519_solinas", 4, 64),
    _SECP256K1: ("dettman", "secp256k1_dettman", 5, 52),
}
_PREFIXES = {"curve25519": "25519", "curve25519_scalar": "25519_scalar", "p448_solinas": "p448"}

# The proofs know two bounds on limbs: tight, and loose, which is three times that.
_TIGHT, _LOOSE = 1, 3
_BOUNDS = {
    "add": Bound((_TIGHT, _TIGHT), (_LOOSE,)),
    "sub": Bound((_TIGHT, _TIGHT), (_LOOSE,)),
    "neg": Bound((_TIGHT,), (_LOOSE,)),
    "mul": Bound((_LOOSE, _LOOSE)),
    "sqr": Bound((_LOOSE,)),
    "mul_small": Bound((_LOOSE,)),
    "carry": Bound((_LOOSE,)),
}


def _imports(module: str, limbs: int, names: str) -> list[str]:
    prefix = _PREFIXES.get(module, module)
    renamed = ", ".join(f"fiat_{prefix}_{name} as {name}" for name in names.split())
    return [f"use fiat_crypto::{module}_64::{{{renamed}}};", f"const LIMBS: usize = {limbs};"]


def _variant(
    name: str, summary: str, source: str, operations: set[str], size: int, radix_bits: int = 0
) -> Variant:
    return Variant(
        name=name,
        source=source,
        operations=frozenset({*operations, "pin"}),
        summary=summary,
        language="rust",
        constant_time=frozenset({*operations, "pin"}),
        bounds=_BOUNDS if "carry" in operations else {},
        mul_size=size,
        focus=frozenset(() if "add" in operations else operations),
        radix_bits=radix_bits,
    )


def _offered(field: PrimeField) -> Iterator[Variant]:
    if module := _MONTGOMERY.get(field.p):
        names = "add sub opp mul square to_montgomery from_montgomery"
        names += " montgomery_domain_field_element non_montgomery_domain_field_element"
        source = module_source("montgomery.rs", _imports(module, field.words, names))
        operations, size = {"add", "sub", "neg", "mul", "sqr"}, 16 * field.words**2
        summary = "word-by-word Montgomery"
        yield _variant("montgomery", summary, source, operations, size, 64 * field.words)
    if field.p in _UNSATURATED:
        module, limbs = _UNSATURATED[field.p]
        names = "add sub opp carry carry_mul carry_square from_bytes to_bytes"
        items = _imports(module, limbs, f"{names} tight_field_element loose_field_element")
        items.append(f"const BYTES: usize = {(field.bits + 7) // 8};")
        source = module_source("unsaturated.rs", items)
        summary = f"unsaturated Solinas in {limbs} limbs, carried only where its bounds require"
        yield _variant("unsaturated", summary, source, set(_BOUNDS), 7 * limbs**2)
    if field.p in _PRODUCTS:
        name, module, limbs, bits = _PRODUCTS[field.p]
        items = [*_imports(module, limbs, "mul square"), f"const LIMB_BITS: usize = {bits};"]
        summary = f"{limbs} limbs of {bits} bits; the crate has only products for this form"
        source = module_source("products.rs", items)
        yield _variant(name, summary, source, {"mul", "sqr"}, 8 * limbs**2)


def variants(field: Field, machine: Machine, wanted: Callable[[str, bool], bool]) -> list[Variant]:
    offered = _offered(field) if isinstance(field, PrimeField) else ()
    return [each for each in offered if wanted(each.name, True)]
