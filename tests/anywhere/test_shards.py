"""Shards partition a run, and merge joins them."""

import dataclasses
import json

import pytest

from fqbench.measure.plan import comparisons
from fqbench.merge import without_options
from fqbench.shards import select_shard
from fqbench.suites import load_suite
from fqreport.results import load, read
from spine.running import fqbench

SUITE = """[[group]]
fields = ["p1w", "p2w", "p3w"]
traces = ["add", "mul"]
modes = ["latency", "throughput"]
impls = ["gmp/mpz", "openssl/BN"]
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shards")
    (folder / "suite.toml").write_text(SUITE)
    words = ("bench", folder / "suite.toml", "--budget", 0, "--format", "csv")
    assert fqbench(*words, "--out", folder / "whole.jsonl").code == 0
    for n in (1, 2, 3):
        assert fqbench(*words, "--shard", f"{n}/3", "--out", folder / f"{n}.jsonl").code == 0
    return folder


def parts(folder, *numbers):
    return [folder / f"{n}.jsonl" for n in numbers]


def test_three_shards_merged_hold_exactly_the_cells_of_the_whole(folder, tmp_path):
    done = fqbench("merge", *parts(folder, 3, 1, 2), "-o", tmp_path / "all.jsonl")
    merged, whole = load(tmp_path / "all.jsonl"), load(folder / "whole.jsonl")
    assert (done.code, done.err) == (0, "")
    keys = [sorted(x.cell.key for x in each.measurements if x.figure) for each in (merged, whole)]
    assert keys[0] == keys[1] and len(keys[0]) == 24
    assert all(read(part).cells for part in parts(folder, 1, 2, 3))


@pytest.mark.parametrize("count", [1, 3, 8, 100])
def test_contestants_that_are_compared_are_never_split(count):
    wanted = comparisons(load_suite("prime"))
    wanted += [dataclasses.replace(each, impls=("fq",)) for each in wanted[::7]]
    shards = [select_shard(wanted, n + 1, count) for n in range(count)]
    assert sum(map(len, shards)) == len(wanted)
    groups = [{(x.field, x.trace.digest, x.mode) for x in shard} for shard in shards]
    assert sum(map(len, groups)) == len(set().union(*groups))
    assert max(map(len, shards)) <= 2 * len(wanted) / count + 2


def test_a_missing_part_is_named_and_the_merged_file_can_be_finished(folder, tmp_path):
    out = tmp_path / "all.jsonl"
    done = fqbench("merge", *parts(folder, 1, 3), "-o", out)
    assert done.code == 1 and "missing: shard 2/3" in done.err
    assert fqbench("bench", "--resume", out, "--budget", 0, "--format", "csv").code == 0
    assert len(load(out).measurements) == 24


def test_different_processors_are_kept_apart(folder, tmp_path):
    first, *rest = (folder / "2.jsonl").read_text().splitlines()
    header = json.loads(first)
    header["machine"]["cpu"] = "Another"
    (tmp_path / "other.jsonl").write_text("\n".join([json.dumps(header), *rest]))
    done = fqbench(
        "merge", *parts(folder, 1, 3), tmp_path / "other.jsonl", "-o", tmp_path / "a.jsonl"
    )
    assert done.code == 0 and not (tmp_path / "a.jsonl").exists()
    assert read(tmp_path / "a-2.jsonl").header.machine.cpu == "Another"
    assert read(tmp_path / "a-2.jsonl").cells == read(folder / "2.jsonl").cells


def test_parts_of_different_runs_are_refused(folder, tmp_path):
    done = fqbench("merge", folder / "1.jsonl", folder / "whole.jsonl", "-o", tmp_path / "a")
    assert done.code == 2 and "number of shards" in done.err


def test_an_empty_shard_is_a_valid_part(tmp_path):
    words = ("bench", "--field", "p1w", "--trace", "add", "--impl", "gmp/mpz", "--budget", 0)
    for n in (1, 2):
        assert fqbench(*words, "--shard", f"{n}/2", "--out", tmp_path / f"{n}.jsonl").code == 0
    assert fqbench("merge", *parts(tmp_path, 1, 2), "-o", tmp_path / "all.jsonl").code == 0
    assert len(load(tmp_path / "all.jsonl").measurements) == 1


@pytest.mark.parametrize("text", ["0/3", "4/3", "3", "a/b", "1/0"])
def test_a_bad_shard_is_refused(text):
    done = fqbench("bench", "--shard", text)
    assert done.code == 2 and "I/N" in done.err


def test_options_are_dropped_with_their_values():
    words = ["bench", "--slurm", "all", "--out=a", "--shards", "3", "--seed", "1"]
    assert without_options(words, ["--slurm", "--out", "--shards"]) == [
        "bench",
        "all",
        "--seed",
        "1",
    ]
