"""What an operation costs in context, and what a workload should then cost. See docs/reports.md.

The fit sees only `mix-M:A[:S]`, `inv` and `mul-small`, never a workload.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from fqreport.standings import Contest, Reading, grouped, sibling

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
    disturbed: bool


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


def _fit_mode(readings: Sequence[Reading]) -> Costs | None:
    mixes = [r for r in readings if r.cell.category == "mix" and proportions(r.cell.trace)]
    # `mul` is the same trace as `mix-1:0`, so a run measures only one of them.
    mixes += [reading for reading in readings if _is_operation(reading, "mul")]
    if len(mixes) < 2:
        return None
    letters = "MAS" if any(reading.cell.counts.get("S") for reading in mixes) else "MA"
    rows = [[reading.cell.counts.get(letter, 0) for letter in letters] for reading in mixes]
    solution = _nonnegative_fit(rows, [reading.cycles for reading in mixes])
    if solution is None or not solution[0]:
        return None
    mul, add, *sqr = solution
    small = next((r.cycles for r in readings if _is_operation(r, "mul-small")), None)
    disturbed = any(reading.disturbed for reading in mixes)
    return Costs(mul, add, sqr[0] if sqr else None, small, mixes[0].cell.mode, mixes[0], disturbed)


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
        for name, own in self._own.items():
            # A curve formula has independent products, which overlap as in throughput mode.
            modes = grouped(own, lambda reading: str(reading.cell.mode))
            fits = (_fit_mode(modes.get(mode, ())) for mode in ("throughput", "latency"))
            if fit := next(filter(None, fits), None):
                self.costs[name] = fit

    def _costs_of(self, reading: Reading) -> Costs | None:
        """A variant that ran no mix differs from a sibling only in its inversion."""
        name = reading.cell.contestant
        if name in self.costs or any(r.cell.category == "mix" for r in self._own[name]):
            return self.costs.get(name)
        found = sibling(reading, (costs.source for costs in self.costs.values()))
        if found is None or any(_is_operation(each, "mul") for each in self._own[name]):
            return None
        return self.costs[found.cell.contestant] if reading.cell.counts.get("I") else None

    def inversion(self, name: str, mode: str, add: float) -> float | None:
        """The trace `inv`, less the addition in it. Little can overlap an inversion."""
        found = [reading for reading in self._own[name] if _is_operation(reading, "inv")]
        if not found:
            return None
        reading = min(found, key=lambda each: each.cell.mode != mode)
        return max(reading.cycles - add * reading.cell.counts.get("A", 0), 0)

    def predict(self, reading: Reading) -> Prediction | None:
        """None for a library's own whole routine, or if a cost that it needs was not measured."""
        costs = None if reading.cell.form == "whole" else self._costs_of(reading)
        if costs is None:
            return None
        counts: Mapping[str, float] = defaultdict(float, reading.cell.counts)
        inversion = self.inversion(reading.cell.contestant, reading.cell.mode, costs.add)
        if counts["I"] and inversion is None:
            return None
        shared = counts["I"] * (inversion or 0) + (counts["M"] + counts["F"]) * costs.mul
        additions = counts["A"] * costs.add
        cycles = shared + additions + counts["S"] * _or(costs.sqr, costs.mul)
        cycles += (counts["C"] - counts["F"]) * _or(costs.small, costs.mul)
        textbook = shared + counts["S"] * TEXTBOOK_SQUARING * costs.mul
        return Prediction(reading, costs, cycles, textbook, additions / cycles) if cycles else None


def _or(cost: float | None, otherwise: float) -> float:
    return otherwise if cost is None else cost
