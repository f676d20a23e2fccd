"""A disturbed figure is only an upper bound, and nothing that is printed says more."""

import csv
import io
import random
import re
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from fqbench.api.ranking import judge
from fqreport.analysis import digits
from fqreport.analysis.costs import Model
from fqreport.analysis.history import Level, jumps
from fqreport.analysis.standings import Standings
from fqreport.document.units import CYCLES, Unit
from fqreport.formats import registry, terminal
from fqreport.sections.compose import compose
from reports.analysis.test_costs import TRUE_CYCLES, ladder, mixes, predict, singles
from reports.sections.test_tables import cells, sections
from support.made_up import paper, results, sweep, timed

IMPLS = ("fq/a", "fq/b", "fq/c", "gmp/a", "gmp/b", "ntl/a", "blst/a")
TRACES = {"add": "operation", "mul": "operation", "f": "formula", "g": "formula", "w": "workload"}


def bound(impl, cycles, *place, **more):
    return timed(impl, cycles, *place, status="disturbed", **more)


def spoilt(measurements, wanted=lambda cell: True):
    """The same cells, those wanted as bounds."""
    return [
        replace(bound("x/x", m.figure.cycles), cell=m.cell) if wanted(m.cell) else m
        for m in measurements
    ]


def random_run(rng):
    share, impls = rng.choice((0.08, 0.2, 0.5)), rng.sample(IMPLS, rng.randint(2, 6))
    return [
        timed(
            impl,
            rng.choice((40, 70, 100, 150)) * rng.choice((1, 1.005, 1.02, 1.1)),
            trace,
            spread=rng.choice((0.001, 0.001, 0.01)),
            status="disturbed" if rng.random() < share else "ok",
            category=category,
            constant_time=rng.random() < 0.5,
        )
        for trace, category in TRACES.items()
        for impl in impls
    ]


def a_truth(rng, measurements):
    """What a quiet machine might have measured."""

    def settled(m):
        cycles = m.figure.cycles * rng.choice((1, rng.uniform(0.9, 1), rng.uniform(0.01, 1)))
        return replace(timed("x/x", cycles, spread=0), cell=m.cell)

    return [settled(m) if m.status == "disturbed" else m for m in measurements]


def printed(measurements, all_variants, baseline, subject):
    """Every entry of the tables that draw conclusions, by its place."""
    run = replace(results(*measurements), subject=subject)
    unit = Unit.relative([run], baseline) if baseline else CYCLES
    return {
        (section.title, table.title, block.title, row.head, column): (unit.show(entry), entry)
        for section in compose(Standings.of([run]), all_variants)
        for table in section.tables
        for block in table.blocks
        for row in block.rows
        for column, entry in zip(table.columns, row.entries, strict=True)
        if entry.text or entry.reading
    }


def parts(text):
    """The words, the sign and the number of `fq ≥2.50×`."""
    found = re.fullmatch(r"(.*?)([≤≥]?)([\d,.]+)(×.*)?", text)
    return found and ((found[1], found[4]), found[2], float(found[3].replace(",", "")))


def check(said, truth):
    """Returns the kind of claim."""
    (text, entry), (true_text, true_entry) = said, truth
    assert entry.mark in ("", true_entry.mark)
    assert entry.place in (0, true_entry.place)
    for standing in re.findall("(?:tied for )?fastest ct", entry.label):
        if entry.reading.index == true_entry.reading.index:  # Else it moves to a row of its own.
            assert standing in true_entry.label or true_entry.mark
    text, true_text = (re.sub(r"^#\d+ ", "", each) for each in (text, true_text))
    if text == "open":
        return "open"
    if not re.search("[≤≥]", text):
        assert text == true_text
        return "exact"
    words, sign, number = parts(text)
    assert true_text != "tie"
    true_words, _, true_number = parts(true_text)
    assert words == true_words
    # The truth is printed to two or three digits.
    slack = 1.05 if len(re.sub(r"\D", "", true_text).strip("0")) < 3 else 1.011
    assert true_number <= number * slack if sign == "≤" else true_number >= number / slack
    return "winner by a bound" if entry.mark else sign


def test_no_true_value_under_its_bound_contradicts_what_is_printed():
    rng, seen = random.Random(14), Counter()
    for _ in range(150):
        run = random_run(rng)
        view = rng.random() < 0.4, rng.choice(("", "", run[0].cell.adapter, run[1].cell.impl))
        view += (rng.choice(("", "", run[1].cell.adapter, run[0].cell.impl)),)
        said = printed(run, *view)
        for _ in range(4):
            truth = printed(a_truth(rng, run), *view)
            for place in said.keys() & truth.keys():
                seen[check(said[place], truth[place])] += 1
    assert min(seen[kind] for kind in ("open", "exact", "≤", "≥", "winner by a bound")) > 100


def test_the_processes_of_a_disturbed_cell_change_nothing():
    rng = random.Random(15)
    for _ in range(10):
        run = random_run(rng)
        other = [
            replace(m, figure=replace(m.figure, processes=(1e-3,))) if m.status != "ok" else m
            for m in run
        ]
        for name in ("table", "latex"):
            assert registry.render(name, [results(*run)]) == registry.render(
                name, [results(*other)]
            )


@pytest.mark.parametrize(
    ("value", "upper", "lower"),
    [(124.01, "≤125", "≥124"), (1.1, "≤1.10", "≥1.10"), (99940, "≤100,000", "≥99,900")],
)
def test_a_bound_is_rounded_outwards(value, upper, lower):
    assert (digits.bound(value), digits.bound(value, upper=False)) == (upper, lower)


def verdict(*measurements):
    found = sections(results(*measurements, timed("fq/a", 5, "add"), timed("ntl/a", 9, "add")))
    return cells(found["Who is fastest: latency"], "Operations")["", "p4w", "mul"][:2]


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        ([bound("fq/a", 50), timed("ntl/a", 100)], ("fq ≥1.98×", "over ntl")),
        ([bound("fq/a", 99), timed("ntl/a", 100)], ("open", "fq/a disturbed")),
        ([timed("fq/a", 50), bound("ntl/a", 900)], ("open", "ntl/a disturbed")),
        (
            [timed("fq/a", 50), timed("ntl/a", 100), bound("ntl/b", 900)],
            ("open", "ntl/b disturbed"),
        ),
        ([timed("fq/a", 50), bound("fq/b", 900), timed("ntl/a", 100)], ("fq ≥2.00×", "over ntl")),
        ([timed("fq/a", 100), bound("fq/b", 900), timed("ntl/a", 100)], ("open", "fq/b disturbed")),
    ],
)
def test_who_wins_beside_a_bound(run, expected):
    assert verdict(*run) == expected


def test_a_disturbed_sibling_makes_a_librarys_best_a_bound_and_is_named():
    run = results(
        *spoilt(paper(), lambda c: (c.impl, c.trace, c.field) == ("gmp/mpz", "mul", "p2w"))
    )
    found = sections(run)
    table = cells(found["Prime fields: latency"], "Operations")
    assert table["gmp", "mul", "p2w"] == ("≤62.5", "mpn; mpz disturbed", "")
    assert table["fq", "mul", "p2w"] == ("25.0", "montgomery, ct", "")
    assert table["fq", "mul", "p4w"][2] == "fastest"
    assert "fq wins 1, 2 tied, 1 open" in found["Who is fastest: latency"].text
    assert "gmp/mpz in mul over p2w. Their contests are open." in found["Problems"].items[0].text


def test_a_sweeps_tally_counts_no_open_field():
    run = spoilt(sweep(range(10, 30)), lambda c: c.degree == 12 and c.adapter == "gmp")
    tally = cells(
        sections(results(*run))["Binary fields: latency"],
        "fq against the fastest other library, over",
    )
    assert (tally["", "sqr", "faster"][0], tally["", "sqr", "open"][:2]) == ("19", ("1", "n = 12"))


@pytest.mark.parametrize("name", ["table", "html", "md", "latex", "svg"])
def test_a_run_without_quiet_says_so_first_and_names_no_winner(name):
    run = results(*spoilt(paper()))
    text = registry.render(name, [run])
    if name == "svg":
        text = " ".join(ElementTree.fromstring(text).itertext())
    assert "The machine was never quiet" in text
    assert text.startswith("== The answer: latency ==\nThe machine") or name != "table"
    assert not re.search("Who is fastest|fq against|mul/add", text)
    found = compose(Standings.of([run]))
    assert "never quiet" in found[0].items[0].text
    assert not [e for section in found for t in section.tables for e in t.entries if e.mark]


def test_exports_show_a_bound_as_one():
    run = results(timed("fq/a", 50), bound("ntl/a", 124.2), timed("gmp/a", 100))
    assert "| ≤125 (a) |" in registry.render("md", [run])
    assert r"$\leq$125\smash{\textsuperscript{b}} \\" in registry.render("latex", [run])

    def table(baseline):
        text = registry.render("csv", [run], True, Unit.relative([run], baseline))
        return list(csv.DictReader(io.StringIO(text)))

    assert [row["ratio"] for row in table("gmp")] == ["0.5", "", "1"]
    assert [row["ratio"] for row in table("ntl")] == ["", "", ""]
    assert [table("gmp")[1][name] for name in ("cycles_lo", "cycles_hi")] == ["0", "124.2"]
    assert "≥0.398" in terminal.render([run], unit=Unit.relative([run], "ntl"))


@pytest.mark.parametrize("trace", ["inv", "mul-small", "mix-1:2:2", "ladder"])
def test_nothing_is_predicted_from_a_bound_or_in_its_place(trace):
    run = [*mixes("fq/a", "latency"), *mixes("fq/a"), *singles("fq/a"), ladder("fq/a", 1)]
    assert predict(*spoilt(run, lambda cell: cell.trace == trace)) is None


def test_a_disturbed_mix_is_left_out_of_the_fit():
    first, second, *rest = mixes("fq/a")
    run = [first, replace(bound("fq/a", 999), cell=second.cell), *rest, *singles("fq/a")]
    assert predict(*run, ladder("fq/a", 1)).cycles == pytest.approx(TRUE_CYCLES)
    assert Model(Standings.of([results(*spoilt(run))]).contests).costs == {}


def test_a_step_after_disturbed_runs_may_date_from_the_first_of_them():
    levels = [Level(c, 0 if c > 500 else c - 1, c, c > 500) for c in (80, 80, 900, 900, 95, 95)]
    assert [(step.earliest, step.run) for step in jumps(list(enumerate(levels)))] == [(2, 4)]


@pytest.mark.parametrize(
    ("run", "chosen", "undecided"),
    [
        ([timed("fq/a", 100.5), timed("fq/b", 100), timed("fq/c", 200)], "a", False),
        ([timed("fq/a", 100), bound("fq/b", 80), timed("fq/c", 200)], "b", False),
        ([bound("fq/a", 300), timed("fq/b", 100), timed("fq/c", 200)], "b", True),
        ([timed("fq/a", 100), bound("fq/b", 80), bound("fq/c", 70)], "b", True),
        ([bound("fq/a", 300), bound("fq/b", 80), bound("fq/c", 70)], "a", True),
    ],
)
def test_tuning_ranks_no_bounds_and_says_when_it_has_no_winner(run, chosen, undecided):
    entered = {f"fq/{name}": SimpleNamespace(name=name) for name in "abc"}
    ranking = judge(results(*run), entered, "latency")
    text = "\n".join(ranking.lines())
    assert (ranking.winner.name, "No winner" in text) == (chosen, undecided)
    assert text.count("<= ") == sum(m.status == "disturbed" for m in run)


def test_a_vague_margin_that_is_a_bound_is_rounded_outwards():
    run = results(timed("fq/a", 100, spread=0.03), bound("fq/b", 500), timed("gmp/a", 376.5))
    assert Standings.of([run]).contests[0].subject_margin.text == "≥3.76"
