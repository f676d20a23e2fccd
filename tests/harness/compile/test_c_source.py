"""Compiled traces compute what the oracle does, whatever form they take."""

import random

import pytest

from fqbench.adapters.roster import Roster
from fqbench.build.toolchain import host_toolchains
from fqbench.compile.c_source import c_source
from fqbench.compile.fit import fit
from fqbench.fields.reader import parse_field
from fqbench.system.cpu import host_machine
from fqbench.targets.host import Host
from fqbench.traces.model import (
    Constant,
    Input,
    Ladder,
    Op,
    Repeat,
    Scalar,
    Schedule,
    Swap,
    Trace,
)
from fqbench.traces.operands import Operands
from fqbench.traces.reader import load_trace, parse_trace
from fqbench.verify.evaluate import Request, evaluate, right_answers
from fqcore.program import Call, Unsupported, walk_actions
from support.running import ADAPTERS

FIELD = parse_field("2^32-5")
NAMES = "abcde"
CONSTANTS = tuple(Constant(f"k{v}", v) for v in (0, 1, 2, 3, 6, 13, 121666, -7))


def contestants(impl="strict", field=FIELD):
    roster = Roster([impl], [ADAPTERS], toolchains=host_toolchains(cflags=["-O1"]))
    return roster.contestants(field, host_machine())


def random_ops(source, count, names=NAMES):
    ops = []
    while len(ops) < count:
        kind = source.choice(["add", "add", "sub", "mul", "sqr", "neg", "copy", "copy", "k", "dot"])
        target, a, b = (source.choice(names) for _ in range(3))
        if kind == "k":
            ops.append(Op("mul", target, (a, source.choice(CONSTANTS).name)))
        elif kind == "dot":
            ops.append(Op("mul_wide", "w", (a, b)))
            for _ in range(source.choice([1, 1, 1, 1, 3, 4])):
                ops += [
                    Op("sqr_wide", "u", (source.choice(names),)),
                    Op("add_wide", "w", ("w", "u")),
                ]
            ops.append(Op("reduce", target, ("w",)))
        else:
            ops.append(Op(kind, target, (a, b)[: 2 if kind in ("add", "sub", "mul") else 1]))
    return tuple(ops)


def random_trace(seed):
    source = random.Random(seed)
    shape = ("short", "straight", "loops", "table")[seed % 4]
    parts = {"scalars": (), "tables": (), "feed": ()}
    body = random_ops(source, 4 if shape == "short" else 14)
    if shape in ("short", "straight"):  # A feed that permutes, as well as copies.
        parts["feed"] = (Op("copy", "t", ("d",)), Op("copy", "d", ("e",)), Op("copy", "e", ("t",)))
        parts["feed"] += (Op("copy", "c", ("a",)),)
    elif shape == "loops":
        pairs = (("a", "b"), ("c", "e"))
        ladder = Ladder("n", 11, pairs, (*random_ops(source, 5), Repeat(2, random_ops(source, 2))))
        body += (Swap(pairs[:1], "n", 9), ladder, Op("inv0", "a", ("c",)), *random_ops(source, 3))
        parts["scalars"] = (Scalar("n", 12, clear=1, force=4),)
    else:
        prac = next(x for x in load_trace("curve25519-prac").body if isinstance(x, Schedule))
        picked = [*"abc", *(f"T[${i}]" for i in range(prac.indices)), "T[0]"]
        cases = tuple(random_ops(source, 5, picked) for _ in prac.cases)
        body += tuple(Op("copy", f"T[{i}]", (source.choice(NAMES),)) for i in range(8))
        body += (Schedule("n", prac.recoder, prac.indices, cases), Op("add", "a", ("a", "T[1]")))
        parts |= {"scalars": (Scalar("n", 12, force=2048),), "tables": (("T", 8),)}
    inputs = tuple(map(Input, NAMES))
    return Trace(f"random-{seed}", inputs, ("a", "b"), body, constants=CONSTANTS, **parts)


def assert_right(traces, modes, target=None, entrants=None, field=FIELD):
    source, requests = random.Random(1), []
    for trace in traces:
        rows = [
            Operands(
                tuple(source.randrange(1, field.order) for _ in trace.inputs),
                tuple(source.getrandbits(each.bits) for each in trace.scalars),
            )
            for _ in range(5)
        ]
        requests += [
            Request(contestant, field, trace, rows, rounds, mode)
            for contestant in entrants or contestants()
            for rounds in ((1,) if trace.scalars else (1, 2, 5))
            for mode in modes
        ]
    for request, answer in zip(requests, evaluate(requests, target), strict=True):
        expected = right_answers(request.trace, field, request.rows, request.rounds)
        where = (request.trace.name, request.contestant.impl, request.rounds, request.mode)
        assert (answer.failure, answer.outputs) == (None, expected), where


def test_random_traces_keep_the_contract_and_match_the_oracle():
    assert_right(map(random_trace, range(16)), ["latency"])


def test_chains_are_independent():
    assert_right(map(random_trace, (0, 1)), ["throughput"])


def test_nothing_inlined():
    assert_right(map(random_trace, range(4)), ["latency"], Host(inline=False))


@pytest.mark.sweep
def test_many_random_traces():
    assert_right(map(random_trace, range(16, 300)), ["latency", "throughput"])


def test_a_long_trace_is_cut_into_functions_that_call_the_products():
    body = random_ops(random.Random(5), 600)
    trace = Trace("long", tuple(map(Input, NAMES)), tuple(NAMES), body, constants=CONSTANTS)
    variant = contestants()[0].variant
    program = fit(trace, FIELD, variant)
    assert program.form == "called"
    assert c_source(variant, [program]).count("void fqb_part_") >= 600 // 64
    assert_right([trace], ["latency"])


def calls(steps):
    return [step.member for step in walk_actions(steps) if isinstance(step, Call)]


def test_feeding_back_a_single_operation_copies_nothing():
    variant = contestants("gmp/mpz")[0].variant
    for name in ("add", "sub", "mul", "sqr"):
        assert calls(fit(load_trace(name), FIELD, variant).two_rounds) == [name, name]


def test_independent_products_stand_side_by_side():
    text = "input a, b\noutput r, s\nt = a*a\nu = t+b\nr = u*b\nv = a*b\ns = v*a\nnext a = a"
    program = fit(parse_trace(text, "t"), FIELD, contestants("gmp/mpz")[0].variant)
    assert [name for name in calls(program.round) if name != "copy"][2] == "add"


def test_stand_ins_are_named_and_what_has_none_is_unsupported():
    variant = contestants("faulty/sound")[0].variant
    assert (
        "the harness supplies inv as Fermat's power" in fit(load_trace("inv"), FIELD, variant).notes
    )
    with pytest.raises(Unsupported, match="no sub"):
        fit(load_trace("sub"), FIELD, variant)


def test_no_name_of_the_user_reaches_the_source():
    trace = parse_trace("EOF_marker = I*NULLish\nI = EOF_marker + I", "names.op3")
    variant = contestants()[0].variant
    source = c_source(variant, [fit(trace, FIELD, variant)])
    assert "EOF_marker" not in source and "NULLish" not in source
