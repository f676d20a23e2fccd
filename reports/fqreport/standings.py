"""Who competes with whom, and who wins.

Figures are compared only inside a `Contest`: one results file, target, timer, mode, field and
trace. That is what keeps machines, clocks, latency and throughput apart in every report.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from fqreport.schema import Cell, Figure, LibraryInfo, Measurement, Results
from fqreport.statistics import Ratio, ratio
from fqreport.table import frame, library_of

OURS = "fq"
Mark: TypeAlias = Literal["", "fastest", "tie"]
Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def library_name(adapter: str, build: str) -> str:
    return f"{adapter}@{build}" if build else adapter


def run_label(run: int) -> str:
    """A, B, ..., Z, then A2, B2, ..."""
    return chr(ord("A") + run % 26) + (str(run // 26 + 1) if run >= 26 else "")


class Scope(NamedTuple):
    target: str
    timer: str
    mode: str

    @property
    def title(self) -> str:
        if self.target != "host":
            mode = "" if self.mode == "latency" else f", {self.mode}"
            return f"{self.target}, {self.timer} cycles{mode}"
        return self.mode if self.timer == "tsc" else f"{self.mode}, timer {self.timer}"


@dataclass(frozen=True, eq=False)
class Reading:
    """A measurement with its place in the report."""

    index: int  # Its row in `table.frame`.
    run: int  # From 0.
    measurement: Measurement
    cell: Cell
    library: str  # `ntl`, or `ntl@pr`.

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
    def variant(self) -> str:
        return self.cell.impl.partition("/")[2]

    @property
    def ours(self) -> bool:
        return self.cell.adapter == OURS


def sibling(reading: Reading, others: Iterable[Reading]) -> Reading | None:
    """The variant whose arithmetic one shares that was measured only for its inversion.

    That is the one whose name its own extends, or else the first that its library enters.
    """
    family = (reading.library, reading.cell.lanes)
    kin = [other for other in others if (other.library, other.cell.lanes) == family]
    shared = {r: len(r.variant) if reading.variant.startswith(r.variant) else 0 for r in kin}
    return min(kin, key=lambda other: (-shared[other], other.index), default=None)


@dataclass(frozen=True)
class Margin:
    """`ratio` is how many times as long `other` takes as `subject`."""

    subject: Reading
    other: Reading
    ratio: Ratio

    @classmethod
    def between(cls, subject: Reading, other: Reading) -> "Margin":
        return cls(subject, other, ratio(other.figure, subject.figure))

    @property
    def clear(self) -> bool:
        """No tie. Counted cycles have no noise, so there any difference is one."""
        return self.ratio.different if self.subject.figure.processes else self.ratio.value != 1

    @property
    def disturbed(self) -> bool:
        return self.subject.disturbed or self.other.disturbed


@dataclass(frozen=True, eq=False)
class Contest:
    run: int
    scope: Scope
    field: str  # One label for each field and each trace, whatever their spellings.
    trace: str
    readings: tuple[Reading, ...]  # Fastest first; then failures; then the unsupported.

    @property
    def cell(self) -> Cell:
        """One of the cells, for what all have in common."""
        return self.readings[0].cell

    @cached_property
    def ranked(self) -> list[Reading]:
        return [reading for reading in self.readings if reading.has_figure]

    @cached_property
    def champions(self) -> dict[str, Reading]:
        """Each library's first reading."""
        return {name: own[0] for name, own in grouped(self.readings, lambda r: r.library).items()}

    @cached_property
    def variants(self) -> dict[str, Reading]:
        return {reading.cell.contestant: reading for reading in self.readings}

    def entrants(self, all_variants: bool) -> dict[str, Reading]:
        return self.variants if all_variants else self.champions

    def marks(self, all_variants: bool) -> dict[Reading, Mark]:
        """The fastest entrant, or all those that cannot be told from it."""
        field = [reading for reading in self.entrants(all_variants).values() if reading.has_figure]
        if len(field) < 2:
            return {}
        tied = [each for each in field[1:] if not Margin.between(field[0], each).clear]
        return dict.fromkeys([field[0], *tied], "tie" if tied else "fastest")

    @cached_property
    def lead(self) -> Margin | None:
        """The fastest library's over the next."""
        first = [reading for reading in self.champions.values() if reading.has_figure][:2]
        return Margin.between(*first) if len(first) == 2 else None

    @cached_property
    def our_margin(self) -> Margin | None:
        """Our fastest kernel's over the fastest of the rest; below 1 where we lose."""
        ours = next((reading for reading in self.ranked if reading.ours), None)
        other = next((reading for reading in self.ranked if not reading.ours), None)
        return Margin.between(ours, other) if ours and other else None


def _labels(names: dict[str, str]) -> dict[str, str]:
    """A label for each key: its name, numbered where several keys share one."""
    uses, seen = Counter(names.values()), Counter[str]()
    labels = {}
    for key, name in names.items():
        seen[name] += 1
        labels[key] = name if uses[name] == 1 else f"{name} ({seen[name]})"
    return labels


@dataclass(frozen=True, eq=False)
class Standings:
    results: Sequence[Results]
    readings: tuple[Reading, ...]  # In the order of `table.frame`.
    contests: tuple[Contest, ...]  # In the order of the files.

    @classmethod
    def of(cls, results: Sequence[Results]) -> "Standings":
        pairs = [(run, m) for run, each in enumerate(results) for m in each.measurements]
        readings = tuple(
            Reading(index, run, m, m.cell, library_name(m.cell.adapter, m.cell.build))
            for index, (run, m) in enumerate(pairs)
        )
        table = frame(results)
        spelt = table.drop_duplicates("field_key")
        fields = _labels(dict(zip(spelt["field_key"], spelt["field"], strict=True)))
        traces = table.drop_duplicates(["trace_key", "trace"])
        # Two files with one computation keep both names; one name for two computations is numbered.
        trace_labels = _labels(
            {f"{k} {n}": n for k, n in zip(traces["trace_key"], traces["trace"], strict=True)}
        )
        keys = ["run", "target", "timer", "mode", "field_key", "trace_key", "trace"]
        table["contest"] = table.groupby(keys, sort=False).ngroup()
        table["unsupported"] = table["status"] == "unsupported"
        ranking = table.sort_values(["contest", "cycles", "unsupported"], kind="stable")
        contests = []
        members = zip(ranking["contest"], ranking.index, strict=True)
        for group in grouped(members, lambda member: member[0]).values():
            own = tuple(readings[index] for _, index in group)
            cell = own[0].cell
            scope = Scope(cell.target, cell.timer, cell.mode)
            trace = trace_labels[f"{cell.trace_key} {cell.trace}"]
            contests.append(Contest(own[0].run, scope, fields[cell.field_key], trace, own))
        return cls(results, readings, tuple(contests))

    def constant_time(self) -> "Standings":
        """The same, among constant-time code alone."""
        contests = []
        for each in self.contests:
            if kept := tuple(reading for reading in each.readings if reading.cell.constant_time):
                contests.append(Contest(each.run, each.scope, each.field, each.trace, kept))
        return Standings(self.results, self.readings, tuple(contests))

    @cached_property
    def order(self) -> dict[str, int]:
        """A rank for each library and contestant: ours first, then as the files have them."""
        by_library = grouped(sorted(self.readings, key=lambda r: not r.ours), lambda r: r.library)
        names = [
            name
            for library, own in by_library.items()
            for name in dict.fromkeys([library, *(reading.cell.contestant for reading in own)])
        ]
        return {name: rank for rank, name in enumerate(names)}

    @cached_property
    def libraries(self) -> dict[str, list[tuple[int, LibraryInfo]]]:
        """What each run's header says of each library."""
        found: dict[str, list[tuple[int, LibraryInfo]]] = {}
        for (run, name), cell in {(r.run, r.library): r.cell for r in self.readings}.items():
            if info := library_of(self.results[run].header, cell.adapter, cell.build):
                found.setdefault(name, []).append((run, info))
        return found

    def prefix(self, run: int) -> str:
        """`[B] ` where there are several runs to tell apart."""
        return f"[{run_label(run)}] " if len(self.results) > 1 else ""
