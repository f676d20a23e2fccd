import itertools
import math
import random

import pytest

from fqbench.fields.edges import edge_elements
from fqbench.fields.factoring import Polynomials
from fqbench.fields.model import ExtensionField, PrimeField, TowerField, digits
from fqbench.fields.reader import field_definitions, named_fields, parse_field
from fqbench.fields.tower_ring import TowerRing
from fqbench.syntax.errors import InputError

M31 = 2**31 - 1
QM31 = TowerField(PrimeField(M31), ((1, 0), (M31 - 2 + (M31 - 1) * M31, 0)))


@pytest.mark.parametrize(
    "text",
    [
        "qm31",
        "GF(QM31)",
        "GF(mersenne31)[i]/(i^2+1)[u]/(u^2-2-i)",
        "GF(2^31-1) [x] / (x² + 1) [y] / (y² − (2 + x))",
        "GF(cm31)[u]/(u^2-2-i)",
        "cm31[u]/<3u^2-6-3i>",
        "GF(GF(m31)[i]/(i^2+1))[u]/(u^2-2-i)",
        "(GF(m31)[i]/(i^2+1))[u]/(u^2-5/(2-i))",
        "GF(m31)[x_1]/(x_1^2+1)[x_2]/((x_2-1)(x_2+1)-1+x_1^-1)",
        "GF(0x7fffffff)[t1]/(t1^2+1)[t2]/(t2^2-t1-2)",
    ],
)
def test_spellings_of_qm31(text):
    field = parse_field(text)
    assert field == QM31 == parse_field(field.name)
    assert field.canonical == "GF(0x7fffffff)[t1]/(t1^2+1)[t2]/(t2^2-t1-2)"


def test_a_label_keeps_the_letters():
    text = "GF(mersenne31)[i]/(i^2+1)[u]/(u^2-2-i)"
    assert parse_field(text).name == "GF(mersenne31)[i]/(i^2+1)[u]/(u^2-i-2)"
    assert parse_field("GF(9)[u]/(u^2-t-1)").name == "GF(3)[t]/(t^2+1)[u]/(u^2-t-1)"


def test_one_level_is_an_extension():
    assert parse_field("cm31") == ExtensionField(PrimeField(M31), (1, 0))


def test_the_named_towers_are_fields():
    towers = {name: each for name, each in named_fields().items() if each.kind == "tower"}
    assert [each.degree for each in towers.values()] == [4, 6, 12, 6, 12]
    for name, field in towers.items():
        assert parse_field(field_definitions()[name]["field"]) == field
    p = towers["bn254-fp12"].characteristic
    assert towers["bn254-fp12"].levels == (
        (1, 0), (p - 9 + (p - 1) * p, 0, 0), ((p - 1) * p**2, 0)
    )  # fmt: skip


def test_binary_towers():
    wiedemann = parse_field("GF(2)[a]/(a^2+a+1)[b]/(b^2+a*b+1)[c]/(c^2+b*c+1)")
    assert (wiedemann.levels, wiedemann.order) == (((1, 1), (1, 2), (1, 4)), 256)
    assert parse_field(wiedemann.canonical) == wiedemann
    assert parse_field("GF(2^8)[y]/(y^2+y+0x20)") == parse_field("GF(2^8)[y]/(y^2+y+x^5)")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "GF(5)[i]/(i^2+1)[u]/(u^2-i)",
            "level 1: the polynomial is reducible: it has the factor i",
        ),
        ("GF(m31)[i]/(i^2+1)[u]/(u^2+1)", "level 2: .* reducible: it has the factor u[+-]i$"),
        ("qm31[v]/(v^2-2-i)", "level 3: .* it has the factor v[+-]u$"),
        ("cm31[u]/((u^2-2-i)^2)", "level 2: .* it has the factor u.2-i-2$"),
        ("cm31[i]/(i^2-2)", "i already stands for a lower level"),
        ("bn254-fp2[v]/(v^3-9-i)", "is in v, with coefficients in t; 'i' is neither"),
        ("cm31[u]/(u-i)", "degree 2 or more in u"),
        ("cm31[u]/(u^2-1/u)", "divided by a non-zero coefficient"),
        ("GF(9)[u]/(u^129-t)", "limit of total degree 256"),
        ("bls12-381-fp12[z]/(z^2-w)", "limit of 8,192 bits"),
        ("GF(4)[y]/(y^2+y+0x4)", "0x4 is no element of the field below"),
        ("cm31[u]/(u^2-2-i)[v]/", "level 3: expected a name or a number"),
        ("GF(cm31^2)", r"cm31 is no prime field, so give the polynomial: cm31\[z\]/"),
        ("cm31[u]", "one step at a time"),
        ("cm31[ξ]/(ξ^2-2-i)", "with a Latin letter"),
        ("GF(m31)[i,u]/(i^2+1,u^2-2-i)", "one step at a time"),
        ("GF(7).extension(x^2+1).extension(y^2-2-x)", "for a tower, write one step at a time"),
        pytest.param("GF(9)" + "[u]/(u^2-t-1)" * 5000, "level 3: u already", id="long"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_field(text)


@pytest.mark.parametrize(("p", "level", "degree"), [(3, (1, 0), 3), (2, (1, 1), 4)])
def test_factors_against_the_count_of_irreducible_polynomials(p, level, degree):
    ring = TowerRing(p, [level])
    polynomials, q, irreducible = Polynomials(ring, p, 2), ring.order, 0
    for lower in itertools.product(range(q), repeat=degree):
        if factor := polynomials.find_factor([*lower, 1]):
            assert len(factor) <= degree // 2 + 1
            assert not polynomials.remainder([*lower, 1], factor)
            assert not polynomials.find_factor(factor)
        irreducible += factor is None
    assert irreducible == (q**degree - q ** (degree // 2)) // degree  # Gauss's formula.


def test_an_element_travels_as_its_digits():
    field = parse_field("bn254-fp6")
    p, rng = field.characteristic, random.Random(1)
    assert field.words == 4 * math.prod(map(len, field.levels))
    for element in (rng.randrange(field.order), *edge_elements(field)):
        data = b"".join(c.to_bytes(32, "little") for c in digits(element, p, 6))
        assert (field.encode(element), field.decode(data)) == (data, element)
