"""The regression gate: what moved between two sets of measurements. See docs/reference/ci.md."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from fqcore.records import FAILED, Cell, Header, Measurement, Results
from fqreport.analysis.conclusions import Margin, Reading, library_name
from fqreport.analysis.selection import unknown
from fqreport.analysis.significance import significant
from fqreport.analysis.standings import describe_compiler, library_of, machine_name
from fqreport.errors import ResultsError
from fqreport.results.statistics import Ratio

THRESHOLD = 0.03
Verdict: TypeAlias = Literal[
    "broken", "vanished", "slower",  # These fail the gate.
    "faster", "unchanged", "unconfirmed",  # These are decided, with `slower`.
    "undecided", "failing", "added",
]  # fmt: skip


@dataclass(frozen=True)
class Change:
    verdict: Verdict
    cell: Cell
    old: Measurement | None
    new: Measurement | None
    margin: Margin | None = None  # New over old.

    @property
    def ratio(self) -> Ratio | None:
        """New over old, if both have a figure and neither is a bound."""
        return self.margin.ratio if self.margin and not self.margin.sign else None


@dataclass(frozen=True)
class Comparison:
    names: tuple[str, str]
    changes: tuple[Change, ...]
    threshold: float
    warnings: tuple[str, ...]

    def having(self, *verdicts: Verdict) -> list[Change]:
        return [change for change in self.changes if change.verdict in verdicts]

    @property
    def regressed(self) -> bool:
        return bool(self.having("broken", "vanished", "slower"))

    @property
    def decided(self) -> int:
        return len(self.having("slower", "faster", "unchanged", "unconfirmed"))

    @property
    def inconclusive(self) -> bool:
        """Too little was decided for the absence of a regression to mean anything."""
        return not self.decided or len(self.having("undecided")) > self.decided


def _change(cell: Cell, old: Measurement | None, new: Measurement | None) -> Change | None:
    """`unchanged` stands for any pair that can be tested; `_judged` has the last word on those."""
    if new and new.status in FAILED:
        known = old and old.status in FAILED and (new.status != "wrong" or old.status == "wrong")
        return Change("failing" if known else "broken", cell, old, new)
    before, after = old and old.figure, new and new.figure
    if not (old and new and before and after):
        return (
            Change("vanished" if before else "added", cell, old, new) if before or after else None
        )
    margin = Margin.between(Reading.of(old), Reading.of(new))
    lone = any(
        len(r.figure.processes) == 1 for r in (margin.subject, margin.other) if not r.bounded
    )
    unsure = lone or margin.sign == "?"
    return Change("undecided" if unsure else "unchanged", cell, old, new, margin)


def _judged(changes: Sequence[Change], threshold: float, same: Collection[str]) -> list[Change]:
    """One one-sided test per cell for a slowdown, and as many for a speed-up."""
    margins = {n: c.margin for n, c in enumerate(changes) if c.verdict == "unchanged" and c.margin}
    verdicts: dict[int, Verdict] = {n: "undecided" for n, each in margins.items() if each.sign}
    directions: dict[Verdict, int] = {"slower": 1, "faster": -1}
    for verdict, direction in directions.items():
        tests = significant(list(margins.values()), direction, same)
        for (number, margin), passed in zip(margins.items(), tests, strict=True):
            if margin.ratio.value**direction > 1 + threshold and (passed or not margin.sign):
                verdicts[number] = verdict if passed else "unconfirmed"
    return [replace(c, verdict=verdicts[n]) if n in verdicts else c for n, c in enumerate(changes)]


def _changes(
    old: Sequence[Measurement],
    new: Sequence[Measurement],
    threshold: float,
    same: Collection[str] = (),
) -> tuple[Change, ...]:
    before, after = ({m.cell.key: m for m in side} for side in (old, new))
    pairs = ((m.cell, before.get(key), after.get(key)) for key, m in (before | after).items())
    return tuple(_judged([found for pair in pairs if (found := _change(*pair))], threshold, same))


def _same_binaries(old: Results, new: Results) -> set[str]:
    """The libraries whose files have the same content in both runs."""
    found = set()
    for place in {(m.cell.adapter, m.cell.build) for m in new.measurements}:
        before, after = (library_of(run.header, *place) for run in (old, new))
        if before and after and before.files and before.files == after.files:
            found.add(library_name(*place))
    return found


def _differences(old: Header, new: Header) -> list[str]:
    machines = (old.machine, new.machine)
    known = all(machine.core for machine in machines)  # A core of no recorded kind may be of any.
    facts = {
        "The machines differ": [machine_name(each) if known else each.cpu for each in machines],
        "The compilers or flags differ": [
            "; ".join(map(describe_compiler, header.compilers)) for header in (old, new)
        ],
    }
    libraries = {(each.adapter, each.build): each for each in old.libraries}
    for library in new.libraries:
        if earlier := libraries.get((library.adapter, library.build)):
            facts[f"The builds of {library_name(library.adapter, library.build)} differ"] = [
                " † ".join((each.version, *each.handicaps)) for each in (earlier, library)
            ]
    return [f"{what}: {a}, then {b}" for what, (a, b) in facts.items() if a != b]


def _handicaps(header: Header) -> list[str]:
    return [
        f"† {library_name(library.adapter, library.build)}: {handicap}"
        for library in header.libraries
        for handicap in library.handicaps
    ]


def compare(old: Results, new: Results, threshold: float = THRESHOLD) -> Comparison:
    warnings = [*_differences(old.header, new.header), *old.warnings, *new.warnings]
    for name, results in (("old", old), ("new", new)):
        if results.unmeasured:
            warnings.append(f"The {name} run ended before {len(results.unmeasured)} of its cells")
    changes = _changes(old.measurements, new.measurements, threshold, _same_binaries(old, new))
    names = (old.path or "old", new.path or "new")
    return Comparison(names, changes, threshold, (*warnings, *_handicaps(new.header)))


def _of_build(run: Results, option: str, label: str) -> list[Measurement]:
    """The cells of one build, without its label, so that they pair with the other's."""
    own = []
    for measurement in run.measurements:
        labels = measurement.cell.build.split(",")
        if label and label in labels:
            labels.remove(label)
            own.append(replace(measurement, cell=replace(measurement.cell, build=",".join(labels))))
    if not own:
        known = [each for m in run.measurements for each in m.cell.build.split(",") if each]
        if not known:
            raise ResultsError(
                f"{option} {label}: this run has no labelled builds; "
                "measure with --lib NAME@base=DIR --lib NAME@pr=DIR"
            )
        raise ResultsError(unknown(option, label, known))
    return own


def compare_builds(run: Results, base: str, new: str, threshold: float = THRESHOLD) -> Comparison:
    """Two builds of a library, or two compilers, that were measured in one run."""
    if base == new:
        raise ResultsError(f"--base and --new both name {base}")
    changes = _changes(_of_build(run, "--base", base), _of_build(run, "--new", new), threshold)
    warnings = [*run.warnings, *_handicaps(run.header)]
    if run.unmeasured:
        warnings.append(f"The run ended before {len(run.unmeasured)} of its cells")
    return Comparison((base, new), changes, threshold, tuple(warnings))
