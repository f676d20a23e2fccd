"""A trace's key does not follow the model's names. tests/compat holds the keys themselves."""

import dataclasses
import re
import sys
import types
from pathlib import Path

import pytest

from fqbench.traces import model
from fqbench.traces.reader import load_trace

CLASSES = ("Op", "Swap", "Repeat", "Ladder", "Schedule", "Input", "Scalar", "Constant")
MEMBERS = ("operands", "pairs", "count", "recoder", "keep_bits", "force", "divisor")


@pytest.fixture
def trace():
    """One with every class of the model."""
    ladder, window = load_trace("curve25519-keygen"), load_trace("curve25519-prac")
    more = (model.Repeat(2, ladder.body), model.Swap((("a", "b"),), "k", 3))
    return dataclasses.replace(window, body=window.body + more, constants=ladder.constants)


def rebuilt(value, module):
    if isinstance(value, tuple):
        return tuple(rebuilt(each, module) for each in value)
    if not dataclasses.is_dataclass(value):
        return value
    name = type(value).__name__
    members = (rebuilt(getattr(value, each.name), module) for each in dataclasses.fields(value))
    return getattr(module, f"{name}2" if name in CLASSES else name)(*members)


def test_a_model_with_other_names_and_more_members_gives_the_same_key(trace, monkeypatch):
    source = Path(model.__file__).read_text(encoding="utf-8")
    source = re.sub(rf'(?<!f")\b({"|".join(CLASSES)})\b', r"\g<1>2", source)
    source = re.sub(rf"\b({'|'.join(MEMBERS)})(?=[:)}}]|$)", r"\g<1>2", source, flags=re.M)
    source = source.replace("    divisor2: int = 1\n", "    divisor2: int = 1\n    more: int = 0\n")
    module = types.ModuleType("other_model")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(source, vars(module))
    other = rebuilt(trace, module)
    assert re.fullmatch(r"Constant2\(.*divisor2=1, more=0\)", repr(other.constants[0]))
    assert other.digest == trace.digest


def test_every_member_that_is_compared_enters_the_key(trace):
    examples = (*model.walk(trace.body), *trace.inputs, *trace.scalars, *trace.constants)
    by_class = {type(each).__name__: each for each in examples}
    assert set(by_class) == set(CLASSES)
    for example in by_class.values():
        key = dataclasses.replace(trace, body=(example,)).digest
        for member in dataclasses.fields(example):
            value = getattr(example, member.name)
            other = (value * 2 or "G1") if isinstance(value, str | tuple) else (value or 0) + 1
            changed = dataclasses.replace(example, **{member.name: other})
            assert (dataclasses.replace(trace, body=(changed,)).digest != key) == member.compare
