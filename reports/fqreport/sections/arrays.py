"""Array tasks: our margins in all of them, then each task's plots, figures and routines."""

from collections.abc import Sequence

from fqcore.tasks import TASKS
from fqreport.analysis import digits, sizes
from fqreport.analysis.conclusions import HANDICAPPED, Reading
from fqreport.analysis.sizes import size_name
from fqreport.analysis.standings import Contest, grouped
from fqreport.document import remarks
from fqreport.document.layout import Grid, View, kinds, repeats
from fqreport.document.model import Entry, Item, Plot, Point, Section, Series, Table
from fqreport.sections.bars import charts

FITS = "operands fit"


def _plot(view: View, task: str, rising: Sequence[Contest]) -> Plot | None:
    lines = []
    for line in view.lines(rising):
        readings = line.readings.values()
        points = tuple(Point(r.cell.size, r, sizes.elements(r.cell)) for r in readings)
        looped = all(reading.looped for reading in readings)
        lines.append(Series(line.title, line.ink, points, dashed=looped, dotted=line.second))
    if all(len(line.points) < 2 for line in lines):
        return None
    name = TASKS[task].title if task in TASKS else task
    title = f"{view.standings.prefix(rising[0].run)}{name} over {rising[0].field}"
    per = "matrix entry" if task in TASKS and TASKS[task].shape == "matrix" else "element"
    return Plot(title, "size N", per, tuple(lines), doubling=True, name=rising[0].field)


def _changes(view: View, rising: Sequence[Contest]) -> Item | None:
    steps = []
    for each in sizes.handovers(rising):
        old, new = each.old.subject, each.new.subject
        step = f"from {view.named(old)} to {view.named(new)} {each.sizes}"
        for contest, reading in ((each.before, new), (each.after, old)):
            if all(other.library != reading.library for other in contest.ranked):
                step += f" ({reading.library} has no figure at {size_name(contest.cell.size)})"
        steps.append(step)
    start = f"{view.standings.prefix(rising[0].run)}Over {rising[0].field} the winner changes"
    return Item(f"{start} {'; then '.join(steps)}.") if steps else None


def _fit(view: View, contest: Contest) -> Entry:
    """The cache level, or else the bytes."""
    footprint = contest.cell.footprint
    level = sizes.cache_level(footprint, view.machine(contest.run))
    return Entry(level or digits.byte_count(footprint))


def _costs(view: View, contests: Sequence[Contest]) -> tuple[Table, ...]:
    readings = grouped((r for contest in contests for r in contest.ranked), lambda r: r.library)
    heads = {
        name: view.flagged(name, readings.get(name.partition("/")[0], ()))
        for name in view.names(contests)
    }
    grid = Grid(view, [view.margin_head, *heads.values(), FITS])
    for contest in contests:
        size = size_name(contest.cell.size)
        second = None if repeats(contest) else contest.constant
        for row, entries, among in (
            (size, view.entries(contest), contest),
            (f"{size}, constant time", view.second_entries(contest), second),
        ):
            found = {heads[name]: entry for name, entry in entries.items() if name in heads}
            if among and among.subject_margin:
                found[view.margin_head] = view.margin_entry(among.subject_margin)
            if among is contest and contest.cell.footprint:
                found[FITS] = _fit(view, contest)
            for column, entry in found.items():
                grid.put(contest.field, row, column, contest.run, entry)
    return grid.tables("One call, for each N", name="costs")


def _where(some: Sequence[Reading], among: Sequence[Reading]) -> str:
    """The fields and sizes that set some of one contestant's cells apart from its others."""
    if len(some) == len(among):
        return ""
    places: dict[str, list[str]] = {}
    fields = grouped(among, lambda reading: reading.cell.field)
    for field, own in grouped(some, lambda reading: reading.cell.field).items():
        every, held = (sorted({r.cell.size for r in each}) for each in (fields[field], own))
        if held == every:
            text = ""
        elif len(held) > 2 and held == [size for size in every if held[0] <= size <= held[-1]]:
            text = f"{size_name(held[0])} to {size_name(held[-1])} in "
        else:
            text = f"{' and '.join(map(size_name, held))} in "
        places.setdefault(text, []).append(field)
    return f" ({'; '.join(text + ', '.join(own) for text, own in places.items())})"


def _notes(view: View, tables: Sequence[Table]) -> tuple[str, ...]:
    """What each figure shown called, and what else its cell says."""
    shown = [e.reading for t in tables for e in t.entries if e.reading and e.reading.has_figure]
    shown.sort(key=lambda reading: view.standings.order[reading.cell.contestant])
    contestants = grouped(shown, lambda r: view.standings.prefix(r.run) + r.cell.contestant)
    bearers: dict[str, list[str]] = {}
    for name, own in contestants.items():
        said = ((text, r) for r in own for text in (*remarks.work(r.cell), *r.cell.notes))
        for text, pairs in grouped(said, lambda pair: pair[0]).items():
            bearers.setdefault(text, []).append(name + _where([r for _, r in pairs], own))
    calls = {text for reading in shown for text in remarks.work(reading.cell)}
    order = sorted(bearers, key=lambda text: (not text.startswith(HANDICAPPED), text not in calls))
    notes = (
        f"{'† ' * text.startswith(HANDICAPPED)}{', '.join(bearers[text])}: {text}" for text in order
    )
    return (*view.handicap_notes(tables), *notes)


def _task_section(view: View, task: str, contests: Sequence[Contest]) -> Section:
    tables, scope, fields = _costs(view, contests), contests[0].scope, sizes.series(contests)
    name = f"{TASKS[task].title} ({task})" if task in TASKS else task
    return Section(
        "results",
        f"{name}: {scope.title}",
        mode=scope.mode,
        items=tuple(filter(None, (_changes(view, rising) for rising in fields))),
        plots=tuple(filter(None, (_plot(view, task, rising) for rising in fields))),
        tables=tables,
        notes=_notes(view, tables),
        bars=charts(view, [rising[0] for rising in fields if len(rising) == 1]),
        name=task,
    )


def _margin_section(view: View, contests: Sequence[Contest]) -> Section:
    grid = Grid(view, [contest.field for contest in contests])
    for task, own in sizes.by_task(contests).items():
        telling = not all(map(repeats, own))
        for kind, contest in kinds(sorted(own, key=lambda contest: contest.cell.size)):
            if contest.subject_margin and (telling or not kind):
                block, row = f"{task}{', constant time' * bool(kind)}", size_name(contest.cell.size)
                entry = view.margin_entry(contest.subject_margin)
                grid.put(block, row, contest.field, contest.run, entry)
    note = f"How many times as fast as the library named. {remarks.cautions(view, contests)}"
    tables = grid.tables(view.margin_title, note.strip(), summary=True, name="margins")
    scope = contests[0].scope
    return Section("paper", f"Arrays: {scope.title}", mode=scope.mode, tables=tables)


def array_sections(view: View, contests: Sequence[Contest]) -> list[Section]:
    """A lone task over a lone field has its margins in its own table only."""
    tasks = sizes.by_task(contests)
    sections = [_task_section(view, task, own) for task, own in tasks.items()]
    if len(tasks) > 1 or len({contest.field for contest in contests}) > 1:
        sections.insert(0, _margin_section(view, contests))
    return sections
