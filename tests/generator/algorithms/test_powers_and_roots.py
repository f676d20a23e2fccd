"""What a header derives from its kernel's functions: powers, roots, comparisons and encodings."""

import pytest

from fqgen.request import Binary, Extension, Machine, Tower
from support.kernels.cases import case, variants
from support.kernels.primes import GOLDILOCKS, NAMED, P224
from support.kernels.rig import check

# The group orders have 1, 1, 2, 8, 32 and 96 factors of 2; the first and fourth have no others.
PRIMES = [3, 2**127 - 1, 2**255 - 19, 257, GOLDILOCKS, P224]
OTHERS = [
    *(Extension(7, 2, 6), Extension(2**20 - 3, 4, 2), Extension(2**32 - 5, 5, 2)),
    Binary(2**113 + 2**9 + 1),
]


def derived(cases):
    return [each.only(*each.derived) for each in cases if each.derived]


@pytest.mark.smoke
def test_over_the_default_kernels(tmp_path):
    cases = [case(field, machine=Machine("portable")) for field in (*PRIMES, *OTHERS)]
    check(derived(cases), "unoptimised", tmp_path, rounds=6)


@pytest.mark.parametrize("word_bits", [64, pytest.param(32, marks=pytest.mark.sweep)])
def test_roots_with_every_shape_of_table(word_bits, tmp_path):
    """Digits that do not fill their last window, a table that is cut down, and an extension."""
    fields = [97, 15 * 2**27 + 1, 3 * 2**189 + 1, 3 * 2**534 + 1, Tower(2**13 - 1, ((3, 5),))]
    cases = [case(field, machine=Machine("portable", word_bits)) for field in fields]
    check([each.only("sqrt") for each in cases], "unoptimised", tmp_path, rounds=8)


@pytest.mark.sweep
@pytest.mark.parametrize("field", [2**255 - 19, GOLDILOCKS, *OTHERS[1:]], ids=range(5))
def test_over_every_variant(field, tmp_path):
    check(derived(variants([field])), "sanitized", tmp_path, rounds=2)


@pytest.mark.sweep
def test_over_the_named_primes(tmp_path):
    check(derived(map(case, NAMED)), "unoptimised", tmp_path, rounds=2)
