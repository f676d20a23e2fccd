"""Published figures beside ours. They come from other machines, and never enter a contest."""

from collections.abc import Sequence

from fqreport import digits
from fqreport.document import Entry, Section, Table
from fqreport.layout import Grid, View
from fqreport.schema import Published
from fqreport.sections import operations
from fqreport.standings import Contest, grouped
from fqreport.units import Unit


def beside(view: View, contests: Sequence[Contest]) -> list[tuple[Contest, Published]]:
    """Each published figure with the contests on the same target, field and trace."""
    known = [
        grouped(results.header.published, lambda p: (p.target, p.field, p.trace))
        for results in view.standings.results
    ]
    return [
        (contest, figure)
        for contest in contests
        for figure in known[contest.run].get(
            (contest.scope.target, contest.cell.field, contest.cell.trace), ()
        )
    ]


def credits(figures: Sequence[Published]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(f"Published figures: {figure.source}" for figure in figures))


def published_sections(view: View, contests: Sequence[Contest]) -> list[Section]:
    pairs = beside(view, operations.row_order(contests))
    tables: list[Table] = []
    for name, own in grouped(pairs, lambda pair: pair[1].unit).items():
        if name not in ("ns", "cycles"):
            continue
        unit, matched = Unit(name), list(dict.fromkeys(contest for contest, _ in own))
        by_field = all(contest.cell.category == "operation" for contest in matched)
        grid = Grid(view, operations.field_order(matched) if by_field else ())
        for entrant in view.names(matched):
            for contest in matched:
                reading = contest.entrants(view.all_variants).get(entrant)
                if reading and reading.has_figure:
                    place = _place(view.flagged(entrant), contest, by_field)
                    entry = view.entry(reading, text=unit.text(reading))
                    grid.put("Measured here", *place, contest.run, entry)
        for library in dict.fromkeys(figure.library for _, figure in own):
            for contest, figure in own:
                if figure.library == library:
                    block = f"Published, from another machine: {figure.machine}"
                    entry = Entry(digits.counted(figure.value))
                    grid.put(block, *_place(library, contest, by_field), contest.run, entry)
        tables += grid.tables(
            f"{'Operations' if by_field else 'Workloads'}, in {unit.title}", folded=by_field
        )
    if not tables:
        return []
    scope = contests[0].scope
    text = "For history, not for ranking: other machines, compilers and methods of timing."
    notes = credits([figure for _, figure in pairs])
    title = f"Beside published figures: {scope.title}"
    return [Section("published", title, text, scope.mode, tables=tuple(tables), notes=notes)]


def _place(library: str, contest: Contest, by_field: bool) -> tuple[str, str]:
    """Row and column."""
    return (f"{library} {contest.trace}", contest.field) if by_field else (library, contest.trace)
