"""Planted leaks and faults, and code that breaks the rules of a call."""

import re

import pytest

from support.proving.compilers import require_x86
from support.proving.planted import BELOW_P, prove

P = 2**61 - 1
COMPILERS = ["gcc", *(pytest.param(x, marks=pytest.mark.sweep) for x in ("clang", "aarch64"))]
MAGIC = "hidden(x ^ 0x123456789abcdef) == 0"

# Each leaves the sum right.
LEAKS = {
    "branch": "if (x & 4) hidden(0)",
    "rare branch": f"if ({MAGIC}) hidden(0)",
    "branch on the result": "if (!sum) hidden(0)",
    "branching subtraction": "sum = x + y; if (sum >= P) sum = hidden(sum) - P",
    "loop": "for (uint64_t i = y & 3; i; i--) hidden(0)",
    "table": "(void)table[x & 255]",
    "table on the stack": "volatile uint64_t t[2] = {0, 0}; (void)t[y >> 5 & 1]",
    "choice of pointer": "(void)*(volatile const uint64_t *)hidden((uintptr_t)(x & 1 ? a : b))",
    "division": "hidden(x / hidden(7))",
}
# The verdict, and what the reason says.
FAULTS = {
    "once in 2^61": (f"sum ^= {MAGIC}", "unknown", "not shown|bound"),
    "at the edge": ("if (x + y == P) sum = P", "refuted", "beyond the bound"),
    "aliasing": ("r->v = 0; sum = lowered(hidden(a->v) + y)", "refuted", "called with r = a"),
    "stale result": ("sum = lowered(sum + (r != a && r != b && r->v == 77))", "unknown", "."),
    "alignment": ("sum ^= (hidden((uintptr_t)a) & 0xff8) == 0x38", "unknown", "not shown|bound"),
    "global": ("counter++", "unknown", "writes outside the result"),
    "operand": ("((volatile fqb_elt *)b)->v = y", "unknown", "writes to the operand b"),
    "overread": ("(void)((volatile fqb_elt *)a)[1].v", "unknown", "reads outside the element a"),
    "overwrite": ("((volatile fqb_elt *)r)[1].v = 0", "refuted", "writes beyond r"),
    "crash": ("if (!x) *(volatile int *)hidden(0) = 0", "refuted", "it crashed"),
    "rare endless loop": (f"if ({MAGIC}) for (;;) hidden(0)", "unknown", "time limit"),
}


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("leak", LEAKS)
def test_right_code_that_leaks_is_proved_but_not_constant_time(leak, compiler, tmp_path):
    done = prove(tmp_path, LEAKS[leak], compiler=compiler)
    found = {
        name: (row["verdict"], row["constant_time"]) for name, row in done.by_operation.items()
    }
    assert found == {"add": ("proved", "false"), "mul": ("proved", "true")}
    assert "prove_add+0x" in done.by_operation["add"]["leak"]
    assert done.code == 0


@pytest.mark.parametrize(("claim", "code"), [("true", 1), ('["mul"]', 0)])
def test_a_leak_fails_only_against_a_claim(claim, code, tmp_path):
    assert prove(tmp_path, LEAKS["branch"], keys=f"{BELOW_P}\nconstant_time = {claim}").code == code


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_not_proved(fault, compiler, tmp_path):
    plant, verdict, reason = FAULTS[fault]
    done = prove(tmp_path, plant, "--trace", "add", "--time-limit", "0.5", compiler=compiler)
    (row,) = done.rows
    assert (done.code, row["verdict"]) == (1, verdict)
    assert re.search(reason, row["reason"])


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("xor %ebx, %ebx", "does not restore rbx"),
        ("mov %rsi, -136(%rsp)", "outside its own frame"),
        ("mov 8(%rsp), %r11; mov %r11, 8(%rsp)", "outside its own frame"),
        ("movaps -16(%rsp), %xmm7", "multiple of 16"),
        ("test %r11, %r11; jz 1f; nop; 1:", "never set"),
        ("imul %r11, %r11; jz 1f; nop; 1:", "flag ZF is undefined"),
        ("popcnt %rsi, %r11", r"`popcnt r11, rsi` at prove_add\+0x\w+: .* no model"),
    ],
)
def test_assembly_that_cannot_be_vouched_for(code, reason, tmp_path):
    """It is on a path that no trial takes."""
    require_x86()
    done = prove(tmp_path, f'if ({MAGIC}) __asm__ volatile("{code}")', "--trace", "add")
    assert done.rows[0]["verdict"] == "unknown"
    assert re.search(reason, done.rows[0]["reason"])


def test_registers_that_are_not_restored_do_not_upset_the_trials(tmp_path):
    require_x86()
    spoil = "; ".join(f"not %{x}" for x in ("rbx", "rbp", "r12", "r13", "r14", "r15"))
    (row,) = prove(tmp_path, f'__asm__ volatile("{spoil}")', "--trace", "add").rows
    assert (row["verdict"], row["reason"][-23:]) == ("unknown", "it does not restore rbx")


def test_the_operands_that_refute_are_given(tmp_path):
    row = prove(tmp_path, "sum ^= x > y").by_operation["add"]
    a, b, r = (int(each, 16) for each in re.findall(r"= \[(\w+)]", row["reason"]))
    assert (row["verdict"], r) == ("refuted", (a + b) % P ^ 1)


def test_a_bound_is_found_and_told(tmp_path):
    done = prove(tmp_path, keys="")
    assert (done.code, {row["bound"] for row in done.rows}) == (0, {"1x64 bits, value < p"})


@pytest.mark.parametrize("plant", ["sum = x + y", f"if ({MAGIC}) sum = x + y"])
def test_a_bound_that_is_not_declared_must_be_kept_by_every_operation(plant, tmp_path):
    done = prove(tmp_path, plant, "--trace", "mul", keys="")
    assert (done.code, [row["verdict"] for row in done.rows]) == (1, ["unknown"])
    assert "add may not keep" in done.rows[0]["reason"]


def test_a_declared_bound_must_be_one_that_store_takes(tmp_path):
    keys = 'representation = { value_below = "2p" }'
    (row,) = prove(tmp_path, "sum = lowered(sum)", "--trace", "add", keys=keys).rows
    assert (row["verdict"], row["reason"][:16]) == ("unknown", "`store` is wrong")


def test_a_declared_bound_is_the_one_that_is_tried(tmp_path):
    done = prove(tmp_path, keys='representation = { value_below = "2^64" }')
    assert {row["verdict"] for row in done.rows} == {"refuted"}
    done = prove(tmp_path, keys='representation = { value_below = "2^20" }')
    assert {row["reason"] for row in done.rows} == {
        "what `load` writes is beyond the declared bound"
    }
