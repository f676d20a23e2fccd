"""Plonky3's fields. A packed form has as many lanes as the widest vector of the CPU holds."""

from collections.abc import Callable

from fqbench.adapters.model import Routine, Variant
from fqbench.adapters.rust_members import module_source
from fqbench.fields.model import ExtensionField, Field
from fqbench.fields.reader import parse_field
from fqgen.request import Machine

TOWERS = True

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

_COMPLEX = "p3_field::extension::Complex<Base>"
_OPERATIONS = frozenset({"add", "sub", "neg", "mul", "sqr", "inv", "pin"})
# How many packed products `dot_product` takes at the least cost for each.
_DOT_CHUNKS = {_BABY_BEAR: 8, _KOALA_BEAR: 8, _MERSENNE: 32, _GOLDILOCKS: 6}
_POSEIDON2_WIDTHS = {_BABY_BEAR: (16, 24), _KOALA_BEAR: (16, 24), _GOLDILOCKS: (8,)}


def _scalar_type(field: Field) -> str | None:
    p = field.characteristic
    if field.kind == "tower":
        return "p3_mersenne_31::QM31" if field == parse_field("qm31") else None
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


def _items(field: Field, lanes: int) -> list[str]:
    return [
        f"pub type Base = {_BASES[field.characteristic]};",
        f"pub type Scalar = {_scalar_type(field)};",
        f"const LANES: usize = {lanes};",
    ]


def _array_source(members: str, items: list[str], file: str) -> str:
    module = f'#[path = "arrays/{file}.rs"] mod arrays; pub use arrays::Arrays;'
    return module_source(f"{members}.rs", [*items, module])


def _routines(source: str, calls: dict[str, str]) -> list[Routine]:
    """`calls` has the text for each group of tasks."""
    return [Routine(frozenset(tasks.split()), source, text) for tasks, text in calls.items()]


def _scalar_routines(field: Field) -> list[Routine]:
    calls = {
        "batch-inv": "batch_multiplicative_inverse",
        "dot": "dot_product on chunks",
        "matmul": "transpose, then dot_product for each entry",
    }
    return _routines(_array_source("scalar", _items(field, 1), "scalars"), calls)


def _packed_routines(field: Field, lanes: int) -> list[Routine]:
    chunk = f"const DOT_CHUNK: usize = {_DOT_CHUNKS[field.characteristic]};"
    calls = {
        "vec-add vec-mul axpy": "the operators of its packed type",
        "batch-inv": "batch_multiplicative_inverse_general on its packed type",
        "dot": "the packed dot_product on chunks",
        "matmul": "the packed dot_product for each entry",
    }
    return _routines(_array_source("packed", [*_items(field, lanes), chunk], "vectors"), calls)


def _transforms(field: Field, lanes: int) -> list[Routine]:
    """Plonky3 has no polynomial type, so a product is three of its transforms."""
    p, items = field.characteristic, _items(field, lanes)
    product = "{}, with pointwise products between"
    if p in (_BABY_BEAR, _KOALA_BEAR):
        source = _array_source("packed", items, "monty_fft")
        ntt, intt, both = "forward_fft", "backward_fft", "forward_fft and backward_fft"
        orders = ("bit-reversed output", "bit-reversed input")
    elif p == _GOLDILOCKS or field.degree in (2, 4):
        roots = f"type Roots = {'Base' if p == _GOLDILOCKS else _COMPLEX};"
        source = _array_source("packed", [*items, roots], "small_batch")
        ntt = intt = both = "Radix2DFTSmallBatch"
        orders = ("", "")
    elif field.degree == 1:
        source = _array_source("packed", items, "mersenne_dft")
        return _routines(source, {"polymul": product.format("Mersenne31Dft")})
    else:
        return []
    return [
        Routine(frozenset({"ntt"}), source, ntt, orders[0], own_root=True),
        Routine(frozenset({"intt"}), source, intt, orders[1], own_root=True),
        *_routines(source, {"polymul": product.format(both)}),
    ]


def _poseidon2(field: Field, width: int, lanes: int) -> Variant:
    crate, base = _BASES[field.characteristic].split("::")
    items = [
        f"type Base = {crate}::{base};",
        f"type Word = {'Base' if lanes == 1 else '<Base as p3_field::Field>::Packing'};",
        f"type Permuter = {crate}::Poseidon2{base}<WIDTH>;",
        f"use {crate}::default_{base.lower()}_poseidon2_{width} as permutation;",
        f"const WIDTH: usize = {width};",
        f"const LANES: usize = {lanes};",
    ]
    return Variant(
        name=f"poseidon2-{width}{'-packed' * (lanes > 1)}",
        source=module_source("poseidon2.rs", items),
        operations=frozenset(),
        summary=f"its own Poseidon2, on {'one state' if lanes == 1 else f'{lanes} packed states'}",
        language="rust",
        lanes=lanes,
        workload=f"poseidon2-{width}",
        in_place=True,
    )


def variants(field: Field, machine: Machine, wanted: Callable[[str, bool], bool]) -> list[Variant]:
    if not _scalar_type(field):
        return []
    p, extension = field.characteristic, field.degree > 1
    found = []
    packed = _vector_bits(machine) // (64 if p == _GOLDILOCKS else 32)
    for name, lanes in (("scalar", 1), ("packed", packed)):
        if not lanes or not wanted(name, True):
            continue
        items = _items(field, lanes)
        operations = _OPERATIONS | ({"mul_base"} if extension else set())
        if field.kind == "extension" and lanes == 1:  # QM31 has only the even powers.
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
                routines=tuple(_scalar_routines(field)) if lanes == 1 else (),
            )
        )
    if wanted("arrays", True):
        lanes = packed or 1
        routines = (*_packed_routines(field, lanes), *_transforms(field, lanes))
        summary = "array tasks, on packed slices and by its DFTs"
        found.append(
            Variant("arrays", "", frozenset(), summary=summary, language="rust", routines=routines)
        )
    for width in () if extension else _POSEIDON2_WIDTHS.get(p, ()):
        hashes = (_poseidon2(field, width, lanes) for lanes in (1, packed) if lanes)
        found += [each for each in hashes if wanted(each.name, True)]
    return found
