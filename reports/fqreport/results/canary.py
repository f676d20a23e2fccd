"""The canary: which samples were taken on a quiet core.

It looks at the harness's own loops alone, never at the contestant's time, so it cannot hide a slow
path.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fqcore.records import CANARY_TURNS, CLOCK_CYCLES, Floors

Floats: TypeAlias = NDArray[np.float64]

TOLERANCE = 0.02  # How far from the floor a quiet canary may read.
_BAND = 1.01  # The width of the floor's peak.
_REACH = 1.04  # The peak must hold half of all readings up to this factor above it.
_LEAST_READINGS = 30
_LEAST_TO_OVERTURN = 100  # Readings in the band of a floor that is lower than the known one.
_WINDOW = 9
_RAGGED = 1.04  # Interruptions only add time: a median this far above the window's best is one.
_LEAST_FLOOR = 5.0  # No core does the canary's 48 XORs in fewer cycles.


def read(clock: Floats, canary: Floats) -> tuple[Floats, Floats]:
    """At each reading, a row for each process: ticks per cycle, and the canary's cycles a turn.

    The first is a local median, as a reading may be interrupted. Where most are, the second is
    infinite.
    """
    width = min(_WINDOW, clock.shape[1])
    starts = np.clip(np.arange(clock.shape[1]) - width // 2, 0, clock.shape[1] - width)
    windows = np.sort(clock[:, starts[:, None] + np.arange(width)], axis=2)
    middle = np.maximum(windows[:, :, (width - 1) // 2], 1)
    rate = middle / CLOCK_CYCLES
    canary = canary / rate / CANARY_TURNS
    sound = (middle <= _RAGGED * windows[:, :, 0]) & (canary >= _LEAST_FLOOR)
    return rate, np.where(sound, canary, np.inf)


def find_floor(readings: Floats) -> float | None:
    """The lowest sharp peak of the canary's readings, which is what a quiet core gives.

    A peak with more than a few readings below it is a steady neighbour's, not the floor.
    """
    ordered = np.sort(readings[np.isfinite(readings)])
    first = np.arange(len(ordered))
    in_band = np.searchsorted(ordered, ordered * _BAND, side="right") - first
    below = np.searchsorted(ordered, ordered * (1 - TOLERANCE))
    up_to_reach = np.searchsorted(ordered, ordered * _REACH, side="right")
    sharp = (in_band >= _LEAST_READINGS) & (2 * in_band >= up_to_reach) & (10 * below <= in_band)
    if not sharp.any():
        return None
    nearby = sharp & (ordered <= ordered[sharp][0] * (1 + TOLERANCE))
    start = int(np.argmax(np.where(nearby, in_band, 0)))
    return float(ordered[start + in_band[start] // 2])


def trusted_floor(readings: Floats, known: float, limit: float) -> float | None:
    """The floor that these readings show, unless it is known to be too high. 0 means unknown."""
    found = find_floor(readings)
    if found and limit and found > limit:
        found = None
    if known and (not found or found > known * (1 + TOLERANCE / 2)):
        return known
    return found


def sampled_floor(readings: Floats, known: float, limit: float) -> float | None:
    """Likewise for readings taken between samples, where no second clock vouches for the chain.

    There the chain may be slow while the canary is not: steadily by 3% on Zen 1, and at times by a
    quarter. So only a floor that is far lower, and often read, takes the place of a known one.
    """
    found = trusted_floor(readings, known, limit)
    if not (found and found < known * (1 - TOLERANCE)):
        return found
    often = np.count_nonzero(np.abs(readings / found - 1) <= (_BAND - 1) / 2) >= _LEAST_TO_OVERTURN
    return found if often and found * _REACH < known else known


def traffic_floor(readings: Sequence[float], known: float) -> float:
    """The traffic loop's cycles on a core that does not ration loads and stores. 0 is none."""
    given = [each for each in readings if each]
    found = float(np.median(given)) if given else 0.0
    return min(filter(None, (found, known)), default=0.0)


def lower_floors(a: Floors, b: Floors) -> Floors:
    """Traffic that was read beside a false canary floor says nothing of a quiet core."""
    if not (found := [each for each in (a, b) if each.canary]):
        return Floors()
    canary = min(each.canary for each in found)
    true = (each.traffic for each in found if each.canary <= canary * (1 + TOLERANCE / 2))
    return Floors(canary, min(filter(None, true), default=0.0))


def at_floor(canary: Floats, floor: float | None) -> NDArray[np.bool_]:
    return np.abs(canary / (floor or -1.0) - 1) <= TOLERANCE


def quiet(canary: Floats, floor: float | None) -> NDArray[np.bool_]:
    """For each stretch between two readings, whether both were at the floor."""
    calm = at_floor(canary, floor)
    return calm[:, :-1] & calm[:, 1:]
