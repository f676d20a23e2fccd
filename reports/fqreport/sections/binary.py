"""Binary fields: time against the degree, as in Figure 1 of the mpFq paper."""

from collections.abc import Sequence

from fqreport import digits
from fqreport.document import Entry, Plot, Point, Section, Series, Table
from fqreport.layout import Grid, View, listed
from fqreport.sections import operations
from fqreport.standings import OURS, Contest, Margin, grouped

PANELS = {"mul": "Multiplication", "sqr": "Squaring", "inv": "Inversion"}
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
    lines = []
    for name in view.names(contests):
        readings = (contest.entrants(view.all_variants).get(name) for contest in contests)
        if points := tuple(Point(r.cell.degree, r) for r in readings if r and r.has_figure):
            title = view.flagged(name) + (", unreduced" if unreduced else "")
            lines.append(Series(title, view.colour(name), points, dashed=unreduced))
    return lines


def _plots(view: View, contests: Sequence[Contest]) -> tuple[Plot, ...]:
    plots = []
    for trace, title in PANELS.items():
        for run, own in grouped(contests, lambda contest: contest.run).items():
            by_trace = grouped(own, lambda contest: contest.trace)
            lines = _lines(view, by_trace.get(trace, ()), False)
            lines += _lines(view, by_trace.get(UNREDUCED.get(trace, ""), ()), True)
            if any(len(line.points) > 2 for line in lines):
                heading = f"{view.standings.prefix(run)}{title} in GF(2^n)"
                plots.append(Plot(heading, "n", "operation", tuple(lines)))
    return tuple(plots)


def _tally(view: View, contests: Sequence[Contest]) -> tuple[Table, ...]:
    """Our wins, ties and losses over the whole sweep."""
    grid = Grid(view)
    rows = grouped(operations.row_order(contests), lambda contest: (contest.trace, contest.run))
    for (trace, run), own in rows.items():
        found = [contest.our_margin for contest in own if contest.our_margin]
        if not found:
            continue
        clear = [margin for margin in found if margin.clear]
        lost = [margin for margin in clear if margin.ratio.value < 1]
        found.sort(key=lambda margin: margin.ratio.value)
        where = listed(str(margin.subject.cell.degree) for margin in lost)
        row = {
            "faster": Entry(str(len(clear) - len(lost))),
            "tied": Entry(str(len(found) - len(clear))),
            "slower": Entry(str(len(lost)), label=where and f"n = {where}", bad=bool(lost)),
            "worst": _at(view, found[0]),
            "median": Entry(digits.significant(found[len(found) // 2].ratio.value, 2) + "×"),
            "best": _at(view, found[-1]),
        }
        for column, entry in row.items():
            grid.put("", trace, column, run, entry)
    title = f"{OURS} against the fastest other library, over all the binary fields"
    return grid.tables(title, summary=True)


def _at(view: View, margin: Margin) -> Entry:
    entry = view.margin_entry(margin)
    label = f"{entry.label}, n = {margin.subject.cell.degree}"
    return Entry(entry.text, label=label, disturbed=entry.disturbed, bad=entry.bad)


def _every_degree(view: View, contests: Sequence[Contest]) -> tuple[Table, ...]:
    tables: tuple[Table, ...] = ()
    for trace, own in grouped(operations.row_order(contests), lambda c: c.trace).items():
        heads = {name: view.flagged(name) for name in view.names(own)}
        grid = Grid(view, list(heads.values()))
        for contest in own:
            for name, entry in view.entries(contest).items():
                if name in heads:
                    grid.put("", contest.field, heads[name], contest.run, entry)
        tables += grid.tables(f"{trace} in every field", folded=True)
    return tables


def binary_section(view: View, contests: Sequence[Contest]) -> Section:
    contests = sorted(contests, key=lambda contest: contest.cell.degree)
    chosen = landmarks(contests)
    tables = operations.by_library(view, chosen, "Operations") + operations.margins(view, chosen)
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
    )
