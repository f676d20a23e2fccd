"""A header names every function that reaches variable-time code."""

import re

import pytest

from fqbench.targets.registry import small_machine
from fqgen import header
from fqgen.request import Binary, Extension, Prime
from support.kernels.builds import X86, output_of
from support.kernels.cases import variants


def callers(case, text, compiler):
    """Each documented function -> the documented ones that it reaches, when nothing is inlined."""
    names = [name for name, row in case.rows.items() if not row.body and name != "self_test"]
    uses = "".join(f"__typeof__(fq_t_{name}) *use_{name} = fq_t_{name};\n" for name in names)
    listing = output_of(text + uses, f"{compiler} -O0 -ftoplevel-reorder", "-S", "-o-")
    bodies = re.findall(r"(?ms)^\s*\.type\s+(\w+),\s*@function$(.*?)^\s*\.size", listing)
    calls = {name: set(re.findall(r"\w+", body)) & dict(bodies).keys() for name, body in bodies}
    # A documented name may be a macro for another symbol.
    symbols = dict(re.findall(r"(?m)^use_(\w+):\s+\.\w+\s+(?:gs\()?(\w+)", listing))
    reached = {}
    for name in names:
        seen, new = set(), {symbols[name]}
        while new:
            seen |= new
            new = set().union(*(calls[each] for each in new)) - seen
        reached[name] = {each for each in names if symbols[each] in seen}
    return reached


@pytest.mark.parametrize(
    ("field", "machine", "compiler"),
    [
        (Prime(2**61 - 1), X86, "gcc"),
        (Binary(2**71 + 2**6 + 1), X86, "gcc"),
        (Extension(4093, 2, 2), X86, "gcc"),
        (Prime(0xD3C21BCECCEDA1000007), small_machine("avr"), "avr-gcc -mmcu=atmega2560"),
    ],
    ids=["prime", "binary", "extension", "avr"],
)
def test_a_caller_of_variable_time_code_is_named_too(field, machine, compiler):
    leaky = [case for case in variants([field], machine) if case.kernel.variable_time]
    assert leaky
    for case in leaky:
        text = header.wrap(case.kernel, field, "t")
        named = set(re.findall(r"\w+", re.search(r"NOT constant-time:([^.]*)", text)[1]))
        reached = callers(case, text, compiler)
        assert "inv" in reached["batch_inv"], case
        assert {name for name in reached if reached[name] & named} <= named, case
