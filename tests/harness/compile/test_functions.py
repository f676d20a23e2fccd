"""Functions and unreduced values, compiled, give what the same lines give as blocks."""

import random

import pytest

from fqbench.adapters.roster import Roster
from fqbench.compile.fit import fit
from fqbench.contract.model import Variant
from fqbench.fields.reader import parse_field
from fqbench.oracle import Oracle
from fqbench.system.cpu import host_machine
from fqbench.traces.operands import Operands
from fqbench.traces.reader import load_trace, parse_trace
from fqbench.verify.evaluate import Request, evaluate
from fqcore.program import Call
from support.running import ADAPTERS
from support.rust.tools import ADAPTERS as RUST_ADAPTERS
from support.rust.tools import needs_cargo

FIELD = parse_field("2^31-1")
DEFINITIONS = """
input x[0..5]
input k base
output x[0..5]
const c[0..2] = 5, -1/3, 77777
function turn(a[0..2], b, s) -> r[0..2]
    r[0] = a[1] * b + a[2] + c[1]
    r[1] = a[0]
    r[2] = reduce(2*mul_wide(a[2], r[0]) + sqr_wide(b)) - mul_base(a[0], s)
end
function twice(a[0..2], b[0..2], s) -> r[0..2], last
    r[0..2] = turn(a[0..2], b[1], s)
    repeat 2
        r[0..2] = turn(r[0..2], r[1], 3)
    end
    last = a[0] + b[2] - r[2]
end
"""


def tangled(seed):
    """Calls whose arguments and targets overlap in every way."""
    rng, names = random.Random(seed), [f"x[{i}]" for i in range(6)]

    def given(count):
        return ", ".join(rng.choices([*names, "c[0]", "c[2]", "9"], k=count))

    lines = ["x[0..2] = turn(x[0..2], x[1], k)", "x[1..3] = turn(x[0..2], x[4], k)"]
    for _ in range(3):
        lines.append(f"{', '.join(rng.sample(names, 3))} = turn({given(4)}, k)")
        lines.append(f"{', '.join(rng.sample(names, 4))} = twice({given(6)}, k)")
    return DEFINITIONS + "\n".join([*lines, "repeat 2", "x[2..5] = twice(x[0..5], k)", "end"])


def assert_like_blocks(entrants, seeds):
    rng, requests, wanted = random.Random(1), [], []
    rows = [Operands(tuple(rng.randrange(FIELD.order) for _ in range(7))) for _ in range(8)]
    for text in map(tangled, seeds):
        trace, plain = parse_trace(text), parse_trace(text.replace("function", "block"))
        right = [Oracle(plain, FIELD).advance(row, 2)[1] for row in rows]
        assert [Oracle(trace, FIELD).advance(row, 2)[1] for row in rows] == right
        requests += [Request(each, FIELD, trace, rows, rounds=2) for each in entrants]
        wanted += [(None, right)] * len(entrants)
    assert requests and [(got.failure, got.outputs) for got in evaluate(requests)] == wanted


def test_in_c():
    roster = Roster(["strict", "fq/montgomery"], [ADAPTERS])
    assert_like_blocks(roster.contestants(FIELD, host_machine()), [0])


@pytest.mark.sweep
def test_in_c_for_many_overlaps():
    roster = Roster(["strict", "fq/montgomery", "ntl/zz_p"], [ADAPTERS])
    assert_like_blocks(roster.contestants(FIELD, host_machine()), range(1, 12))


@needs_cargo
@pytest.mark.sweep
def test_in_rust():
    roster = Roster(["words/lazy", "words/called", "words/boxed"], [RUST_ADAPTERS])
    assert_like_blocks(roster.contestants(FIELD, host_machine()), range(2))


PLAIN = {"add", "sub", "neg", "mul", "sqr", "inv", "frobenius", "mul_base"}
DELAYED = {"mul_wide", "sqr_wide", "add_wide", "sub_wide", "add_t", "add_t_wide", "reduce"}


def fitted(trace, field, operations, terms=1024):
    return fit(trace, parse_field(field), Variant("v", "", frozenset(operations), wide_terms=terms))


@pytest.mark.parametrize(
    ("operations", "terms", "members"),
    [
        (DELAYED, 11, "mul_wide mul_wide" + " add_wide" * 4 + " add_t_wide sub_wide reduce"),
        (DELAYED, 10, "mul mul add add add add add_t sub"),
        (DELAYED - {"sub_wide"}, 11, "mul mul add add add add add_t sub"),
        (set(), 0, "mul mul mul sub"),
    ],
)
def test_a_product_by_xi_takes_what_the_variant_has(operations, terms, members):
    p = parse_field("bn254-base").order
    trace = parse_trace(f"const xi = 9 + {p}\nz = reduce(xi*mul_wide(a, b) - mul_wide(b, c))")
    program = fitted(trace, "bn254-fp2", PLAIN | operations, terms)
    called = [x.member for x in program.round if isinstance(x, Call) and x.member != "copy"]
    assert sorted(called) == sorted(members.split())


@pytest.mark.parametrize("curve", ["bls12-381", "bn254"])
def test_a_pairing_is_short_and_delays_its_reductions(curve):
    program = fitted(load_trace(f"{curve}-pairing"), f"{curve}-fp2", PLAIN | DELAYED)
    assert program.members >= DELAYED and not program.notes
    assert sum(isinstance(each, Call) for each in program.actions) < 2000
