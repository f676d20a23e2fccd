"""Variants that compute a whole trace in one function, from any adapter."""

import re

import pytest

from fqbench.adapters.roster import Roster
from fqbench.compile.fused import body_for_rounds
from fqbench.fields.reader import parse_field
from fqbench.plan.planner import Comparison, Planner
from fqbench.targets.host import Host
from fqbench.traces.reader import load_trace, parse_trace
from support.running import ADAPTERS, fqbench

PLUGIN = """
from fqbench.adapters.model import Variant

def variants(field, machine, wanted):
    return []

def fuse(trace, field, machine, wanted):
    assert [x.name for x in trace.inputs] == ["x", "y"] and trace.outputs == ("z",)
    source = '''#include "%s"
    FQB_INLINE void fqb_fused(fqb_ctx *ctx, fqb_elt *z, const fqb_elt *x, const fqb_elt *y) {
      fqb_mul(ctx, z, x, %s);
    }'''
    return [Variant("whole", source, frozenset({"mul"}))] if wanted("whole", True) else []
"""


@pytest.mark.parametrize(("factor", "status"), [("y", ("ok", "disturbed")), ("x", ("wrong",))])
def test_any_adapter_can_fuse_and_is_checked(tmp_path, factor, status):
    (folder := tmp_path / "mine").mkdir()
    (folder / "adapter.toml").write_text('title = "Mine"\nvariants = "plugin.py"\n')
    (folder / "plugin.py").write_text(PLUGIN % (ADAPTERS / "strict/lazy.h", factor))
    chosen = ("--field", "2^32-5", "--trace", "mul", "--impl", "mine", "--adapters", folder)
    out = ("--out", tmp_path / "r.jsonl", "--format", "csv")
    (row,) = fqbench("bench", *chosen, "--mode", "latency", "--budget", 0, *out).rows
    assert (row["impl"], row["form"]) == ("mine/whole", "fused")
    assert row["status"] in status


def entries(trace, impls, field="2^127-735"):
    comparison = Comparison("host", parse_field(field), trace, "latency", ())
    return list(Planner(Roster(impls), impls).entries(comparison, Host()))


def test_a_fused_variant_stands_beside_the_others_and_has_its_own_scalars():
    text = "scalar k bits 8 clear 0..6\ninput x, y\noutput x\ncswap x with y if k[7]\n"
    plain, fused = entries(parse_trace(text, "swap"), ["fq/pseudo-mersenne", "fq/fused-montgomery"])
    assert (plain.cell.form != "fused", fused.cell.form) == (True, "fused")
    assert fused.cell.constant_time
    # One is given clamped scalars and the other is not, so they must not share their starts.
    assert plain.stream.starts(plain.task, False) != fused.stream.starts(fused.task, False)


def test_a_leaky_inversion_makes_the_whole_leaky():
    (entry,) = entries(load_trace("inv"), ["fq/fused-pseudo-mersenne-euclid"])
    assert not entry.cell.constant_time


def test_a_schedule_is_refused_with_its_cause():
    (entry,) = entries(load_trace("curve25519-prac"), ["fq/fused"], "2^255-19")
    assert "schedule depends on the scalar" in entry.lack


def test_what_the_next_round_reads_is_an_output():
    text = "input x, y, c\noutput z\nt = x*y\nz = t + x\ny = y^2\nnext x = t + c\n"
    body = body_for_rounds(parse_trace(text, "fed"))
    assert ([x.name for x in body.inputs], body.outputs) == (["x", "y"], ("z", "t", "y"))


def test_an_exported_function_takes_its_inputs_as_they_are_declared(tmp_path):
    text = "input u\nscalar k bits 8\ninput v\noutput u\ncswap u with v if k[0]\n"
    (tmp_path / "my pick.trace").write_text(text)
    done = fqbench("gen", "251", "--trace", tmp_path / "my pick.trace", "--tag", "f")
    parameters = re.search(r"fq_f_trace_my_pick\((.*?)\)", done.out, re.S)[1]
    assert re.findall(r"(?:in|out)_\w", parameters) == ["out_u", "in_u", "in_k", "in_v"]
