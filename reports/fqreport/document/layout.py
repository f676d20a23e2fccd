"""What the sections of a report share: the grid that becomes a table, and its usual entries."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from fqcore.records import FAILED, MachineInfo
from fqreport.analysis.conclusions import OPEN, Margin, Mark, Reading, own_handicaps
from fqreport.analysis.standings import Contest, Standings, grouped, run_label
from fqreport.document.inks import Ink, inks
from fqreport.document.model import Block, Entry, Row, Section, Table
from fqreport.document.terms import Glossary

EMPTY = Entry()
CONSTANT = "Among constant-time code"  # The title of such a block.
CREDIT = "Published figures: "  # How the note begins that names their source.
_AMONG_CONSTANT = {"": "", "fastest": "fastest ct", "tie": "tied for fastest ct"}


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
    if reading.looped:
        found.append("loop")
    if reading.whole:
        found.append("own routine")
    if reading.apart and not reading.variant.startswith(reading.apart):
        found.append(reading.apart)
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


def _daggers(handicaps: Iterable[tuple[str, str]]) -> list[str]:
    """`† flint, ntl: ...`, a line for each handicap."""
    groups = grouped(dict.fromkeys(handicaps), lambda pair: pair[1])
    return [f"† {', '.join(name for name, _ in own)}: {text}" for text, own in groups.items()]


def _causes(doubts: Iterable[Reading], name: Callable[[Reading], str]) -> str:
    """`a, b disturbed; c not measured`"""
    groups = grouped(doubts, lambda each: "not measured" if each.unmeasured else "disturbed")
    return "; ".join(f"{listed(map(name, own), 2)} {cause}" for cause, own in groups.items())


def _loops(line: Mapping[Contest, Reading]) -> str:
    looped = [reading.looped for reading in line.values()]
    return " loop" if all(looped) else ", partly a loop" * any(looped)


def open_entry(doubts: Iterable[Reading]) -> Entry:
    """No conclusion, and the cells that are in the way of one."""
    return Entry(OPEN, label=_causes(doubts, lambda each: each.cell.contestant))


def kinds(contests: Iterable[Contest]) -> Iterator[tuple[str, Contest]]:
    """Each contest under no title; then, under one, the constant-time code of those with both."""
    contests = list(contests)
    yield from (("", contest) for contest in contests)
    yield from ((CONSTANT, contest.constant) for contest in contests if contest.constant)


def repeats(contest: Contest) -> bool:
    """Whether the margin among its constant-time code says nothing that the whole one does not."""
    whole, own = contest.subject_margin, contest.constant and contest.constant.subject_margin
    if not (whole and own):
        return True
    sides = [
        [(each.index, len(each.hidden)) for each in (m.subject, m.other)] for m in (whole, own)
    ]
    return sides[0] == sides[1]


@dataclass(frozen=True)
class Line:
    """One entrant through several contests, in a plot."""

    title: str
    ink: Ink
    readings: dict[Contest, Reading]
    second: bool = False  # A library's constant-time code, beside its fastest.


@dataclass(frozen=True)
class View:
    """The standings, and whether the reader wants every variant or each library's fastest."""

    standings: Standings
    all_variants: bool = False

    def machine(self, run: int) -> MachineInfo:
        return self.standings.results[run].header.machine

    def handicapped(self, reading: Reading) -> bool:
        return bool(self.handicaps(reading.library) or own_handicaps(reading.cell))

    def flagged(self, name: str, readings: Iterable[Reading] = ()) -> str:
        """A library's or contestant's name, with a dagger if its build is handicapped: as a
        whole, or in one of those cells."""
        slowed = self.handicaps(name.partition("/")[0]) or any(map(self.handicapped, readings))
        return name + "†" if slowed else name

    def named(self, reading: Reading) -> str:
        """Its library, with whatever would make a margin over it mean less."""
        name = self.flagged(reading.library, [reading])
        if reading.whole:
            return f"{name}'s own routine"
        return f"{name} {'loop' if reading.looped else reading.apart}".rstrip()

    @property
    def margin_title(self) -> str:
        return f"{self.standings.subject} against the fastest other library"

    @property
    def margin_head(self) -> str:
        return f"{self.standings.subject} against the rest"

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
        """The entrants that have a figure or a failure in some contest, the subject first."""
        found = {
            name
            for contest in contests
            for name, reading in contest.entrants(self.all_variants).items()
            if reading.measurement.status != "unsupported"
        }
        return sorted(found, key=self.standings.order.__getitem__)

    @cached_property
    def glossary(self) -> Glossary:
        return Glossary(self.standings)

    @cached_property
    def inks(self) -> dict[str, Ink]:
        """For each library and contestant."""
        return inks(self.standings.order)

    def entry(self, reading: Reading, mark: Mark = "", text: str = "", kind: str = "") -> Entry:
        """A figure under the name of its library or contestant, or why there is none."""
        status = reading.measurement.status
        variant = [] if self.all_variants else [reading.variant]
        if status in FAILED:
            return Entry(status, reading, "".join(variant), bad=True)
        if not reading.has_figure:
            return Entry("–", reading)
        label = ", ".join(filter(None, variant + traits(reading)))
        label = "; ".join(filter(None, (label, kind)))
        if reading.hidden and not reading.disturbed:
            label += f"; {_causes(reading.hidden, lambda each: each.variant)}"
        return Entry(text, reading, label, mark)

    def _constant_entry(self, contest: Contest, reading: Reading) -> Entry:
        """With its standing among the constant-time code."""
        outcome = contest.outcome(self.all_variants)
        own = next((each for each in outcome.first if each.index == reading.index), None)
        return self.entry(reading, kind=_AMONG_CONSTANT[outcome.mark(own)] if own else "")

    def entries(self, contest: Contest) -> dict[str, Entry]:
        outcome, doubled, found = contest.outcome(self.all_variants), self.seconds(contest), {}
        for name, reading in contest.entrants(self.all_variants).items():
            mark, safe = outcome.mark(reading), reading.cell.constant_time
            if contest.constant and safe and not mark:
                found[name] = self._constant_entry(contest.constant, reading)
            elif contest.constant and not safe and (mark or name in doubled):
                found[name] = self.entry(reading, mark, kind="variable time")
            else:
                found[name] = self.entry(reading, mark)
        return found

    def seconds(self, contest: Contest) -> dict[str, Reading]:
        """The fastest constant-time variant of each library whose fastest is not one."""
        if self.all_variants or contest.constant is None:
            return {}
        return {
            name: reading
            for name, reading in contest.constant.champions.items()
            if reading.has_figure and not contest.champions[name].cell.constant_time
        }

    def second_entries(self, contest: Contest) -> dict[str, Entry]:
        return {
            name: self._constant_entry(contest.constant or contest, reading)
            for name, reading in self.seconds(contest).items()
        }

    def lines(self, contests: Sequence[Contest]) -> list[Line]:
        """A line for each entrant. Where there are both kinds of code, each says which it is."""
        both = len({r.cell.constant_time for contest in contests for r in contest.ranked}) > 1
        doubled = {name for contest in contests for name in self.seconds(contest)}
        lines = []
        for name in self.names(contests):
            found = ((c, c.entrants(self.all_variants).get(name)) for c in contests)
            own = {contest: r for contest, r in found if r and r.has_figure}
            if not own:
                continue
            title, ink = self.flagged(name, own.values()), self.inks[name]
            safe = {contest: r for contest, r in own.items() if r.cell.constant_time}
            kind = "constant time" if safe == own else "either kind" if safe else "variable time"
            lines.append(Line(f"{title}{_loops(own)}{f', {kind}' * both}", ink, own))
            if name in doubled:
                picks = ((c, safe.get(c) or self.seconds(c).get(name)) for c in own)
                second = {contest: reading for contest, reading in picks if reading}
                lines.append(
                    Line(f"{title}{_loops(second)}, constant time", ink, second, second=True)
                )
        return lines

    def rival(self, margin: Margin) -> str:
        """The other's name, and each one's kind if the other is constant-time or ours is not."""
        name = self.named(margin.other)
        if margin.other.cell.constant_time:
            kind = "both" if margin.subject.cell.constant_time else "variable against"
            return f"{name}, {kind} constant time"
        plain = margin.subject.cell.constant_time or not margin.subject.ours
        return name if plain else f"{name}, both variable time"

    def margin_entry(self, margin: Margin) -> Entry:
        """The subject's margin, with a loss told as plainly as a win."""
        verdict = margin.verdict
        if verdict == "open":
            return open_entry(margin.doubts)
        label = self.rival(margin)
        if margin.unlike or verdict == "tie":
            return Entry("unlike" if margin.unlike else "tie", label=label)
        if verdict == "faster":
            return Entry(f"{margin.text}×", label=label)
        if margin.subject.cell.constant_time and not margin.other.cell.constant_time:
            label += ", constant against variable time"
        loss = Margin.between(margin.other, margin.subject)
        return Entry(f"{loss.text}× slower", label=label, bad=True)

    def handicap_notes(self, tables: Sequence[Table]) -> list[str]:
        """Those of the libraries in these tables that no block spells out."""
        shown = [e.reading for table in tables for e in table.entries if e.reading]
        told = {note for table in tables for block in table.blocks for note in block.notes}
        return _daggers(
            (library, handicap)
            for library in dict.fromkeys(reading.library for reading in shown)
            for handicap in self.handicaps(library)
            if f"† {handicap}" not in told
        )

    def daggers(self, readings: Iterable[Reading]) -> list[str]:
        """Every handicap of those cells and of their libraries."""
        return _daggers(
            (each.library, handicap)
            for each in readings
            for handicap in (*self.handicaps(each.library), *own_handicaps(each.cell))
        )

    def notes(self, tables: Sequence[Table]) -> tuple[str, ...]:
        """The handicaps, and the notes of the cells in those tables."""
        notes = self.handicap_notes(tables)
        shown = (entry.reading for table in tables for entry in table.entries)
        figures = [reading for reading in shown if reading and reading.has_figure]
        pairs = [(note, reading) for reading in figures for note in reading.cell.notes]
        for note, group in grouped(pairs, lambda pair: pair[0]).items():
            bearers = [reading for _, reading in group]
            everyone = len(bearers) == len(figures) > 1
            notes.append(f"{'All' if everyone else _bearers(bearers, figures)}: {note}")
        return tuple(notes)

    def excerpt(self, section: Section, table: Table) -> Section:
        """One table with what must go with it, wherever it is printed."""
        heads = [row.head for block in table.blocks for row in block.rows]
        texts = " ".join([*table.columns, *heads, *(e.text + " " + e.label for e in table.entries)])
        notes = [*self.notes([table])]
        shown = {entry.reading.library for entry in table.entries if entry.reading}
        named = set(re.findall(r"([^\s†]+)†", texts)) - shown
        notes += self.daggers(each for each in self.standings.readings if each.library in named)
        notes += [note for note in section.notes if note.startswith(CREDIT)]
        return replace(section, items=(), plots=(), bars=(), tables=(table,), notes=tuple(notes))


class Grid:
    """Collects entries in any order. Several runs get a column each, side by side."""

    def __init__(self, view: View, columns: Sequence[str] = ()) -> None:
        self._several = len(view.standings.results) > 1
        self._columns: dict[str, set[int]] = {column: set() for column in columns}
        self._blocks: dict[str, dict[str, dict[tuple[str, int], Entry]]] = {}
        self._notes: dict[str, tuple[str, ...]] = {}

    def __bool__(self) -> bool:
        rows = (row for block in self._blocks.values() for row in block.values())
        return any(entry.text != OPEN for row in rows for entry in row.values())

    def block(self, title: str, notes: Iterable[str] = ()) -> None:
        """Gives a block its place in the order, and its notes."""
        self._blocks.setdefault(title, {})
        self._notes[title] = tuple(notes)

    def put(self, block: str, row: str, column: str, run: int, entry: Entry) -> None:
        self._columns.setdefault(column, set()).add(run)
        self._blocks.setdefault(block, {}).setdefault(row, {})[column, run] = entry

    def tables(
        self,
        title: str,
        note: str = "",
        folded: bool = False,
        summary: bool = False,
        name: str = "",
    ) -> tuple[Table, ...]:
        """The table, or nothing if the grid is empty or all in it is open."""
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
        return (Table(title, heads, blocks, note, folded, summary, name),)
