"""Whole workloads: cycles, microseconds and operations per second, and formulas ranked."""

from collections.abc import Sequence
from dataclasses import replace

from fqreport.analysis import digits
from fqreport.analysis.conclusions import OPEN, Margin, Mark, Reading, best, places
from fqreport.analysis.standings import Contest, grouped
from fqreport.document.layout import Grid, View
from fqreport.document.model import Entry, Section, Table
from fqreport.document.units import Unit

NANOSECONDS = Unit("ns")


def _rates(reading: Reading) -> dict[str, Entry]:
    values = NANOSECONDS.values(reading)
    if values is None or values[0] <= 0:
        return {}
    ns, lo, hi = values
    if reading.bounded:
        time, rate = digits.bound(ns / 1e3), digits.bound(1e9 / ns, upper=False)
    else:
        time = digits.measured(ns / 1e3, lo / 1e3, hi / 1e3)
        rate = digits.measured(1e9 / ns, 1e9 / hi, 1e9 / lo)
    return {"µs": Entry(time), "op/s": Entry(rate)}


def entrant_rows(view: View, contest: Contest, standing: bool = True) -> list[tuple[str, Entry]]:
    """The entrants, and a library's fastest constant-time variant where that is another one.

    Without `standing`, the entries do not say who is fastest.
    """
    rows, seconds = [], view.second_entries(contest)
    for entries, kind in ((view.entries(contest), ""), (seconds, ", constant time")):
        for name, entry in entries.items():
            assert entry.reading
            head = view.flagged(name, [entry.reading]) + kind
            if not standing:
                head += ", variable time" * (not kind and name in seconds)
                entry = view.entry(entry.reading)
            rows.append((head, entry))
    order = {each.index: place for place, each in enumerate(contest.readings)}
    return sorted(rows, key=lambda row: order[row[1].reading.index] if row[1].reading else 0)


def behind(contest: Contest, reading: Reading) -> Entry | None:
    """How many times as long as the contest's fastest it takes, if it has a rival there."""
    if all(each.index != reading.index for each in contest.ranked[1:]):
        return None
    margin = Margin.between(best([*contest.ranked, *contest.absent]), reading)
    if margin.unlike or all(each.disturbed for each in contest.ranked):
        return None
    return Entry({"tie": "tie", "open": OPEN}.get(margin.verdict) or margin.text)


def costs(
    view: View, contests: Sequence[Contest], title: str, name: str = "costs", folded: bool = False
) -> tuple[Table, ...]:
    """A block per trace and field, fastest first."""
    grid = Grid(view, ("time", "µs", "op/s", "× fastest", "× fastest ct"))
    for contest in contests:
        block = f"{contest.trace} over {contest.field}"
        grid.block(block, filter(None, [digits.operation_count(contest.cell.counts)]))
        yardsticks = {"× fastest": contest, "× fastest ct": contest.constant}
        for head, entry in entrant_rows(view, contest):
            reading = entry.reading
            if reading is None or reading.measurement.status == "unsupported":
                continue
            row = {"time": entry, **_rates(reading)}
            for column, among in yardsticks.items():
                if among and (ratio := behind(among, reading)):
                    row[column] = ratio
            for column, each in row.items():
                grid.put(block, head, column, contest.run, each)
    return grid.tables(title, folded=folded, name=name)


def workload_section(view: View, contests: Sequence[Contest]) -> Section:
    tables, scope = costs(view, contests, "Cost of one run"), contests[0].scope
    title = f"Workloads: {scope.title}"
    return Section("results", title, mode=scope.mode, tables=tables, notes=view.notes(tables))


def apart_section(view: View, contests: Sequence[Contest]) -> Section:
    """Code that is no field library, beside the whole routines that do the same work."""
    tables, scope = costs(view, contests, "Cost of one run"), contests[0].scope
    title = f"{scope.apart.capitalize()} code: {scope._replace(apart='').title}"
    text = (
        "This is no comparison of field libraries, and enters no other table's winners or margins. "
        "It meets only the libraries' own whole routines."
    )
    notes = view.notes(tables)
    return Section("results", title, text, scope.mode, tables=tables, notes=notes, name=scope.apart)


def _ranking(view: View, contests: Sequence[Contest]) -> tuple[Table, ...]:
    names = view.names(contests)
    grid = Grid(view, [view.flagged(name) for name in names])
    for own in grouped(contests, lambda contest: (contest.field, contest.run)).values():
        own.sort(key=lambda contest: contest.ranked[0].cycles if contest.ranked else float("inf"))
        columns = {
            name: [contest.entrants(view.all_variants).get(name) for contest in own]
            for name in names
        }
        ranks = {
            name: places([reading for reading in column if reading and reading.has_figure])
            for name, column in columns.items()
        }
        for position, contest in enumerate(own):
            row = f"{contest.trace} ({digits.operation_count(contest.cell.counts) or 'copies'})"
            for name, column in columns.items():
                if reading := column[position]:
                    entry = _placed(view, reading, ranks[name])
                    grid.put(contest.field, row, view.flagged(name), contest.run, entry)
    note = "Read down a column: #1 is the fastest formula on that implementation."
    if any(reading.disturbed for contest in contests for reading in contest.ranked):
        note += " A column has no places where a bound leaves them open."
    return grid.tables("Ranking for each implementation", note, summary=True, name="ranking")


def _placed(view: View, reading: Reading, ranks: dict[Reading, int]) -> Entry:
    entry = view.entry(reading)
    if reading not in ranks:
        return entry
    place = ranks[reading]
    shared = list(ranks.values()).count(place) > 1
    mark: Mark = "" if place > 1 else "tie" if shared else "fastest"
    return replace(entry, mark=mark, place=place)


def formula_section(view: View, contests: Sequence[Contest]) -> Section:
    several = len({contest.trace for contest in contests}) > 1
    tables = costs(view, contests, "Cost of one run", folded=several)
    if several:
        tables = _ranking(view, contests) + tables
    scope = contests[0].scope
    title = f"Formulas: {scope.title}"
    return Section("results", title, mode=scope.mode, tables=tables, notes=view.notes(tables))
