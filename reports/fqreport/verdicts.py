"""A comparison as text, for the terminal or a pull request."""

from collections.abc import Sequence

from fqreport import digits, markdown, terminal
from fqreport.comparison import Change, Comparison, Verdict
from fqreport.document import Block, Entry, Item, Row, Section, Table
from fqreport.schema import Measurement
from fqreport.standings import Scope
from fqreport.units import CYCLES

MOST_ROWS = 40  # Of each kind, which keeps a comment within GitHub's 65,536 characters.
MOVED: dict[Verdict, str] = {
    "slower": "Slower",
    "faster": "Faster",
    "unconfirmed": "Beyond the threshold, but not significant",
    "undecided": "Undecided: disturbed, or measured in one process",
}
LISTED: dict[Verdict, str] = {
    "broken": "Newly failing",
    "vanished": "Vanished",
    "failing": "Failing before and after",
}


def _name(change: Change) -> str:
    cell = change.cell
    scope = Scope(cell.target, cell.timer, cell.mode)
    return f"{cell.contestant}: {cell.trace} over {cell.field} ({scope.title})"


def _cycles(measurement: Measurement | None) -> Entry:
    assert measurement and measurement.figure
    figure = measurement.figure
    if figure.processes:
        text = digits.measured(figure.cycles, figure.cycles_lo, figure.cycles_hi)
    else:
        text = digits.counted(figure.cycles)
    return Entry(text, disturbed=measurement.status == "disturbed")


def _table(title: str, changes: Sequence[Change]) -> Table:
    moves = [(change, change.ratio) for change in changes if change.ratio]
    moves.sort(key=lambda move: -max(move[1].value, 1 / move[1].value))
    rows = []
    for change, ratio in moves[:MOST_ROWS]:
        interval = f"{digits.change(ratio.lo)} to {digits.change(ratio.hi)}"
        texts = (digits.change(ratio.value), interval if ratio.lo != ratio.hi else "exact")
        entries = (_cycles(change.old), _cycles(change.new), *map(Entry, texts))
        rows.append(Row(_name(change), entries))
    note = f"The {MOST_ROWS} largest of {len(moves):,}." if len(moves) > MOST_ROWS else ""
    columns = ("old cycles", "new cycles", "change", "95% interval")
    return Table(title, columns, (Block("", (), tuple(rows)),), note)


def _item(change: Change, comparison: Comparison) -> Item:
    if change.new:
        why = ": ".join(filter(None, (change.new.status, change.new.message[:300])))
        return Item(f"{_name(change)}: {why}", change.new.reproduce)
    edited = any(_name(each) == _name(change) for each in comparison.having("added"))
    why = "the trace or the field has another definition" if edited else "not measured"
    return Item(f"{_name(change)}: {why}")


def headline(comparison: Comparison) -> str:
    if comparison.regressed:
        return "FAIL"
    return "PASS" if comparison.decided else "UNDECIDED: no cell could be compared"


def sections(comparison: Comparison) -> list[Section]:
    verdicts: tuple[Verdict, ...] = (*LISTED, *MOVED, "unchanged", "added")
    counts = {verdict: len(comparison.having(verdict)) for verdict in verdicts}
    tally = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items() if count)
    text = "From {} to {}".format(*comparison.names)
    text += f", with a threshold of {100 * comparison.threshold:g}%: {tally or 'no cells'}."
    found = [
        Section(
            "answer",
            f"fqbench compare: {headline(comparison)}",
            text,
            items=tuple(map(Item, comparison.warnings)),
            tables=tuple(
                _table(title, comparison.having(verdict))
                for verdict, title in MOVED.items()
                if counts[verdict]
            ),
        )
    ]
    for verdict, title in LISTED.items():
        if changes := comparison.having(verdict):
            items = tuple(_item(change, comparison) for change in changes[:MOST_ROWS])
            rest = (f"And {len(changes) - len(items):,} more.",) if changes[MOST_ROWS:] else ()
            found.append(Section("problems", title, items=items, notes=rest))
    return found


def as_text(comparison: Comparison) -> str:
    width = terminal.terminal_width()
    parts = (terminal.section_lines(each, CYCLES, width) for each in sections(comparison))
    return "\n".join([*(line for part in parts for line in part), headline(comparison), ""])


def as_markdown(comparison: Comparison) -> str:
    parts = (markdown.section_lines(each, CYCLES) for each in sections(comparison))
    return "\n".join(line for part in parts for line in part)
