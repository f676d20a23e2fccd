"""Binary fields: time against the degree, as in Figure 1 of the mpFq paper."""

from collections.abc import Sequence
from dataclasses import replace

from fqcore.operations import OPERATIONS
from fqreport.analysis import digits
from fqreport.analysis.conclusions import Margin
from fqreport.analysis.standings import Contest, grouped
from fqreport.document.layout import Grid, View, kinds, listed
from fqreport.document.model import Entry, Plot, Point, Section, Series, Table
from fqreport.sections import operations

PANELS = {name: OPERATIONS[name].title for name in ("mul", "sqr", "inv")}
UNREDUCED = {"mul": "mul-unreduced", "sqr": "sqr-unreduced"}
LANDMARKS = (64, 113, 128, 163, 233, 251, 283, 409, 571)  # Word boundaries and curves' degrees.


def is_sweep(contests: Sequence[Contest]) -> bool:
    return len({contest.field for contest in contests}) > operations.WIDEST


def landmarks(contests: Sequence[Contest]) -> list[Contest]:
    """The contests of a few telling degrees, or all of them if they fit in one table."""
    if not is_sweep(contests):
        return list(contests)
    degrees = sorted({contest.cell.degree for contest in contests})
    chosen = [degree for degree in degrees if degree in LANDMARKS]
    if len(chosen) < 3:
        chosen = degrees[:: -(-len(degrees) // len(LANDMARKS))]
    return [contest for contest in contests if contest.cell.degree in chosen]


def _lines(view: View, contests: Sequence[Contest], unreduced: bool) -> list[Series]:
    return [
        Series(
            line.title + (", unreduced" if unreduced else ""),
            line.ink,
            tuple(Point(reading.cell.degree, reading) for reading in line.readings.values()),
            dashed=unreduced,
            dotted=line.second,
        )
        for line in view.lines(contests)
    ]


def _plots(view: View, contests: Sequence[Contest]) -> tuple[Plot, ...]:
    plots = []
    for trace, title in PANELS.items():
        for run, own in grouped(contests, lambda contest: contest.run).items():
            by_trace = grouped(own, lambda contest: contest.trace)
            lines = _lines(view, by_trace.get(trace, ()), False)
            lines += _lines(view, by_trace.get(UNREDUCED.get(trace, ""), ()), True)
            if any(len(line.points) > 2 for line in lines):
                heading = f"{view.standings.prefix(run)}{title} in GF(2^n)"
                plots.append(Plot(heading, "n", "operation", tuple(lines), name=trace))
    return tuple(plots)


def _tally_row(view: View, margins: Sequence[Margin]) -> dict[str, Entry]:
    verdicts = grouped(margins, lambda margin: "unlike" if margin.unlike else margin.verdict)

    def named(verdict: str) -> Entry:
        own = verdicts.get(verdict, [])
        where = listed(str(margin.subject.cell.degree) for margin in own)
        label, bad = where and f"n = {where}", verdict == "slower" and bool(own)
        return Entry(str(len(own)), label=label, bad=bad)

    row = {
        "faster": Entry(str(len(verdicts.get("faster", ())))),
        "tied": Entry(str(len(verdicts.get("tie", ())))),
        "slower": named("slower"),
        **{verdict: named(verdict) for verdict in ("open", "unlike") if verdict in verdicts},
    }
    exact = sorted((m for m in margins if not (m.sign or m.unlike)), key=lambda m: m.ratio.value)
    if exact:
        middle = Entry(digits.significant(exact[len(exact) // 2].ratio.value, 2) + "×")
        row |= {"worst": _at(view, exact[0]), "median": middle, "best": _at(view, exact[-1])}
    return row


def _tally(view: View, contests: Sequence[Contest]) -> tuple[Table, ...]:
    """Our wins, ties and losses over the whole sweep."""
    grid, note = Grid(view, ("faster", "tied", "slower", "open", "unlike")), ""
    rows = grouped(kinds(operations.row_order(contests)), lambda p: (p[0], p[1].trace, p[1].run))
    for (block, trace, run), own in rows.items():
        margins = [contest.subject_margin for _, contest in own if contest.subject_margin]
        if any(margin.verdict != "open" for margin in margins):
            for column, entry in _tally_row(view, margins).items():
                grid.put(block, trace, column, run, entry)
        if any(margin.sign for margin in margins):
            note = "Worst, median and best leave out the fields that have a disturbed cell."
    title = f"{view.margin_title}, over all the binary fields"
    return grid.tables(title, note, summary=True, name="tally")


def _at(view: View, margin: Margin) -> Entry:
    entry = view.margin_entry(margin)
    return replace(entry, label=f"{entry.label}, n = {margin.subject.cell.degree}")


def _every_degree(view: View, contests: Sequence[Contest]) -> tuple[Table, ...]:
    tables: tuple[Table, ...] = ()
    for trace, own in grouped(operations.row_order(contests), lambda c: c.trace).items():
        heads = {name: view.flagged(name) for name in view.names(own)}
        grid = Grid(view, list(heads.values()))
        for contest in own:
            for name, entry in view.entries(contest).items():
                if name in heads:
                    grid.put("", contest.field, heads[name], contest.run, entry)
            for name, entry in view.second_entries(contest).items():
                grid.put("", contest.field, f"{heads[name]}, constant time", contest.run, entry)
        tables += grid.tables(f"{trace} in every field", folded=True, name=f"every-{trace}")
    return tables


def binary_section(view: View, contests: Sequence[Contest]) -> Section:
    contests = sorted(contests, key=lambda contest: contest.cell.degree)
    chosen = landmarks(contests)
    tables = operations.by_library(view, chosen) + operations.margins(view, chosen)
    if is_sweep(contests):
        tables += _tally(view, contests) + _every_degree(view, contests)
    scope = contests[0].scope
    return Section(
        "results",
        f"Binary fields: {scope.title}",
        mode=scope.mode,
        plots=_plots(view, contests),
        tables=tables,
        notes=view.notes(tables),
        name="binary",
    )
