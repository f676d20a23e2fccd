"""Every known answer comes out of the shipped traces, on the oracle and on each implementation."""

import pytest

import fqbench
from fqbench.adapters.roster import Roster
from fqbench.fields.reader import parse_field
from fqbench.oracle import Oracle
from fqbench.plan.planner import entrants, takes_part
from fqbench.system.locations import data_folder
from fqbench.targets.host import Host
from fqbench.traces.counts import count_operations, format_counts, full_constant_products
from fqbench.traces.model import Ladder, Schedule, Trace
from fqbench.traces.operands import Operands
from fqbench.traces.reader import load_trace, parse_trace, shipped_traces
from fqbench.verify.evaluate import Request, evaluate
from support.known_answers import NAMES, Answers, answers, hard_cases, points_of_known_order


def oracle_of(name):
    trace = load_trace(name)
    return Oracle(trace, parse_field(trace.field))


def test_every_workload_has_known_answers():
    workloads = [name for name in shipped_traces() if load_trace(name).category == "workload"]
    assert set(workloads) == {name.partition(".")[0] for name in NAMES}


@pytest.mark.parametrize("name", NAMES)
def test_the_oracle_gives_the_known_answers(name):
    known = answers(name)
    assert list(map(Oracle(known.trace, known.field).outputs, known.rows)) == known.outputs


def test_the_oracle_passes_the_hard_cases():
    for case in hard_cases():
        assert [Oracle(case.trace, case.field).outputs(case.rows[0])] == case.outputs


def multiples_to_the_neutral_point():
    """For each point of known order: its chain of multiples, as rows with their answers."""
    for name, point, factors, neutral in points_of_known_order():
        oracle, rows, outputs = oracle_of(name), [], []
        if max(factors) >> oracle.trace.scalars[0].bits:  # One order of surf2_113 has 225 bits.
            text = (data_folder("datasets") / "traces" / "curves" / f"{name}.trace").read_text()
            oracle = Oracle(parse_trace(text.replace("bits 224", "bits 225"), name), oracle.field)
        for factor in factors:
            assert point != neutral
            rows.append(Operands(point, (factor,)))
            outputs.append(point := oracle.outputs(rows[-1]))
        yield Answers(oracle.trace, oracle.field, rows, [*outputs[:-1], neutral]), point


def test_points_have_their_known_orders():
    reached = [(known.outputs[-1], last) for known, last in multiples_to_the_neutral_point()]
    assert len(reached) == 11 and all(neutral == last for neutral, last in reached)


def test_prac_agrees_with_the_ladder_on_points_of_small_order():
    order8 = 325606250916557431795983626356110631294008115727848805560023387167927233504
    for u in (0, 1, order8, 2**255 - 20, 2):
        row = Operands((u,), (3**160,))
        assert oracle_of("curve25519-prac").outputs(row) == oracle_of("curve25519").outputs(row)


@pytest.mark.parametrize(
    "system", ["surf127eps", "curve2_251", "surf2_113", "gaudry-schost", "curve448"]
)
def test_both_sides_share_a_secret_in_bytes(system):
    keys, shared = answers(f"{system}-keygen"), answers(system)
    length = keys.trace.scalars[0].bits // 8
    secrets = [row.scalars[0].to_bytes(length, "little") for row in keys.rows]
    a, b = (fqbench.public_key(system, secret) for secret in secrets)
    size = {"curve2_251": 32, "curve448": 56}.get(system, 16)
    wire = [
        b"".join(x.to_bytes(size, "little") for x in each)
        for each in (*keys.outputs, shared.outputs[-1])
    ]
    assert [a, b, fqbench.shared_secret(system, secrets[0], b)] == wire
    assert fqbench.shared_secret(system, secrets[1], a) == wire[2]


@pytest.mark.parametrize(
    ("system", "cleared"),
    [("surf127eps", 1), ("surf2_113", 1), ("curve2_251", 3), ("gaudry-schost", 0)],
)
def test_key_generation_clears_the_low_bits(system, cleared):
    oracle = oracle_of(f"{system}-keygen")
    base, same, other = (
        oracle.outputs(Operands((), (80 + k,))) for k in (0, 2**cleared - 1, 2**cleared)
    )
    assert base == same != other


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("curve25519", "5M + 4S + 1C + 8A"),
        ("surf127eps", "10M + 9S + 6C + 32A"),
        ("surf127eps-squares", "7M + 12S + 9C + 32A"),
        ("gaudry-schost", "7M + 12S + 12C + 32A"),
        ("curve2_251", "5M + 5S + 1C + 5A"),
        ("surf2_113", "15M + 9S + 3C + 36A"),
        ("genus2-20-4", "; 1I + 22M + 5S + 34A; 1I + 22M + 3S + 30A"),
        ("genus3-20-4", "; 1I + 62M + 7S + 94A; 1I + 61M + 3S + 90A"),
        ("oef-curve", "; 4M + 4S + 12A; 8M + 3S + 7A; 8M + 3S + 7A"),
    ],
)
def test_steps_cost_what_the_literature_says(name, count):
    trace = load_trace(name)
    (loop,) = (each for each in trace.body if isinstance(each, Ladder | Schedule))
    bodies = [loop.body] if isinstance(loop, Ladder) else loop.cases
    steps = (Trace("step", (), (), body, constants=trace.constants) for body in bodies)
    assert "; ".join(format_counts(count_operations(step)) for step in steps) == count


def test_full_size_constants_are_told_from_small_ones():
    assert full_constant_products(load_trace("surf127eps")) == 6 * 256
    assert full_constant_products(load_trace("gaudry-schost")) == 0


def has_schedule(trace):
    return any(isinstance(each, Schedule) for each in trace.body)


def check_everywhere(tables, every_variant):
    """One build for them all. Only whole workloads and batch kernels may sit a trace out."""
    roster, host = Roster(), Host()
    adapters = [each.name for each in roster.manifests if not each.opt_in] if every_variant else ()
    work = [
        (Request(contestant, known.field, known.trace, known.rows), known)
        for known in tables
        for contestant in entrants(roster, known.field, host, adapters)
        if not takes_part(contestant, known.trace)
        and not (contestant.variant.lanes > 1 and has_schedule(known.trace))
    ]
    assert {id(known) for _, known in work} == set(map(id, tables))
    failures = [
        (request.contestant.impl, known.trace.name, known.field.name, got.failure)
        for (request, known), got in zip(
            work, evaluate([each for each, _ in work], host), strict=True
        )
        if got.failure or got.outputs != known.outputs
    ]
    assert not failures


def test_every_library_gives_the_x25519_answers():
    check_everywhere([answers("curve25519")], every_variant=False)


@pytest.mark.sweep
def test_every_implementation_passes_the_hard_cases():
    check_everywhere(list(hard_cases()), every_variant=True)


@pytest.mark.sweep
@pytest.mark.parametrize("name", NAMES)
def test_every_implementation_gives_the_known_answers(name):
    orders = [known for known, _ in multiples_to_the_neutral_point() if known.trace.name == name]
    check_everywhere([answers(name), *orders], every_variant=True)


ITERATED = {  # RFC 7748, section 5.2: the value after 1,000 rounds.
    "curve25519": (9, "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51"),
    "curve448": (
        5,
        "aa3b4749d55b9daf1e5b00288826c467274ce3ebbdd5c17b975e09d4"
        "af6c67cf10d087202db88286e2b79fceea3ec353ef54faa26e219f38",
    ),
}


@pytest.mark.sweep
@pytest.mark.parametrize("name", ITERATED)
def test_a_thousand_iterations_on_the_oracle_and_every_implementation(name):
    oracle, (k, last) = oracle_of(name), ITERATED[name]
    u, rows, outputs = k, [], []
    for _ in range(1000):
        rows.append(Operands((u,), (k,)))
        outputs.append(oracle.outputs(rows[-1]))
        k, u = outputs[-1][0], k
    assert k == int.from_bytes(bytes.fromhex(last), "little")
    check_everywhere([Answers(oracle.trace, oracle.field, rows, outputs)], every_variant=True)
