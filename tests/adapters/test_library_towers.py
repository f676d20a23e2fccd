"""Towers and dense polynomials on the shipped C and C++ libraries, through the commands."""

import random

import pytest

from fqbench.fields.reader import parse_field
from support.running import fqbench
from support.towers import plain_product, plain_sum, seeded_field

LIBRARIES = ["ntl", "flint", "givaro", "pari"]
# The characteristic, and each level's degree. One level is an extension with a dense polynomial.
SHAPES = [
    (2, (2, 2, 2)), (2, (5, 3, 5)), (3, (3, 3)), (7, (2, 3, 2)), (65521, (3, 2)),
    (2**31 - 1, (2, 2, 2)), (2**64 - 59, (2, 5)), (2**127 - 1, (3, 2)),
    (3, (23,)), (2**31 - 1, (7,)), (2**64 + 13, (4,)),
]  # fmt: skip
NAMED = ["qm31", "bn254-fp6", "bls12-381-fp12"]
TRACE = """
input x, y
const c = {c}
output product, scaled, one, turned
product = x * y
scaled = c * x + y
one = x^2 * x^-2
turned = frobenius(frobenius(y, 1), {rest})
"""


def assert_evaluates(impls, field, folder):
    """Against the definition, which shares nothing with the oracle or the change of basis."""
    p, levels, rng = field.characteristic, field.levels, random.Random(field.canonical)
    c, *values = (rng.randrange(1, field.order) for _ in range(7))
    rows = [*zip(values[::2], values[1::2], strict=True), (field.order - 1, 0)]
    trace, inputs = folder / "mixed.trace", folder / "in.csv"
    trace.write_text(TRACE.format(c=hex(c), rest=field.degree - 1))
    inputs.write_text("x,y\n" + "".join(f"{x:#x},{y:#x}\n" for x, y in rows))
    chosen = (f"--impl={each}" for each in impls)
    done = fqbench("eval", trace, "--field", field.canonical, "--inputs", inputs, *chosen)
    assert done.code == 0, done.err
    assert {row["impl"].partition("/")[0] for row in done.rows} == {
        each.partition("/")[0] for each in impls
    }
    for row in done.rows:
        x, y = rows[int(row["row"]) - 1]
        scaled = plain_sum(p, plain_product(p, levels, c, x), y)
        got = [int(row[name], 16) for name in ("product", "scaled", "one", "turned")]
        assert got == [plain_product(p, levels, x, y), scaled, 1, y], row["impl"]


def test_a_library_runs_a_tower(tmp_path):
    assert_evaluates(["flint/fq_nmod"], seeded_field(7, (2, 3)), tmp_path)


def field_of(which):
    return parse_field(which) if isinstance(which, str) else seeded_field(*which)


@pytest.mark.sweep
@pytest.mark.parametrize("which", [*SHAPES, *NAMED], ids=str)
def test_eval(which, tmp_path):
    assert_evaluates(LIBRARIES, field_of(which), tmp_path)


@pytest.mark.sweep
@pytest.mark.parametrize("which", [*SHAPES, *NAMED], ids=str)
def test_check(which):
    chosen = (f"--impl={each}" for each in LIBRARIES)
    done = fqbench("check", "--field", field_of(which).canonical, *chosen)
    assert done.code == 0, done.out + done.err
    assert {line.partition("/")[0] for line in done.out.splitlines()} >= set(LIBRARIES)
