"""Which of the hundreds of moves between two runs are more than noise. See docs/reference/ci.md."""

import math
from collections.abc import Collection, Sequence

import numpy as np
from scipy.special import stdtr

from fqreport.analysis.conclusions import Margin
from fqreport.analysis.standings import grouped
from fqreport.results.statistics import CONFIDENCE, centre

# A cell's figure drifts from run to run by more than its processes differ within one. As the
# standard deviation of a ratio's logarithm: for code that repeats within 0.3%, and within 2%.
LEAST_DRIFT, MOST_DRIFT = 0.0015, 0.012
# A library can also move as a whole, which looks like no noise. It is allowed this much where its
# binaries are the same in both runs.
ALLOWANCE = 0.02
_DRIFT_FREEDOM = 20
_LEAST_WITNESSES = 4
_NORMAL_80 = 1.2816  # Four fifths of a normal variable's values lie within so many deviations.


def holm(p_values: Sequence[float], level: float = 1 - CONFIDENCE) -> list[bool]:
    """Which tests stay significant when the chance of any false one is held to `level`."""
    passed = [False] * len(p_values)
    for done, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] * (len(p_values) - done) >= level:
            break
        passed[index] = True
    return passed


def _noise(margin: Margin) -> tuple[float, float]:
    """The standard error of the move within the runs, and Welch's degrees of freedom."""
    sides = (margin.subject, margin.other)
    centres = [centre(side.figure.processes) for side in sides if not side.disturbed]
    error = math.hypot(*(each.error for each in centres))
    return error, error**4 / sum(each.error**4 / each.freedom for each in centres)


def _usual(noises: Sequence[tuple[float, float]]) -> tuple[float, float]:
    """The upper quartile of the errors. It is known about half as well as their mean would be."""
    errors, freedoms = zip(*noises, strict=True)
    return float(np.quantile(errors, 0.75)), sum(freedoms) / 2


def _drift(moves: Sequence[float]) -> float:
    """Noise goes both ways and a regression one way, so the cells that went the other way show it.

    A move too large for any drift is a true one, and shows nothing.
    """
    against = [-move for move in moves if -3 * MOST_DRIFT < move <= 0]
    if len(against) < _LEAST_WITNESSES:
        return LEAST_DRIFT
    return min(max(float(np.quantile(against, 0.8)) / _NORMAL_80, LEAST_DRIFT), MOST_DRIFT)


def _kin(margin: Margin) -> tuple[str, ...]:
    cell = margin.other.cell
    return cell.contestant, cell.trace_key, cell.mode, cell.timer


def significant(margins: Sequence[Margin], direction: int, same: Collection[str]) -> list[bool]:
    """Whether each cell became slower (direction 1) or faster (-1), with Holm's correction.

    The margins are new over old; `same` names the libraries whose binaries did not change. Among
    hundreds of cells, some jittery one will by luck get five processes that agree. So a cell is
    taken to be as noisy as most others with the same code and trace, in the other fields.
    """
    moves = [direction * math.log(m.other.cycles / m.subject.cycles) for m in margins]
    timed = [n for n, m in enumerate(margins) if m.sign or m.subject.figure.processes]
    noises = {n: _noise(margins[n]) for n in timed}
    usual = {
        kin: _usual([noises[n] for n in own])
        for kin, own in grouped(timed, lambda n: _kin(margins[n])).items()
    }
    chances = [float(move <= 0) for move in moves]  # Counted cycles have no noise.
    for library, own in grouped(timed, lambda n: margins[n].other.library).items():
        drift = _drift([moves[n] for n in own if not margins[n].sign])
        for n in own:
            move = moves[n] - ALLOWANCE * (library in same)
            if move <= 0 or margins[n].sign == ("≤" if direction > 0 else "≥"):
                chances[n] = 1.0
                continue
            error, freedom = map(max, noises[n], usual[_kin(margins[n])])
            total = math.hypot(error, drift)
            freedom = total**4 / (error**4 / freedom + drift**4 / _DRIFT_FREEDOM)
            chances[n] = float(stdtr(freedom, -move / total))
    return holm(chances)
