import random
import re
import shlex
from pathlib import Path

import pytest

from fqbench.adapters.model import Variant
from fqbench.adapters.roster import Roster
from fqbench.conformance.battery import battery
from fqbench.conformance.cases import calls, case_text, parse_case
from fqbench.conformance.execution import Attempt, run_attempts
from fqbench.conformance.fields import own_fields
from fqbench.conformance.translation import translate
from fqbench.fields.reader import parse_field
from fqbench.targets.host import Host
from support.peers import fqbench

SEEDED = Path(__file__).parent / "seeded"
AES = "GF(2)[x]/(x^8+x^4+x^3+x+1)"
RARE, COMMON = True, False

# Fault, variant, field, the members that may be blamed, whether random operands meet it less than
# once in 2^32 tries. Each rare one needs a given 64-bit word, or more.
FAULTS = [
    ("add-drops-carry", "plain", "secp256k1", "add", COMMON),
    ("add-needs-carry", "plain", "secp256k1", "add", RARE),
    ("add-keeps-p", "plain", "secp256k1", "add", RARE),
    ("sub-gives-p", "plain", "secp256k1", "sub", RARE),
    ("neg-gives-p", "plain", "secp256k1", "neg", COMMON),
    ("redc-needs-carry", "plain", "secp256k1", "mul", RARE),
    ("redc-drops-top", "plain", "secp256k1", "mul", COMMON),
    ("sub-overwrites-b", "plain", "secp256k1", "sub", COMMON),
    ("mul-overwrites-a", "plain", "secp256k1", "mul", COMMON),
    ("mul-destroys-operand", "plain", "secp256k1", "mul", COMMON),
    ("carry-through-ones", "montgomery", "p4w", "add", RARE),
    ("borrow-through-equals", "plain", "p4w", "sub|copy", RARE),
    ("compare-top-word", "plain", "p4w", "add|copy", RARE),
    ("redc-carry-stops", "montgomery", "p4w", "mul|copy", RARE),
    ("quotient-of-ones", "montgomery", "p4w", "mul|copy", RARE),
    ("sqr-doubling", "montgomery", "p4w", "sqr", RARE),
    ("inv-too-few-steps", "montgomery", "p4w", "inv", RARE),
    ("inv-sign", "montgomery", "p4w", "inv", RARE),
    ("inv-of-zero", "montgomery", "p4w", "inv", RARE),
    ("inv-aborts-on-zero", "montgomery", "p4w", "inv", RARE),
    ("truncated-modulus", "montgomery", "p4w", "copy", COMMON),
    ("small-factor-signed", "montgomery", "p4w", "mul_small", COMMON),
    ("cswap-misses-word", "montgomery", "p4w", "cswap", COMMON),
    ("cswap-by-xor", "montgomery", "p4w", "cswap", COMMON),
    ("add-folds-once", "folded", "2^255-19", "add", RARE),
    ("sub-folds-once", "folded", "2^255-19", "sub", RARE),
    ("mul-folds-twice", "folded", "2^255-19", "mul", RARE),
    ("store-subtracts-once", "folded", "2^255-19", "add|sub|mul", RARE),
    ("sign-bit-of-full-word", "word", "2^64-59", "add", COMMON),
    ("barrett-corrects-once", "word", "0x7fe01001", "mul", COMMON),
    ("bias-too-small", "lazy", "p50b", "sub", COMMON),
    ("wide-too-narrow", "lazy", "p50b", "reduce", COMMON),
    ("zero-in-first-lane", "lazy", "p50b", "mul", RARE),
    ("default-polynomial", "binary", AES, "mul", COMMON),
]
# These need an operand that only other operations can make, or a certain neighbour.
NEED_COMPANY = {
    *("add-folds-once", "sub-folds-once", "store-subtracts-once", "bias-too-small"),
    "zero-in-first-lane",
}


def check(variant, field, *options):
    chosen = ("--adapters", SEEDED, "--impl", f"seeded/{variant}", "--field", field)
    return fqbench("check", *chosen, "--cflags=-O1", *options)


def repeat_commands(output):
    return [shlex.split(line)[1:] for line in re.findall(r"repeat with: (.*)", output)]


@pytest.mark.parametrize(("variant", "field"), sorted({fault[1:3] for fault in FAULTS}))
def test_without_a_fault_it_passes(variant, field):
    done = check(variant, field)
    assert done.code == 0, done.out
    assert re.match(rf"seeded/{variant} +ok +[\d,]{{4,}} answers in ", done.out)


@pytest.mark.parametrize(("fault", "variant", "field", "blamed", "rare"), FAULTS)
def test_a_fault_is_caught_shrunk_and_repeated(monkeypatch, fault, variant, field, blamed, rare):
    monkeypatch.setenv("FAULT", fault)
    done = check(variant, field)
    assert done.code == 1
    assert re.search(rf"(wrong|crashed) in (load, store or )?({blamed}), in", done.out), done.out
    command = repeat_commands(done.out)[0]
    if fault not in NEED_COMPANY:
        case, _ = parse_case(command[command.index("--case") + 1])
        assert sum(not step.is_wide for step in case) == 1
    again = fqbench(*command)
    assert again.code == 1
    assert repeat_commands(again.out) == [command]
    monkeypatch.delenv("FAULT")
    assert fqbench(*command).code == 0


@pytest.mark.sweep
@pytest.mark.parametrize(("fault", "variant", "field"), [f[:3] for f in FAULTS if f[4]])
def test_random_operands_miss_a_rare_fault(monkeypatch, fault, variant, field):
    monkeypatch.setenv("FAULT", fault)
    field, host, rng = parse_field(field), Host(), random.Random(1)
    (contestant,) = Roster([f"seeded/{variant}"], [SEEDED]).contestants(field, host.machine)
    arguments = {"add": "a, b", "sub": "a, b", "mul": "a, b", "sqr": "a", "inv": "a"}
    has = contestant.variant.operations
    cases = tuple(calls(f"r = {name}({given})") for name, given in arguments.items() if name in has)
    rows = tuple((rng.randrange(field.order), rng.randrange(field.order)) for _ in range(3000))
    assert run_attempts([Attempt(contestant, field, cases, rows)], host) == [None]


@pytest.mark.sweep
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_catching_does_not_hang_on_the_seed(monkeypatch, seed):
    missed = []
    for fault, variant, field, _, _ in FAULTS:
        monkeypatch.setenv("FAULT", fault)
        missed += [fault] * (check(variant, field, "--seed", seed).code != 1)
    assert not missed


def test_sanitizers_see_what_answers_do_not(monkeypatch):
    monkeypatch.setenv("FAULT", "writes-past-the-end")
    case = ("--case", "a = 1; b = 2; r = add(a, b)")
    assert check("binary", AES, *case).code == 0
    done = check("binary", AES, "--sanitize", *case)
    assert done.code == 1
    assert "crashed in add" in done.out
    assert re.search("heap-buffer-overflow|insufficient space", done.out)
    assert "--sanitize" in repeat_commands(done.out)[0]


@pytest.mark.parametrize("field", ["p256", "GF(2^163)", "babybear4"])
def test_every_member_is_called_with_every_aliasing(field):
    field = parse_field(field)
    found = Roster(["flint"]).contestants(field, Host().machine)
    for contestant in (each for each in found if not each.variant.arrays_only):
        trials = battery(contestant.variant, field, 0)
        called = [step for trial in trials for case in trial.cases for step in case]
        untestable = {"init", "init_wide", "pin", "pin_wide"}
        assert {step.member for step in called} >= contestant.variant.operations - untestable
        products = {(s.target, *s.operands) for s in called if s.member == "mul"}
        assert products >= {tuple(names) for names in ("rab", "aab", "bab", "raa", "aaa")}


@pytest.mark.parametrize(
    "operations", ["mul", "sqr", "neg", "add", "sub", "inv", "mul sqr", "cswap"]
)
def test_a_variant_with_few_members_gets_rows_that_fit(operations):
    variant = Variant("few", "", frozenset(operations.split()))
    for trial in battery(variant, parse_field("251"), 0):
        trace = translate(trial.cases, {}).trace
        assert {len(row) for row in trial.rows} == {len(trace.inputs) + len(trace.scalars)}


def test_a_variant_is_tried_at_the_limits_of_its_manifest():
    tried = own_fields(Roster().manifests)
    assert "ntl/zz_p" in tried[parse_field("2^60-93")]
    assert "givaro/mont32" in tried[parse_field("40499")]
    assert "flint/mpn_mod" in tried[parse_field("2^1024-105")] & tried[parse_field("2^64+13")]
    assert "flint/fq_zech" in tried[parse_field("GF(2^16)")]


def test_a_case_reads_back_as_it_is_written():
    text = "a = 0x5; k = 0x1; b = mul_small(a, 7); cswap(a, b, k); w = sqr_wide(b); r = reduce(w)"
    assert case_text(*parse_case(text)) == text


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("a = 1; r = mull(a, a)", "did you mean mul?"),
        ("a = 1; r = mul(a)", "write r = mul(a, b)"),
        ("a = 1; r = mul(a, b)", "b has no value"),
        ("a = 251; r = mul(a, a)", "a must be from 0 to 0xfa"),
        ("a = 1; r = inv(a)", "seeded/word has no inv"),
        ("a = 1; r = reduce(a)", "on results of mul_wide"),
        ("a = 1", "needs a call"),
        ("a * b", "expected values"),
    ],
)
def test_a_bad_case_is_refused(case, cause):
    done = check("word", "251", "--case", case)
    assert (done.code, done.out) == (2, "")
    assert cause in done.err


def test_a_named_variant_that_takes_no_field_is_not_a_pass():
    done = check("word", "p256")
    assert done.code == 2
    assert "at most 64 bits" in done.err
