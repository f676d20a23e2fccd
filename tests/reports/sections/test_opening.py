"""The answer that a report opens with, its subject, and the terms that it explains."""

import re
from dataclasses import replace

import pytest

from fqcore.records import LibraryInfo, Term
from fqreport.analysis.selection import Selection
from fqreport.analysis.standings import Standings
from fqreport.document.inks import inks
from fqreport.document.layout import View
from fqreport.document.units import Unit
from fqreport.formats import registry, terminal
from fqreport.sections.opening import opening
from reports.analysis.test_bounds import spoilt
from reports.analysis.test_like_for_like import contest
from reports.sections.test_tables import cells, sections
from support.made_up import HEADER, arrays, counted, everything, failed, paper, results, timed

MINE = (*HEADER.libraries, LibraryInfo("mine", "Mine", own=True))


def answer(run, subject=""):
    return opening(View(Standings.of(Selection(subject=subject).apply([run]))))[0]


def sentences(run, subject=""):
    return [item.sentence for item in answer(run, subject).items]


def with_mine():
    """It is between fq and gmp on mul, and the fastest on inv."""
    own = {("mine/a", "mul"): 100, ("mine/b", "mul"): 200, ("mine/a", "inv"): 3000}
    mine = (timed(impl, cost, trace, bits=256) for (impl, trace), cost in own.items())
    return results(*paper(), *mine, libraries=MINE)


def test_it_says_who_wins_by_how_much_and_what_is_lost():
    found = answer(results(*paper()))
    assert found.text == (
        "fq, the code that fqbench itself generates for each field, wins 2 of 6 contests against "
        "the fastest other library, ties 2 and loses 2."
    )
    assert found.items[0].sentence == (
        "Single operations in prime fields: fq is fastest in 2 of 6 contests, by 2.50 times. "
        "It ties 2 and loses 2, by 1.50 times. Its worst loss is inv over p4w, to gmp."
    )
    assert "nine in ten are within ±0.92%" in found.notes[0]
    assert "handicapped build (gmp)" in found.notes[1]


def test_a_library_that_wins_more_than_the_subject_is_named_first():
    run = results(*(m for m in paper() if m.cell.trace == "inv"), *contest({"fq/a": 1, "x/a": 2}))
    run = replace(run, measurements=(*run.measurements, *contest({"fq/a": 1, "x/a": 3}, "sqr")))
    assert "fq is fastest in 2 of 4" in sentences(run)[0]
    assert sentences(run, "x")[0].endswith(
        "; fq in 2. x loses both contests, by 2.00 to 3.00 times. "
        "Its worst loss is sqr over p4w, to fq."
    )


def test_the_subjects_wins_are_counted_once():
    lost = [m for trace in ("add", "sub", "sqr") for m in contest({"fq/a": 2, "x/a": 1}, trace)]
    assert sentences(results(*lost, *contest({"fq/a": 1, "x/a": 3})))[0].startswith(
        "Single operations in prime fields: x is fastest in 3 of 4 contests, by 2.00 times. "
        "fq is fastest in 1 of 4 contests, by 3.00 times."
    )


def test_the_users_adapter_is_the_subject_unless_another_is_chosen():
    run = with_mine()
    assert answer(run).text.startswith("mine, your adapter, wins 1 of 2 contests")
    section = sections(run)["Prime fields: latency"]
    margins = cells(section, "mine against the fastest other library")
    assert margins["", "mul", "p4w"][:2] == ("2.00× slower", "fq, variable against constant time")
    assert margins["", "inv", "p4w"][:2] == ("2.00×", "gmp†")
    assert section.tables[0].blocks[0].title == "mine (Mine)"
    assert "fq against" not in terminal.render([run])
    assert "gmp against" in terminal.render(Selection(subject="gmp").apply([run]))
    assert "fq against" in terminal.render(Selection(impls=["fq", "gmp"]).apply([run]))


def test_a_variant_as_subject_meets_other_libraries_only():
    (run,) = Selection(subject="gmp/mpz").apply([results(*paper())])
    margins = cells(sections(run)["Prime fields: latency"], "gmp/mpz against")
    assert margins["", "mul", "p4w"][0] == "4.80× slower"


def test_a_constant_time_subject_meets_the_constant_time_code_of_fq():
    costs = {"fq/euclid": 1000, "fq/ct": 5000, "mine/ct": 4000, "ntl/a": 4400}
    run = results(*contest(costs, "inv"), libraries=MINE)
    margins = cells(sections(run)["Prime fields: latency"], "mine against")
    assert margins["", "inv", "p4w"][:2] == ("1.10×", "ntl")


@pytest.mark.parametrize("form", ["fused", "of-a-later-release"])
def test_fused_code_takes_no_place_among_the_field_libraries(form):
    ladder = {"category": "workload", "constant_time": True}
    usual = [
        timed("fq/a", 100, "w", form="inline", **ladder),
        timed("gmp/a", 400, "w", form="inline", **ladder),
        timed("sodium/a", 80, "w", form="whole", **ladder),
    ]
    plain, run = results(*usual), results(*usual, timed("fq/f", 40, "w", form=form, **ladder))
    before, after = sections(plain), sections(run)
    for title in ("Who is fastest: latency", "Workloads: latency"):
        assert cells(after[title], "") == cells(before[title], "")
    assert answer(run).text == answer(plain).text
    assert sentences(run) == [
        "w over p4w: sodium's own routine is fastest, at 80.0 cycles: 1.25 times as fast as fq, "
        "both in constant time.",
        f"w over p4w, as one {form} routine and so ranked apart: fq {form} is fastest, at "
        "40.0 cycles: 2.00 times as fast as sodium's own routine, both in constant time.",
    ]
    groups = answer(run).bars[0].groups
    assert [[(bar.head, bar.behind) for bar in own] for _, own in groups] == [
        [("fq", "1.25×"), ("gmp†", "5.00×")], [("sodium", "1×")], [("fq", "")],
    ]  # fmt: skip
    apart = cells(after[f"{form.capitalize()} code: latency"], "Cost")
    assert {row for _, row, _ in apart} == {"fq", "sodium"}
    assert cells(after["Workloads: latency"], "", Unit.relative([run], "fq"))[
        "w", "gmp†", "time"
    ] == ("4.00", "a, ct", "")


def test_a_variable_time_win_gives_the_constant_time_figure_too():
    run = results(*contest({"fq/euclid": 1000, "fq/ct": 5000, "ntl/a": 2000}, "inv"))
    assert sentences(run)[0].endswith("variable-time code; in constant time it takes 5,000.")


def test_a_loss_to_other_code_of_the_winner_says_so():
    run = results(*contest({"fq/euclid": 10, "fq/ct": 20, "x/ct": 30, "mine/a": 40}, "inv"))
    assert sentences(run, "mine")[0].endswith("4.00 times as long as fq in variable time.")


def test_a_loss_names_the_rival_and_what_the_harness_supplied():
    supplied = timed(
        "mine/a", 9000, "inv", bits=256, notes=("the harness supplies inv as a power",)
    )
    third = results(supplied, *contest({"x/a": 10, "y/a": 20}, "inv"))
    assert sentences(third, "mine")[0].endswith("mine takes 900 times as long as x.")
    more = (timed("mine/a", 1, trace, bits=256) for trace in ("add", "mul"))
    rivals = (timed("x/a", 10, trace) for trace in ("add", "sub", "mul", "inv"))
    run = results(supplied, *more, *rivals, timed("mine/a", 1, "sub"))
    assert sentences(run, "mine")[0].endswith("to x, where the harness supplies inv as a power.")


def test_a_long_report_ends_with_its_first_sentence():
    text = " ".join(terminal.render([results(*everything())]).split())
    assert re.search(r"In latency, fq, [^=]* wins [^=]*The whole answer is at the top\.", text)
    assert "at the top" not in terminal.render([results(timed("fq/a", 1), timed("x/a", 2))])


@pytest.mark.parametrize(
    ("ours", "theirs", "caveat"),
    [
        ({"lanes": 8}, {}, " (4 with vector lanes against single elements)"),
        ({"lanes": 8}, {"lanes": 4}, ""),
        (
            {},
            {"notes": ("the harness supplies inv as a power",)},
            " (4 over an operation that the harness supplies)",
        ),
    ],
)
def test_wins_that_are_not_like_for_like_are_counted(ours, theirs, caveat):
    sides = (("fq/a", 1, ours), ("x/a", 40, theirs))
    fields = ("p1w", "p2w", "p3w", "p4w")
    run = results(*(timed(x, n, "inv", field, **more) for field in fields for x, n, more in sides))
    assert f"fastest in all 4 contests{caveat}, by" in sentences(run)[0]


def test_a_win_over_a_loop_says_so():
    vectors = next(text for text in sentences(results(*arrays())) if text.startswith("Vectors"))
    assert "fastest in both contests (2 over a mere loop), by 100 times" in vectors


def test_failures_come_first_and_a_bound_is_no_exact_margin():
    run = results(
        timed("fq/a", 50, status="disturbed"), timed("x/a", 100), failed("bad/x", "wrong")
    )
    assert sentences(run)[0] == "Failed, and so without a figure: bad/x (wrong). See Problems."
    assert "at ≤50.0 cycles: at least 1.98 times as fast as x" in sentences(run)[1]
    assert "disturbed 1 of 2 figures" in answer(run).notes[1]


def test_a_run_that_was_never_quiet_draws_its_bounds_and_compares_none():
    found = answer(results(*spoilt(contest({"fq/a": 10, "x/a": 50}))))
    assert (found.text, [item.bad for item in found.items]) == ("", [True])
    drawn = [(bar.head, bar.entry.reading.bounded, bar.behind) for bar in found.bars[0].bars]
    assert drawn == [("fq", True, ""), ("x", True, "")]


def test_a_small_target_is_said_to_be_counted_and_its_variants_are_drawn():
    found = answer(results(counted("fq/a", 900, "avr"), counted("fq/b", 700, "avr")))
    assert "fq has no rival here. It takes 700 cycles, as fq/b." in found.items[0].text
    assert "not measured on a chip" in found.notes[0]
    assert [bar.head for bar in found.bars[0].bars] == ["fq/b", "fq/a"]


def test_one_very_slow_library_leaves_the_others_bars_readable():
    (chart,) = answer(results(*contest({"x/a": 90000, "fq/a": 10, "y/a": 50}))).bars
    assert [bar.head for bar in chart.bars] == ["fq", "y", "x"]
    assert chart.reach == pytest.approx(50, rel=0.01)


def test_cost_is_plotted_against_the_size_of_general_primes_only():
    fields = {"p1w": 64, "p4w": 256, "2^127-1": 127, "p2w": 128}
    run = results(*(timed("fq/a", n / 4, "mul", field, bits=n) for field, n in fields.items()))
    (plot,) = sections(run)["Prime fields: latency"].plots
    assert [(p.x, p.reading.cycles) for p in plot.series[0].points] == [
        (64, 16), (128, 32), (256, 64),
    ]  # fmt: skip


def test_a_library_has_its_colour_whoever_else_takes_part():
    few, many = inks(["ntl"]), inks(["mine", "fq", "gmp", "ntl@pr", "ntl", "ntl/a", "ntl/b"])
    assert {ink.colour for name, ink in many.items() if "ntl" in name} == {few["ntl"].colour}
    assert len({ink.colour for ink in many.values()}) == 4
    assert many["ntl/a"] != many["ntl/b"] and many["ntl"] != many["ntl@pr"]


@pytest.mark.parametrize("name", ["table", "md", "latex", "html"])
def test_a_report_explains_the_terms_that_it_uses_and_no_others(name):
    told = (Term("field", "babybear", "proof systems"), Term("trace", "w", "A ladder, say"))
    more = [timed(impl, 9, "w", "babybear", bits=31) for impl in ("fq/a", "x/a")]
    text = registry.render(name, [results(*paper(), *more, terms=told)])
    text = " ".join(re.sub(r"<script.*</script>", "", text, flags=re.DOTALL).split())
    for meaning in (
        "generates for each field", "no special form", "31-bit prime (proof systems)",
        "a ladder, say", "can be built to run faster", "one computation in one field",
    ):  # fmt: skip
        assert meaning in text
    assert "charged per element" not in text


@pytest.mark.sweep
def test_the_terminal_abridges_a_large_run_after_its_answer():
    lines = terminal.render([results(*everything())], width=120).splitlines()
    assert next(n for n, line in enumerate(lines) if line.startswith("Abridged")) < 25
    assert len(lines) < 350
