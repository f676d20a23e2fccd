"""Array tasks through bench, eval and check, with routines that are right and seeded faults."""

import os
import re
from pathlib import Path

import pytest

import fqbench as api
from fqbench.arrays import memory
from fqbench.system.memory import data_caches
from fqreport.results import load
from support.running import ROOT, fqbench, shell

ROWS = Path(__file__).with_name("adapters") / "rows"
QUICKLY = ("--budget", "0", "--format", "csv")


def run(command, impl, *words, field="babybear"):
    return fqbench(command, "--adapters", ROWS, "--impl", impl, "--field", field, *words)


@pytest.mark.sweep
def test_right_routines_pass_a_plain_check():
    done = run("check", "rows/right", field="babybear")
    assert (done.code, done.err) == (0, "")
    assert done.out.startswith("rows/right  ok") and "array tasks in babybear" in done.out


@pytest.mark.parametrize(
    ("variant", "task", "told"),
    [
        ("overflow", "dot:5", "for all-maximal operands"),
        ("radix", "dot:5", "all maximal times 2^32"),
        ("tail", "dot", "wrong in dot:9,"),
        ("unreduced", "axpy:9", "c[3] is unreduced"),
        ("one-element", "axpy:5000", "c[1666] is"),
        ("one-element", "polymul:8", "c[5] is"),
        ("one-element", "polymul:900", "some element of c is wrong"),
        ("one-element", "matmul:9", "c[27] is"),
        ("one-element", "ntt:16", "wrong in ntt:16"),
        ("one-element", "intt:16", "wrong in intt:16"),
        ("order", "ntt:1..8", "wrong in ntt:4,"),
        ("no-root", "ntt:8", "is not of order 8"),
        ("crash", "dot:7", "crashed in dot:7"),
        ("incomplete", "dot:7", "fqb_arrays_run is not defined; it must be void fqb_arrays_run("),
    ],
)
def test_check_catches_a_seeded_fault(variant, task, told):
    done = run("check", f"rows/{variant}", "--trace", task)
    assert done.code == 1
    assert told in done.out


def test_bench_gives_no_figure_for_a_wrong_routine_and_says_how_to_repeat_it(tmp_path):
    out = tmp_path / "run.jsonl"
    impls = "rows/overflow,rows/radix,rows/wears-out"
    done = run("bench", impls, "--trace", "dot:5", "--out", out, *QUICKLY)
    found = {each.cell.impl: each for each in load(out).measurements}
    assert done.code == 1
    assert [(each.status, each.figure) for each in found.values()] == [("wrong", None)] * 3
    assert "after it was timed" in found["rows/wears-out"].message
    again = shell(found["rows/overflow"].reproduce)
    assert again.returncode == 1 and found["rows/overflow"].message in again.stdout


def test_cells_describe_the_task_and_its_routine_and_a_run_resumes(tmp_path):
    out, tasks = tmp_path / "run.jsonl", ("axpy:64..128", "ntt:2^3", "matmul:2")
    words = [word for task in tasks for word in ("--trace", task)]
    done = run("bench", "rows/right", *words, "--mode", "throughput", "--out", out, *QUICKLY)
    results = load(out)
    found = {each.cell.trace: each for each in results.measurements}
    assert done.code == 0
    assert [row["size"] for row in done.rows] == ["64", "128", "8", "2"]
    axpy, ntt, matmul = (found[name].cell for name in ("axpy:64", "ntt:8", "matmul:2"))
    assert (axpy.category, axpy.mode, axpy.form) == ("array", "latency", "routine")
    assert (axpy.routine, axpy.footprint, axpy.notes) == ("by definition", 4 * 193, ())
    assert found["axpy:64"].figure and found["axpy:128"].status == "unsupported"
    assert "bit-reversed output" in ntt.notes[0] and "own root" in ntt.notes[1]
    assert matmul.notes[0] == "handicapped in this field: built without BLAS"
    assert done.err.startswith("Rows is handicapped: built without BLAS (matmul).\n`./just tune-")
    assert results.header.machine.caches in map(data_caches, os.sched_getaffinity(0))

    lines = out.read_text().splitlines(keepends=True)
    out.write_text("".join(lines[:-6]))
    assert fqbench("bench", "--resume", out, "--adapters", ROWS, *QUICKLY).code == 0
    assert [each.cell.key for each in load(out).measurements] == [
        x.cell.key for x in found.values()
    ]


@pytest.mark.sweep
def test_shards_hold_each_size_once(tmp_path):
    parts = [tmp_path / f"{number}.jsonl" for number in (1, 2)]
    for number, part in enumerate(parts, 1):
        words = ("--trace", "dot:2..16", "--shard", f"{number}/2", "--out", part, *QUICKLY)
        assert len(run("bench", "rows/right", *words).rows) == 2
    assert fqbench("merge", *parts, "-o", tmp_path / "all.jsonl").code == 0
    assert sorted(api.load(tmp_path / "all.jsonl")["size"]) == [2, 4, 8, 16]


def test_eval_gives_a_transform_in_natural_order_for_the_defined_root(tmp_path):
    """Modulo 17, g is 3 and w is 13. The routine uses w^3, and reverses the bits."""
    (table := tmp_path / "in.csv").write_text("a[3],a[2],a[1],a[0]\n0,0,1,0\n-1,0,0,2\n")
    done = run("eval", "rows/right", "ntt:4", "--inputs", table, field="17")
    assert done.out.splitlines() == [
        "impl,row,c[0],c[1],c[2],c[3]",
        "rows/right,1,0x1,0xd,0x10,0x4",
        "rows/right,2,0x1,0xf,0x3,0x6",
    ]
    shorter = run("eval", "rows/right", "ntt:2", "--inputs", table, field="17")
    assert shorter.code == 2 and "there is a column a[2]" in shorter.err
    wrong = run("eval", "rows/order", "ntt:4", "--inputs", table, field="17")
    assert wrong.code == 1 and "wrong in row 1; c[2] is 0x4, not 0x10" in wrong.err


def test_python_takes_whole_arrays():
    options = {"field": 97, "adapters": ROWS, "impls": "rows/right"}
    product = api.eval("matmul:2", {"a": [[1, 2], [3, 4]], "b": [0, 1, -1, 0]}, **options)
    assert product.iloc[0, 2:].tolist() == [95, 1, 93, 3]
    assert api.eval("axpy:1", {"a[0]": 2, "b": [3], "s": 5}, **options)["c[0]"][0] == 13
    with pytest.raises(api.InputError, match="a has 3 elements, and dot:2 takes 2"):
        api.eval("dot:2", {"a": [1, 2, 3], "b": [1, 2]}, **options)
    with pytest.raises(api.InputError, match=r"a\[1\] is 0"):
        api.eval("batch-inv:2", {"a": [1, 0]}, **options)
    with pytest.raises(api.ImplementationError, match="unreduced"):
        api.eval("axpy:1", {"a": [2], "b": [3], "s": 5}, **options | {"impls": "rows/unreduced"})


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("bench", "--trace", "ntt:8", "--field", "2^61-1"), "largest power of 2 that does is 2"),
        (("bench", "--trace", "ntt:2", "--field", "GF(2^8)"), "2 does not divide q-1"),
        (("check", "--trace", "intt:64", "--field", "97"), "64 does not divide q-1"),
        (("check", "--trace", "mul"), "check takes array tasks"),
        (("bench", "--trace", "dot:8", "--field", "97", "--target", "avr"), "on the host only"),
        (("leak", "--trace", "dot:8"), "leak tests only traces"),
        (("eval", "dot:8", "--field", "97", "--inputs", __file__, "--rounds", "2"), "runs once"),
        (("eval", "dot:2^16", "--field", "97", "--inputs", __file__), "a[0..65535], b[0..65535]"),
        (("bench", "--trace", "polymul:2^22", "--field", "p521"), "GiB of memory"),
        (("check", "--trace", "polymul:2^22", "--field", "p521"), "GiB of memory"),
        (("bench", "--trace", "matmul:1000", "--field", "97", "--impl", "gmp"), "take too long"),
    ],
)
def test_refusals(words, cause, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(memory, "available_memory", lambda: 2**32)
    done = fqbench(*words)
    assert done.code == 2
    assert cause in done.err


def test_list_shows_the_tasks_that_a_field_has():
    listed = fqbench("list", "traces", "--field", "GF(2^8)").out
    assert "polymul:N" in listed and "ntt:N" not in listed
    described = fqbench("list", "traces", "--trace", "axpy:8").out.splitlines()[1]
    assert described.split()[:6] == ["axpy:8", "array", "a[0..7]", "b[0..7]", "s", "c[0..7]"]


def test_the_routine_in_the_manual_works(tmp_path):
    blocks = dict(
        re.findall(r"```(toml|c)\n(.*?)```", (ROOT / "docs/reference/arrays.md").read_text(), re.S)
    )
    (folder := tmp_path / "mine").mkdir()
    (folder / "adapter.toml").write_text(blocks["toml"])
    (folder / "dot.h").write_text(blocks["c"])
    done = fqbench("check", "--adapters", folder, "--impl", "mine", "--field", "2^32-5")
    assert (done.code, done.out.split()[:2]) == (0, ["mine/words", "ok"])
