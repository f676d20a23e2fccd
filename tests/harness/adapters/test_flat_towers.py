import random

import pytest

from fqbench.adapters.roster import Roster
from fqbench.contract.flat_towers import flat_tower
from fqbench.fields.reader import parse_field
from fqbench.oracle.meaning import arithmetic_of
from fqbench.system.cpu import host_machine
from support.towers import seeded_field

SHAPES = [(2, (2, 2, 2)), (2, (5, 3)), (3, (3, 3)), (7, (2, 3, 2)), (2**61 - 1, (2, 5))]


@pytest.mark.parametrize("which", ["qm31", "bn254-fp6", "bls12-381-fp12", *SHAPES], ids=str)
def test_the_change_of_basis_is_an_isomorphism(which):
    tower = parse_field(which) if isinstance(which, str) else seeded_field(*which)
    flat, rng = flat_tower(tower), random.Random(3)
    assert parse_field(flat.field.canonical).order == tower.order
    assert sum(map(bool, flat.field.levels[0])) <= (4 if tower.characteristic == 2 else 2)
    above, below = arithmetic_of(tower), arithmetic_of(flat.field)
    for _ in range(5):
        a, b = rng.randrange(tower.order), rng.randrange(tower.order)
        x, y = (below.enter(flat.field.decode(flat.inward(tower.encode(each)))) for each in (a, b))
        results = b"".join(flat.field.encode(below.leave(f(x, y))) for f in (below.add, below.mul))
        assert flat.outward(results) == tower.encode(above.add(a, b)) + tower.encode(
            above.mul(a, b)
        )


@pytest.mark.parametrize(
    ("name", "modulus"),
    [
        ("qm31", "t^4-4*t^2+5"),
        ("bn254-fp12", "t^12-18*t^6+82"),
        ("bls12-381-fp12", "t^12-2*t^6+2"),
    ],
)
def test_the_usual_flat_polynomials(name, modulus):
    assert flat_tower(parse_field(name)).field.modulus_text == modulus


def test_a_binomial_is_taken_where_there_is_one():
    assert flat_tower(parse_field("bls12-381-fp6")).field.binomial


@pytest.mark.parametrize("p", [2, 3])
def test_an_unreduced_answer_stays_wrong(p):
    tower = seeded_field(p, (2, 2))
    flat = flat_tower(tower)
    stored = bytes([16]).ljust(8 * flat.field.words, b"\0")
    assert tower.decode(flat.outward(stored)) >= tower.order


@pytest.mark.parametrize(
    ("top", "kind", "hook", "takes"),
    [
        ("", "extension", "", []),
        ("", "tower", "", [("listed", False)]),
        ("", "extension", "TOWERS = True", [("hooked", False)]),
        ("flat_towers = true", "extension", "", [("listed", True), ("hooked", True)]),
    ],
)
def test_only_an_adapter_that_asks_gets_a_tower(tmp_path, top, kind, hook, takes):
    (folder := tmp_path / "mine").mkdir()
    (folder / "mine.h").touch()
    (folder / "adapter.toml").write_text(
        f'{top}\nvariants = "hook.py"\n[[variant]]\nname = "listed"\nheader = "mine.h"\n'
        f'fields = ["{kind}"]\noperations = ["add"]\n'
    )
    (folder / "hook.py").write_text(
        f"from fqbench.adapters.model import Variant\n{hook}\n"
        "def variants(field, machine, wanted): return [Variant('hooked', '', frozenset({'add'}))]\n"
    )
    found = Roster(["mine"], [folder]).contestants(parse_field("qm31"), host_machine())
    assert [(each.variant.name, each.variant.flat) for each in found] == takes
