"""The regression gate: what moved between two sets of measurements. See docs/ci.md."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import pandas as pd
from scipy.special import stdtr

from fqreport.errors import ResultsError
from fqreport.schema import FAILED, Cell, Header, Measurement, Results
from fqreport.sections.setup import describe_compiler
from fqreport.selection import unknown
from fqreport.standings import library_name
from fqreport.statistics import CONFIDENCE, Ratio, centre, ratio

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
    ratio: Ratio | None = None  # New over old.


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


def holm(p_values: Sequence[float], level: float = 1 - CONFIDENCE) -> list[bool]:
    """Which tests stay significant when the chance of any false one is held to `level`."""
    significant = [False] * len(p_values)
    for done, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] * (len(p_values) - done) >= level:
            break
        significant[index] = True
    return significant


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
    lone = len(before.processes) == 1 or len(after.processes) == 1
    unsure = lone or "disturbed" in (old.status, new.status)
    return Change("undecided" if unsure else "unchanged", cell, old, new, ratio(after, before))


def _noise(change: Change) -> tuple[float, float]:
    """The standard error of the ratio's logarithm and Welch's degrees of freedom. Counted: 0."""
    figures = [side.figure for side in (change.old, change.new) if side and side.figure]
    if not all(figure.processes for figure in figures):
        return 0, 0
    centres = [centre(figure.processes) for figure in figures]
    error = math.hypot(*(each.error for each in centres))
    return error, error**4 / sum(each.error**4 / each.freedom for each in centres)


def _chances(changes: Sequence[Change]) -> list[float]:
    """For each cell, the one-sided chance that noise alone moves it that far.

    Among hundreds of cells, some jittery one will by luck get five processes that agree. So a cell
    is taken to be as noisy as most others with the same code and trace, in the other fields.
    """
    noises = [_noise(change) for change in changes]
    kin = [(c.cell.contestant, c.cell.trace_key, c.cell.mode, c.cell.timer) for c in changes]
    errors = pd.Series([error for error, _ in noises], dtype=float)
    usual = errors.groupby(pd.Series(kin)).transform("quantile", 0.75)
    moves = (abs(math.log(change.ratio.value)) if change.ratio else 0 for change in changes)
    return [
        float(stdtr(freedom, -move / max(error, floor))) if error else float(move == 0)
        for move, (error, freedom), floor in zip(moves, noises, usual, strict=True)
    ]


def _judged(changes: Sequence[Change], threshold: float) -> list[Change]:
    """One one-sided test per cell for a slowdown, and as many for a speed-up."""
    ratios = {n: c.ratio for n, c in enumerate(changes) if c.verdict == "unchanged" and c.ratio}
    judged = list(changes)
    if not ratios:
        return judged
    chances = dict(zip(ratios, _chances([changes[number] for number in ratios]), strict=True))
    directions: dict[Verdict, int] = {"slower": 1, "faster": -1}
    for verdict, sign in directions.items():
        p_values = [chances[n] if each.value**sign > 1 else 1.0 for n, each in ratios.items()]
        for (number, found), significant in zip(ratios.items(), holm(p_values), strict=True):
            if found.value**sign > 1 + threshold:
                final = verdict if significant else "unconfirmed"
                judged[number] = replace(changes[number], verdict=final)
    return judged


def _changes(
    old: Sequence[Measurement], new: Sequence[Measurement], threshold: float
) -> tuple[Change, ...]:
    before, after = ({m.cell.key: m for m in side} for side in (old, new))
    pairs = ((m.cell, before.get(key), after.get(key)) for key, m in (before | after).items())
    return tuple(_judged([found for pair in pairs if (found := _change(*pair))], threshold))


def _differences(old: Header, new: Header) -> list[str]:
    facts = {
        "The machines differ": [header.machine.cpu for header in (old, new)],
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
    changes = _changes(old.measurements, new.measurements, threshold)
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
