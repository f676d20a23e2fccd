"""Every array function and method, compiled, at the sizes and primes where bounds are tight."""

from itertools import count

import pytest

from fqbench.fields.primes import is_prime
from fqgen.request import Binary, Prime
from support.kernels.array_calls import FIELDS, calls
from support.kernels.arrays import Program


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
        ("babybear", "arrays", "native -O1"),
        ("ntt50", "arrays-avx2", "native -O1"),
        ("goldilocks", "arrays-avx2", "unoptimised"),
        ("bls", "arrays-avx2", "unoptimised"),
        ("mersenne61", "arrays-avx512", "portable"),
        ("p640", "arrays-portable", "portable"),
        ("babybear4", "arrays-avx2", "unoptimised"),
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
        ("arrays-avx2", "native -O1"),
        ("arrays-avx512", "portable -O1"),
        ("arrays-portable", "sanitized"),
        ("arrays-neon", "aarch64 -O1"),
    ],
)
def test_every_field_and_unit(name, variant, build, tmp_path):
    check((FIELDS | EDGES)[name], variant, build, tmp_path, thorough=True)
