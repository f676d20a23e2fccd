"""The report as plain text. It opens with the answer, and ends with the paper's table."""

import shutil
import textwrap
from collections.abc import Sequence
from dataclasses import replace

from fqcore.records import FAILED, Results
from fqreport.analysis.standings import Standings
from fqreport.document.layout import View, listed
from fqreport.document.model import MARKS, Section, Table
from fqreport.document.units import CYCLES, Unit
from fqreport.formats import narrowing
from fqreport.formats.escaping import printable
from fqreport.sections.compose import compose
from fqreport.sections.opening import opening

LONGEST = 250  # Rows of tables, and notes; a report with more is abridged.
SCREEN = 50  # Lines. After more, the answer is out of sight, and its first sentence is repeated.
ABRIDGED = "Abridged: the page and `fqbench report --format md` hold every table."


def _wrapped(text: str, width: int, indent: str = "") -> list[str]:
    return [
        piece
        for line in text.splitlines()
        for piece in textwrap.wrap(
            printable(line),
            width,
            initial_indent=indent,
            subsequent_indent=indent + "  ",
            break_long_words=False,
            break_on_hyphens=False,
        )
    ]


class _Columns:
    """A table's cells as aligned text. `keys` stands in for the labels, if given."""

    def __init__(self, table: Table, unit: Unit, keys: dict[str, str] | None) -> None:
        self.table, self.keys = table, keys
        rows = [row for block in table.blocks for row in block.rows]
        self.indent = "  " if any(block.title for block in table.blocks) else ""
        heads = [self.indent + printable(row.head) for row in rows]
        stub = max(map(len, heads), default=0)
        self.columns = [[head.ljust(stub) for head in ("", *heads)]]
        for number, title in enumerate(table.columns):
            entries = [row.entries[number] for row in rows]
            texts = [printable(unit.show(entry)) for entry in entries]
            marks = [MARKS[entry.mark] or " " for entry in entries]
            labels = [keys.get(e.label, "") if keys else printable(e.label) for e in entries]
            left, right = max(map(len, texts)), max(map(len, labels))
            gap = " " if right and not keys else ""
            cells = [
                f"{text:>{left}}{mark}{gap}{label:<{right}}"
                for text, mark, label in zip(texts, marks, labels, strict=True)
            ]
            title = printable(title)
            size = max(len(title), len(cells[0]))
            head = title.rjust(size - len(cells[0]) + left).ljust(size)
            self.columns.append([head, *(cell.rjust(size) for cell in cells)])

    @property
    def widths(self) -> list[int]:
        return [len(column[0]) + 2 for column in self.columns]

    def lines(self, width: int) -> list[str]:
        rows = iter("  ".join(cells).rstrip() for cells in zip(*self.columns, strict=True))
        lines = [next(rows), "─" * min(width, sum(self.widths) - 2)]
        for block in self.table.blocks:
            lines += _wrapped(block.title, width)
            for note in block.notes:
                lines += _wrapped(note, width, self.indent)
            lines += [next(rows) for _ in block.rows]
            if self.keys:
                pairs = narrowing.legend(block, self.keys)
                # No line may break inside one key's explanation.
                text = "; ".join(f"{k}: {label}".replace(" ", "␣") for k, label in pairs)
                lines += [line.replace("␣", " ") for line in _wrapped(text, width, "    ")]
        return lines


def _fitted(table: Table, unit: Unit, width: int) -> list[str]:
    """With its labels if they fit; else with keys for them, in as many parts as it takes."""
    whole = _Columns(table, unit, None)
    if sum(whole.widths) - 2 <= width:
        return whole.lines(width)
    keys = narrowing.keys(table)
    stub, *widths = _Columns(table, unit, keys).widths
    lines = []
    for columns in narrowing.parts(widths, width + 2 - stub):
        lines += ["", *_Columns(table.part(columns), unit, keys).lines(width)]
    return lines[1:]


def table_lines(table: Table, unit: Unit, width: int) -> list[str]:
    title = f"{table.title}, in {unit.title}" if table.follows_unit else table.title
    heading = f"{title}. {table.note}" if table.note else title
    return [*_wrapped(heading, width), *_fitted(table, unit, width)]


def section_lines(section: Section, unit: Unit, width: int) -> list[str]:
    lines = [f"== {printable(section.title)} ==", *_wrapped(section.text, width)]
    for item in section.items:
        lines += _wrapped(item.sentence, width)
        if item.command and section.kind != "setup":
            lines += ["    " + printable(line) for line in item.command.splitlines()]
    for table in section.tables:
        lines += ["", *table_lines(table, unit, width)]
    if section.notes and section.tables:
        lines.append("")
    for note in section.notes:
        lines += _wrapped(note, width)
    return [*lines, ""]


def render_table(view: View, section: Section, table: Table, unit: Unit) -> str:
    width, alone = terminal_width(), view.excerpt(section, table)
    lines = [*section_lines(alone, unit, width), *_wrapped(view.glossary.key([alone]), width)]
    return "\n".join(lines).rstrip() + "\n"


def terminal_width() -> int:
    return max(60, shutil.get_terminal_size((120, 24)).columns)


def _arranged(sections: Sequence[Section], all_variants: bool) -> tuple[list[Section], bool]:
    """The sections to print, and whether some are abridged."""
    shown = [
        replace(s, tables=tuple(t for t in s.tables if not t.folded))
        for s in sections
        if s.kind != "published"
    ]
    paper = next((section for section in shown if section.kind == "paper"), None)
    body = [section for section in shown if section.kind in ("paper", "results")]
    rows = sum(len(block.rows) for s in body for table in s.tables for block in table.blocks)
    rows += sum(len(section.notes) + len(section.items) for section in body)
    body = [section for section in body if section is not paper]
    abridged = paper is not None and rows > LONGEST and not all_variants
    if abridged:
        mode = paper.mode if paper else ""
        answers = [section for section in shown if section.kind == "answer"]
        body = [
            replace(section, tables=tables, notes=())
            for section in answers + body
            if section.mode in (mode, "")
            and (tables := tuple(t for t in section.tables if t.summary))
        ]
    setup = [section for section in shown if section.kind == "setup"]
    problems = [section for section in shown if section.kind == "problems"]
    return setup + body + problems + ([paper] if paper else []), abridged


def _once(answers: Sequence[Section]) -> list[Section]:
    """What one mode's answer has said, the next does not repeat."""
    found, told = [], set[object]()
    for answer in answers:
        items = tuple(item for item in answer.items if not (item.bad and item in told))
        found.append(
            replace(answer, items=items, notes=tuple(x for x in answer.notes if x not in told))
        )
        told |= {*answer.items, *answer.notes}
    return found


def render(
    results: Sequence[Results],
    all_variants: bool = False,
    unit: Unit = CYCLES,
    width: int | None = None,
) -> str:
    width = width or terminal_width()
    standings = Standings.of(results)
    sections, abridged = _arranged(compose(standings, all_variants), all_variants)
    view = View(standings, all_variants)
    answers = _once(opening(view))
    lines = [line for answer in answers for line in section_lines(answer, unit, width)]
    lines += [*_wrapped(ABRIDGED, width), ""] if abridged else []
    for section in sections:
        lines += section_lines(section, unit, width)
    if any(section.tables for section in sections):
        lines += _wrapped(f"Key. {view.glossary.key([*answers, *sections])}", width)
    if len(lines) > SCREEN and answers and (first := answers[0]).text:
        told = f"In {first.mode}, {first.text} The whole answer is at the top."
        lines += ["", *_wrapped(told, width)]
    failed = [r for r in standings.readings if r.measurement.status in FAILED]
    if failed and sections[-1].kind != "problems":
        names = listed(f"{r.cell.contestant} ({r.measurement.status})" for r in failed)
        lines += _wrapped(f"FAILED, see Problems above: {names}", width)
    return "\n".join(lines).rstrip() + "\n"
