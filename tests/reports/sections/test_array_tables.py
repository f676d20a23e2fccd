"""What reports say of array tasks."""

import csv
import io
import json
from dataclasses import replace

import pytest

from fqreport.analysis import sizes
from fqreport.analysis.comparison import compare
from fqreport.analysis.standings import Standings
from fqreport.document.units import Unit
from fqreport.formats import registry, table, verdicts
from reports.sections.test_tables import cells, sections
from support.made_up import CACHED, NO_FFT, arrays, failed, paper, results, task, timed, write

POLYMUL, ANSWER = "Polynomial product (polymul): latency", "Who is fastest on arrays: latency"


@pytest.fixture(scope="module")
def run():
    return results(*arrays(), machine=CACHED)


def duel(costs, disturbed=()):
    """`costs` has ours and theirs for each size; None leaves one out."""
    return results(
        *(
            task(impl, cost, "dot", n, routine="f", status="disturbed" if n in disturbed else "ok")
            for n, pair in costs.items()
            for impl, cost in zip(("fq/a", "x/b", "y/c"), pair, strict=False)
            if cost
        )
    )


def changes(made):
    return [item.text for item in sections(made)["Dot product (dot): latency"].items]


def test_a_tasks_table_has_each_size_with_subject_margin_and_the_cache_level(run):
    found = cells(sections(run)[POLYMUL], "One call")
    assert found["babybear", "16", "fq"] == ("64.0", "arrays", "fastest")
    assert found["babybear", "16", "gmp†"] == ("5,120", "mpn, loop", "")
    rows = ("4", "64", "256", "2^16")
    margins = [found["babybear", n, "fq against the rest"][0] for n in rows]
    assert margins == ["4.00×", "tie", "2.00× slower", "32.0× slower"]
    assert [found["babybear", n, "operands fit"][0] for n in rows] == ["L1", "L1", "L1", "L2"]


@pytest.mark.parametrize(
    ("footprint", "level"),
    [(0, ""), (32 << 10, "L1"), ((32 << 10) + 1, "L2"), (16 << 20, "L3"), (17 << 20, "memory")],
)
def test_the_cache_level_is_the_first_that_holds_the_operands(footprint, level):
    assert sizes.cache_level(footprint, CACHED) == level


def test_unknown_caches_leave_the_bytes():
    found = cells(sections(results(*arrays()))[POLYMUL], "One call")
    assert found["babybear", "1,024", "operands fit"][0] == "8 KiB"


def test_a_margin_says_when_it_is_over_a_loop_or_a_handicapped_build(run):
    section = sections(run)["Arrays: latency"]
    labels = {key: label.split(",")[0] for key, (_, label, _) in cells(section, "fq").items()}
    assert labels["dot", "1,024", "babybear"] == "gmp† loop"
    assert labels["polymul", "256", "babybear"] == "flint"
    assert labels["polymul", "1,024", "goldilocks"] == "flint†"
    for each in (section, sections(run)[ANSWER]):
        assert "handicapped build (gmp, flint)" in each.tables[0].note


def test_a_handicap_is_told_even_of_a_library_that_came_third():
    made = results(
        *(task(i, cost, "dot", 8, routine="f") for i, cost in (("fq/a", 1), ("x/b", 2))),
        task("y/c", 3, "dot", 8, routine="f", notes=(NO_FFT,)),
    )
    (summary,) = sections(made)[ANSWER].tables
    assert "handicapped build (y)" in summary.note
    assert "loop" not in summary.note


def test_the_notes_name_each_routine_and_the_sizes_that_a_remark_holds_for(run):
    assert sections(run)[POLYMUL].notes == (
        "† gmp: generic code on this CPU",
        f"† flint/nmod (1,024 and 2^16 in babybear, goldilocks): {NO_FFT}",
        "fq/arrays: calls fq_polymul",
        "flint/nmod: calls _nmod_poly_mul",
        "gmp/mpn: no routine of its own here, so the harness loops over its scalar operations",
    )
    assert "flint/nmod: its own root" in sections(run)["NTT (ntt): latency"].notes


def test_plots_are_per_element_with_one_colour_for_a_library(run):
    found = sections(run)
    products, matrices = (found[t].plots[0] for t in (POLYMUL, "Matrix product (matmul): latency"))
    assert [line.name for line in products.series] == ["fq", "flint†", "gmp† loop"]
    assert {p.reading.cycles / p.per for p in products.series[1].points} == {8}
    assert [(p.x, p.reading.cycles / p.per) for p in matrices.series[0].points] == [
        (8, 8),
        (32, 32),
    ]
    assert [s.ink for s in matrices.series] == [s.ink for s in products.series[:2]]
    assert not found["NTT (ntt): latency"].plots


def test_a_change_of_winner_lies_between_two_clear_wins():
    made = duel({4: (1, 2), 8: (1, 2), 16: (1, 1.001), 32: (2, 1), 8192: (1, 2)})
    assert changes(made) == [
        "Over babybear the winner changes from fq to x between 8 and 32; "
        "then from x to fq between 32 and 2^13."
    ]
    (entry,) = sections(made)[ANSWER].tables[0].entries
    assert entry.text == "fq, then x, then fq"
    assert entry.label.endswith("tie at 16")


def test_noise_and_disturbed_cells_change_no_winner():
    assert changes(duel({4: (1, 2), 8: (1.004, 1), 16: (1, 2)})) == []
    assert changes(duel({4: (1, 2), 8: (2, 1)}, disturbed=[8])) == []


def test_a_change_says_when_the_old_winner_did_not_take_part():
    (text,) = changes(duel({4: (1, 2, 3), 8: (None, 2, 3)}))
    assert text.endswith("from fq to x between 4 and 8 (fq has no figure at 8).")


def test_the_answer_gives_the_range_of_a_lead(run):
    found = cells(sections(run)[ANSWER], "Array tasks")
    assert found["", "matmul, N = 8 to 32", "babybear"][:2] == ("fq 2.50–10.0×", "over flint")


def test_a_trace_points_to_its_task_beside_the_margin_and_under_its_table():
    note = "it is an array task: see --trace dot:16"
    costs = (("fq/a", 1), ("x/b", 6))
    found = sections(results(*(timed(*x, "sum", category="mix", notes=(note,)) for x in costs)))
    assert found["Who is fastest: latency"].tables[0].note == f"sum: {note}."
    assert found["Mixes: latency"].notes == (f"All: {note}",)


def test_arrays_change_nothing_in_the_sections_of_single_operations():
    def content(section):
        tables = [cells(section, each.title) for each in section.tables]
        return section.text, section.notes, tables

    alone, both = sections(results(*paper())), sections(results(*paper(), *arrays()))
    assert all(content(both[title]) == content(section) for title, section in alone.items())
    assert set(both) - set(alone) == set(sections(results(*arrays()))) - {"Machine and builds"}


@pytest.mark.parametrize("name", registry.FORMATS)
def test_every_format_tells_of_loops_and_handicaps(run, name):
    content = registry.render(name, [run])
    if name == "pdf":
        assert content.startswith(b"%PDF")
        return
    text = (content.decode() if name == "svg" else content).replace("\\_", "_")
    assert "loop" in text
    assert "fft_small" in text
    assert name == "svg" or "_nmod_poly_mul" in text


@pytest.mark.parametrize("name", ["table", "html", "latex"])
def test_failures_and_tasks_of_a_later_release_are_reported(name):
    odd = {"category": "array", "size": 9}
    made = results(
        failed("x/b", "wrong", "dot:9", **odd),
        failed("x/b", "unsupported", "ntt:9", **odd),
        *(task("fq/a", n, "novel", n) for n in (2, 4)),
    )
    text = registry.render(name, [made])
    assert "wrong" in text
    assert "novel: latency" in text


def test_size_is_the_last_column_even_after_ratio(run):
    made = replace(run, measurements=(*paper()[:1], *run.measurements))
    for unit, before in ((Unit(), "trace_key"), (Unit.relative([made], "fq"), "ratio")):
        heading, *rows = csv.reader(io.StringIO(registry.render_csv([made], unit=unit)))
        assert heading[-2:] == [before, "size"]
        assert [row[-1] for row in rows[:2]] == ["", "4"]
    frame = table.frame([made]).set_index(["field", "trace", "impl"])
    row = frame.loc["babybear", "polymul:65536", "flint/nmod"]
    assert (row["size"], row["handicaps"]) == (65536, NO_FFT)
    assert row["notes"].endswith("operands and result take 512 KiB, which fit L2")


def test_gbench_has_the_size_as_a_counter(run):
    first = json.loads(registry.render("gbench-aggregates", [run]))["benchmarks"][0]
    assert (first["run_name"], first["size"]) == ("babybear/polymul:4/latency/fq/arrays", 4)


def test_a_comparison_names_a_change_of_routine():
    old, new = task("x/b", 100, "dot", 64, routine="x_dot"), task("x/b", 900, "dot", 64)
    text = verdicts.as_markdown(compare(results(old), results(new)))
    assert "+800.0% (x_dot, now a loop)" in text


def test_two_runs_stand_side_by_side(run):
    section = sections(run, run)[POLYMUL]
    assert [item.text[:17] for item in section.items] == ["[A] Over babybear", "[B] Over babybear"]
    assert len(section.plots) == 4
    assert len(Standings.of([run, run]).contests) == 40


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        (["matmul"], {"matmul:8", "matmul:32"}),
        (["dot:2^10", "NTT:1024"], {"dot:1024", "ntt:1024"}),
        (["polymul:8..2^8"], {"polymul:16", "polymul:64", "polymul:256"}),
    ],
)
def test_a_task_is_selected_by_any_spelling(fqbench, tmp_path, run, words, kept):
    path = write(tmp_path / "run.jsonl", run)
    _, out, _ = fqbench("report", path, "--format=csv", *(f"--trace={word}" for word in words))
    assert {row["trace"] for row in csv.DictReader(io.StringIO(out))} == kept


def test_a_size_that_was_not_measured_is_refused(fqbench, tmp_path, run):
    status, _, err = fqbench("report", write(tmp_path / "run.jsonl", run), "--trace=dot:2^9")
    assert status == 2
    assert "--trace dot:2^9: not in these results" in err
