"""Small processors: counted cycles, code and stack, published counts, and what extensions gain."""

from collections.abc import Sequence

from fqreport import digits
from fqreport.document import Entry, Section, Table
from fqreport.layout import Grid, View
from fqreport.schema import Published
from fqreport.sections import operations, published
from fqreport.standings import Contest, Reading, grouped

EXTRAS = {"code_bytes": "code bytes", "stack_bytes": "stack bytes"}
EXTENDED = {"mips32-oef": "mips32"}  # A core with extra instructions, and the one without.
TIMERS = {
    "simulated": "Cycles are a simulator's count, not measured on a chip.",
    "modelled": "Cycles come from a model of each instruction's cost, not from a chip.",
}


def _details(reading: Reading) -> dict[str, Entry]:
    figure, row = reading.figure, {}
    if figure.cycles_lo != figure.cycles_hi:
        row["range"] = f"{digits.counted(figure.cycles_lo)}–{digits.counted(figure.cycles_hi)}"
    for extra, column in EXTRAS.items():
        if extra in figure.extras:
            row[column] = digits.counted(figure.extras[extra])
    return {column: Entry(text) for column, text in row.items()}


def _counts(view: View, contests: Sequence[Contest]) -> tuple[Table, ...]:
    grid = Grid(view, ("time", "range", *EXTRAS.values()))
    known = grouped(published.beside(view, contests), lambda pair: pair[0])
    for contest in contests:
        block = f"{contest.trace} over {contest.field}"
        if contest.cell.category != "operation":
            grid.block(block, filter(None, [digits.operation_count(contest.cell.counts)]))
        for name, entry in view.entries(contest).items():
            if entry.reading and entry.reading.measurement.status != "unsupported":
                details = _details(entry.reading) if entry.reading.has_figure else {}
                for column, each in {"time": entry, **details}.items():
                    grid.put(block, view.flagged(name), column, contest.run, each)
        for _, figure in known.get(contest, ()):
            entry = Entry(digits.counted(figure.value), label=f"{figure.unit}, {figure.machine}")
            grid.put(block, f"published: {figure.library}", "time", contest.run, entry)
    note = "The mean over the operands, and the range where the count depends on them."
    return grid.tables("Cost of one run", note)


def _product_entry(reading: Reading) -> Entry:
    extras = reading.figure.extras
    body = extras["body_cycles"]
    ends = (extras.get("body_cycles_lo", body), extras.get("body_cycles_hi", body))
    details = ["–".join(map(digits.counted, ends))] if ends[0] != ends[1] else []
    if "callable_cycles" in extras:
        details.append(f"{digits.counted(extras['callable_cycles'])} callable")
    return Entry(digits.counted(body), reading, ", ".join(details))


def _products(view: View, contests: Sequence[Contest]) -> tuple[tuple[Table, ...], list[Published]]:
    """The integer product inside each field multiplication, and the published counts of it."""
    readings = [
        reading
        for contest in contests
        for reading in contest.ranked
        if {"product_bits", "body_cycles"} <= reading.figure.extras.keys()
    ]
    readings.sort(key=lambda reading: reading.figure.extras["product_bits"])
    grid, columns = Grid(view), {}
    for reading in readings:
        column = f"{reading.figure.extras['product_bits']:.0f} bits"
        columns[reading.run, reading.cell.target, reading.cell.field] = column
        name = view.flagged(reading.cell.contestant)
        grid.put("Counted here", name, column, reading.run, _product_entry(reading))
    figures = []
    for run, results in enumerate(view.standings.results):
        for figure in results.header.published:
            place = columns.get((run, figure.target, figure.field))
            if place and figure.trace == "product":
                figures.append(figure)
                entry = Entry(digits.counted(figure.value))
                grid.put(f"Published: {figure.machine}", figure.library, place, run, entry)
    note = "Cycles of the full product without reduction: the bare body, then as a C function."
    return grid.tables("Bare products", note, summary=True), figures


def _gains(view: View, contests: Sequence[Contest]) -> tuple[Table, ...]:
    """Only one variant against itself: kernels of another structure would not show the gain."""
    target = contests[0].scope.target
    plain_target = EXTENDED.get(target, "")
    plain = {
        (c.run, c.scope.mode, c.field, c.trace): c
        for c in view.standings.contests
        if c.scope.target == plain_target
    }
    grid = Grid(view)
    for contest in contests:
        other = plain.get((contest.run, contest.scope.mode, contest.field, contest.trace))
        for reading in contest.ranked if other else ():
            before = other.variants.get(reading.cell.contestant) if other else None
            if before and before.has_figure and reading.cycles:
                row = {
                    plain_target: Entry(reading=before),
                    target: Entry(reading=reading),
                    "gain": Entry(digits.significant(before.cycles / reading.cycles) + "×"),
                }
                block = f"{contest.trace} over {contest.field}"
                for column, entry in row.items():
                    grid.put(block, reading.cell.contestant, column, contest.run, entry)
    return grid.tables("What the extensions gain on the same kernel", summary=True)


def target_section(view: View, contests: Sequence[Contest]) -> Section:
    view = View(view.standings, all_variants=True)  # Here the methods are what is compared.
    scope = contests[0].scope
    extensions = [contest for contest in contests if contest.cell.field_kind == "extension"]
    tables, figures = _products(view, contests)
    tables += _counts(view, contests) + operations.inv_over_mul(view, extensions)
    tables += _gains(view, contests)
    figures += [figure for _, figure in published.beside(view, contests)]
    notes = view.notes(tables) + published.credits(figures)
    text = TIMERS.get(scope.timer, "")
    return Section("results", scope.title, text, scope.mode, tables=tables, notes=notes)
