"""Fused traces, compiled, against the oracle."""

import pytest

from fqbench.adapters.roster import Roster
from fqbench.build.toolchain import host_toolchains
from fqbench.fields.reader import parse_field
from fqbench.system.cpu import host_machine
from fqbench.verify.evaluate import Request, evaluate, right_answers
from fqgen.fuse.designs import UNITS, units
from support import random_traces

FAMILIES = [
    *("2^255-19", "2^127-735", "2^448-2^224-1", "2^521-1", "p256", "bn254-base", "bls12-381-base"),
    *("p1w", "p2w", "p9w", "2^607-1", "2^61-1", "goldilocks", "babybear", "mersenne31", "251"),
    *("GF(2^113)", "GF(2^251)", "GF(2^8)", "babybear4", "qm31", "bn254-fp2", "bn254-fp6"),
]


def assert_right(spelling, seeds, impls=("fq/fused",), flags="-O1", length=12):
    field, requests = parse_field(spelling), []
    roster = Roster(impls, toolchains=host_toolchains(cflags=[f"{flags} -march=native"]))
    for seed in seeds:
        trace = random_traces.trace(seed, field, length)
        rows = random_traces.rows(trace, field)
        found = roster.contestants(field, host_machine(), fusing=trace)
        assert found
        timed = [(1, "latency"), (3, "throughput")][: 1 if trace.scalars else 2]
        requests += [Request(x, field, trace, rows, *how) for x in found for how in timed]
    for request, answer in zip(requests, evaluate(requests), strict=True):
        expected = right_answers(request.trace, field, request.rows, request.rounds)
        where = (request.trace.name, request.contestant.impl, request.mode)
        assert (answer.failure, answer.outputs) == (None, expected), where


@pytest.mark.parametrize(
    ("field", "seed"),
    [("p256", 0), ("GF(2^113)", 2), ("bn254-fp2", 3), ("251", 1)],
)
def test_a_seeded_trace_matches_the_oracle(field, seed):
    assert_right(field, [seed])


@pytest.mark.parametrize("unit", UNITS)
def test_each_unit_matches_it(unit):
    if unit not in units(host_machine()):
        pytest.skip(f"this processor lacks {unit}")
    assert_right("2^127-735", [1], [f"fq/fused-{unit}"])


def test_a_batch_matches_it():
    assert_right("babybear", [2], ["fq/fused-packed-x8", "fq/fused-packed-x4"])


def test_the_portable_twin_matches_it():
    assert_right("2^127-735", [3], flags="-O1 -DFQ_PORTABLE")


@pytest.mark.sweep
@pytest.mark.parametrize("field", FAMILIES)
def test_every_family_matches_it(field):
    assert_right(field, range(4))


@pytest.mark.sweep
@pytest.mark.parametrize("field", ["2^255-19", "koalabear", "goldilocks"])
def test_every_unit_and_batch_matches_it(field):
    assert_right(field, [5, 6], ["fq"])


@pytest.mark.sweep
@pytest.mark.parametrize("field", ["2^255-19", "bls12-381-fp2", "babybear"])
def test_a_long_trace_matches_it(field):
    assert_right(field, [0], length=1000)
