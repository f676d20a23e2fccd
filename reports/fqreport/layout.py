"""What the sections of a report share: the grid that becomes a table, and its usual entries."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from fqreport import digits
from fqreport.document import Block, Entry, Row, Table
from fqreport.schema import FAILED
from fqreport.standings import Contest, Margin, Mark, Reading, Standings, grouped, run_label

EMPTY = Entry()


def listed(names: Iterable[str], most: int = 6) -> str:
    """`a, b, c and 4 more`, each name once."""
    unique = list(dict.fromkeys(names))
    if len(unique) <= most:
        return ", ".join(unique)
    return f"{', '.join(unique[: most - 1])} and {len(unique) - most + 1} more"


def traits(reading: Reading) -> list[str]:
    """What sets a figure apart from a plain inlined, variable-time, scalar one."""
    cell = reading.cell
    found = ["ct"] if cell.constant_time else []
    if cell.lanes > 1:
        found.append(f"{cell.lanes} lanes")
    if cell.form == "called" and cell.target == "host":  # Small targets call everything.
        found.append("called")
    return found


def _bearers(some: Sequence[Reading], among: Sequence[Reading]) -> str:
    """Names those readings briefly: a whole library by its name, and traces only if they matter."""
    noted = set(some)
    others = [reading for reading in among if reading not in noted]
    split = {reading.library for reading in others}
    names = listed(r.cell.contestant if r.library in split else r.library for r in some)
    traces, contestants = {r.cell.trace for r in some}, {r.cell.contestant for r in some}
    if any(r.cell.contestant in contestants and r.cell.trace not in traces for r in others):
        return f"{names} ({listed((reading.cell.trace for reading in some), 4)})"
    return names


def ratio_text(margin: Margin) -> str:
    return digits.measured(margin.ratio.value, margin.ratio.lo, margin.ratio.hi)


@dataclass(frozen=True)
class View:
    """The standings, and whether the reader wants every variant or each library's fastest."""

    standings: Standings
    all_variants: bool = False

    def flagged(self, name: str) -> str:
        """A library's or contestant's name, with a dagger if its build is handicapped."""
        return name + "†" if self.handicaps(name.partition("/")[0]) else name

    def handicaps(self, library: str) -> list[str]:
        return [
            self.standings.prefix(run) + handicap
            for run, info in self.standings.libraries.get(library, ())
            for handicap in info.handicaps
        ]

    def heading(self, name: str) -> str:
        """`NTL 11.6.0`, or `ntl/ZZ_p (NTL 11.6.0)` where the name says more."""
        infos = self.standings.libraries.get(name.partition("/")[0], ())
        titles = dict.fromkeys(f"{info.title} {info.version}".strip() for _, info in infos)
        text = "; ".join(titles)
        if text.lower().startswith(f"{name} "):
            return text
        return f"{name} ({text})" if text else name

    def names(self, contests: Iterable[Contest]) -> list[str]:
        """The entrants that have a figure or a failure in some contest, ours first."""
        found = {
            name
            for contest in contests
            for name, reading in contest.entrants(self.all_variants).items()
            if reading.measurement.status != "unsupported"
        }
        return sorted(found, key=self.standings.order.__getitem__)

    def colour(self, name: str) -> int:
        """The place of a name among the libraries, or among the contestants."""
        order = self.standings.order
        return [each for each in order if ("/" in each) == ("/" in name)].index(name)

    def entry(self, reading: Reading, mark: Mark = "", text: str = "") -> Entry:
        """A figure under the name of its library or contestant, or why there is none."""
        status = reading.measurement.status
        variant = [] if self.all_variants else [reading.variant]
        if status in FAILED:
            return Entry(status, reading, "".join(variant), bad=True)
        if not reading.has_figure:
            return Entry("–", reading)
        label = ", ".join(filter(None, variant + traits(reading)))
        return Entry(text, reading, label, mark, reading.disturbed)

    def entries(self, contest: Contest) -> dict[str, Entry]:
        marks = contest.marks(self.all_variants)
        return {
            name: self.entry(reading, marks.get(reading, ""))
            for name, reading in contest.entrants(self.all_variants).items()
        }

    def margin_entry(self, margin: Margin) -> Entry:
        """Our margin, with a loss told as plainly as a win."""
        other = self.flagged(margin.other.library)
        if not margin.clear:
            return Entry("tie", label=other, disturbed=margin.disturbed)
        if margin.ratio.value > 1:
            return Entry(f"{ratio_text(margin)}×", label=other, disturbed=margin.disturbed)
        loss = ratio_text(Margin.between(margin.other, margin.subject))
        return Entry(f"{loss}× slower", label=other, disturbed=margin.disturbed, bad=True)

    def notes(self, tables: Iterable[Table]) -> tuple[str, ...]:
        """The notes of the cells in those tables, and the handicaps that no block spells out."""
        tables = list(tables)
        shown = [e.reading for table in tables for e in table.entries if e.reading]
        told = {note for table in tables for block in table.blocks for note in block.notes}
        notes = [
            f"† {library}: {handicap}"
            for library in dict.fromkeys(reading.library for reading in shown)
            for handicap in self.handicaps(library)
            if f"† {handicap}" not in told
        ]
        figures = [reading for reading in shown if reading.has_figure]
        pairs = [(note, reading) for reading in figures for note in reading.cell.notes]
        for note, group in grouped(pairs, lambda pair: pair[0]).items():
            bearers = [reading for _, reading in group]
            everyone = len(bearers) == len(figures) > 1
            notes.append(f"{'All' if everyone else _bearers(bearers, figures)}: {note}")
        return tuple(notes)


class Grid:
    """Collects entries in any order. Several runs get a column each, side by side."""

    def __init__(self, view: View, columns: Sequence[str] = ()) -> None:
        self._several = len(view.standings.results) > 1
        self._columns: dict[str, set[int]] = {column: set() for column in columns}
        self._blocks: dict[str, dict[str, dict[tuple[str, int], Entry]]] = {}
        self._notes: dict[str, tuple[str, ...]] = {}

    def __bool__(self) -> bool:
        return any(self._blocks.values())

    def block(self, title: str, notes: Iterable[str] = ()) -> None:
        """Gives a block its place in the order, and its notes."""
        self._blocks.setdefault(title, {})
        self._notes[title] = tuple(notes)

    def put(self, block: str, row: str, column: str, run: int, entry: Entry) -> None:
        self._columns.setdefault(column, set()).add(run)
        self._blocks.setdefault(block, {}).setdefault(row, {})[column, run] = entry

    def tables(
        self, title: str, note: str = "", folded: bool = False, summary: bool = False
    ) -> tuple[Table, ...]:
        """The table, or nothing if the grid is empty."""
        if not self:
            return ()
        keys = [(column, run) for column, runs in self._columns.items() for run in sorted(runs)]
        heads = tuple(f"{c} [{run_label(run)}]" if self._several else c for c, run in keys)
        blocks = tuple(
            Block(
                name,
                self._notes.get(name, ()),
                tuple(Row(h, tuple(row.get(k, EMPTY) for k in keys)) for h, row in rows.items()),
            )
            for name, rows in self._blocks.items()
            if rows
        )
        return (Table(title, heads, blocks, note, folded, summary),)
