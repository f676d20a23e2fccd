"""Samples are pooled only if they measure the same code, wherever that was built."""

import json
import shutil
import subprocess
import sys

import pytest

from fqbench.adapters.roster import Roster
from fqbench.build.provenance import Provenance
from fqbench.build.toolchain import host_toolchains
from fqbench.fields.reader import parse_field
from fqbench.plan.planner import Comparison, Planner
from fqbench.run.identity import Identities, difference
from fqbench.run.resuming import present_codes
from fqbench.system.progress import Progress
from fqbench.targets.avr import AVR
from fqbench.targets.host import Host
from fqbench.targets.registry import find_target
from fqbench.targets.small.cross import missing_packages
from fqbench.traces.reader import load_trace
from fqgen import header
from fqreport.results import read
from support.editing import forget_code, leave_unfinished, records, rewrite
from support.running import ADAPTERS, fqbench
from support.rust.tools import needs_cargo


def make_adapter(parent):
    """It reaches a header outside its own folder."""
    folder = shutil.copytree(ADAPTERS / "faulty", parent / "faulty")
    (parent / "deep.h").write_text("#define DEPTH 1\n")
    append(folder / "word.h", '#include "../deep.h"')
    return folder


def append(path, line):
    path.write_text(f"{path.read_text()}\n{line}\n")


@pytest.fixture
def adapter(tmp_path):
    return make_adapter(tmp_path)


def codes(impl, *folders, field="2^61-1", traces=("add",), target=None, seed=0, cflags=()):
    target, roster = target or Host(), Roster([impl], folders, (), host_toolchains((), cflags))
    planner, field = Planner(roster, [impl], seed), parse_field(field)
    wanted = [Comparison(target.name, field, load_trace(x), "latency", ()) for x in traces]
    entries = [entry for each in wanted for entry in planner.entries(each, target)]
    found = present_codes(entries, target, Identities(seed), Progress(False))
    return [(entry.cell, code) for entry, code in found]


def test_places_and_other_cells_do_not_count(adapter, tmp_path, monkeypatch):
    ((_, alone),) = codes("faulty/sound", adapter)
    monkeypatch.setenv("FQBENCH_CACHE", str(tmp_path / "another cache"))
    moved = make_adapter(tmp_path / "far" / "away")
    (_, product), (_, beside) = codes("faulty/sound", moved, traces=("mul", "add"))
    assert beside == alone and product.digest != alone.digest
    assert str(tmp_path) not in repr(alone)


def test_the_place_of_the_environment_does_not_count(tmp_path, monkeypatch):
    def library(prefix, code):
        prefix.mkdir()
        (prefix / "lib.so").write_bytes(f"{prefix}/etc".encode().ljust(255, b"\0") + code)
        monkeypatch.setattr(sys, "prefix", str(prefix))
        return Provenance.of([], [prefix / "lib.so"]).read.popitem()[1]

    same = library(tmp_path / "a", b"code"), library(tmp_path / "longer", b"code")
    assert same[0] == same[1] != library(tmp_path / "b", b"other")


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 3}, "the trace's code"),
        ({"cflags": ["-O1"]}, "the c compiler"),
        ({"target": Host(inline=False)}, "the trace's code"),
    ],
)
def test_options_count(adapter, change, named):
    before = codes("faulty/sound", adapter)
    assert named in difference(before, codes("faulty/sound", adapter, **change))


def test_an_archive_that_only_a_flag_names_counts(adapter, tmp_path):
    def build(value):
        (tmp_path / "extra.c").write_text(f"int extra = {value};")
        subprocess.run([host_toolchains()[0].cc, "-c", "extra.c"], cwd=tmp_path, check=True)
        subprocess.run(["ar", "rcs", "libextra.a", "extra.o"], cwd=tmp_path, check=True)
        return codes("faulty/sound", adapter)

    manifest = adapter / "adapter.toml"
    manifest.write_text(f'link_flags = ["-L{tmp_path}", "-lextra"]\n{manifest.read_text()}')
    assert "libextra.a changed" in difference(build(1), build(2))


@pytest.mark.parametrize("target", ["host", "avr"])
def test_a_generated_kernel_counts(target, monkeypatch):
    if target == "avr" and (packages := missing_packages(AVR)):
        pytest.skip(f"needs {', '.join(packages)}")
    chosen = find_target(target)
    impl = Roster(["fq"]).contestants(parse_field("2^61-1"), chosen.machine)[0].impl
    before, prelude = codes(impl, target=chosen), header.prelude()
    assert any(each.startswith("members.h ") for each in before[0][1].sources)
    monkeypatch.setattr(header, "prelude", lambda: f"{prelude}\n#define LATER 1\n")
    assert "its kernel changed" in difference(before, codes(impl, target=chosen))


@needs_cargo
@pytest.mark.sweep
def test_a_crate_counts_and_its_place_does_not(tmp_path):
    def built(parent):
        return codes("crab", tmp_path / parent / "crab", field="2^255-19")

    for parent in ("here", "there"):
        fqbench("new-adapter", "crab", "--lang", "rust", "--dir", tmp_path / parent)
    (tmp_path / "there/crab/run.jsonl").write_text("no source")
    assert built("here")[0][1] == built("there")[0][1]
    append(tmp_path / "there/crab/src/lib.rs", "pub const LATER: u8 = 1;")
    assert "src/lib.rs changed" in difference(built("here"), built("there"))


def bench(adapter, out, *more):
    return fqbench(
        *("bench", "--field", "2^61-1", "--trace", "add", "--trace", "mul", "--budget", 0),
        *("--impl", "faulty/sound", "--adapters", adapter, "--format", "csv", "--out", out, *more),
    )


@pytest.fixture
def out(adapter, tmp_path):
    assert bench(adapter, tmp_path / "r.jsonl").code == 0
    return tmp_path / "r.jsonl"


def test_a_moved_adapter_adds_to_its_cells(out, tmp_path):
    leave_unfinished(out, 1)
    before = read(out)
    assert bench(make_adapter(tmp_path / "moved"), out, "--resume").code == 0
    after = read(out)
    assert after.rounds[1][:2] == before.rounds[1] and len(after.rounds[1]) > 2
    assert after.finished and not before.finished and after.codes == before.codes


@pytest.mark.parametrize(
    ("rounds", "line", "cause"),
    [
        (2, "#define LATER 1", "../deep.h changed"),
        (0, "#define LATER 1", "../deep.h changed"),  # Only the finished cell has samples.
        (2, "#error broken", "does not build"),
    ],
)
def test_changed_code_is_refused_and_the_file_untouched(adapter, out, rounds, line, cause):
    leave_unfinished(out, 1, rounds)
    before = out.read_bytes()
    append(adapter.parent / "deep.h", line)
    done = bench(adapter, out, "--resume")
    assert done.code == 2 and "faulty/sound" in done.err and cause in done.err
    assert out.read_bytes() == before


@pytest.mark.parametrize("recorded", [True, False])
def test_calls_are_not_pooled_with_inlined_code(adapter, out, recorded):
    leave_unfinished(out, 0)
    if not recorded:
        forget_code(out)
    bare = ("bench", "--resume", out, "--adapters", adapter, "--no-inline")
    for done in (bench(adapter, out, "--resume", "--no-inline"), fqbench(*bare)):
        assert done.code == 2 and "--no-inline" in done.err


def test_without_a_record_of_the_code_only_finished_cells_stay(adapter, out, monkeypatch):
    monkeypatch.setattr("fqbench.run.resuming.settled", lambda _: {0})  # However noisy it was.
    monkeypatch.setattr("fqbench.run.benchmark.settled", lambda _: {0})
    leave_unfinished(out, 1)
    forget_code(out)
    before = read(out)
    done = bench(adapter, out, "--resume")
    after = read(out)
    assert done.code == 0 and "start afresh" in done.err
    assert after.rounds[0] == before.rounds[0] and list(after.codes) == [1]
    assert after.rounds[1] and not any(each in after.rounds[1] for each in before.rounds[1])


@pytest.mark.parametrize(
    ("status", "code"), [("crashed", 0), ("timeout", 0), ("build-failed", 0), ("wrong", 1)]
)
def test_a_failure_is_tried_again_unless_it_was_a_wrong_answer(adapter, out, status, code):
    leave_unfinished(out, 0, 0)
    failure = {"type": "failure", "cell": 0, "status": status, "message": "killed"}
    rewrite(out, [*records(out), failure])
    assert bench(adapter, out, "--resume").code == code
    assert bool(read(out).failures) == bool(code) != (0 in read(out).rounds)


def test_shards_merge_from_any_place_but_not_with_other_code(adapter, tmp_path):
    parts = [tmp_path / f"{n}.jsonl" for n in (1, 2)]
    merge = ("merge", *parts, "-o", tmp_path / "all.jsonl", "--overwrite")
    bench(adapter, parts[0], "--shard", "1/2")
    moved = make_adapter(tmp_path / "node")
    bench(moved, parts[1], "--shard", "2/2")
    assert fqbench(*merge).code == 0 and len(read(tmp_path / "all.jsonl").codes) == 2
    append(moved / "word.h", "#define LATER 1")
    bench(moved, parts[1], "--shard", "2/2", "--overwrite")
    done = fqbench(*merge)
    assert done.code == 2 and "word.h changed" in done.err


@pytest.mark.parametrize(
    ("impl", "traces"),
    [("flint/nmod", ("dot:4", "polymul:4", "mul")), ("fq/fused", ("mul", "sqr"))],
)
def test_a_variant_with_a_kernel_for_each_trace_resumes(tmp_path, impl, traces):
    out = tmp_path / "run.jsonl"
    words = ["--impl", impl, "--field", "2^61-1", *(f"--trace={each}" for each in traces)]
    assert fqbench("bench", *words, "--budget", 0, "--out", out).code == 0
    lines = out.read_text().splitlines(keepends=True)
    rounds = [line for line in lines if json.loads(line).get("type") == "round"]
    last = json.loads(rounds[-1])["cell"]
    lost = [line for line in rounds if json.loads(line)["cell"] == last][1:]
    out.write_text("".join(line for line in lines if line not in lost))
    done = fqbench("bench", "--resume", out, "--budget", 0)
    assert done.code == 0, done.err
    assert len(read(out).rounds[last]) >= 5
