"""The report as GitHub-flavoured Markdown."""

from collections.abc import Iterable, Sequence

from fqcore.records import Results
from fqreport.analysis.standings import Standings
from fqreport.document.layout import View
from fqreport.document.model import Entry, Section, Table
from fqreport.document.units import CYCLES, Unit
from fqreport.formats.escaping import fenced, markdown
from fqreport.sections import compose
from fqreport.sections.opening import opening


def _cell(entry: Entry, unit: Unit) -> str:
    text = markdown(unit.show(entry))
    if entry.mark:
        text = f"**{text}**" + (" =" if entry.mark == "tie" else "")
    return f"{text} ({markdown(entry.label)})" if entry.label else text


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table_lines(table: Table, unit: Unit) -> list[str]:
    title = f"{table.title}, in {unit.title}" if table.follows_unit else table.title
    lines = [f"### {markdown(title)}", ""]
    if table.note:
        lines += [markdown(table.note), ""]
    lines.append(_line(["", *map(markdown, table.columns)]))
    lines.append(_line([":--", *["--:"] * len(table.columns)]))
    for block in table.blocks:
        if block.title:
            head = " ".join([f"**{markdown(block.title)}**", *map(markdown, block.notes)])
            lines.append(_line([head, *[""] * len(table.columns)]))
        for row in block.rows:
            lines.append(_line([markdown(row.head), *(_cell(e, unit) for e in row.entries)]))
    return [*lines, ""]


def section_lines(section: Section, unit: Unit) -> list[str]:
    lines = [f"## {markdown(section.title)}", ""]
    if section.text:
        lines += [markdown(section.text), ""]
    for item in section.items:
        lines.append(f"- {markdown(item.sentence)}")
        if item.command:
            lines += ["  " + line for line in fenced(item.command)]
    if section.items:
        lines.append("")
    for table in section.tables:
        lines += table_lines(table, unit)
    if section.notes:
        lines += [*(f"- {markdown(note)}" for note in section.notes), ""]
    return lines


def _explained(view: View, section: Section, unit: Unit) -> list[str]:
    key = view.glossary.key([section], bold=True) if section.kind != "setup" else ""
    return section_lines(section, unit) + ([markdown(f"Key. {key}"), ""] if key else [])


def render_table(view: View, section: Section, table: Table, unit: Unit) -> str:
    return "\n".join(_explained(view, view.excerpt(section, table), unit))


def render(results: Sequence[Results], all_variants: bool = False, unit: Unit = CYCLES) -> str:
    standings = Standings.of(results)
    lines = [f"# {markdown(compose.title(standings))}", ""]
    lines += [markdown("; ".join(compose.machines(standings))), ""]
    view = View(standings, all_variants)
    for section in (*opening(view), *compose.compose(standings, all_variants)):
        lines += _explained(view, section, unit)
    return "\n".join(lines)
