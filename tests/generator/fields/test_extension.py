"""Extension fields by a binomial, over primes of every size."""

import pytest

from fqgen import catalog
from fqgen.request import Machine
from support.kernels.builds import BUILDS, WORD32, X86, machine_for
from support.kernels.cases import variants
from support.kernels.polynomials import binomial, binomial_below
from support.kernels.primes import BLS12_381, BN254, GOLDILOCKS
from support.kernels.rig import check

OEF = binomial(2**32 - 5, 5)
TOWER = binomial(2**20 - 3, 4)
GOLDILOCKS2 = binomial(GOLDILOCKS, 2)
BN254_FP2 = binomial(BN254, 2, -1)
NAMED = [
    *(binomial(p, 4) for p in (2**14 - 3, 2**16 + 1, 2**20 - 3, 2**24 - 3, 2**29 - 3)),
    *(binomial(p, 8) for p in (2**8 + 1, 2**10 - 3, 2**12 - 3, 2**14 - 3)),
    OEF,
    GOLDILOCKS2,
    BN254_FP2,
    binomial(BLS12_381, 2, -1),
    binomial(2**31 - 2**27 + 1, 4),
    binomial(2**31 - 2**24 + 1, 4),
    binomial(2**31 - 1, 6),
]


def cases(fields, wanted=lambda kernel: True, machine=X86):
    """A variant that differs from a sibling only in its inversion is given what a product gives."""
    return [
        each.only("inv", "mul") if each.kernel.focus else each.own()
        for each in variants(fields, machine)
        if wanted(each.kernel)
    ]


def is_safe_default(kernel):
    return kernel.default and not kernel.variable_time


def label(field):
    return f"{field.p % 10**12}^{field.degree}"


@pytest.mark.parametrize(
    "machine",
    [pytest.param(X86, marks=pytest.mark.smoke), pytest.param(WORD32, marks=pytest.mark.sweep)],
    ids=["64", "32"],
)
def test_every_variant(machine, tmp_path):
    fields = [OEF, TOWER, GOLDILOCKS2, binomial(7, 9), binomial(257, 2)]
    check(cases(fields, machine=machine), "unoptimised", tmp_path)


@pytest.mark.smoke
def test_over_a_prime_of_several_words(tmp_path):
    check(cases([BN254_FP2, binomial(2**127 - 1, 3)]), "unoptimised", tmp_path, rounds=2)


@pytest.mark.parametrize("build", ["native", "portable", "no-int128", "clang++", "aarch64"])
def test_other_builds(build, tmp_path):
    chosen = cases([TOWER, GOLDILOCKS2], lambda k: k.name == "scanning", machine_for(build))
    check(chosen, build, tmp_path)


def test_loops_beyond_the_unrolled_degrees(tmp_path):
    fields = [binomial(13, 18), binomial(2**127 - 1, 7)]
    chosen = cases(fields, lambda kernel: kernel.name in ("looped", "itoh-tsujii", "euclid"))
    check(chosen, "unoptimised", tmp_path, rounds=1)


@pytest.mark.parametrize("machine", [X86, WORD32, Machine("thumb", 32)])
@pytest.mark.parametrize("field", NAMED, ids=label)
def test_the_list(field, machine):
    found = catalog.candidates(field, machine)
    names = {kernel.name for kernel in found}
    assert is_safe_default(found[0])
    assert {"itoh-tsujii", "euclid"} <= names
    assert ({"tower-euclid", "tower-fermat"} <= names) == (field != OEF)
    assert ("tower-table" in names) == (field != OEF and field.p < 2**machine.word_bits)


@pytest.mark.sweep
@pytest.mark.parametrize("build", BUILDS)
def test_every_variant_in_every_build(build, tmp_path):
    machine = machine_for(build)
    check(cases([TOWER, GOLDILOCKS2], machine=machine), build, tmp_path)
    check(cases([OEF, BN254_FP2], is_safe_default, machine), build, tmp_path)


@pytest.mark.sweep
@pytest.mark.parametrize("machine", [X86, WORD32], ids=["64", "32"])
def test_every_named_field(machine, tmp_path):
    check(cases(NAMED, machine=machine), "unoptimised", tmp_path)


@pytest.mark.sweep
@pytest.mark.parametrize("m", range(2, 17))
def test_every_degree_around_each_word_boundary(m, tmp_path):
    for machine, sizes in ((X86, (8, 30, 31, 32, 33, 61, 63, 64)), (WORD32, (14, 16, 29, 31, 32))):
        sizes = sizes if m < 5 else sizes[m % 3 :: 3]
        fields = [binomial_below(2**bits, m, (bits + m) % 3 == 0) for bits in sizes]
        chosen = cases(fields, lambda kernel: m < 5 or not kernel.focus, machine)
        check(chosen, "unoptimised", tmp_path, rounds=2)


@pytest.mark.sweep
def test_the_smallest_primes_and_tall_towers(tmp_path):
    fields = [binomial(3, 2), binomial(5, 2), binomial(5, 16), binomial(7, 3), binomial(17, 4)]
    fields += [binomial(7, 27), binomial(257, 32), binomial(5, 64), binomial_below(2**64, 17)]
    fields += [binomial_below(2**65, 2, True), binomial_below(2**130, 3, True)]
    check(cases([*fields, binomial_below(2**100, 4)]), "unoptimised", tmp_path, rounds=1)
