"""A comparison as text, for the terminal or a pull request."""

import math
from collections.abc import Sequence
from dataclasses import replace

from fqreport.analysis import digits
from fqreport.analysis.comparison import Change, Comparison, Verdict
from fqreport.analysis.conclusions import OPEN, Margin, own_handicaps
from fqreport.analysis.standings import Scope
from fqreport.document.model import Block, Entry, Item, Row, Section, Table
from fqreport.document.units import CYCLES
from fqreport.formats import markdown, terminal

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


def _work(margin: Margin) -> str:
    """For an array task, a change of routine or of handicap, which may be the whole cause."""
    old, new = (
        ("a loop" if each.looped else each.cell.routine) + "†" * bool(own_handicaps(each.cell))
        for each in (margin.subject, margin.other)
    )
    return f"{old}, now {new}" if old != new and margin.other.cell.size else ""


def _moved(margin: Margin) -> tuple[str, str]:
    """The change and its interval."""
    ratio = margin.ratio
    if margin.sign == "?":
        return OPEN, ""
    if margin.sign:
        outwards = math.ceil if margin.sign == "≤" else math.floor
        return f"{margin.sign} {digits.change(outwards(1000 * ratio.value) / 1000)}", ""
    interval = f"{digits.change(ratio.lo)} to {digits.change(ratio.hi)}"
    return digits.change(ratio.value), interval if ratio.lo != ratio.hi else "exact"


def _size(margin: Margin) -> float:
    return math.inf if margin.sign == "?" else abs(math.log(margin.ratio.value))


def _table(title: str, changes: Sequence[Change]) -> Table:
    moves = [(change, change.margin) for change in changes if change.margin]
    moves.sort(key=lambda move: -_size(move[1]))
    rows = []
    for change, margin in moves[:MOST_ROWS]:
        texts = (CYCLES.text(margin.subject), CYCLES.text(margin.other), *_moved(margin))
        old, new, moved, interval = map(Entry, texts)
        rows.append(Row(_name(change), (old, new, replace(moved, label=_work(margin)), interval)))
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
    if not comparison.decided:
        return "UNDECIDED: no cell could be compared"
    undecided = len(comparison.having("undecided"))
    share = f"{undecided:,} of {comparison.decided + undecided:,} cells"
    if comparison.inconclusive:
        return f"UNDECIDED: {share} could not be compared"
    return f"PASS, but UNDECIDED for {share}" if undecided else "PASS"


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
