"""Every way of computing a trace, on any processor, with each of its bounds checked."""

import pytest

from fqbench.api.fusing import formula_for, usual_kernel
from fqbench.api.generator import kernels_for
from fqbench.compile.fused import body_alone
from fqbench.fields.reader import parse_field
from fqbench.traces.reader import load_trace, parse_trace
from fqbench.verify.evaluate import right_answers
from fqcore.machine import Machine
from fqgen.families.parts import module
from fqgen.fuse.flow import Flow
from fqgen.fuse.members import Members
from fqgen.fuse.recording import Recording
from fqgen.fuse.vectors import radix_for
from fqgen.ir.interpreter import run
from fqgen.ir.ops import walk
from fqgen.ir.passes import without_dead_code
from fqgen.ir.types import scalars
from support import random_traces


class Interpreted:
    def __init__(self, trace, field, multiplier, variant=None):
        _, kernels = kernels_for(field, Machine("portable"))
        kernel = next((x for x in kernels if x.name == variant), usual_kernel(kernels))
        self.trace, self.field, (part,) = body_alone(trace), field, kernel.parts()
        self.held, flow = part.field, Flow(formula_for(self.trace, field, kernel))
        members = Members(self.held, module(part, None).exports, flow)
        self.recording = Recording(flow, members, multiplier, seed=0)
        count = len(trace.outputs) + len(self.trace.inputs) + len(trace.scalars)
        self.function = self.recording.function("", [f"x{at}" for at in range(count)])

    def outputs(self, rows):
        """A row for each lane."""
        held, size = self.held, self.held.byte_count

        def spelt(values, size):
            return [byte for value in values for byte in value.to_bytes(size, "little")]

        def element():
            return [None] * scalars(held.element)

        inputs, outputs = [], [element() for _ in self.trace.outputs]
        for column in zip(*(row.elements for row in rows), strict=True):
            inputs.append(element())
            run(held.function("from_bytes"), inputs[-1], spelt(column, size))
        columns = zip(
            self.trace.scalars, zip(*(row.scalars for row in rows), strict=True), strict=True
        )
        run(self.function, *outputs, *inputs, *(spelt(x, (s.bits + 7) // 8) for s, x in columns))
        found = []
        for each in outputs:
            run(held.function("to_bytes"), data := [None] * (size * len(rows)), each)
            parts = (data[at : at + size] for at in range(0, len(data), size))
            found.append([int.from_bytes(bytes(part), "little") for part in parts])
        return list(zip(*found, strict=True))

    def assert_right(self, count=2):
        lanes = self.held.lanes
        rows = random_traces.rows(self.trace, self.field, count * lanes - 1)
        found = [
            x for at in range(0, len(rows), lanes) for x in self.outputs(rows[at : at + lanes])
        ]
        assert found == right_answers(self.trace, self.field, rows)

    def count(self, name):
        return sum(op.name == name for op in walk(without_dead_code(self.function).body))


def seeded(spelling, seed, multiplier=0, variant=None):
    field = parse_field(spelling)
    return Interpreted(random_traces.trace(seed, field), field, multiplier, variant)


@pytest.mark.parametrize(
    "field", ["2^255-19", "2^130-5", "2^192-237", "p256", "bn254-base", "p1w", "babybear", "3"]
)
def test_reductions_placed_by_bounds_keep_them(field):
    for seed in (0, 4, 8, 1):
        seeded(field, seed).assert_right(3)


@pytest.mark.parametrize("multiplier", [32, 52])
@pytest.mark.parametrize(("field", "seed"), [("2^255-19", 1), ("2^127-735", 2)])
def test_packed_products_keep_their_bounds(field, seed, multiplier):
    compiled = seeded(field, seed, multiplier)
    assert compiled.recording.is_packed
    compiled.assert_right()


@pytest.mark.sweep
@pytest.mark.parametrize("multiplier", [32, 52])
@pytest.mark.parametrize(
    "field", ["2^255-19", "2^127-1", "2^89-1", "2^448-2^224-1", "secp256k1", "2^521-1", "2^414-17"]
)
def test_so_do_those_of_many_traces(field, multiplier):
    for seed in (1, 2, 5, 6, 9, 10):
        seeded(field, seed, multiplier).assert_right(3)


@pytest.mark.parametrize(
    ("field", "seed", "multiplier", "variant"),
    [
        pytest.param("2^127-735", 2, 32, "avx2-x4", marks=pytest.mark.sweep),
        ("babybear", 0, 32, "packed-x8"),
        ("koalabear", 3, 32, "packed-x8"),
    ],
)
def test_batches_keep_their_lanes_apart(field, seed, multiplier, variant):
    compiled = seeded(field, seed, multiplier, variant)
    assert compiled.recording.is_packed
    compiled.assert_right(1)


def test_halvings_in_lanes_take_no_product():
    trace = parse_trace(
        "input x\noutput a, b, c\na = x/2\nb = -1/2^27 * x\nc = x/16 + x\n", "halves"
    )
    compiled = Interpreted(trace, parse_field("babybear"), 32, "packed-x8")
    assert compiled.count("mul32_signed") == 0
    compiled.assert_right(4)


@pytest.mark.parametrize("variant", [None, "packed-x8"])
def test_constants_are_folded(variant):
    text = "input x\noutput a, b, c\nk = 1234567\na = k * k - k\nb = (k + k) * x\nc = (k - k) * x\n"
    Interpreted(parse_trace(text, "known"), parse_field("babybear"), 32, variant).assert_right(1)


def test_a_ladder_step_is_two_vector_products_a_square_and_a_short_product():
    compiled = Interpreted(load_trace("curve25519"), parse_field("2^255-19"), 32)
    assert 255 <= compiled.count("mul32") <= 310


def test_a_sum_of_products_is_reduced_once():
    def rows(formula):
        trace = parse_trace(f"input a, b, c, d\noutput r\nr = {formula}\n", "sum")
        return Interpreted(trace, parse_field("bls12-381-base"), 0).count("row")

    assert (rows("a*b"), rows("a*b - c*d")) == (12, 18)


def test_a_prime_of_no_special_form_is_not_packed():
    assert radix_for(parse_field("bn254-base").p, 52) is None
    assert not seeded("bn254-base", 1, 52).recording.is_packed
