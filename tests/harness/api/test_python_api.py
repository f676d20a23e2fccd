import math
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

import fqbench
from fqbench.fields.reader import parse_field
from fqbench.oracle import Oracle
from fqbench.traces.counts import count_operations, format_counts
from fqbench.traces.operands import Operands
from fqbench.traces.reader import load_trace, parse_trace

P = 2**61 - 1
DOCS = Path(__file__).parents[3] / "docs/reference"


def outputs(recording, *elements):
    return Oracle(recording.trace, parse_field(str(P))).outputs(Operands(elements))


def test_a_recording_computes_what_the_function_does(tmp_path):
    def function(t1, c, rounds=3):
        total = sum(a * t1**i for i, a in enumerate(c))
        for _ in range(rounds):
            total = (1 - total * total) / t1 + Fraction(-2, 3) * -total
        return total, t1, total, 7, (math.prod(c) ** -2 / 2, -5 / t1)

    recording = fqbench.record(function, lengths={"c": 3})
    *exact, nested = function(Fraction(5), [Fraction(x) for x in (2, 3, 4)])
    expected = [x.numerator * pow(x.denominator, -1, P) % P for x in (*exact, *nested)]
    assert list(outputs(recording, 5, 2, 3, 4)) == expected
    assert load_trace(recording.save(tmp_path / "f.trace")).digest == recording.trace.digest


def test_a_recording_has_only_the_operations_written():
    recording = fqbench.record(lambda a, b: {"end": sum([a * a, 3 * b])}, feed={"b": "end"})
    assert format_counts(count_operations(recording.trace)) == "1S + 1C + 1A"
    assert recording.text.endswith("end = t1 + t2\nnext b = end\n")


@pytest.mark.parametrize(
    ("function", "options", "error", "cause"),
    [
        (lambda x: x if x else -x, {}, TypeError, "cannot test"),
        (lambda x: x if x == 0 else -x, {}, TypeError, "cannot test"),
        (lambda x: x * 0.5, {}, TypeError, "not float"),
        (lambda x: x**x, {}, TypeError, "exponent"),
        (lambda x: None, {}, fqbench.InputError, "must return"),
        (lambda x: x / 0, {}, fqbench.InputError, "division by zero"),
        (lambda x: {"x": x * x}, {}, fqbench.InputError, "cannot name an output"),
        (lambda x: {"a\nb": x * x}, {}, fqbench.InputError, "cannot name an output"),
        (lambda x: (x, x), {"outputs": ["a"]}, fqbench.InputError, "returns 2 values"),
        (lambda xs: xs, {"lengths": {"xss": 2}}, fqbench.InputError, "did you mean xs"),
        (lambda x: -x, {"feed": {"y": "out"}}, fqbench.InputError, "feed maps"),
    ],
)
def test_what_cannot_be_recorded(function, options, error, cause):
    with pytest.raises(error, match=cause):
        fqbench.record(function, **options)


def test_importing_the_package_is_light():
    code = "import sys, fqbench; fqbench.record; assert 'pandas' not in sys.modules"
    paths = f"import sys; sys.path[:0] = {sys.path!r}; "
    subprocess.run([sys.executable, "-c", paths + code], check=True)
    assert all(getattr(fqbench, name) for name in fqbench.__all__)


def test_eval_takes_rows_in_any_form_and_keeps_every_bit(tmp_path):
    (tmp_path / "in.csv").write_text(f"x,y\n{P - 1},2\n3,5\n")
    rows = [{"x": P - 1, "y": 2}, {"x": 3, "y": 5}]
    for inputs in (rows, pd.DataFrame(rows).assign(note=0.5), tmp_path / "in.csv"):
        table = fqbench.eval("mul", inputs, field=P, impls="fq/montgomery")
        assert table.values.tolist() == [["fq/montgomery", 1, P - 2], ["fq/montgomery", 2, 15]]
    with pytest.raises(fqbench.InputError, match="row 1: x must be an integer, not float"):
        fqbench.eval("mul", {"x": 1.0, "y": 2}, field=P)
    with pytest.raises(fqbench.InputError, match="division by zero for row 2"):
        fqbench.eval("inv", [{"x": 1}, {"x": 0}], field=P)


def test_eval_raises_on_a_wrong_answer(monkeypatch):
    monkeypatch.setattr("fqbench.api.answers.right_answers", lambda *_: [(16,)])
    with pytest.raises(fqbench.ImplementationError, match="fq/montgomery: row 1 is 0xf, not 0x10"):
        fqbench.eval("mul", {"x": 3, "y": 5}, field=P, impls="fq/montgomery")


def test_keys_of_the_wrong_length_are_refused():
    with pytest.raises(fqbench.InputError, match="has 28 bytes, not 32"):
        fqbench.public_key("surf2_113", bytes(32))
    with pytest.raises(fqbench.InputError, match="did you mean curve25519"):
        fqbench.public_key("x25519", bytes(32))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(), re.M | re.S)


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in blocks("python.md", "python"):
        exec(code.replace("budget=2", "budget=0"), names)
    assert set(names["figures"].status) <= {"ok", "disturbed"} and names["figures"].cycles.min() > 0
    assert names["again"].cycles.tolist() == names["figures"].cycles.tolist()


def test_the_trace_examples_are_traces():
    examples = [parse_trace(text) for text in blocks("traces.md", "trace")]
    assert len(examples) >= 6 and all(each.outputs for each in examples)
