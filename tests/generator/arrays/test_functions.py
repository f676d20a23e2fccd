"""Every array function and method, compiled, at the sizes and primes where bounds are tight."""

from itertools import count

import pytest

from fqbench.fields.primes import is_prime
from fqgen.request import Binary, Prime
from support.kernels.array_calls import FIELDS, calls
from support.kernels.arrays import Call, Program


def nearest(bits, sign, adicity):
    """The prime next to 2^bits, on that side, that is 1 modulo 2^adicity."""
    return next(p for k in count(sign < 0) if is_prime(p := 2**bits + 1 + sign * (k << adicity)))


EDGES = {
    f"2^{bits}{'+' if sign > 0 else '-'}{kind}": Prime(nearest(bits, sign, adicity))
    for bits in (30, 31, 32, 50, 52, 62, 63, 64)
    for sign in (-1, 1)
    for kind, adicity in (("next", 1), ("ntt", 14))
}
EDGES["floating"] = Prime(
    2**50 - 2**32 + 1 - next(k for k in count(0, 2**14) if is_prime(2**50 - 2**32 + 1 - k))
)


def check(spec, variant, build, folder, thorough=False):
    if isinstance(spec, Binary) and variant != "arrays-portable":
        variant = "arrays"
    program = Program(spec, variant, build, folder)
    assert program.wrong(calls(program, thorough)) == []


@pytest.mark.parametrize(
    ("name", "variant", "build"),
    [
        ("babybear", "arrays-avx2", "unoptimised"),
        ("goldilocks", "arrays-avx2", "unoptimised"),
        ("bls", "arrays-avx2", "unoptimised"),
        ("ntt50", "arrays-avx512", "portable"),
        ("mersenne61", "arrays-portable", "portable"),
        ("cm31", "arrays-avx2", "unoptimised"),
        ("gf128", "arrays", "unoptimised"),
        ("ntt50", "arrays-neon", "aarch64 -O0"),
    ],
)
def test_a_sample(name, variant, build, tmp_path):
    check(FIELDS[name], variant, build, tmp_path)


@pytest.mark.sweep
@pytest.mark.parametrize("name", [*FIELDS, *EDGES])
@pytest.mark.parametrize(
    ("variant", "build"),
    [
        ("arrays-avx2", "unoptimised"),
        ("arrays-avx512", "portable"),
        ("arrays-portable", "sanitized -O0"),
        ("arrays-neon", "aarch64 -O0"),
    ],
)
def test_every_field_and_unit(name, variant, build, tmp_path):
    check((FIELDS | EDGES)[name], variant, build, tmp_path, thorough=True)


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("name", "rows", "length"),
    [
        ("babybear", 1024, 2**17),
        ("mersenne31", 515, 2**17 + 1),
        ("floating", 1024, 2**13 + 1),
        ("2^64-next", 515, 2**17 + 1),
        ("p256", 259, 2**12),
    ],
)
def test_sums_of_the_most_terms(name, rows, length, tmp_path):
    """Beyond one panel of a matrix, and with the most primes."""
    program = Program((FIELDS | EDGES)[name], "arrays", "native -O1", tmp_path)
    listed = [Call("matmul", rows, "largest", only={}), Call("matmul", rows, "extremes")]
    assert program.wrong([*listed, Call("polymul", length, "largest")]) == []
