"""Constant-time code is ranked among itself, and kinds of core are kept apart."""

import csv
import io
from xml.etree import ElementTree

from fqcore.records import MachineInfo
from fqreport.analysis.comparison import compare
from fqreport.document.units import Unit
from fqreport.formats import registry
from reports.sections.test_tables import cells, sections
from support.made_up import results, timed


def contest(costs, *place, **more):
    """Names that end in `ct` are constant-time."""
    return [
        timed(impl, cycles, *place, constant_time=impl.endswith("ct"), **more)
        for impl, cycles in costs.items()
    ]


INVERSIONS = {"fq/euclid": 1000, "fq/ct": 5000, "blst/ct": 4000, "ntl/a": 8000}


def test_our_variable_time_code_takes_no_win_from_a_constant_time_rival():
    found = sections(results(*contest(INVERSIONS, "inv")))
    answer, paper = found["Who is fastest: latency"], found["Prime fields: latency"]
    verdict = ("blst 1.25×", "over fq, both constant time")
    assert cells(answer, "Operations")["", "p4w", "inv"][:2] == verdict
    assert answer.text.startswith("Of 1 contest: blst wins 1. fq loses inv over p4w.")
    assert cells(paper, "fq against")["", "inv", "p4w"][0] == "1.25× slower"
    table = cells(paper, "Operations")
    assert table["p4w", "fq (fqgen 1)", "inv"] == ("1,000", "euclid; variable time", "fastest")
    assert table["p4w", "fq (fqgen 1), constant time", "inv"] == ("5,000", "ct, ct", "")
    assert table["p4w", "blst", "inv"] == ("4,000", "ct, ct; fastest ct", "")


def test_behind_a_variable_time_rival_the_constant_time_ones_are_ranked_too():
    found = sections(results(*contest(INVERSIONS | {"ntl/a": 2000}, "inv")))
    answer = cells(found["Who is fastest: latency"], "Operations")
    assert answer["", "p4w", "inv"][:2] == ("fq 2.00×", "over ntl, both variable time")
    assert answer["Among", "p4w", "inv"][:2] == ("blst 1.25×", "over fq, both constant time")
    margins = cells(found["Prime fields: latency"], "fq against")
    assert [margins[block, "inv", "p4w"][0] for block in ("", "Among")] == ["2.00×", "1.25× slower"]


def test_without_constant_time_code_of_ours_there_is_no_margin_but_a_loss_is_told():
    run = results(
        *contest({"fq/euclid": 1000, "blst/ct": 4000}, "inv"),
        *contest({"fq/euclid": 80, "blst/ct": 40}, "mul"),
        *contest({"fq/euclid": 10.01, "blst/ct": 10}, "add"),
    )
    found = sections(run)
    margins = cells(found["Prime fields: latency"], "fq against")
    assert [margins["", trace, "p4w"][0] for trace in ("inv", "mul")] == ["unlike", "2.00× slower"]
    assert "blst wins 1, 2 not like for like." in found["Who is fastest: latency"].text


def test_a_workloads_constant_time_rival_is_measured_against_constant_time_code():
    costs = {"fq/euclid": 80000, "fq/ct": 100000, "openssl/ct": 120000, "ntl/a": 240000}
    found = sections(results(*contest(costs, "w", category="workload")))
    answer = cells(found["Who is fastest: latency"], "Workloads")
    assert [answer["", "w over p4w", c][0] for c in ("fastest", "time")] == ["fq 1.20×", "100,000"]
    table = cells(found["Workloads: latency"], "Cost")
    assert [table["w", "openssl", c][0] for c in ("× fastest", "× fastest ct")] == ["", "1.20"]
    assert table["w", "ntl", "× fastest"][0] == "3.00"


def test_ratios_to_us_are_like_for_like():
    run = results(*contest(INVERSIONS, "inv"))
    unit = Unit.relative([run], "fq")
    rows = csv.DictReader(io.StringIO(registry.render("csv", [run], True, unit)))
    assert [row["ratio"] for row in rows] == ["1", "5", "0.8", "8"]
    assert "constant-time code" in unit.title


def test_figures_draw_and_name_both_kinds():
    both = ["fq, variable time", "fq, constant time", "blst, constant time", "ntl, variable time"]
    svg = ElementTree.fromstring(registry.render("svg", [results(*contest(INVERSIONS, "inv"))]))
    assert set(both) <= set(svg.itertext())
    run = [
        m
        for n in (2, 3, 4)
        for m in contest(INVERSIONS, "inv", f"b{n}", field_kind="binary", degree=n)
    ]
    (plot,) = sections(results(*run))["Binary fields: latency"].plots
    drawn = {line.name: line.points[0].reading.cycles for line in plot.series}
    assert drawn == dict(zip(both, INVERSIONS.values(), strict=True))


def test_the_kind_of_core_is_part_of_the_machine():
    fast, slow, unknown = (
        results(timed("fq/a", 50), machine=MachineInfo("Hybrid", core=core))
        for core in ("performance", "efficiency", "")
    )
    for name in ("table", "html", "md", "latex", "csv"):
        assert "Hybrid (efficiency)" in registry.render(name, [slow])
    differ = "The machines differ: Hybrid (performance), then Hybrid (efficiency)"
    assert differ in compare(fast, slow).warnings
    assert not [each for each in compare(unknown, slow).warnings if "differ" in each]
