"""LaTeX: the report as a document, or one of its tables as a float for a paper."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from fqcore.operations import OPERATIONS
from fqcore.records import Results
from fqreport.analysis import digits
from fqreport.analysis.standings import Standings, describe_compiler, machine_name
from fqreport.document.layout import View
from fqreport.document.model import Block, Entry, Section, Table
from fqreport.document.terms import SMALL_PRINT, as_paragraph
from fqreport.document.units import CYCLES, Unit, prefix
from fqreport.formats import narrowing
from fqreport.formats.escaping import latex
from fqreport.sections import compose
from fqreport.sections.opening import opening
from fqreport.sections.setup import METHOD

LINE = 105  # Characters across the page, at \footnotesize.
WIDEST_HEAD = 45
PAGE_ROWS = 56
PAPER_LINE = 115  # In someone else's document, where it may be shrunk.
TALL = 30  # Rows. A longer fragment has smaller type, to leave room for its notes.
FLOAT_ROWS = 58  # In that type, on a page of the class article.
NOTES_PER_ROW = 125  # Characters of notes that take the height of one such row.
NARROW = 2.0  # Per cent. A fragment gives only wider intervals one by one.
INTERVALS = "A figure is followed by the larger half of its 95% interval, as a share of the figure."


def _arm(entry: Entry, unit: Unit) -> float:
    """The interval's longer arm, in per cent. A counted figure has a range, in its own column."""
    reading = entry.reading
    if entry.text or not reading or not reading.figure.processes or unit.sign(reading):
        return 0
    value, lo, hi = unit.values(reading) or (1, 1, 1)
    return 100 * max(hi - value, value - lo) / value


def _error(entry: Entry, unit: Unit, least: float) -> str:
    if (share := _arm(entry, unit)) <= least:
        return ""
    return digits.significant(max(share, 0.1), 1 if share < 10 else 2) + "%"


def _cell(entry: Entry, unit: Unit, keys: dict[str, str], least: float) -> str:
    text = latex(unit.show(entry).removeprefix(prefix(entry)))
    if entry.mark:
        text = (r"$=$\," if entry.mark == "tie" else "") + rf"\textbf{{{text}}}"
    if entry.label:
        text += rf"\smash{{\textsuperscript{{{keys[entry.label]}}}}}"
    if error := _error(entry, unit, least):
        text += rf"\,{{\tiny$\pm${latex(error)}}}"
    return latex(prefix(entry)) + text


def _pages(table: Table, most: int) -> list[list[Block]]:
    """The blocks, cut so that each table fits a page. Unlike longtable, this needs one pass."""
    pages: list[list[Block]] = [[]]
    used = 0
    for block in table.blocks:
        for start in range(0, len(block.rows), most // 2):
            rows = block.rows[start : start + most // 2]
            needed = 1 + len(block.notes) + sum(1 + len(row.head) // WIDEST_HEAD for row in rows)
            if used and used + needed > most:
                pages.append([])
                used = 0
            pages[-1].append(Block(block.title, block.notes, rows))
            used += needed
    return pages


def _block(block: Block, unit: Unit, keys: dict[str, str], least: float) -> list[str]:
    across = rf"\multicolumn{{{len(block.rows[0].entries) + 1}}}{{l}}"
    lines = [r"\midrule"]
    if block.title:
        lines.append(rf"{across}{{\emph{{{latex(block.title)}}}}} \\")
    for line in (line for note in block.notes for line in textwrap.wrap(note, 80)):
        lines.append(rf"{across}{{\scriptsize {latex(line)}}} \\")
    for row in block.rows:
        name = latex(row.head)
        if len(row.head) > WIDEST_HEAD:
            name = rf"\parbox[t]{{65mm}}{{\raggedright {name}\strut}}"
        cells = (_cell(entry, unit, keys, least) for entry in row.entries)
        lines.append(" & ".join([name, *cells]) + r" \\")
    return lines


def _tabular(table: Table, unit: Unit, keys: dict[str, str], least: float = 0) -> list[str]:
    return [
        rf"\begin{{tabular}}{{l{'r' * len(table.columns)}}}",
        r"\toprule",
        " & ".join(["", *map(latex, table.columns)]) + r" \\",
        *(line for block in table.blocks for line in _block(block, unit, keys, least)),
        r"\bottomrule",
        r"\end{tabular}",
    ]


def _labels(blocks: Iterable[Block], keys: dict[str, str]) -> str:
    used = dict(pair for block in blocks for pair in narrowing.legend(block, keys))
    return "; ".join(rf"\textsuperscript{{{key}}}\,{latex(text)}" for key, text in used.items())


def _pieces(table: Table, unit: Unit, line: int, most: int, least: float = 0) -> list[Table]:
    """Each fits that many characters across, and that many rows."""
    rows = [row for block in table.blocks for row in block.rows]
    stub = min(WIDEST_HEAD, max(len(row.head) for row in rows))
    widths = [
        2 + max(len(title), *(_width(row.entries[number], unit, least) for row in rows))
        for number, title in enumerate(table.columns)
    ]
    parts = (table.part(columns) for columns in narrowing.parts(widths, line - stub))
    return [
        replace(p, blocks=tuple(blocks)) for p in parts if p.blocks for blocks in _pages(p, most)
    ]


def _width(entry: Entry, unit: Unit, least: float) -> int:
    return len(unit.show(entry)) + 2 + len(_error(entry, unit, least))


def _caption(section: Section, table: Table, unit: Unit) -> str:
    title = f"{section.title}. {table.title}" + (f", in {unit.title}" if table.follows_unit else "")
    return f"{title}. {table.note}".strip()


def _table(section: Section, table: Table, unit: Unit) -> list[str]:
    lines, keys = [], narrowing.keys(table)
    for piece in _pieces(table, unit, LINE, PAGE_ROWS):
        lines += [
            r"\begin{table}[H]\centering\footnotesize",
            rf"\caption{{{latex(_caption(section, table, unit))}}}\smallskip",
            *_tabular(piece, unit, keys),
            r"\par\smallskip",
            _labels(piece.blocks, keys),
            r"\end{table}",
            "",
        ]
    return lines


def _setting(standings: Standings) -> str:
    headers = (results.header for results in standings.results)
    return " ".join(
        standings.prefix(run)
        + "; ".join([machine_name(header.machine), *map(describe_compiler, header.compilers)])
        + "."
        for run, header in enumerate(headers)
    )


def _height(table: Table) -> int:
    return 2 + sum(1 + len(block.notes) + len(block.rows) for block in table.blocks)


def _floats(pieces: Sequence[Table], most: int) -> list[list[Table]]:
    """As many pieces in each as a page holds."""
    floats: list[list[Table]] = []
    used = most
    for piece in pieces:
        if used + _height(piece) > most:
            floats.append([])
            used = 0
        floats[-1].append(piece)
        used += _height(piece)
    return floats


def _without_handicaps(block: Block) -> Block:
    """They go under the table, where libraries that share one share a line."""
    kept = tuple(note for note in block.notes if not note.startswith("†"))
    return Block(block.title + "†" * (kept != block.notes), kept, block.rows)


def fragment(view: View, section: Section, table: Table, unit: Unit, name: str) -> str:
    """A float with a caption and a label. Only a table too long for a page continues in another."""
    table = replace(table, blocks=tuple(map(_without_handicaps, table.blocks)))
    alone, keys = view.excerpt(section, table), narrowing.keys(table)
    terms = view.glossary.explain(table, known=(*OPERATIONS, "contest", SMALL_PRINT))
    notes = [_setting(view.standings), as_paragraph(terms, bold=True)]
    if arms := [arm for entry in table.entries if (arm := _arm(entry, unit))]:
        rest = " unless shown" * (max(arms) > NARROW)
        widest = math.ceil(10 * min(max(arms), NARROW)) / 10
        notes.append(f"95% intervals are within ±{widest}%{rest}.")
    notes += [f"{note.rstrip('.')}." for note in alone.notes]
    lines = [r"% Needs \usepackage{booktabs}. With graphicx too, it shrinks to fit the line."]
    small_print = sum(map(len, (*notes, *keys)))
    most = max(TALL, FLOAT_ROWS - small_print // NOTES_PER_ROW)
    for number, pieces in enumerate(_floats(_pieces(table, unit, PAPER_LINE, most, NARROW), most)):
        tall = sum(map(_height, pieces)) > TALL
        caption = _caption(section, table, unit) + " Continued." * bool(number)
        lines += [
            r"\begin{table}[tbp]",
            r"\centering\setlength{\tabcolsep}{3pt}\providecommand{\resizebox}[3]{#3}",
            rf"\caption{{{latex(caption)}}}",
            rf"\label{{tab:{name}{f'-{number + 1}' * bool(number)}}}\smallskip",
            r"\scriptsize" if tall else r"\footnotesize",
        ]
        for piece in pieces:
            lines.append(r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%")
            lines += _tabular(piece, unit, keys, NARROW)
            lines[-1] += r"}\par\smallskip"
        labels = _labels((block for piece in pieces for block in piece.blocks), keys)
        told = [f"{labels}."] * bool(labels) + [latex(note) for note in notes if not number]
        size = r"\tiny" if tall else r"\scriptsize"
        lines += [rf"\parbox{{\linewidth}}{{{size}\raggedright", *filter(None, told), "}"]
        lines.append(r"\end{table}")
    return "\n".join(lines) + "\n"


def document(body: str) -> str:
    template = (Path(__file__).parent / "templates" / "report.tex").read_text(encoding="utf-8")
    return template.replace("%BODY", body)


def _paragraphs(text: str) -> list[str]:
    return [line for part in text.splitlines() for line in (latex(part), "")]


def _section(section: Section, unit: Unit) -> list[str]:
    lines = [rf"\section*{{{latex(section.title)}}}", *_paragraphs(section.text)]
    for item in section.items:
        lines += _paragraphs(item.sentence)
        if item.command:
            lines += [rf"{{\small\ttfamily {latex(item.command, exponents=False)}\par}}", ""]
    for table in section.tables:
        if not table.folded:
            lines += _table(section, table, unit)
    return lines + [rf"{{\footnotesize {latex(note)}\par}}" for note in section.notes]


def render(results: Sequence[Results], all_variants: bool = False, unit: Unit = CYCLES) -> str:
    standings = Standings.of(results)
    lines = [rf"{{\Large {latex(compose.title(standings))}\par}}"]
    lines += _paragraphs("\n".join(compose.machines(standings)))
    view = View(standings, all_variants)
    answers = opening(view)
    sections = [each for each in compose.compose(standings, all_variants) if each.kind != "answer"]
    lines += [line for answer in answers for line in _section(answer, unit)]
    lines += [r"\paragraph{Method.}", latex(METHOD), latex(INTERVALS), ""]
    lines += [r"\paragraph{Key.}", latex(view.glossary.key([*answers, *sections], bold=True)), ""]
    lines += [line for section in sections for line in _section(section, unit)]
    return document("\n".join(lines))
