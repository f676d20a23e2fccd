"""The faults that `check` is tested with. Their adapter reads which one to make at its setup."""

import ast
from pathlib import Path

import pytest

from support.running import fqbench

CHECK = Path(__file__).parents[1] / "harness" / "conformance"
_SOURCE = ast.parse((CHECK / "test_check.py").read_text())
_TABLE = next(x.value for x in _SOURCE.body if "FAULTS = " in ast.unparse(x)[:9])
# A fault in `store`, in an inversion or in an unreduced product is in no operation that is proved.
FAULTS = [
    tuple(each.value for each in row.elts[:4])
    for row in _TABLE.elts
    if row.elts[4].id == "RARE" and row.elts[3].value != "inv"
]


def verdicts(variant, field, *options):
    chosen = ("--adapters", CHECK / "seeded", "--impl", f"seeded/{variant}", "--field", field)
    rows = fqbench("prove", *chosen, "--format", "csv", "--time-limit", "10", *options).rows
    print(*((row["operation"], row["verdict"], row["reason"][-70:]) for row in rows), sep="\n")
    return {row["operation"]: row["verdict"] for row in rows}


@pytest.mark.sweep
@pytest.mark.parametrize(("fault", "variant", "field", "members"), FAULTS)
def test_a_rare_fault_is_not_proved(fault, variant, field, members, monkeypatch):
    monkeypatch.setenv("FAULT", fault)
    found = verdicts(variant, field)
    assert {found[member] for member in members.split("|") if member in found} <= {
        "refuted",
        "unknown",
    }


@pytest.mark.sweep
def test_without_a_fault_the_same_code_is_proved(monkeypatch):
    monkeypatch.setenv("FAULT", "a fault that is not there")
    assert verdicts("folded", "2^255-19") == dict.fromkeys(("add", "sub", "mul"), "proved")
