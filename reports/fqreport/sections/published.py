"""Published figures beside ours. They come from other machines, and never enter a contest."""

from collections.abc import Sequence
from dataclasses import replace

from fqcore.records import Published
from fqreport.analysis import digits
from fqreport.analysis.conclusions import OURS, Reading, best
from fqreport.analysis.standings import Contest, grouped
from fqreport.document.layout import CREDIT, Grid, View
from fqreport.document.model import Entry, Section, Table
from fqreport.document.units import Unit
from fqreport.sections import operations

CAUTION = "For history, not for ranking: other machines, compilers and methods of timing."
PAPER_SUITE = "mpfq-paper"
PAPER_ONLY = ("mpfq", "miracl")  # Whoever enters these wants the paper's tables.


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
    return tuple(dict.fromkeys(CREDIT + figure.source for figure in figures))


def published_sections(view: View, contests: Sequence[Contest]) -> list[Section]:
    pairs = beside(view, operations.row_order(contests))
    tables: list[Table] = []
    sections = []
    for name, own in grouped(pairs, lambda pair: pair[1].unit).items():
        if name not in ("ns", "cycles"):
            continue
        unit, matched = Unit(name), list(dict.fromkeys(contest for contest, _ in own))
        by_field = all(contest.cell.category == "operation" for contest in matched)
        if by_field and _about_the_paper(view, matched):
            sections.append(_paper_section(view, own, unit))
            continue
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
        return sections
    scope = contests[0].scope
    notes = credits([figure for _, figure in pairs])
    title = f"Beside published figures: {scope.title}"
    section = Section("published", title, CAUTION, scope.mode, tables=tuple(tables), notes=notes)
    return [*sections, replace(section, name="published")]


def _place(library: str, contest: Contest, by_field: bool) -> tuple[str, str]:
    """Row and column."""
    return (f"{library} {contest.trace}", contest.field) if by_field else (library, contest.trace)


def _about_the_paper(view: View, contests: Sequence[Contest]) -> bool:
    return any(each.header.suite == PAPER_SUITE for each in view.standings.results) or any(
        reading.cell.adapter in PAPER_ONLY for contest in contests for reading in contest.readings
    )


def _paper_section(view: View, pairs: Sequence[tuple[Contest, Published]], unit: Unit) -> Section:
    """A table for each machine of the paper: its columns, after one for each library run here."""
    contests = list(dict.fromkeys(contest for contest, _ in pairs))
    fields = operations.field_order(contests)
    contests = operations.row_order(sorted(contests, key=lambda c: fields.index(c.field)))
    heads = _measured_heads(view, contests)
    tables: list[Table] = []
    for machine, own in grouped(pairs, lambda pair: pair[1].machine).items():
        grid = Grid(view, list(heads.values()))
        for contest in contests:
            for adapter, readings in grouped(contest.readings, lambda r: r.cell.adapter).items():
                absent = (each for each in contest.absent if each.cell.adapter == adapter)
                entry = _measured(view, best([*readings, *absent]), unit)
                grid.put(contest.trace, contest.field, heads[adapter], contest.run, entry)
        for contest, figure in own:
            entry = Entry(digits.counted(figure.value))
            grid.put(contest.trace, contest.field, f"paper: {figure.library}", contest.run, entry)
        tables += grid.tables(f"Here, beside the paper's {machine}, in {unit.title}", name=machine)
    scope = contests[0].scope
    text = (
        "Measured here: each library's fastest variant and build. The paper's own columns are for "
        "history, not for ranking: other machines, compilers, primes and methods of timing."
    )
    notes = credits([figure for _, figure in pairs]) + view.notes(tables)
    title = f"The mpFq paper's tables: {scope.title}"
    return Section(
        "results", title, text, scope.mode, tables=tuple(tables), notes=notes, name="paper"
    )


def _measured_heads(view: View, contests: Sequence[Contest]) -> dict[str, str]:
    """By adapter, ours first. A dagger says that some build of the library is handicapped."""
    readings = [reading for contest in contests for reading in contest.readings]
    readings.sort(key=lambda reading: view.standings.order[reading.library])
    heads = {}
    for adapter, own in grouped(readings, lambda reading: reading.cell.adapter).items():
        infos = view.standings.libraries.get(own[0].library)
        title = infos[0][1].title if infos and adapter != OURS else adapter
        heads[adapter] = title + "†" * any(view.handicaps(reading.library) for reading in own)
    return heads


def _measured(view: View, reading: Reading, unit: Unit) -> Entry:
    entry = view.entry(reading, text=unit.text(reading) if reading.has_figure else "")
    variant = entry.label or reading.variant
    return replace(entry, label=" ".join(filter(None, (reading.cell.build, variant))))
