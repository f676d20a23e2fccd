"""What the tables say, apart from any format."""

from dataclasses import replace

import pytest

from fqbench.fields.reader import parse_field
from fqbench.run.published import published_figures, shipped_figures
from fqcore.records import Leak, Published
from fqreport.analysis import digits
from fqreport.analysis.standings import Standings
from fqreport.document.units import CYCLES, Unit
from fqreport.formats import terminal
from fqreport.sections.compose import compose
from support.made_up import counted, failed, paper, results, sweep, timed


def sections(*runs, all_variants=False):
    return {each.title: each for each in compose(Standings.of(runs), all_variants)}


def cells(section, title, unit=CYCLES):
    """{(block's first word, row, column): (text, label, mark)} of one table."""
    (table,) = [each for each in section.tables if each.title.startswith(title)]
    return {
        (block.title.split(" ")[0].replace("GMP", "gmp"), row.head, column): (
            unit.show(entry),
            entry.label,
            entry.mark,
        )
        for block in table.blocks
        for row in block.rows
        for column, entry in zip(table.columns, row.entries, strict=True)
    }


@pytest.mark.parametrize(
    ("value", "half_width", "text"),
    [
        (56.137, 0.02, "56.1"), (56.137, 2, "56"), (123456, 100, "123,000"),
        (123456, 20000, "120,000"), (0.51234, 0.001, "0.512"), (9.9996, 0.001, "10.0"),
        (999.7, 1, "1,000"),
    ],
)  # fmt: skip
def test_only_meaningful_digits_are_printed(value, half_width, text):
    assert digits.measured(value, value - half_width, value + half_width) == text


def test_the_papers_table_names_each_librarys_fastest_variant_and_marks_the_winner():
    section = sections(results(*paper()))["Prime fields: latency"]
    table = cells(section, "Operations")
    assert section.tables[0].columns == ("p2w", "p4w")
    assert [row.head for row in section.tables[0].blocks[0].rows] == ["add", "mul", "inv"]
    assert table["fq", "mul", "p4w"] == ("50.0", "montgomery, ct", "fastest")
    assert table["gmp", "mul", "p4w"] == ("125", "mpn", "")
    assert table["gmp", "inv", "p4w"] == ("6,000", "mpz; variable time", "fastest")
    assert table["fq", "add", "p4w"][2] == table["gmp", "add", "p4w"][2] == "tie"
    assert section.tables[0].blocks[1].notes == ("† generic code on this CPU",)
    assert cells(section, "mul/add")["", "gmp†", "p4w"][0] == "12.5"


def test_a_loss_is_told_like_a_win():
    margins = cells(sections(results(*paper()))["Prime fields: latency"], "fq against")
    assert [margins["", trace, "p4w"][0] for trace in ("mul", "add", "inv")] == [
        "2.50×", "tie", "1.50× slower",
    ]  # fmt: skip
    text = sections(results(*paper()))["Who is fastest: latency"].text
    assert "fq wins 2, gmp wins 2, 2 tied. fq loses inv over p4w, inv over p2w." in text


def test_a_large_difference_inside_the_noise_is_a_tie():
    noisy = results(timed("fq/a", 100, spread=0.1), timed("gmp/b", 110, spread=0.1))
    answer = cells(sections(noisy)["Who is fastest: latency"], "Operations")
    assert answer["", "p4w", "mul"][:2] == ("fq = gmp†", "tie")


def test_all_variants_get_a_block_each():
    section = sections(results(*paper()), all_variants=True)["Prime fields: latency"]
    assert cells(section, "Operations")["gmp/mpz", "mul", "p4w"] == ("240", "", "")


def test_modes_timers_targets_and_runs_never_meet():
    first = results(
        timed("fq/a", 50),
        timed("gmp/b", 100),
        timed("gmp/b", 10, mode="throughput", lanes=8),
        timed("gmp/b", 11, timer="rusage"),
        counted("gmp/b", 12, "arm7"),
    )
    found = sections(first, results(timed("fq/a", 20), timed("gmp/b", 13)))
    table = cells(found["Prime fields: latency"], "Operations")
    assert table["p4w", "fq (fqgen 1)", "mul [A]"] == ("50.0", "a, ct", "fastest")
    assert table["p4w", "GMP 6.3.0†", "mul [B]"] == ("13.0", "b; variable time", "fastest")
    batch = cells(found["Prime fields: throughput"], "Operations")
    assert batch == {("p4w", "GMP 6.3.0†", "mul [A]"): ("10.0", "b, 8 lanes", "")}
    assert {"Prime fields: latency, timer rusage", "arm7, modelled cycles"} < found.keys()


def test_two_traces_of_one_name_do_not_compete():
    both = results(timed("fq/a", 50), timed("gmp/b", 9, trace_key="another"))
    table = cells(sections(both)["Prime fields: latency"], "Operations")
    assert {place: shown for place, shown in table.items() if any(shown)} == {
        ("p4w", "fq (fqgen 1)", "mul (1)"): ("50.0", "a, ct", ""),
        ("p4w", "GMP 6.3.0†", "mul (2)"): ("9.00", "b", ""),
    }


def test_a_handicap_follows_its_library_under_each_compiler():
    built = (timed("gmp/b", 9, build="clang"), timed("gmp/b", 8, build="gcc"))
    two_fields = results(*built, timed("gmp/b", 5, "mul", "p2w", build="gcc"))
    blocks = sections(two_fields)["Prime fields: latency"].tables[0].blocks
    assert [block.notes for block in blocks] == [("† generic code on this CPU",)] * 2
    one_field = sections(results(*built))["Prime fields: latency"]
    assert [row.head[-1] for row in one_field.tables[0].blocks[0].rows] == ["†", "†"]
    assert one_field.notes == ("† gmp@clang, gmp@gcc: generic code on this CPU",)


def test_one_field_has_a_row_for_each_library_and_a_column_for_each_operation():
    run = results(*(timed(x, 9, trace) for x in ("fq/a", "gmp/b") for trace in ("mul", "add")))
    table = sections(run)["Prime fields: latency"].tables[0]
    assert table.columns == ("add", "mul")
    assert [(block.title, len(block.rows)) for block in table.blocks] == [("p4w", 2)]


def test_failures_disturbance_and_notes_reach_the_terminal():
    text = terminal.render(
        [
            results(
                timed("fq/a", 50, status="disturbed", notes=("sqr is mul",)),
                timed("fq/a", 5, "add"),
                failed("bad/carry", "wrong", message="off by one", reproduce="fqbench eval x"),
                failed("part/x", "unsupported", message="it has no mul"),
            )
        ],
        width=200,
    )
    assert "bad/carry: wrong in mul over p4w: off by one\n    fqbench eval x" in text
    assert "≤50.0" in text
    assert "fq/a (mul): sqr is mul" in text
    assert "part/x: mul over p4w: it has no mul" in text
    assert text.endswith("bad/carry (wrong)\n")


def test_a_long_report_is_abridged_and_ends_with_the_papers_table():
    many = [timed(i, 9, f"w{n}", category="workload") for n in range(210) for i in ("fq/a", "x/b")]
    text = terminal.render([results(*paper(), *sweep(range(2, 257)), *many)], width=80)
    assert text.startswith("== The answer")
    assert "\nAbridged" in text
    assert text.rsplit("\n== ", 1)[1].startswith("Prime fields: latency")
    assert max(map(len, text.splitlines())) <= 80
    assert len(text.splitlines()) < 350


def test_the_sweep_is_plotted_with_unreduced_operations_and_its_losses_are_named():
    unreduced = [
        replace(m, cell=replace(m.cell, trace="mul-unreduced", trace_key="u"))
        for m in sweep(range(2, 30))
        if m.cell.trace == "mul" and m.cell.adapter == "fq"
    ]
    section = sections(results(*sweep(range(2, 30)), *unreduced))["Binary fields: latency"]
    assert [line.name for line in section.plots[0].series] == [
        "fq, constant time",
        "gmp†, variable time",
        "fq, unreduced",
    ]
    assert [(p.x, p.reading.cycles) for p in section.plots[0].series[1].points[:2]] == [
        (2, 6), (3, 9),
    ]  # fmt: skip
    tally = cells(section, "fq against the fastest other library, over all")
    assert tally["", "mul", "faster"][0] == "27"
    assert tally["", "mul", "slower"][:2] == ("1", "n = 7")


def test_each_of_our_inversions_has_its_ratio_to_multiplication():
    tower = {"field": "tower", "field_kind": "extension"}
    costs = {"fq/tower-table": 50, "fq/itoh-tsujii": 160, "ntl/zz_pE": 400}
    run = results(
        *(timed(impl, cost, "inv", **tower) for impl, cost in costs.items()),
        *(timed(impl, 40 if "ntl" in impl else 20, "mul", **tower) for impl in costs),
    )
    ratios = cells(sections(run)["Extension fields: latency"], "inv/mul")
    assert {key[1]: value[0] for key, value in ratios.items()} == {
        "fq/tower-table": "2.50", "fq/itoh-tsujii": "8.00", "ntl": "10.0",
    }  # fmt: skip


def test_a_workload_has_cycles_microseconds_rate_and_count():
    ladder = {"category": "workload", "counts": {"I": 1, "M": 1300, "A": 2000}}
    run = results(timed("fq/a", 80000, "w", **ladder), timed("x/b", 200000, "w", **ladder))
    section = sections(run)["Workloads: latency"]
    table = cells(section, "Cost")
    assert [table["w", "x", column][0] for column in section.tables[0].columns] == [
        "200,000", "50.0", "20,000", "2.50",
    ]  # fmt: skip
    assert section.tables[0].blocks[0].notes == ("1I + 1,300M + 2,000A",)


def test_formulas_are_ranked_for_each_implementation():
    costs = {"fq/a": (300, 200, 200.5), "x/b": (700, 900, 800)}
    run = results(
        *(
            timed(impl, cost, name, category="formula", counts={"M": 4})
            for impl, own in costs.items()
            for name, cost in zip("pqr", own, strict=True)
        )
    )
    table = cells(sections(run)["Formulas: latency"], "Ranking")
    assert [table["p4w", f"{n} (4M)", "fq"][0][:2] for n in "pqr"] == ["#3", "#1", "#1"]
    assert [table["p4w", f"{n} (4M)", "x"][0][:2] for n in "pqr"] == ["#1", "#3", "#2"]


def test_mixes_are_plotted_per_multiplication():
    run = results(
        timed("fq/a", 130, "mix-2:3", category="mix", counts={"M": 2, "A": 3}),
        timed("fq/a", 50, "mul"),  # The same trace as mix-1:0.
    )
    (line,) = sections(run)["Mixes: latency"].plots[0].series
    assert [(p.x, p.reading.cycles / p.per) for p in line.points] == [(0, 50), (1.5, 65)]


def test_a_baseline_is_the_librarys_fastest_variant_in_each_contest():
    run = results(*paper())
    unit = Unit.relative([run], "gmp")
    table = cells(sections(run)["Prime fields: latency"], "Operations", unit)
    assert [table["fq", trace, "p2w"][0] for trace in ("mul", "inv")] == ["0.400", "1.50"]


def test_a_small_target_shows_ranges_sizes_published_counts_and_the_gain():
    sizes = {"code_bytes": 1234, "stack_bytes": 40, "product_bits": 160, "body_cycles": 2400}
    run = results(
        counted("fq/looped", 1327, "mips32-oef", lo=1320, hi=1331, extras=sizes),
        counted("fq/looped", 2654, "mips32"),
        counted("fq/other", 1500, "mips32"),
        published=(
            Published("A paper", "4Km", "looped", "p4w", "mul", 406, "cycles", "mips32-oef"),
            Published("A paper", "4Km", "caching", "p4w", "product", 2393, "cycles", "mips32-oef"),
        ),
    )
    section = sections(run)["mips32-oef, modelled cycles"]
    table = cells(section, "mul over p4w")
    columns = ("mean", "range", "code bytes", "stack bytes")
    assert [table["", "fq/looped", c][0] for c in columns] == [
        "1,327",
        "1,320–1,331",
        "1,234",
        "40",
    ]
    assert table["Published,", "looped", "mean"][0] == "406"
    assert [value[0] for value in cells(section, "Bare products").values()] == ["2,400", "2,393"]
    assert cells(section, "What the extensions gain")["mul", "fq/looped", "gain"][0] == "2.00×"
    assert "Published figures: A paper" in section.notes


def test_counted_cycles_tie_only_when_equal():
    fields = {"GF(7)[t]/(t^2-3)": 1001, "GF(11)[t]/(t^2-2)": 1000}
    run = results(
        *(counted("fq/a", 1000, "arm7", "mul", field) for field in fields),
        *(counted("fq/b", cycles, "arm7", "mul", field) for field, cycles in fields.items()),
    )
    table = cells(sections(run)["arm7, modelled cycles"], "mul")
    assert [table["mean", "fq/a", field][2] for field in ("(7)^2", "(11)^2")] == ["fastest", "tie"]


def test_a_leak_in_code_declared_constant_time_is_a_problem():
    leak = Leak("p4w", "mul", "fq/a", "", -31.4, 9000, True, "key of p4w")
    found = sections(replace(results(timed("fq/a", 50)), leaks=(leak,)))
    assert cells(found["Timing leaks"], "Fixed")["mul", "fq/a", "|t|"][0] == "31.4"
    assert "declared constant-time, but leaks" in found["Problems"].items[0].text


def test_published_figures_go_with_any_spelling_of_their_field():
    measured = timed("fq/a", 40, field="mine", field_key=parse_field("2^255-19").canonical)
    figures = published_figures([measured.cell])
    assert [(each.library, each.field, each.value) for each in figures] == [
        ("mpFq", "mine", 45), ("mpFq", "mine", 53),
    ]  # fmt: skip
    section = sections(results(measured, published=figures))["Beside published figures: latency"]
    table = cells(section, "Operations, in nanoseconds")
    assert table["Measured", "fq mul", "mine"][0] == "10.0"
    assert "another machine: AMD Opteron 250" in section.tables[0].blocks[1].title


def test_every_published_figure_names_a_real_field_and_a_source():
    figures = list(shipped_figures())
    assert sum(each.target == "host" for each in figures) == 188
    assert all(parse_field(field).order > 1 for field in {each.field for each in figures})
    assert all(each.source and each.value > 0 for each in figures)
