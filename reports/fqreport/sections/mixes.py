"""Mixes of multiplications and additions, and the other small kernels."""

from collections.abc import Sequence
from dataclasses import replace

from fqreport.analysis.costs import proportions
from fqreport.analysis.standings import Contest, grouped
from fqreport.document.layout import Grid, View, repeats
from fqreport.document.model import Plot, Point, Section, Series

LINEAR_SPAN = 70  # Lines further apart than this get a logarithmic axis.


def _plot(view: View, contests: Sequence[Contest]) -> Plot | None:
    swept = []
    for contest in contests:
        mix, products = proportions(contest.trace), contest.cell.counts.get("M", 0)
        if mix and mix[0] and not mix[2] and products:
            swept.append((mix[1] / mix[0], products, contest))
    if len(swept) < 2:
        return None
    swept.sort(key=lambda each: each[0])
    lines = []
    for line in view.lines([contest for _, _, contest in swept]):
        points = tuple(Point(x, line.readings[c], per) for x, per, c in swept if c in line.readings)
        lines.append(Series(line.title, line.ink, points, dotted=line.second))
    title = f"{view.standings.prefix(contests[0].run)}mix-M:A over {contests[0].field}"
    starts = [line.points[0].reading.cycles for line in lines]
    wide = bool(starts) and max(starts) > LINEAR_SPAN * min(starts)
    axes = "additions per multiplication", "multiplication"
    return Plot(title, *axes, tuple(lines), wide, name=contests[0].field)


def _with_products(view: View, contests: Sequence[Contest]) -> list[Contest]:
    """`mul` is the same trace as `mix-1:0`, so a run measures only one of them."""
    places = {(c.run, c.scope, c.field) for c in contests if proportions(c.trace)}
    places -= {(c.run, c.scope, c.field) for c in contests if c.trace == "mix-1:0"}
    products = [
        replace(contest, trace="mix-1:0")
        for contest in view.standings.contests
        if contest.trace == "mul" and (contest.run, contest.scope, contest.field) in places
    ]
    fields = list(dict.fromkeys(contest.field for contest in contests))
    return sorted([*products, *contests], key=lambda contest: fields.index(contest.field))


def mix_section(view: View, contests: Sequence[Contest]) -> Section:
    contests = _with_products(view, contests)
    heads = {name: view.flagged(name) for name in view.names(contests)}
    margin = view.margin_head
    grid = Grid(view, [*heads.values(), margin])
    for contest in contests:
        second = f"{contest.trace}, constant time"
        for row, entries, among in (
            (contest.trace, view.entries(contest), contest),
            (second, view.second_entries(contest), None if repeats(contest) else contest.constant),
        ):
            for name, entry in entries.items():
                if name in heads:
                    grid.put(contest.field, row, heads[name], contest.run, entry)
            if among and among.subject_margin:
                entry = view.margin_entry(among.subject_margin)
                grid.put(contest.field, row, margin, contest.run, entry)
    fields = grouped(contests, lambda contest: (contest.field, contest.run))
    plots = tuple(filter(None, (_plot(view, own) for own in fields.values())))
    tables, scope = grid.tables("Cost of one run", name="costs"), contests[0].scope
    return Section(
        "results",
        f"Mixes: {scope.title}",
        mode=scope.mode,
        plots=plots,
        tables=tables,
        notes=view.notes(tables),
    )
