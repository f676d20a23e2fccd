"""The oracle's check of an array task, against the definitions written out."""

import functools
import random
from fractions import Fraction

import numpy as np
import pytest

from fqbench.arrays.identities import trials
from fqbench.arrays.judge import Judge
from fqbench.arrays.operands import RANDOM, draw, given, patterns
from fqbench.arrays.roots import least_non_square, root_exponent, root_of_unity
from fqbench.arrays.vectors import Vectors
from fqbench.fields.reader import parse_field
from fqbench.oracle import misfit
from fqbench.oracle.meaning import arithmetic_of
from fqbench.traces.array_tasks import array_task
from fqcore.tasks import TASKS

FIELDS = [
    "3", "17", "65537", "babybear", "goldilocks", "bls12-381-scalar", "GF(2^3)", "GF(2^65)",
    "GF(3^4)", "GF(mersenne31^2)", "babybear4", "bn254-fp2",
]  # fmt: skip
SIZES = {"elementwise": 9, "sum": 70, "transform": 16, "polynomial": 37, "matrix": 9}


def defined(task, field, integers):
    f, n, length = arithmetic_of(field), task.size, task.lengths["a"]
    values = list(map(f.enter, integers))
    a, b, s = values[:length], values[length : 2 * length], values[-1]

    def total(pairs):
        return functools.reduce(f.add, (f.mul(x, y) for x, y in pairs), 0)

    def transform(sign, scale):
        w = f.enter(root_of_unity(field, n))
        powers = [f.mul(f.power(w, k), f.enter(scale)) for k in range(n)]
        return [total((a[j], powers[sign * j * k % n]) for j in range(n)) for k in range(n)]

    c = {
        "vec-add": lambda: map(f.add, a, b),
        "vec-mul": lambda: map(f.mul, a, b),
        "axpy": lambda: [f.add(f.mul(s, x), y) for x, y in zip(a, b, strict=True)],
        "batch-inv": lambda: map(f.inv, a),
        "dot": lambda: [total(zip(a, b, strict=True))],
        "ntt": lambda: transform(1, 1),
        "intt": lambda: transform(-1, pow(n, -1, field.characteristic)),
        "polymul": lambda: [
            total((a[i], b[k - i]) for i in range(n) if 0 <= k - i < n) for k in range(2 * n - 1)
        ],
        "matmul": lambda: [
            total((a[i * n + k], b[k * n + j]) for k in range(n))
            for i in range(n)
            for j in range(n)
        ],
    }[task.kind.name]()
    return list(map(f.leave, c))


def encoded(field, integers):
    return b"".join(map(field.encode, integers))


@pytest.mark.parametrize("spelling", FIELDS)
def test_the_right_answer_passes_and_one_wrong_element_does_not(spelling):
    source, field = random.Random(1), parse_field(spelling)
    tasks = [array_task(x.name, size) for x in TASKS.values() for size in (1, 2, SIZES[x.shape])]
    for task in (each for each in tasks if not misfit(each, field)):
        for pattern in patterns(task, field, 0, False)[:2]:
            judge = Judge(task, field)
            row = draw(task, judge.vectors, pattern, 0)
            right = defined(task, field, judge.vectors.integers(judge.vectors.array(row.data)))
            wrong, place = list(right), source.randrange(len(right))
            wrong[place] = (wrong[place] + 1) % field.order
            fault = judge.fault(row, encoded(field, wrong))
            assert fault.startswith(f"c[{place}] is {wrong[place]:#x}, not {right[place]:#x}")
            assert judge.fault(row, encoded(field, right)) is None, task.name
            assert judge.fault(row, encoded(field, wrong)) == fault
            assert list(judge.by_definition(row)) == right


@pytest.mark.parametrize("spelling", ["3", "17", "GF(2^3)", "GF(3^2)"])
def test_an_error_that_vanishes_on_the_whole_of_a_tiny_field_is_caught(spelling):
    """x^q − x is 0 at every point of the field."""
    field, task = parse_field(spelling), array_task("polymul", 20)
    judge, f = Judge(task, field), arithmetic_of(field)
    row = draw(task, judge.vectors, RANDOM, 0)
    c = list(map(f.enter, judge.by_definition(row)))
    c[field.order], c[1] = f.add(c[field.order], 1), f.sub(c[1], 1)
    assert "c[1] is" in judge.fault(row, encoded(field, map(f.leave, c)))


@pytest.mark.parametrize(("name", "size", "spelling"), [("matmul", 3, "3"), ("ntt", 4, "5")])
def test_no_seed_lets_a_wrong_answer_pass_where_one_trial_often_would(name, size, spelling):
    field, task = parse_field(spelling), array_task(name, size)
    row = draw(task, Vectors(field), RANDOM, 0)
    c = list(Judge(task, field).by_definition(row))
    c[-1] = (c[-1] + 1) % field.order
    assert all(Judge(task, field, seed).fault(row, encoded(field, c)) for seed in range(30))


@pytest.mark.parametrize(
    ("degree", "points"), [(1, 2), (2, 5), (2**23, 2**30), (22, 2**64), (1, 2**65)]
)
def test_trials_are_the_fewest_that_bring_the_odds_under_the_limit(degree, points):
    count, odds = trials(degree, points), Fraction(degree, points)
    assert odds**count < Fraction(1, 2**64) <= odds ** (count - 1)


def test_a_value_that_is_right_but_unreduced_is_wrong():
    field, task = parse_field("goldilocks2"), array_task("vec-add", 2)
    data = np.array([2, 0, 4, field.characteristic], "<u8").tobytes()
    assert "c[1] is unreduced" in Judge(task, field).fault(given(field, [1, 2, 1, 2]), data)


@pytest.mark.parametrize(
    ("spelling", "g"), [("17", 3), ("babybear", 11), ("goldilocks", 7), ("bls12-381-scalar", 5)]
)
def test_the_root_is_a_power_of_the_least_non_square(spelling, g):
    field = parse_field(spelling)
    assert root_of_unity(field, 16) == pow(g, (field.order - 1) // 16, field.order)


@pytest.mark.parametrize("spelling", ["GF(3^2)", "GF(3^3)", "GF(7^2)", "GF(5^4)"])
def test_the_least_non_square_of_an_extension(spelling):
    field = parse_field(spelling)
    f = arithmetic_of(field)
    squares = {f.leave(f.sqr(f.enter(x))) for x in range(field.order)}
    assert least_non_square(field) == min(set(range(field.order)) - squares)


def test_exactly_the_roots_of_the_right_order_have_an_exponent():
    field = parse_field("97")
    for n in (1, 2, 8, 32):
        found = {x: root_exponent(field, n, x) for x in range(99)}
        right = {pow(root_of_unity(field, n), e, 97): e for e in range(n) if e % 2 or n == 1}
        assert {x: e for x, e in found.items() if e is not None} == right


@pytest.mark.parametrize("spelling", ["GF(2^3)", "GF(2^67)", "GF(3^4)", "2^64+13", "babybear4"])
def test_a_tall_matrix_times_a_vector(spelling):
    """With more rows than an element has digits, it goes by tables."""
    vectors, source = Vectors(parse_field(spelling)), np.random.default_rng(0)
    matrix, vector = vectors.random(3 * 70, source), vectors.elements(vectors.random(3, source))
    rows = (vectors.elements(row) for row in np.split(matrix, 70))
    assert vectors.times(matrix, vector) == [vectors.sum_of_products(row, vector) for row in rows]


def test_a_long_elementwise_answer_is_known_at_every_position():
    field, task = parse_field("babybear"), array_task("vec-mul", 10_007)
    judge = Judge(task, field)
    row = draw(task, judge.vectors, RANDOM, 0)
    a, b, _ = row.parts(task, judge.vectors)
    c = a * b % np.uint64(field.order)
    assert judge.fault(row, c.tobytes()) is None
    c[-1] = c[-2]
    assert judge.fault(row, c.tobytes()).startswith("c[10006] is")


@pytest.mark.parametrize("spelling", ["2^64-59", "GF(2^64)"])
def test_long_sums_of_maximal_digits_are_exact(spelling):
    """More terms than one sum of doubles takes."""
    field, count = parse_field(spelling), 2**18 + 1
    vectors, f = Vectors(field), arithmetic_of(field)
    array = vectors.from_integers([field.order - 1]).repeat(count, axis=0)
    square = f.sqr(f.enter(field.order - 1))
    assert vectors.dot(array, array) == f.mul(square, count % field.characteristic)


@pytest.mark.sweep
@pytest.mark.parametrize("spelling", ["3", "GF(2^8)", "babybear", "bls12-381-scalar"])
def test_the_largest_polynomial_product_is_judged(spelling):
    """With every coefficient 1, c[k] counts its terms."""
    field, task = parse_field(spelling), array_task("polymul", 2**22)
    c = np.zeros((2**23 - 1, field.words), np.uint64)
    rising = np.arange(1, 2**23, dtype=np.uint64)
    c[:, 0] = np.minimum(rising, rising[::-1]) % np.uint64(min(field.characteristic, 2**32))
    judge, row = Judge(task, field), given(field, [1] * 2**23)
    assert judge.fault(row, c.tobytes()) is None
    c[1234567, 0] = not c[1234567, 0]
    assert judge.fault(row, c.tobytes())
