"""The unit in which a reader sees figures: cycles, ticks, nanoseconds, or a ratio to a baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from fqcore.records import Results
from fqreport.analysis import digits
from fqreport.analysis.conclusions import Margin, Reading, Sign, best
from fqreport.analysis.selection import names_impl, unknown
from fqreport.analysis.standings import Standings, grouped
from fqreport.document.model import Entry
from fqreport.errors import ResultsError
from fqreport.results.statistics import Ratio

UNITS = {"cycles": "core cycles", "ticks": "counter ticks", "ns": "nanoseconds", "ratio": ""}
LIKE_FOR_LIKE = " (for a constant-time rival, to its constant-time code)"


def place_of(reading: Reading) -> tuple[object, ...]:
    """A cell's key without the contestant."""
    cell = reading.cell
    return reading.run, cell.target, cell.field_key, cell.trace_key, cell.mode, cell.timer


def _constant_rival(reading: Reading) -> bool:
    return reading.cell.constant_time and not reading.ours


def prefix(entry: Entry) -> str:
    return f"#{entry.place} " if entry.place else ""


@dataclass(frozen=True)
class Unit:
    name: str = "cycles"
    baseline: str = ""
    # The baseline's fastest in each contest; and, where that is unfair to a constant-time rival
    # since the baseline is ours, its fastest constant-time code.
    fastest: Mapping[tuple[object, ...], Reading] = field(default_factory=dict)
    constant: Mapping[tuple[object, ...], Reading] = field(default_factory=dict)

    @classmethod
    def relative(cls, results: Sequence[Results], baseline: str) -> "Unit":
        """Ratios to a contestant, or to a library's fastest variant in each contest."""
        standings = Standings.of(results)
        readings = [reading for reading in standings.readings if reading.has_figure]
        named = [reading for reading in readings if names_impl(baseline, reading.cell)]
        if not named:
            known = [name for r in readings for name in (r.cell.adapter, r.cell.contestant)]
            raise ResultsError(unknown("--baseline", baseline, known))
        rivalled = set(map(place_of, filter(_constant_rival, readings)))
        planned = (each for contest in standings.contests for each in contest.absent)
        absent = grouped((each for each in planned if names_impl(baseline, each.cell)), place_of)
        fastest, constant = {}, {}
        for place, own in grouped(sorted(named, key=lambda r: r.cycles), place_of).items():
            own += absent.get(place, ())
            if any(each.has_figure and not each.apart for each in own):
                own = [each for each in own if not each.apart]  # Fused code is not the library.
            fastest[place] = first = best(own)
            safe = [reading for reading in own if reading.ours and reading.cell.constant_time]
            unsafe = any(not each.cell.constant_time for each in (first, *first.hidden))
            if safe and safe[0].has_figure and unsafe and place in rivalled:
                constant[place] = best(safe)
        return cls("ratio", baseline, fastest, constant)

    @property
    def title(self) -> str:
        if self.name != "ratio":
            return UNITS[self.name]
        return f"time relative to {self.baseline}{LIKE_FOR_LIKE if self.constant else ''}"

    def baselines(self, reading: Reading) -> tuple[Reading | None, Reading | None]:
        """Those of its contest: for any code, and for a constant-time rival if that differs."""
        place = place_of(reading)
        return self.fastest.get(place), self.constant.get(place)

    def _margin(self, reading: Reading) -> Margin | None:
        baseline, constant = self.baselines(reading)
        if constant and _constant_rival(reading):
            baseline = constant
        if baseline is None or not reading.has_figure:
            return None
        if baseline.figure is reading.figure and len(baseline.hidden) == len(reading.hidden):
            return Margin(baseline, reading, Ratio(1, 1, 1, 1))
        return Margin.between(baseline, reading)

    def sign(self, reading: Reading) -> Sign:
        """Whether the value in this unit is only a bound, and which."""
        if self.name != "ratio":
            return "≤" if reading.bounded else ""
        margin = self._margin(reading)
        return margin.sign if margin else ""

    def values(self, reading: Reading) -> tuple[float, float, float] | None:
        """The figure and the ends of its interval, if it exists in this unit. See also `sign`."""
        if self.name == "ratio":
            margin = self._margin(reading)
            if margin is None or margin.sign == "?":
                return None
            return margin.ratio.value, margin.ratio.lo, margin.ratio.hi
        figure = reading.measurement.figure
        value = getattr(figure, self.name, None)
        if figure is None or value is None:
            return None
        scale = value / figure.cycles if figure.cycles else 1.0
        return value, figure.cycles_lo * scale, figure.cycles_hi * scale

    def text(self, reading: Reading) -> str:
        if self.name == "ratio":
            margin = self._margin(reading)
            return margin.text if margin else "n/a"
        values = self.values(reading)
        if values is None:
            return "n/a"
        if reading.bounded:
            return digits.bound(values[0])
        if reading.cell.target != "host" and self.name == "cycles":
            return digits.counted(values[0])
        return digits.measured(*values)

    def show(self, entry: Entry) -> str:
        """An entry's text, without its mark or label."""
        text = entry.text or (self.text(entry.reading) if entry.reading else "")
        return prefix(entry) + text


CYCLES = Unit()
