"""What may be concluded from figures. Every format takes its winners and ratios from here.

A disturbed figure is only an upper bound: the true one is anywhere between it and zero. So is the
best of several figures if one of them is disturbed. A bound yields only what holds for every true
value under it. A cell that was planned but never measured has not even a bound.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, TypeAlias

from fqcore.records import Cell, Figure, Measurement
from fqreport.analysis import digits
from fqreport.results.statistics import Ratio, ratio

OURS = "fq"
OPEN = "open"
HANDICAPPED = "handicapped"  # How a cell's note begins if the build slows just some cells.
# The forms in which libraries meet like for like. Code of any other form is kept apart.
FORMS = ("", "inline", "called", "whole", "routine", "loop")
Mark: TypeAlias = Literal["", "fastest", "tie"]
Sign: TypeAlias = Literal["", "≤", "≥", "?"]  # The truth is this, at most this, at least, unknown.

# The table and each view of the page test the same pairs.
_ratio = lru_cache(maxsize=2**15)(ratio)


def library_name(adapter: str, build: str) -> str:
    return f"{adapter}@{build}" if build else adapter


def own_handicaps(cell: Cell) -> list[str]:
    """Those that its library's record does not hold, since they slow only some of its cells."""
    return [note for note in cell.notes if note.startswith(HANDICAPPED)]


@dataclass(frozen=True, eq=False)
class Reading:
    """A measurement with its place in the report."""

    index: int  # Its row in `table.frame`.
    run: int  # From 0.
    measurement: Measurement
    cell: Cell
    library: str  # `ntl`, or `ntl@pr`.
    # Where it stands for the best of several: the others that are disturbed, and so may be faster.
    hidden: tuple["Reading", ...] = ()

    @classmethod
    def of(cls, measurement: Measurement, index: int = 0, run: int = 0) -> "Reading":
        cell = measurement.cell
        return cls(index, run, measurement, cell, library_name(cell.adapter, cell.build))

    @classmethod
    def planned(cls, cell: Cell, run: int = 0) -> "Reading":
        """A cell that was never measured. It has no row, and counts as disturbed."""
        return cls.of(Measurement(cell, "disturbed"), -1, run)

    @property
    def unmeasured(self) -> bool:
        return self.disturbed and not self.has_figure

    @property
    def has_figure(self) -> bool:
        return self.measurement.figure is not None

    @property
    def figure(self) -> Figure:
        assert self.measurement.figure is not None
        return self.measurement.figure

    @property
    def cycles(self) -> float:
        return self.figure.cycles

    @property
    def disturbed(self) -> bool:
        return self.measurement.status == "disturbed"

    @property
    def bounded(self) -> bool:
        """What it stands for takes at most this long."""
        return bool(self.hidden) or self.measurement.status == "disturbed"

    @property
    def doubts(self) -> tuple["Reading", ...]:
        """The disturbed cells that make it a bound."""
        return (self, *self.hidden) if self.disturbed else self.hidden

    @property
    def variant(self) -> str:
        return self.cell.impl.partition("/")[2]

    @property
    def ours(self) -> bool:
        return self.cell.adapter == OURS

    @property
    def looped(self) -> bool:
        """An array task that the harness made of the library's scalar operations."""
        return self.cell.form == "loop"

    @property
    def whole(self) -> bool:
        """A library's own routine for a workload, which need not follow the trace's formulas."""
        return self.cell.form == "whole"

    @property
    def apart(self) -> str:
        """Its form, if that is no field library's: `fused`, or one of a later release."""
        return "" if self.cell.form in FORMS else self.cell.form


def best(ranking: Sequence[Reading]) -> Reading:
    """The first of some cells in order of their figures, standing for the fastest of them all."""
    hidden = tuple(each for each in ranking[1:] if each.disturbed)
    return replace(ranking[0], hidden=hidden) if hidden else ranking[0]


@dataclass(frozen=True)
class Margin:
    """`ratio` is how many times as long `other` takes as `subject`, or a bound on that."""

    subject: Reading
    other: Reading
    ratio: Ratio
    sign: Sign = ""

    @classmethod
    def between(cls, subject: Reading, other: Reading) -> "Margin":
        if subject.bounded and other.bounded:
            return cls(subject, other, Ratio(math.nan, 0, math.inf, 1), "?")
        sign: Sign = "≥" if subject.bounded else "≤" if other.bounded else ""
        # A disturbed cell's processes enter no test: its bound meets the other's interval.
        if subject.disturbed:
            value = other.figure.cycles_lo / subject.cycles
        elif other.disturbed:
            value = other.cycles / subject.figure.cycles_lo
        else:
            return cls(subject, other, _ratio(other.figure, subject.figure), sign)
        return cls(subject, other, Ratio(value, value, value, 0), sign)

    @property
    def verdict(self) -> Literal["faster", "slower", "tie", "open"]:
        """On the subject. Counted cycles have no noise, so there any difference is one."""
        found = self.ratio
        if self.sign == "?":
            return "open"
        if not (
            found.different if self.sign or self.subject.figure.processes else found.value != 1
        ):
            return "open" if self.sign else "tie"
        if found.value > 1:
            return "open" if self.sign == "≤" else "faster"
        return "open" if self.sign == "≥" else "slower"

    @property
    def doubts(self) -> tuple[Reading, ...]:
        return self.subject.doubts + self.other.doubts

    @property
    def unlike(self) -> bool:
        """Our variable-time code against a constant-time rival, which proves nothing for us."""
        sides = (self.subject, self.other)
        if [each.ours for each in sides] != [not each.cell.constant_time for each in sides]:
            return False
        flattering = ("tie", "faster" if self.subject.ours else "slower")
        return self.subject.ours != self.other.ours and self.verdict in flattering

    @property
    def text(self) -> str:
        """`2.50`, `≥2.50`, `≤2.50` or `open`."""
        if self.sign == "?":
            return OPEN
        if self.sign:
            return digits.bound(self.ratio.value, upper=self.sign == "≤")
        return digits.measured(self.ratio.value, self.ratio.lo, self.ratio.hi)


@dataclass(frozen=True)
class Outcome:
    """Who is fastest. The contest is open if there are `doubts`."""

    first: tuple[Reading, ...] = ()  # The winner, or all who tie.
    lead: Margin | None = None  # Over the next, or over the one who ties. None if unopposed.
    doubts: tuple[Reading, ...] = ()  # The disturbed or unmeasured cells that keep it open.

    @classmethod
    def of(cls, entrants: Iterable[Reading]) -> "Outcome":
        entrants = list(entrants)
        ranking = sorted((each for each in entrants if each.has_figure), key=lambda r: r.cycles)
        if absent := tuple(each for each in entrants if each.unmeasured):
            return cls(doubts=absent + tuple(doubt for each in ranking for doubt in each.doubts))
        if len(ranking) < 2:
            return cls(tuple(ranking))
        leader, *rest = ranking
        if doubts := tuple(doubt for each in rest for doubt in each.doubts):
            return cls(doubts=leader.doubts + doubts)
        margins = [Margin.between(leader, each) for each in rest]
        close = [margin for margin in margins if margin.verdict != "faster"]
        if not close:
            nearest = min(margins, key=lambda m: m.ratio.value) if leader.bounded else margins[0]
            return cls((leader,), nearest)
        if leader.bounded:
            return cls(doubts=leader.doubts)
        return cls((leader, *(margin.other for margin in close)), close[0])

    def mark(self, reading: Reading) -> Mark:
        if self.lead is None or reading not in self.first:
            return ""
        return "fastest" if len(self.first) == 1 else "tie"


def places(readings: Sequence[Reading]) -> dict[Reading, int]:
    """Places from 1, or none if a bound leaves them open. Those who tie share a place."""
    if Outcome.of(readings).doubts:
        return {}
    found: dict[Reading, int] = {}
    leader = None
    for place, reading in enumerate(sorted(readings, key=lambda r: r.cycles), start=1):
        if leader is None or Margin.between(leader, reading).verdict != "tie":
            leader, found[reading] = reading, place
        else:
            found[reading] = found[leader]
    return found
