"""Who competes with whom, and who wins.

Figures are compared only inside a `Contest`: one results file, target, timer, mode, field and
trace. That is what keeps machines, clocks, latency and throughput apart in every report. Fused
code has contests of its own, where it meets only the libraries' whole routines.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple, TypeVar

from fqcore.records import Cell, CompilerInfo, Header, LibraryInfo, MachineInfo, Results
from fqreport.analysis.conclusions import OURS, Margin, Outcome, Reading, best
from fqreport.analysis.selection import names_impl

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def describe_compiler(compiler: CompilerInfo) -> str:
    label = f"{compiler.label}: " if compiler.label else ""
    return label + " ".join((compiler.description, *compiler.flags))


def machine_name(machine: MachineInfo) -> str:
    """The processor, and the kind of core where it has several."""
    return f"{machine.cpu} ({machine.core})" if machine.core else machine.cpu


def library_of(header: Header, adapter: str, build: str) -> LibraryInfo | None:
    """A cell's build is its library's label, its compiler's, or both with a comma between."""
    own = {library.build: library for library in header.libraries if library.adapter == adapter}
    return own.get(build) or own.get(build.partition(",")[0]) or own.get("")


def never_quiet(results: Results) -> bool:
    """Every figure that needs a quiet core is disturbed."""
    statuses = {m.status for m in results.measurements if m.cell.timer == "tsc"}
    return "disturbed" in statuses and "ok" not in statuses


def subject_of(results: Sequence[Results]) -> str:
    """Whom a report is about: the reader's choice, else the user's first adapter, else fq."""
    chosen = [each.subject for each in results if each.subject]
    for each in results:
        own = [library.adapter for library in each.header.libraries if library.own]
        entered = {m.cell.adapter for m in each.measurements} if own else ()
        chosen += [adapter for adapter in own if adapter in entered]
    return chosen[0] if chosen else OURS


def run_label(run: int) -> str:
    """A, B, ..., Z, then A2, B2, ..."""
    return chr(ord("A") + run % 26) + (str(run // 26 + 1) if run >= 26 else "")


class Scope(NamedTuple):
    target: str
    timer: str
    mode: str
    apart: str = ""  # See `Reading.apart`.

    @property
    def title(self) -> str:
        if self.apart:
            return f"{self._replace(apart='').title}, {self.apart} code"
        if self.target != "host":
            mode = "" if self.mode == "latency" else f", {self.mode}"
            return f"{self.target}, {self.timer} cycles{mode}"
        return self.mode if self.timer == "tsc" else f"{self.mode}, timer {self.timer}"


def sibling(reading: Reading, others: Iterable[Reading]) -> Reading | None:
    """The variant whose arithmetic one shares that was measured only for its inversion.

    That is the one whose name its own extends, or else the first that its library enters.
    """
    family = (reading.library, reading.cell.lanes)
    kin = [other for other in others if (other.library, other.cell.lanes) == family]
    shared = {r: len(r.variant) if reading.variant.startswith(r.variant) else 0 for r in kin}
    return min(kin, key=lambda other: (-shared[other], other.index), default=None)


@dataclass(frozen=True, eq=False)
class Contest:
    run: int
    scope: Scope
    field: str  # One label for each field and each trace, whatever their spellings.
    trace: str
    readings: tuple[Reading, ...]  # Fastest first; then failures; then the unsupported.
    absent: tuple[Reading, ...] = ()  # Planned, but never measured.
    subject: str = OURS

    def about(self, reading: Reading) -> bool:
        return names_impl(self.subject, reading.cell)

    @property
    def cell(self) -> Cell:
        """One of the cells, for what all have in common."""
        return self.readings[0].cell

    @property
    def has_own_entrants(self) -> bool:
        """Whole routines are only guests in a contest of fused code."""
        return any(reading.apart == self.scope.apart for reading in self.readings)

    @cached_property
    def ranked(self) -> list[Reading]:
        return [reading for reading in self.readings if reading.has_figure]

    @cached_property
    def champions(self) -> dict[str, Reading]:
        """Each library's fastest variant: only a bound, if another is disturbed or absent."""
        libraries = grouped(self.readings, lambda reading: reading.library)
        absent = grouped(self.absent, lambda reading: reading.library)
        return {name: best([*own, *absent.get(name, ())]) for name, own in libraries.items()}

    @cached_property
    def variants(self) -> dict[str, Reading]:
        return {reading.cell.contestant: reading for reading in self.readings}

    def entrants(self, all_variants: bool) -> dict[str, Reading]:
        return self.variants if all_variants else self.champions

    @cached_property
    def _among_libraries(self) -> Outcome:
        timed = {reading.library for reading in self.ranked}
        absent = [reading for reading in self.absent if reading.library not in timed]
        return Outcome.of([*self.champions.values(), *absent])

    @cached_property
    def _among_variants(self) -> Outcome:
        return Outcome.of([*self.ranked, *self.absent])

    def outcome(self, all_variants: bool = False) -> Outcome:
        return self._among_variants if all_variants else self._among_libraries

    def only(self, wanted: Callable[[Reading], bool]) -> "Contest":
        readings, absent = (tuple(filter(wanted, own)) for own in (self.readings, self.absent))
        return replace(self, readings=readings, absent=absent)

    def fastest(self, wanted: Callable[[Reading], bool] = lambda _: True) -> Reading | None:
        """Of those wanted, if one has a figure."""
        own = [reading for reading in (*self.ranked, *self.absent) if wanted(reading)]
        return best(own) if own and own[0].has_figure else None

    @cached_property
    def constant(self) -> "Contest | None":
        """The constant-time code among itself, where there are both kinds."""
        if len({reading.cell.constant_time for reading in self.ranked}) < 2:
            return None
        return self.only(lambda reading: reading.cell.constant_time)

    @cached_property
    def _rival(self) -> Reading | None:
        """The fastest that is not ours."""
        return self.fastest(lambda reading: not reading.ours)

    @cached_property
    def fair(self) -> "Contest":
        """Like for like: where the fastest rival is constant-time, only such code of ours."""
        kinds = {reading.cell.constant_time for reading in self.ranked if reading.ours}
        rival = self._rival
        if len(kinds) == 2 and rival and all(r.cell.constant_time for r in (rival, *rival.hidden)):
            return self.only(lambda reading: reading.cell.constant_time or not reading.ours)
        return self

    @cached_property
    def subject_margin(self) -> Margin | None:
        """The subject over the fastest other library; below 1 where it loses.

        Whoever the subject is, fq meets constant-time code with its own constant-time code.
        """
        own = [reading for reading in self.ranked if self.about(reading)]
        if not own:
            return None
        among = self
        if "/" in self.subject:  # Its library's other variants are no rivals.
            libraries = {reading.library for reading in own}
            among = self.only(lambda each: self.about(each) or each.library not in libraries)
        if own[0].ours:
            among = among.fair
        subject = among.fastest(self.about)
        if subject is None:
            return None
        steady = all(each.cell.constant_time for each in (subject, *subject.hidden))
        has_steady = any(each.ours and each.cell.constant_time for each in self.ranked)
        if steady and has_steady and not subject.ours:
            among = among.only(lambda each: each.cell.constant_time or not each.ours)
        rival = among.fastest(lambda reading: not self.about(reading))
        if rival is None:
            return None
        margin = Margin.between(subject, rival)
        # A disturbed cell of a third library may be the true rival, and then there is a margin.
        if margin.unlike and rival.ours and not all(each.ours for each in rival.hidden):
            return replace(margin, sign="?")
        return margin


def _rank(reading: Reading) -> tuple[bool, bool, float]:
    figure, status = reading.measurement.figure, reading.measurement.status
    return status == "unsupported", figure is None, figure.cycles if figure else 0


class _Place(NamedTuple):
    run: int
    scope: Scope
    work: tuple[str, str, str]

    @classmethod
    def of(cls, reading: Reading) -> "_Place":
        cell = reading.cell
        scope = Scope(cell.target, cell.timer, cell.mode, reading.apart)
        return cls(reading.run, scope, (cell.field_key, cell.trace_key, cell.trace))

    def entrants(self, places: "dict[_Place, list[Reading]]") -> list[Reading]:
        own = places.get(self, [])
        if not self.scope.apart:
            return own
        usual = places.get(self._replace(scope=self.scope._replace(apart="")), [])
        return own + [reading for reading in usual if reading.whole]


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
    subject: str = OURS
    _last: ClassVar["Standings | None"] = None

    @classmethod
    def of(cls, results: Sequence[Results]) -> "Standings":
        """The last ones are kept, since `bench` makes a table and then a page of one run."""
        if cls._last is None or list(map(id, cls._last.results)) != list(map(id, results)):
            cls._last = cls._ranked(tuple(results))
        return cls._last

    @classmethod
    def _ranked(cls, results: Sequence[Results]) -> "Standings":
        pairs = [(run, m) for run, each in enumerate(results) for m in each.measurements]
        readings = tuple(Reading.of(m, index, run) for index, (run, m) in enumerate(pairs))
        places, subject = grouped(readings, _Place.of), subject_of(results)
        cells = [group[0].cell for group in places.values()]
        spellings = grouped(cells, lambda cell: cell.field_key)
        fields = _labels({key: own[0].field for key, own in spellings.items()})
        # Two files with one computation keep both names; one name for two computations is numbered.
        trace_labels = _labels({f"{cell.trace_key} {cell.trace}": cell.trace for cell in cells})
        planned = (Reading.planned(c, n) for n, each in enumerate(results) for c in each.unmeasured)
        unmeasured = grouped(planned, _Place.of)
        contests = []
        for place, cell in zip(places, cells, strict=True):
            own = tuple(sorted(place.entrants(places), key=_rank))
            names = fields[cell.field_key], trace_labels[f"{cell.trace_key} {cell.trace}"]
            absent = tuple(place.entrants(unmeasured))
            contests.append(Contest(place.run, place.scope, *names, own, absent, subject))
        return cls(results, readings, tuple(contests), subject)

    def constant_time(self) -> "Standings":
        """The same, among constant-time code alone."""
        kept = (c.constant or c.only(lambda each: each.cell.constant_time) for c in self.contests)
        return replace(self, contests=tuple(each for each in kept if each.has_own_entrants))

    @cached_property
    def _apart(self) -> dict[tuple[object, ...], list[Contest]]:
        own = (contest for contest in self.contests if contest.scope.apart)
        return grouped(own, lambda c: (c.run, c.scope._replace(apart=""), c.field, c.trace))

    def apart_from(self, contest: Contest) -> list[Contest]:
        """The contests of fused code, or the like, on the same work."""
        return self._apart.get((contest.run, contest.scope, contest.field, contest.trace), [])

    @cached_property
    def order(self) -> dict[str, int]:
        """A rank for each library and contestant: the subject, fq, then as the files have them."""
        firsts = {(reading.cell.impl, reading.cell.build): reading for reading in self.readings}
        ranked = sorted(
            firsts.values(), key=lambda r: (not names_impl(self.subject, r.cell), not r.ours)
        )
        by_library = grouped(ranked, lambda reading: reading.library)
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
