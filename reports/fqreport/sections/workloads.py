"""Whole workloads: cycles, microseconds and operations per second, and formulas ranked."""

from collections.abc import Sequence
from dataclasses import replace

from fqreport import digits
from fqreport.document import Entry, Section, Table
from fqreport.layout import Grid, View, ratio_text
from fqreport.standings import Contest, Margin, Mark, Reading, grouped
from fqreport.units import Unit

NANOSECONDS = Unit("ns")


def _rates(reading: Reading) -> dict[str, Entry]:
    values = NANOSECONDS.values(reading)
    if values is None or min(values) <= 0:
        return {}
    ns, lo, hi = values
    texts = {
        "µs": digits.measured(ns / 1e3, lo / 1e3, hi / 1e3),
        "op/s": digits.measured(1e9 / ns, 1e9 / hi, 1e9 / lo),
    }
    return {name: Entry(text, disturbed=reading.disturbed) for name, text in texts.items()}


def _rows(view: View, contest: Contest) -> list[tuple[str, Entry]]:
    """The entrants, and a library's fastest constant-time variant where that is another one."""
    rows = [(view.flagged(name), entry) for name, entry in view.entries(contest).items()]
    if not view.all_variants:
        safe = (reading for reading in contest.ranked if reading.cell.constant_time)
        rows += [
            (f"{view.flagged(name)}, constant time", view.entry(own[0]))
            for name, own in grouped(safe, lambda reading: reading.library).items()
            if own[0] is not contest.champions[name]
        ]
    places: dict[Reading | None, int] = {each: n for n, each in enumerate(contest.readings)}
    return sorted(rows, key=lambda row: places[row[1].reading])


def costs(
    view: View, contests: Sequence[Contest], title: str, folded: bool = False
) -> tuple[Table, ...]:
    """A block per trace and field, fastest first."""
    grid = Grid(view, ("time", "µs", "op/s", "× fastest"))
    for contest in contests:
        block = f"{contest.trace} over {contest.field}"
        grid.block(block, filter(None, [digits.operation_count(contest.cell.counts)]))
        for name, entry in _rows(view, contest):
            reading = entry.reading
            if reading is None or reading.measurement.status == "unsupported":
                continue
            row = {"time": entry, **_rates(reading)}
            if reading.has_figure and reading is not contest.ranked[0]:
                margin = Margin.between(contest.ranked[0], reading)
                text = ratio_text(margin) if margin.clear else "tie"
                row["× fastest"] = Entry(text, disturbed=margin.disturbed)
            for column, each in row.items():
                grid.put(block, name, column, contest.run, each)
    return grid.tables(title, folded=folded)


def workload_section(view: View, contests: Sequence[Contest]) -> Section:
    tables, scope = costs(view, contests, "Cost of one run"), contests[0].scope
    text = (
        "Counts are of inversions (I), multiplications (M), squarings (S), products by a "
        "constant (C) and additions (A)."
    )
    title = f"Workloads: {scope.title}"
    return Section("results", title, text, scope.mode, tables=tables, notes=view.notes(tables))


def places(readings: Sequence[Reading]) -> dict[Reading, int]:
    """Places from 1. A reading that cannot be told from the first of a place shares that place."""
    found: dict[Reading, int] = {}
    leader = None
    for place, reading in enumerate(sorted(readings, key=lambda r: r.cycles), start=1):
        if leader is None or Margin.between(leader, reading).clear:
            leader, found[reading] = reading, place
        else:
            found[reading] = found[leader]
    return found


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
    return grid.tables("Ranking for each implementation", note, summary=True)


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
