"""The unit in which a reader sees figures: cycles, ticks, nanoseconds, or a ratio to a baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from fqreport import digits
from fqreport.document import Entry
from fqreport.errors import ResultsError
from fqreport.schema import Figure, Results
from fqreport.selection import names_impl, unknown
from fqreport.standings import Reading
from fqreport.statistics import ratio

UNITS = {"cycles": "core cycles", "ticks": "counter ticks", "ns": "nanoseconds", "ratio": ""}


def _place(run: int, key: tuple[str, ...]) -> tuple[object, ...]:
    """A cell's key without the contestant."""
    target, field_key, trace_key, mode, _impl, _build, timer = key
    return run, target, field_key, trace_key, mode, timer


def prefix(entry: Entry) -> str:
    return (f"#{entry.place} " if entry.place else "") + ("~" if entry.disturbed else "")


@dataclass(frozen=True)
class Unit:
    name: str = "cycles"
    baseline: str = ""
    figures: Mapping[tuple[object, ...], Figure] = field(default_factory=dict)  # The baseline's.

    @classmethod
    def relative(cls, results: Sequence[Results], baseline: str) -> "Unit":
        """Ratios to a contestant, or to a library's fastest variant in each contest."""
        figures: dict[tuple[object, ...], Figure] = {}
        for run, each in enumerate(results):
            for m in each.measurements:
                if m.figure and names_impl(baseline, m.cell):
                    place = _place(run, m.cell.key)
                    if place not in figures or m.figure.cycles < figures[place].cycles:
                        figures[place] = m.figure
        if not figures:
            cells = [m.cell for each in results for m in each.measurements if m.figure]
            known = [name for cell in cells for name in (cell.adapter, cell.contestant)]
            raise ResultsError(unknown("--baseline", baseline, known))
        return cls("ratio", baseline, figures)

    @property
    def title(self) -> str:
        return f"time relative to {self.baseline}" if self.name == "ratio" else UNITS[self.name]

    def baseline_of(self, reading: Reading) -> Figure | None:
        return self.figures.get(_place(reading.run, reading.cell.key))

    def values(self, reading: Reading) -> tuple[float, float, float] | None:
        """The figure and the ends of its interval, if it exists in this unit."""
        figure = reading.measurement.figure
        if figure is None:
            return None
        if self.name == "ratio":
            baseline = self.baseline_of(reading)
            if baseline is None:
                return None
            if baseline is figure:
                return 1.0, 1.0, 1.0
            found = ratio(figure, baseline)
            return found.value, found.lo, found.hi
        value = getattr(figure, self.name)
        if value is None:
            return None
        scale = value / figure.cycles if figure.cycles else 1.0
        return value, figure.cycles_lo * scale, figure.cycles_hi * scale

    def text(self, reading: Reading) -> str:
        values = self.values(reading)
        if values is None:
            return "n/a"
        if reading.cell.target != "host" and self.name == "cycles":
            return digits.counted(values[0])
        return digits.measured(*values)

    def show(self, entry: Entry) -> str:
        """An entry's text, without its mark or label."""
        text = entry.text or (self.text(entry.reading) if entry.reading else "")
        return prefix(entry) + text


CYCLES = Unit()
