"""The pairing traces against the plain definition, and Poseidon2's constants against Grain."""

import random

import pytest

from fqbench.compile.fit import fit
from fqbench.contract.model import Contestant, Variant
from fqbench.fields.reader import parse_field
from fqbench.oracle import Oracle
from fqbench.oracle.claims import hold_to_claim
from fqbench.oracle.curves import curve_over, stray_point
from fqbench.oracle.pairing import POWERS_OF_W, plain_pairing
from fqbench.plan.streams import Stream
from fqbench.syntax.errors import InputError
from fqbench.system.locations import data_folder
from fqbench.targets.tasks import Task
from fqbench.traces.operands import Operands
from fqbench.traces.reader import load_trace, parse_trace
from fqbench.traces.versions import version_for
from fqbench.verify.evaluate import right_answers
from support.grain import round_constants
from support.known_answers import answers

CURVES = ("bls12-381", "bn254")
BN = parse_field("bn254-fp2")


@pytest.mark.parametrize(
    ("width", "name", "partial"),
    [(16, "babybear", 13), (16, "koalabear", 20), (24, "babybear", 21),
     (24, "koalabear", 23), (8, "goldilocks", 22)],
)  # fmt: skip
def test_round_constants_come_from_grain(width, name, partial):
    field = parse_field(name)
    trace = version_for(load_trace(f"poseidon2-{width}"), field)
    constants = [each.value for each in trace.constants if "[" in each.name]
    assert constants == round_constants(field.order, width, partial)


@pytest.mark.parametrize("name", CURVES)
def test_the_known_pairing_is_the_plain_one_to_its_power(name):
    known = answers(f"{name}-pairing")
    curve, row = curve_over(known.field), known.rows[0].elements
    plain = plain_pairing(curve)
    assert row == (*curve.generator("G1"), *curve.generator("G2"))
    reduced = plain.reduced(plain.miller(row[:2], row[2:]))
    assert reduced != 1 == plain.field.power(reduced, curve.r)
    assert plain.value(known.outputs[0]) == plain.field.power(reduced, known.trace.claim.power)


@pytest.mark.sweep
@pytest.mark.parametrize("part", ["pairing", "miller-loop", "final-exponentiation"])
@pytest.mark.parametrize("name", CURVES)
def test_each_trace_holds_to_its_claim_and_no_other(name, part):
    path = data_folder("datasets") / "traces" / "pairings" / f"{name}-{part}.trace"
    field, lines = parse_field(f"{name}-fp2"), path.read_text().splitlines()
    hold_to_claim(load_trace(f"{name}-{part}"), field)
    other = (f"computes {part} power 2" if x.startswith("computes") else x for x in lines)
    with pytest.raises(InputError, match="is not the power 2 of the reduced pairing"):
        hold_to_claim(parse_trace("\n".join(other)), field)


def test_drawn_operands_are_points_and_others_are_refused():
    trace = load_trace("bn254-pairing")
    stream, curve = Stream(BN, trace, seed=0), curve_over(BN)
    rows = [row.elements for row, _ in stream.checks(256, 1, 2000)]
    assert len(rows) > 1 and not any(stray_point(trace, BN, row) for row in rows)
    with pytest.raises(InputError, match=r"\(Px, Py\) is not on BN254, in row 1"):
        right_answers(trace, BN, [Operands((1, 3, *rows[0][2:]))])
    bls = parse_field("bls12-381-fp2")
    assert curve_over(bls).fault("G1", (0, 2)) == "is on the curve, but outside G1"
    assert "twist" in curve.fault("G2", curve.generator("G1"))


def whole(known, **conventions):
    variant = Variant("v", "", frozenset(), workload=known.trace.name, **conventions)
    program = fit(known.trace, known.field, variant)
    return Task(Contestant(None, variant, None), known.field, known.trace, program)


def test_a_declared_power_is_right_and_another_is_wrong():
    known = answers("bls12-381-pairing")
    curve, cube = curve_over(known.field), known.outputs[0]
    points = (*curve.times(curve.generator("G1"), 2), *curve.generator("G2"))
    sixth = Oracle(known.trace, known.field).outputs(Operands(points))
    assert whole(known, power=6).agrees(sixth, cube) and whole(known, power=3).agrees(cube, cube)
    assert not whole(known, power=3).agrees(sixth, cube)
    assert not whole(known, power=6).agrees(cube, cube)


def test_miller_values_may_differ_by_a_factor_in_a_subfield():
    known = answers("bn254-miller-loop")
    fp2, ours = curve_over(BN).fp2, known.outputs[0]
    factor = fp2.enter(random.Random(0).randrange(BN.order))
    scaled = tuple(fp2.leave(fp2.mul(fp2.enter(each), factor)) for each in ours)
    assert whole(known).agrees(scaled, ours)
    assert not whole(known).agrees((ours[0], *scaled[1:]), ours)
    assert not whole(known).agrees((0,) * 6, ours)


def test_a_declared_order_holds_for_inputs_and_outputs():
    known = answers("bn254-final-exponentiation")
    task, powers = whole(known, order=(5, 0, 1, 2, 3, 4)), Operands(POWERS_OF_W)
    its_own = b"".join(map(BN.encode, (5, 0, 1, 2, 3, 4)))
    assert task.starts([powers])[0].inputs == its_own
    assert task.results(its_own) == [POWERS_OF_W]
