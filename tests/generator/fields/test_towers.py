"""Towers and dense moduli, delayed reduction, and extensions in vectors."""

import pytest

from fqbench.fields.reader import parse_field
from fqbench.generate import field_spec
from fqgen import catalog
from support.kernels.builds import ARM, WORD32, X86
from support.kernels.cases import case, variants
from support.kernels.primes import GOLDILOCKS
from support.kernels.rig import check, leaks
from support.towers import seeded_field

QUINTIC = "GF(koalabear)[t]/(t^5+t^2-1)"


def named(text):
    return field_spec(parse_field(text))


def scalar(field, machine=X86):
    """The default with all its functions, and the others with their own."""
    first, *others = (each for each in variants([field], machine) if each.kernel.lanes == 1)
    return [first, *(each.own().focused() for each in others)]


def test_qm31_in_scalars_and_in_lanes(tmp_path):
    field = named("qm31")
    check([*scalar(field), case(field, "packed-x8")], "unoptimised", tmp_path, rounds=2)


def test_a_pairing_tower(tmp_path):
    chosen = [case(named("bn254-fp2"), "delayed"), case(named("bn254-fp12")).arithmetic()]
    check([chosen[0], chosen[1].only("mul", "sqr")], "unoptimised", tmp_path, rounds=1)


def test_dense_moduli_unrolled_and_in_loops(tmp_path):
    fields = [field_spec(seeded_field(p, degrees)) for p, degrees in ((257, (3, 2)), (3, (17,)))]
    check(
        [case(each).without("batch_inv", "chain") for each in fields],
        "unoptimised",
        tmp_path,
        rounds=1,
    )


def test_the_default_of_a_pairing_field_delays_its_reductions():
    for name in ("bn254-fp2", "bn254-fp6", "bls12-381-fp2", "bls12-381-fp12"):
        assert catalog.candidates(named(name), X86)[0].name == "delayed"


@pytest.mark.sweep
@pytest.mark.parametrize(
    "name",
    [
        *(f"{curve}-fp{k}" for curve in ("bn254", "bls12-381") for k in (2, 6, 12)),
        *("cm31", "babybear4", "goldilocks2", "GF(mersenne31^4)", "GF(3^97)", QUINTIC),
        "GF(5*2^248-1)[i]/(i^2+1)",
        "GF(2^255-19)[t]/(t^2-2)",
        "GF(p256)[i]/(i^2+1)",
    ],
)
def test_named_fields(name, tmp_path):
    check(scalar(named(name)), "unoptimised", tmp_path, rounds=1)


@pytest.mark.sweep
@pytest.mark.parametrize(
    "degrees", [(2,), (5,), (2, 2), (3, 2), (2, 3), (2, 2, 2), (3, 6), (17, 2)], ids=str
)
@pytest.mark.parametrize("p", [3, 2**31 - 1, GOLDILOCKS, 2**127 - 1], ids=lambda p: p.bit_length())
def test_seeded_towers(p, degrees, tmp_path):
    field = field_spec(seeded_field(p, degrees))
    check([*scalar(field), case(field, machine=WORD32).own()], "unoptimised", tmp_path, rounds=1)


@pytest.mark.sweep
@pytest.mark.parametrize("build", ["unoptimised", "portable", "aarch64 -O0"])
@pytest.mark.parametrize(
    "name", ["mersenne31", "goldilocks", "babybear4", "qm31", "goldilocks2", QUINTIC, "bn254-fp2"]
)
def test_in_vectors(name, build, tmp_path):
    chosen = variants([named(name)], ARM if "aarch64" in build else X86)
    wanted = [
        each.own() for each in chosen if each.kernel.lanes > 1 or "across" in each.kernel.name
    ]
    if wanted:
        check(wanted, build, tmp_path, rounds=1)
    assert wanted or "aarch64" in build


@pytest.mark.sweep
@pytest.mark.parametrize("name", ["qm31", "bn254-fp2", "bn254-fp6", "GF(3^17)"])
def test_constant_time(name, tmp_path):
    chosen = [each for each in scalar(named(name)) if not each.kernel.variable_time]
    assert not any(leaks(chosen, "gcc -O2 -mavx2", tmp_path))
