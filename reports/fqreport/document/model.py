"""A report before it has a format: sections of tables and plots. All text in it is plain."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from fqreport.analysis.conclusions import Mark, Reading


@dataclass(frozen=True)
class Entry:
    """One cell of a table: `text`, or else the figure of `reading` in the reader's unit."""

    text: str = ""
    reading: Reading | None = None
    label: str = ""  # Whose figure it is.
    mark: Mark = ""
    bad: bool = False  # A failure, a loss or a missed prediction.
    place: int = 0  # In a ranking, from 1.


@dataclass(frozen=True)
class Row:
    head: str
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class Block:
    title: str
    notes: tuple[str, ...]
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[str, ...]
    blocks: tuple[Block, ...]
    note: str = ""
    folded: bool = False  # Long, and for look-up: closed on the page, left out of the terminal.
    summary: bool = False  # Kept when the terminal abridges a long report.

    @property
    def entries(self) -> Iterator[Entry]:
        return (entry for block in self.blocks for row in block.rows for entry in row.entries)

    @property
    def follows_unit(self) -> bool:
        return any(entry.reading and not entry.text for entry in self.entries)

    def part(self, columns: range) -> "Table":
        """Those columns alone, without the rows and blocks that are empty there."""
        blocks = []
        for block in self.blocks:
            cut = (Row(row.head, row.entries[columns.start : columns.stop]) for row in block.rows)
            if rows := tuple(r for r in cut if any(e.text or e.reading for e in r.entries)):
                blocks.append(Block(block.title, block.notes, rows))
        return Table(self.title, self.columns[columns.start : columns.stop], tuple(blocks))


@dataclass(frozen=True)
class Point:
    x: float
    reading: Reading
    per: float = 1.0  # The figure is divided by this.


@dataclass(frozen=True)
class Series:
    name: str
    colour: int  # The same for one library or variant in every plot.
    points: tuple[Point, ...]
    dashed: bool = False
    dotted: bool = False  # A library's constant-time code, beside its fastest.


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    per: str  # What a figure is for: `operation`, `multiplication`.
    series: tuple[Series, ...]
    logarithmic: bool = True
    doubling: bool = False  # The x axis is logarithmic too, with its ticks at powers of 2.


@dataclass(frozen=True)
class Item:
    """One line of a list, with a command to copy."""

    text: str
    command: str = ""
    bad: bool = False


@dataclass(frozen=True)
class Section:
    kind: Literal["answer", "problems", "paper", "results", "published", "setup"]
    title: str
    text: str = ""
    mode: str = ""  # latency or throughput; empty if the section holds for both.
    items: tuple[Item, ...] = ()
    plots: tuple[Plot, ...] = ()
    tables: tuple[Table, ...] = ()
    notes: tuple[str, ...] = ()


MARKS = {"": "", "fastest": "*", "tie": "="}
LEGEND = (
    "* fastest; = tied for fastest, within the noise; ≤ ≥ only a bound, since a cell was "
    "disturbed or not measured; open: such a cell leaves it undecided; – unsupported; ct constant "
    "time, and all other code variable time; † a handicapped build of the library. A batch kernel "
    "(lanes) is charged per element."
)

# Okabe and Ito's colours for colour-blind readers, then mid-tones that show on white and on black.
_COLOURS = (
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c8c8c", "#8f62d9",
    "#a6761d", "#7fae1b", "#e7298a", "#1fb5ad",
)  # fmt: skip


def colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]
