"""A cell that was planned but never measured may be the fastest, so nobody wins over it."""

from dataclasses import replace
from types import SimpleNamespace

from fqbench.api.ranking import judge
from fqreport.analysis.standings import Standings
from fqreport.document.units import Unit
from fqreport.formats import registry
from support.made_up import cell, results, timed


def cut_short(*absent, **more):
    measured = (timed("fq/a", 50, **more), timed("gmp/a", 100, **more))
    return replace(results(*measured), unmeasured=absent)


def contest(run):
    (found,) = Standings.of([run]).contests
    return found


def test_an_unmeasured_library_keeps_the_contest_open():
    found = contest(cut_short(cell("ntl/a")))
    for all_variants in (False, True):
        outcome = found.outcome(all_variants)
        assert (outcome.first, [d.cell.impl for d in outcome.doubts]) == ((), ["ntl/a"])
    assert found.subject_margin.verdict == "open"


def test_so_does_another_variant_of_the_rival():
    found = contest(cut_short(cell("gmp/b")))
    assert not found.outcome().first
    assert found.subject_margin.verdict == "open"


def test_another_variant_of_the_winner_can_only_widen_its_lead():
    run = cut_short(cell("fq/b"))
    found = contest(run)
    assert [each.library for each in found.outcome().first] == ["fq"]
    assert found.subject_margin.text == "≥2.00"
    assert Unit.relative([run], "fq").text(found.champions["gmp"]) == "≥2.00"
    assert not found.outcome(all_variants=True).first


def test_the_only_one_measured_is_not_unopposed():
    run = replace(results(timed("fq/a", 50)), unmeasured=(cell("gmp/a"),))
    assert not contest(run).outcome().first


def test_a_cell_of_another_contest_changes_nothing():
    assert contest(cut_short(cell("ntl/a", "inv"))).subject_margin.text == "2.00"


def test_a_report_counts_it_as_open_and_names_the_cell():
    run = cut_short(cell("ntl/a"))
    decided = (timed("fq/a", 10, "add"), timed("gmp/a", 30, "add"))
    run = replace(run, measurements=run.measurements + decided)
    text = registry.render("html", [run])
    assert "2 contests: fq wins 1, 1 open" in text
    assert "ntl/a not measured" in text


def test_tuning_names_no_winner():
    entered = {f"fq/{name}": SimpleNamespace(name=name) for name in "ab"}
    run = replace(results(timed("fq/a", 50)), unmeasured=(cell("fq/b"),))
    lines = judge(run, entered, "latency").lines()
    assert lines[-2].split() == ["b", "not", "measured"]
    assert lines[-1].startswith("No winner")
