"""A report before it has a format: sections of tables and plots. All text in it is plain."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from fqreport.analysis.conclusions import Mark, Reading
from fqreport.analysis.standings import Contest
from fqreport.document.inks import Ink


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
    name: str = ""  # For --table, after its section's; by default made of the title.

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
    ink: Ink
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
    name: str = ""  # For --figure, after its section's.


@dataclass(frozen=True)
class Bar:
    head: str
    entry: Entry  # It has a reading, but perhaps a failure in place of a figure.
    ink: Ink
    behind: str = ""  # How many times as long as the like-for-like winner it takes.


@dataclass(frozen=True)
class Bars:
    """One contest, fastest first. Each group has a title if there are several."""

    contest: Contest
    title: str
    groups: tuple[tuple[str, tuple[Bar, ...]], ...]
    reach: float  # The cycles of the longest bar. One that is far slower than the rest is cut.
    name: str = ""

    @property
    def bars(self) -> list[Bar]:
        return [bar for _, own in self.groups for bar in own]


@dataclass(frozen=True)
class Item:
    """One line of a list, with a command to copy."""

    text: str
    command: str = ""
    bad: bool = False
    head: str = ""  # What it is about.

    @property
    def sentence(self) -> str:
        return f"{self.head}: {self.text}" if self.head else self.text


@dataclass(frozen=True)
class Section:
    kind: Literal["opening", "answer", "problems", "paper", "results", "published", "setup"]
    title: str
    text: str = ""
    mode: str = ""  # latency or throughput; empty if the section holds for both.
    items: tuple[Item, ...] = ()
    plots: tuple[Plot, ...] = ()
    tables: tuple[Table, ...] = ()
    notes: tuple[str, ...] = ()
    bars: tuple[Bars, ...] = ()
    name: str = ""  # It begins the names of its tables and pictures; by default made of the title.


MARKS = {"": "", "fastest": "*", "tie": "="}
