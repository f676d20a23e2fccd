"""The generator's kernels are proved, as each compiler builds them."""

import tomllib

import pytest

from fqbench.api.proofs import proofs
from fqbench.fields.model import PrimeField
from fqbench.fields.reader import parse_field
from fqbench.system.locations import data_folder
from support.kernels import primes
from support.proving.compilers import contestant, require_x86
from support.rust.tools import needs_cargo

BASIC = ("add", "sub", "mul", "sqr")
NAMES = tomllib.loads((data_folder("datasets") / "fields" / "named.toml").read_text())
NAMED = [name for name in NAMES if isinstance(parse_field(name), PrimeField)]
CRYPTO = "-march=armv8-a+crypto"


def sweep(*words):
    return pytest.param(*words, marks=pytest.mark.sweep)


def unproved(impl, field, *build, wanted=()):
    found = proofs(*contestant(impl, field, *build), wanted)
    assert {each.operation for each in found} >= set(wanted or BASIC)
    assert "refuted" not in {each.verdict for each in found}
    print(*(f"{each.operation} {each.seconds:.2f}" for each in found), sep=", ")
    failed = (x for x in found if (x.verdict, x.constant_time) != ("proved", "true"))
    return {each.operation: each.reason or each.leak for each in failed}


@pytest.mark.parametrize(
    ("impl", "field", "compiler"),
    [
        ("fq/montgomery", "p256", "gcc"),
        ("fq/barrett", "p2w", "aarch64"),
        sweep("fq/unsaturated", "2^130-5", "clang"),
        *(
            sweep(f"fq/{variant}", field, compiler)
            for compiler in ("gcc", "clang", "aarch64")
            for variant, fields in {
                "montgomery-prescaled": "p1w",
                "montgomery-columns": "p4w",
                "montgomery-karatsuba": "p3w p4w p9w",
                "barrett": "p1w 2^130-5 p256" + " p9w" * (compiler != "aarch64"),
                "solinas": "goldilocks p224 p256 p384",
                "pseudo-mersenne-lazy": "2^255-19 2^251-9 p521",
                "unsaturated": "2^255-19 p256 p521",
                "limbs16": "2^127-1 p2w",
                "sized-montgomery": "p4w",
                "sized-classical": "p4w",
                "delayed": "bn254-fp2 bls12-381-fp2",
                "delayed-below-2p": "bn254-fp2",
                "delayed-below-p": "bls12-381-fp2",
                "karatsuba": "bn254-fp2",
                "scanning": "babybear4",
            }.items()
            for field in fields.split()
        ),
    ],
)
def test_every_operation_of_a_representation(impl, field, compiler):
    assert unproved(impl, field, compiler) == {}


@pytest.mark.parametrize(
    ("impl", "field", "compiler"),
    [
        ("fq/pclmul", "GF(2^113)", "gcc"),
        sweep("fq/pclmul", "GF(2^251)", "clang"),
        sweep("fq/pclmul-canonical", "GF(2^163)", "gcc"),
        sweep("fq/packed-x8", "babybear", "gcc"),
        sweep("fq/packed-x8", "mersenne31", "clang"),
        sweep("fq/avx2-x4", "2^255-19", "gcc"),
        sweep("fq/avx2-x4", "p2w", "clang"),
    ],
)
def test_vector_kernels(impl, field, compiler):
    require_x86("pclmulqdq", "avx2")
    assert unproved(impl, field, compiler, "-march=haswell") == {}


@pytest.mark.parametrize(
    ("impl", "field", "compiler", "wanted"),
    [
        ("fq/ifma-x8", "2^127-1", "gcc", ("mul",)),
        sweep("fq/ifma-x8", "2^255-19", "clang", ()),
        sweep("fq/ifma-x8", "p4w", "gcc", ()),
        sweep("fq/ifma-x8", "bn254-fp2", "gcc", ()),
        sweep("fq/packed-x16", "babybear", "clang", ()),
        sweep("fq/packed-x16", "mersenne31", "gcc", ()),
        sweep("fq/packed-x8", "goldilocks", "gcc", ("add", "sub", "neg", "mul")),
        sweep("fq/packed-x4", "goldilocks", "clang", ("add", "sub", "neg", "mul")),
    ],
)
def test_avx512_kernels(impl, field, compiler, wanted):
    require_x86("avx512ifma")
    assert unproved(impl, field, compiler, wanted=wanted) == {}


@pytest.mark.sweep
@pytest.mark.parametrize("field", ["GF(2^113)", "GF(2^251)"])
def test_carryless_products_on_aarch64(field):
    assert unproved("fq/pmull", field, "aarch64", CRYPTO) == {}


@pytest.mark.sweep
@pytest.mark.parametrize("flags", ["-O0", "-O3", "-Os", "-march=x86-64", "-fstack-protector-all"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_other_flags(compiler, flags):
    require_x86()
    assert unproved(None, "p4w", compiler, flags) == {}


@pytest.mark.sweep
@pytest.mark.parametrize("compiler", ["gcc", "clang", "aarch64"])
@pytest.mark.parametrize("field", NAMED)
def test_the_default_kernel_of_every_named_prime(field, compiler):
    assert unproved(None, field, compiler) == {}


@pytest.mark.sweep
def test_the_default_kernels_of_seeded_primes():
    """gcc and clang take turns."""
    chosen = [p for p in primes.seeded(320) if p < 2**576][:300]
    found = {
        hex(p): unproved(None, hex(p), ("gcc", "clang")[i % 2], wanted=BASIC)
        for i, p in enumerate(chosen)
    }
    print(left := {p: reasons for p, reasons in found.items() if reasons})
    assert len(found) == 300
    assert len(left) <= 15


@pytest.mark.sweep
@needs_cargo
@pytest.mark.parametrize(
    ("impl", "field"),
    [
        *(
            (f"s2n-bignum/field{form}", field)
            for form in ("", "_alt")
            for field in (
                "2^255-19",
                "p256",
                "p384",
                "p521",
                "secp256k1",
                "2^256-2^224-2^96+2^64-1",
            )
        ),
        ("blst/fp", "bls12-381-base"),
        ("blst/fr", "bls12-381-scalar"),
        ("blst/fp2", "bls12-381-fp2"),
    ],
)
def test_the_products_of_libraries(impl, field):
    require_x86("bmi2", "adx")
    assert unproved(impl, field, wanted=("mul", "sqr")) == {}
