"""What an operation costs in context, and so what a workload should. See docs/reference/reports.md.

The fit sees only `mix-M:A[:S]`, `inv` and `mul-small`, never a workload and never a disturbed
figure. Nothing stands in for a cost that a disturbed cell leaves unknown.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from fqreport.analysis.conclusions import Reading
from fqreport.analysis.standings import Contest, grouped, sibling

TOLERANCE = 0.15  # A prediction further off than this is a miss.
TEXTBOOK_SQUARING = 0.8


def proportions(trace: str) -> tuple[int, int, int] | None:
    """(M, A, S) of `mix-M:A` or `mix-M:A:S`."""
    found = re.fullmatch(r"mix-(\d{1,9}):(\d{1,9})(?::(\d{1,9}))?", trace)
    return (int(found[1]), int(found[2]), int(found[3] or 0)) if found else None


@dataclass(frozen=True)
class Costs:
    """Cycles per operation. None: not measured."""

    mul: float
    add: float
    sqr: float | None
    small: float | None  # A product by a constant under 2^32.
    mode: str  # Of the mixes.
    source: Reading  # One of them.


def _nonnegative_fit(
    rows: Sequence[Sequence[float]], cycles: Sequence[float]
) -> list[float] | None:
    """Least squares on relative errors. A cost that comes out negative is 0: it is hidden."""
    matrix = np.array(rows) / np.array(cycles)[:, None]
    if np.linalg.matrix_rank(matrix) < matrix.shape[1]:
        return None
    free = np.ones(matrix.shape[1], dtype=bool)
    while True:
        solution = np.zeros(len(free))
        solution[free] = np.linalg.lstsq(matrix[:, free], np.ones(len(rows)), rcond=None)[0]
        if solution.min() >= 0:
            return list(solution.tolist())
        free[solution.argmin()] = False


def _mixes(readings: Sequence[Reading]) -> list[Reading]:
    mixes = [r for r in readings if r.cell.category == "mix" and proportions(r.cell.trace)]
    # `mul` is the same trace as `mix-1:0`, so a run measures only one of them.
    return mixes + [reading for reading in readings if _is_operation(reading, "mul")]


def _fit_mode(readings: Sequence[Reading]) -> Costs | None:
    mixes = _mixes(readings)
    letters = "MAS" if any(reading.cell.counts.get("S") for reading in mixes) else "MA"
    mixes = [reading for reading in mixes if not reading.disturbed]
    if len(mixes) < 2:
        return None
    rows = [[reading.cell.counts.get(letter, 0) for letter in letters] for reading in mixes]
    solution = _nonnegative_fit(rows, [reading.cycles for reading in mixes])
    if solution is None or not solution[0]:
        return None
    mul, add, *sqr = solution
    calm = (reading for reading in readings if not reading.disturbed)
    small = next((r.cycles for r in calm if _is_operation(r, "mul-small")), None)
    return Costs(mul, add, sqr[0] if sqr else None, small, mixes[0].cell.mode, mixes[0])


def _is_operation(reading: Reading, trace: str) -> bool:
    return reading.cell.category == "operation" and reading.cell.trace == trace


@dataclass(frozen=True)
class Prediction:
    reading: Reading
    costs: Costs
    cycles: float
    textbook: float
    additions: float  # Their share of `cycles`.

    @property
    def error(self) -> float:
        return self.cycles / self.reading.cycles - 1

    @property
    def missed(self) -> bool:
        return abs(self.error) > TOLERANCE


class Model:
    """The costs of every implementation in one run, field and timer."""

    def __init__(self, contests: Sequence[Contest]) -> None:
        readings = sorted((r for c in contests for r in c.ranked), key=lambda r: r.index)
        self._own = grouped(readings, lambda reading: reading.cell.contestant)
        self.costs: dict[str, Costs] = {}
        self._sources: list[Reading] = []  # A mix of each that has costs, or would if undisturbed.
        for name, own in self._own.items():
            # A curve formula has independent products, which overlap as in throughput mode.
            modes = grouped(own, lambda reading: str(reading.cell.mode))
            for mode in ("throughput", "latency"):
                mixes = _mixes(modes.get(mode, ()))
                if fit := _fit_mode(modes.get(mode, ())):
                    self.costs[name] = fit
                if fit or (len(mixes) > 1 and any(each.disturbed for each in mixes)):
                    self._sources.append(mixes[0])
                    break

    def _costs_of(self, reading: Reading) -> Costs | None:
        """A variant that ran no mix differs from a sibling only in its inversion."""
        name = reading.cell.contestant
        if name in self.costs or any(r.cell.category == "mix" for r in self._own[name]):
            return self.costs.get(name)
        found = sibling(reading, self._sources)
        if found is None or any(_is_operation(each, "mul") for each in self._own[name]):
            return None
        return self.costs.get(found.cell.contestant) if reading.cell.counts.get("I") else None

    def inversion(self, name: str, mode: str, add: float) -> float | None:
        """The trace `inv`, less the addition in it. Little can overlap an inversion."""
        found = [reading for reading in self._own[name] if _is_operation(reading, "inv")]
        if not found:
            return None
        reading = min(found, key=lambda each: each.cell.mode != mode)
        if reading.disturbed:
            return None
        return max(reading.cycles - add * reading.cell.counts.get("A", 0), 0)

    def predict(self, reading: Reading) -> Prediction | None:
        """None for a whole routine, a disturbed one, or if a cost that it needs is not known."""
        costs = None if reading.cell.form == "whole" else self._costs_of(reading)
        if costs is None or reading.disturbed:
            return None
        counts: Mapping[str, float] = defaultdict(float, reading.cell.counts)
        inversion = self.inversion(reading.cell.contestant, reading.cell.mode, costs.add)
        if counts["I"] and inversion is None:
            return None
        own = self._own[costs.source.cell.contestant]
        spoilt = any(each.disturbed and _is_operation(each, "mul-small") for each in own)
        if counts["C"] > counts["F"] and costs.small is None and spoilt:
            return None
        shared = counts["I"] * (inversion or 0) + (counts["M"] + counts["F"]) * costs.mul
        additions = counts["A"] * costs.add
        cycles = shared + additions + counts["S"] * _or(costs.sqr, costs.mul)
        cycles += (counts["C"] - counts["F"]) * _or(costs.small, costs.mul)
        textbook = shared + counts["S"] * TEXTBOOK_SQUARING * costs.mul
        return Prediction(reading, costs, cycles, textbook, additions / cycles) if cycles else None


def _or(cost: float | None, otherwise: float) -> float:
    return otherwise if cost is None else cost
