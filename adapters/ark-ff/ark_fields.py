"""Declares a field to ark-ff as its curve crates do: by macros that take the modulus as text."""

import dataclasses
import itertools
import math
from collections.abc import Callable, Iterator

from fqbench.adapters.model import Routine, Variant
from fqbench.adapters.rust_members import module_source
from fqbench.fields.model import Field
from fqbench.fields.reader import parse_field
from fqbench.oracle.tower import TowerArithmetic
from fqgen.request import Machine

TOWERS = True

_MEMBERS = {1: "prime.rs", 2: "quadratic.rs", 6: "sextic.rs", 12: "twelfth.rs"}  # By degree.
_SMALL = 16  # A product by so small a number is made of additions.
_OPERATIONS = frozenset({"add", "sub", "neg", "mul", "sqr", "inv", "pin"})
_DERIVED_WORDS = 13  # Its largest named type. The macro unrolls, so larger fields go without it.
_DOMAIN = "Radix2EvaluationDomain"
_Z = 4965661367192848881  # Of BN254.
# Each curve's type, and the power of the reduced pairing that its final exponentiation gives.
_CURVES = {
    "bls12-381": ("ark_bls12_381::Bls12_381", 3),
    "bn254": ("ark_bn254::Bn254", 2 * _Z * (6 * _Z**2 + 3 * _Z + 1)),
}


def _has_type(field: Field) -> bool:
    """Its levels are t^2 - w, v^3 - k - t for a small k, and z^2 - v; or the first of these."""
    p = field.characteristic
    match field.levels:
        case () | ((_, 0),):
            return p > 2
        case ((_, 0), (constant, 0, 0), *upper):
            is_small = constant // p == p - 1 and 0 < -constant % p <= _SMALL
            return is_small and p % 6 == 1 and upper in ([], [((p - 1) * p * p, 0)])
    return False


def _tower_items(field: Field) -> list[str]:
    p, fp2 = field.characteristic, TowerArithmetic(field.characteristic, field.levels[:1])
    xi = fp2.neg(field.levels[1][0])

    def conjugate_factors(divisor: int, count: int) -> list[int]:
        """xi^((p^k - 1) / divisor), by which the power p^k multiplies a root of xi."""
        factors, first = [1], fp2.power(xi, (p - 1) // divisor)
        while len(factors) < count:
            factors.append(fp2.mul(first, fp2.frobenius(factors[-1], 1)))
        return factors

    tables = {"XI": [xi], "FP6_C1": conjugate_factors(3, 6), "FP12_C1": conjugate_factors(6, 12)}
    tables["FP6_C2"] = list(map(fp2.sqr, tables["FP6_C1"]))
    items = [f"const K: u32 = {xi % p};"]
    for name, table in tables.items():
        pairs = (f'[ark_ff::MontFp!("{x % p}"), ark_ff::MontFp!("{x // p}")]' for x in table)
        items.append(f"const {name}: [[Base; 2]; {len(table)}] = [{', '.join(pairs)}];")
    return items


def variants(field: Field, machine: Machine, wanted: Callable[[str, bool], bool]) -> list[Variant]:
    if not _has_type(field):
        return []
    p, is_tower = field.characteristic, field.kind == "tower"
    w = -field.levels[0][0] % p if field.levels else None
    words, suffix = field.coefficient_words, str(field.degree) if w else ""
    found = []
    for name in ("Fp", "SmallFp") if words == 1 and not is_tower else ("Fp",):
        items = [_base_field(name, p, words)]
        if w:
            small = next((each for each in (w, w - p) if abs(each) <= _SMALL), 0)
            element = 'ark_ff::MontFp!("{}")' if name == "Fp" else "BaseConfig::from_u128({})"
            items.append(f"const W: Base = {element.format(w)};")
            items.append(f"const MINUS_ONE: Base = {element.format(p - 1)};")
            items.append(f"const SMALL_W: i32 = {small};")
        items += _tower_items(field) if is_tower else []
        members = _MEMBERS[field.degree]
        found.append(
            Variant(
                name=name + suffix,
                source=module_source(members, items),
                operations=_OPERATIONS | ({"mul_base", "frobenius"} if w else set()),
                summary=f"Fp{suffix} over " * bool(w) + f"{name}, in Montgomery form",
                language="rust",
                mul_size=(8 * words**2 + 4) * field.degree**2,
                radix_bits=64 * words if name == "Fp" else p.bit_length(),
                routines=_routines(members, items, field, name == "SmallFp"),
            )
        )
    # The derived code asks for the feature `asm` of the crate that it lands in. Neither form is
    # the faster one everywhere, so both run.
    if _has_assembly(p, words, machine):
        name, summary = f"{found[0].name}-asm", f"{found[0].summary}, with the feature asm"
        flags = ('--cfg=feature="asm"',)
        found.append(dataclasses.replace(found[0], name=name, summary=summary, flags=flags))
    for curve in _CURVES:
        found += _pairings(curve) if field == parse_field(f"{curve}-fp2") else []
    return [each for each in found if wanted(each.name, True)]


def _pairings(curve: str) -> Iterator[Variant]:
    engine, power = _CURVES[curve]
    for name in ("pairing", "miller-loop", "final-exponentiation"):
        miller, final = name != "final-exponentiation", name != "miller-loop"
        items = [
            f"type Curve = {engine};",
            f"const MILLER: bool = {str(miller).lower()};",
            f"const FINAL: bool = {str(final).lower()};",
        ]
        yield Variant(
            name=name,
            source=module_source("pairing.rs", items),
            operations=frozenset(),
            summary=f"Pairing::{name.replace('-', '_')} of the curve's crate, with the feature asm",
            language="rust",
            workload=f"{curve}-{name}",
            in_place=True,
            power=power if final else 1,
        )


def _routines(members: str, items: list[str], field: Field, small: bool) -> tuple[Routine, ...]:
    def source(file: str, *more: str) -> str:
        module = f'#[path = "arrays/{file}.rs"] mod arrays;'
        return module_source(members, [*items, *more, module, "pub use arrays::Arrays;"])

    p = field.characteristic
    # With no spare bit, Fp shares no reduction, and short chunks are the fastest.
    chunk = 16 if small or p.bit_length() % 64 else 2
    direct, fft = source("direct", f"const CHUNK: usize = {chunk};"), source("fft")
    longest, polymul = (p - 1) & (1 - p), frozenset({"polymul"})
    # A product of N by transforms of 2^k points, for 2^(k-2) < N <= 2^(k-1), takes as long as
    # about this many times k 2^k steps of naive_mul. So naive_mul wins from the start of each
    # such range of N, up to the root of that count.
    vectorised = small and field.order < 2**32  # By the compiler.
    steps = 7.0 if vectorised else 2.2
    naive = [
        (2**k // 4 + 1, min(2**k // 2, int(math.sqrt(steps * k * 2**k)))) for k in range(1, 12)
    ]
    return (
        Routine(frozenset({"batch-inv"}), direct, "batch_inversion"),
        Routine(frozenset({"dot"}), direct, "sum_of_products on chunks"),
        Routine(frozenset({"matmul"}), direct, "sum_of_products for each entry"),
        Routine(frozenset({"ntt"}), fft, f"{_DOMAIN}::fft_in_place", max_size=longest),
        Routine(frozenset({"intt"}), fft, f"{_DOMAIN}::ifft_in_place", max_size=longest),
        *(
            Routine(polymul, direct, "DensePolynomial::naive_mul", min_size=least, max_size=most)
            for least, most in naive
            if least <= most
        ),
        Routine(polymul, fft, f"the FFTs of a prepared {_DOMAIN}", max_size=longest // 2),
    )


def _has_assembly(p: int, words: int, machine: Machine) -> bool:
    spare_bit = p >> 64 * (words - 1) < 2**63 - 1
    return 2 <= words <= 6 and spare_bit and {"bmi2", "adx"} <= machine.features


def _base_field(name: str, p: int, words: int) -> str:
    # Only roots use the generator, and for those a non-square does.
    generator = next(g for g in itertools.count(2) if pow(g, p // 2, p) == p - 1)
    kind = "small" if name == "SmallFp" else "derived" if words <= _DERIVED_WORDS else "generic"
    root = pow(generator, (p - 1) // ((p - 1) & (1 - p)), p)
    declaration = f'{kind}_field!({words}, "{p}", "{generator}", "{root}");'
    return f'#[macro_use] #[path = "declare.rs"] mod declare;\n{declaration}'
