"""Single operations in the layout of the mpFq paper: a block per library, a column per field."""

import itertools
from collections.abc import Sequence

from fqcore.operations import OPERATIONS
from fqreport.analysis.conclusions import OURS, Margin, Reading
from fqreport.analysis.standings import Contest, grouped, sibling
from fqreport.document.layout import Grid, View, kinds, listed, repeats
from fqreport.document.model import Entry, Plot, Point, Section, Series, Table
from fqreport.document.terms import WORD_SIZE
from fqreport.sections import workloads

ROWS = ("add", "sub", "sqr", "mul", "inv")
SPECIAL_PRIMES = (f"GF({2**127 - 735:#x})", f"GF({2**255 - 19:#x})")
PLOTTED = ("mul", "inv", "add")  # Against the size of the prime.
SIZE_AXIS = "bits of the prime"
WIDEST = 12  # Prime fields in one table.
# Baktır, Pelzl, Wollinger, Sunar and Paar, on optimal tower fields for hyperelliptic curves.
TOWER_NOTE = "The tower-field paper found 1.25 to 4.75 on ARM7."


def _is_word_size(contest: Contest) -> bool:
    return WORD_SIZE.fullmatch(contest.field) is not None


def in_paper(contest: Contest) -> bool:
    return _is_word_size(contest) or contest.cell.field_key in SPECIAL_PRIMES


def field_order(contests: Sequence[Contest]) -> list[str]:
    """The word sizes, the two special primes, then the rest as they came."""
    ranks = {
        c.field: (not _is_word_size(c), not in_paper(c), c.cell.bits if in_paper(c) else 0)
        for c in contests
    }
    return sorted(ranks, key=ranks.__getitem__)


def row_order(contests: Sequence[Contest]) -> list[Contest]:
    return sorted(contests, key=lambda c: ROWS.index(c.trace) if c.trace in ROWS else len(ROWS))


def _in_one_field(view: View, contests: Sequence[Contest]) -> tuple[Table, ...]:
    """A row for each library and a column for each operation, which is far shorter."""
    contests = row_order(contests)
    grid = Grid(view, [contest.trace for contest in contests])
    firsts = {contest: view.entries(contest) for contest in contests}
    seconds = {contest: view.second_entries(contest) for contest in contests}
    for name in view.names(contests):
        readings = filter(None, (c.entrants(view.all_variants).get(name) for c in contests))
        head = view.heading(name) + view.flagged(name, readings).removeprefix(name)
        for row, entries in ((head, firsts), (f"{head}, constant time", seconds)):
            for contest in contests:
                if entry := entries[contest].get(name):
                    grid.put(contest.field, row, contest.trace, contest.run, entry)
    return grid.tables("Operations")


def by_library(view: View, contests: Sequence[Contest]) -> tuple[Table, ...]:
    if len({contest.field for contest in contests}) == 1:
        return _in_one_field(view, contests)
    grid = Grid(view, field_order(contests))
    headings = {name: view.heading(name) for name in view.names(contests)}
    for name, heading in headings.items():
        grid.block(heading, (f"† {text}" for text in view.handicaps(name.partition("/")[0])))
    for contest in row_order(contests):
        for name, entry in view.entries(contest).items():
            if name in headings:
                grid.put(headings[name], contest.trace, contest.field, contest.run, entry)
    for contest in row_order(contests):
        for name, entry in view.second_entries(contest).items():
            row = f"{contest.trace}, constant time"
            grid.put(headings[name], row, contest.field, contest.run, entry)
    return grid.tables("Operations")


def margins(view: View, contests: Sequence[Contest]) -> tuple[Table, ...]:
    grid = Grid(view, field_order(contests))
    telling = {contest.trace for contest in contests if not repeats(contest)}
    for block, contest in kinds(row_order(contests)):
        if contest.subject_margin and (not block or contest.trace in telling):
            entry = view.margin_entry(contest.subject_margin)
            grid.put(block, contest.trace, contest.field, contest.run, entry)
    note = "How many times as fast as the library named."
    return grid.tables(view.margin_title, note, name="margins")


def _quotient(top: Reading | None, bottom: Reading | None) -> Entry | None:
    if not (top and bottom and top.has_figure and bottom.has_figure):
        return None
    return Entry(Margin.between(bottom, top).text)


def _pairs(contests: Sequence[Contest], top: str, bottom: str) -> list[tuple[Contest, Contest]]:
    fields = grouped(contests, lambda contest: (contest.run, contest.field))
    traces = ({contest.trace: contest for contest in own} for own in fields.values())
    return [(own[top], own[bottom]) for own in traces if top in own and bottom in own]


def mul_over_add(view: View, contests: Sequence[Contest]) -> tuple[Table, ...]:
    grid, pairs = Grid(view, field_order(contests)), _pairs(contests, "mul", "add")
    for name in view.names(contests):
        for pair in pairs:
            if entry := _quotient(*(c.entrants(view.all_variants).get(name) for c in pair)):
                grid.put("", view.flagged(name), pair[0].field, pair[0].run, entry)
    return grid.tables("mul/add", "How many additions a multiplication costs.")


def inv_over_mul(view: View, contests: Sequence[Contest]) -> tuple[Table, ...]:
    """Each of our inversions has a row, since the choice among them is the point."""
    grid, pairs = Grid(view, field_order(contests)), _pairs(contests, "inv", "mul")
    inversions, borrowed = [inv for inv, _ in pairs], []
    ours = [n for n in View(view.standings, True).names(inversions) if _adapter(n) == OURS]
    for name in ours + [name for name in view.names(inversions) if _adapter(name) != OURS]:
        for inv, mul in pairs:
            top = inv.variants.get(name) or inv.champions.get(name)
            bottom = mul.variants.get(name) or mul.champions.get(name)
            if top and not bottom and (bottom := sibling(top, mul.ranked)):
                borrowed.append(bottom.cell.contestant)
            if entry := _quotient(top, bottom):
                grid.put("", view.flagged(name), inv.field, inv.run, entry)
    note = "How many multiplications an inversion costs."
    if borrowed:
        note += f" A variant with no product of its own has that of {listed(borrowed)}."
    if any("tower" in name for name in ours):
        note += f" {TOWER_NOTE}"
    return grid.tables("inv/mul", note)


def _adapter(name: str) -> str:
    return name.partition("/")[0].partition("@")[0]


def _size_plots(view: View, contests: Sequence[Contest]) -> tuple[Plot, ...]:
    """A prime of special form is cheaper than its size, so it joins no line of general ones."""
    plots = []
    groups = grouped(contests, lambda contest: (contest.trace, contest.run))
    for trace, run in itertools.product(PLOTTED, range(len(view.standings.results))):
        own = sorted(groups.get((trace, run), ()), key=lambda contest: contest.cell.bits)
        general = [contest for contest in own if _is_word_size(contest)]
        own, axis = (
            (general, f"{SIZE_AXIS}, of no special form") if general[2:] else (own, SIZE_AXIS)
        )
        lines = view.lines(own)
        if lines and 2 < len(own) == len({contest.cell.bits for contest in own}):
            series = tuple(
                Series(
                    line.title,
                    line.ink,
                    tuple(Point(each.cell.bits, each) for each in line.readings.values()),
                    dotted=line.second,
                )
                for line in lines
            )
            title = f"{view.standings.prefix(run)}{OPERATIONS[trace].title} in prime fields"
            plots.append(Plot(title, axis, "operation", series, name=trace))
    return tuple(plots)


def prime_sections(
    view: View, contests: Sequence[Contest], ladders: Sequence[Contest]
) -> list[Section]:
    """The paper's table with the ladder under it; then other primes, if they would not fit."""
    first = list(contests)
    if len({contest.field for contest in contests}) > WIDEST:
        first = [contest for contest in contests if in_paper(contest)] or first
    rest = [contest for contest in contests if contest not in first]
    sections = []
    for own in filter(None, (first, rest)):
        tables = by_library(view, own) + margins(view, own) + mul_over_add(view, own)
        if own is first:
            tables += workloads.costs(view, ladders, "The ladder", "ladder")
        scope = own[0].scope
        sections.append(
            Section(
                "paper" if own is first else "results",
                f"{'Prime' if own is first else 'Other prime'} fields: {scope.title}",
                mode=scope.mode,
                plots=_size_plots(view, contests) if own is first else (),
                tables=tables,
                notes=view.notes(tables),
                name="prime" if own is first else "other-primes",
            )
        )
    return sections


def extension_section(view: View, contests: Sequence[Contest]) -> Section:
    tables = by_library(view, contests) + margins(view, contests)
    tables += inv_over_mul(view, contests)
    scope = contests[0].scope
    title = f"Extension fields: {scope.title}"
    notes = view.notes(tables)
    return Section("results", title, mode=scope.mode, tables=tables, notes=notes, name="extension")
