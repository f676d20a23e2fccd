import random

import pytest

from fqbench.arrays.roots import least_non_square
from fqbench.fields.edges import edge_elements
from fqbench.fields.reader import parse_field
from fqbench.oracle.meaning import arithmetic_of
from support.towers import plain_product, plain_sum, seeded_field

SHAPES = [(2, (2, 2, 2, 2)), (2, (3, 2)), (3, (3, 3)), (251, (2, 5)), (2**64 - 59, (3, 2, 2))]


@pytest.mark.parametrize("which", ["qm31", "bn254-fp6", *SHAPES], ids=str)
def test_against_the_definition(which):
    field = parse_field(which) if isinstance(which, str) else seeded_field(*which)
    p, arithmetic, rng = field.characteristic, arithmetic_of(field), random.Random(2)
    values = [*edge_elements(field)[:8], *(rng.randrange(field.order) for _ in range(8))]
    for a, b in (*zip(values, values, strict=True), *zip(values, values[::-1], strict=True)):
        assert arithmetic.mul(a, b) == plain_product(p, field.levels, a, b)
        assert arithmetic.add(a, b) == plain_sum(p, a, b)
        assert arithmetic.sub(a, b) == plain_sum(p, a, b, -1)
        assert arithmetic.mul(a, arithmetic.inv0(a)) == (a != 0)
    for amount in (0, 1, 2, field.degree + 1):
        exponent = p ** (amount % field.degree)
        assert arithmetic.frobenius(values[-1], amount) == arithmetic.power(values[-1], exponent)
    with pytest.raises(ZeroDivisionError):
        arithmetic.inv(0)


@pytest.mark.parametrize("degrees", [(2, 2), (2, 3), (3, 2)])
def test_the_least_non_square(degrees):
    field = seeded_field(3, degrees)
    squares = {arithmetic_of(field).sqr(a) for a in range(field.order)}
    assert least_non_square(field) == min(set(range(field.order)) - squares)
