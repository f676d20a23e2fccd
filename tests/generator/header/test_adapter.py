"""The generator's kernels, as adapters/fq enters them in the harness."""

import re
from pathlib import Path

from fqbench.adapters.roster import Roster
from fqbench.fields.reader import parse_field
from fqbench.system.cpu import host_machine
from fqbench.traces.operands import Operands
from fqbench.traces.reader import parse_trace
from fqbench.verify.evaluate import Request, evaluate
from fqgen import header
from fqgen.request import Prime
from support.kernels.builds import attempt, compile_program

FIELD = parse_field("2^127-735")
# Sums of sums pass any lazy bound, so the harness has to insert carries.
TRACE = """
input x, y
output z
a = x + y
b = a - x
c = b + a
d = c - b
e = c + d
f = e * c
g = 7 * f
z = g^2
"""


def names(impls):
    return [each.variant.name for each in Roster(impls).contestants(FIELD, host_machine())]


def test_only_likely_winners_run_unasked():
    chosen = [
        each for each in Roster().contestants(FIELD, host_machine()) if each.impl[:3] == "fq/"
    ]
    assert 2 <= len([each for each in chosen if each.variant.lanes == 1]) <= 4
    assert any("inv" not in each.variant.constant_time for each in chosen)
    assert "barrett" in set(names(["fq"])) - {each.variant.name for each in chosen}


def test_a_combination_runs_only_when_named():
    assert names(["fq/barrett-karatsuba-fermat"]) == ["barrett-karatsuba-fermat"]
    assert "barrett-karatsuba-fermat" not in names(["fq"])


def test_lazy_batch_and_run_time_kernels_run_a_trace():
    impls = ["fq/pseudo-mersenne-lazy", "fq/montgomery", "fq/sized-classical", "fq/avx2-x4"]
    contestants = Roster(impls).contestants(FIELD, host_machine())
    assert len(contestants) >= 3
    p, trace = FIELD.p, parse_trace(TRACE, "sums")
    pairs = [(p - 1, p - 1), (0, p - 1), (p - 1, 0), (3**80, 5**54)]
    rows = [Operands(pair) for pair in pairs]
    expected = [((7 * (2 * x + 3 * y) * (x + 2 * y)) ** 2 % p,) for x, y in pairs]
    for result in evaluate([Request(each, FIELD, trace, rows) for each in contestants]):
        assert (result.failure, result.outputs) == (None, expected)


def test_the_example_in_the_docs_cubes(tmp_path):
    page = (Path(__file__).parents[3] / "docs/reference/generator.md").read_text()
    (tmp_path / "c25519.h").write_text(header.generate(Prime(2**255 - 19), "c25519"))
    main = "int main(void) { uint8_t x[32] = {5}; cube(x, x); return x[0]; }\n"
    source = re.search(r"```c\n(.*?)```", page, re.S)[1] + main
    assert attempt(*compile_program(source, "gcc -std=c99", tmp_path)).returncode == 125
