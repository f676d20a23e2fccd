"""When a cell has had enough processes.

Stopping as soon as an interval looks narrow favours those that are narrow by luck. So a cell is
looked at only a few times, and fqreport/results/statistics.py widens its intervals for that.
"""

from fqcore.records import Measurement
from fqreport.results.estimator import LEAST_PROCESSES
from fqreport.results.statistics import SPLIT

PROCESSES = 5
_LOOKS = (PROCESSES, 9, 14, 20, 30)  # Quiet processes; a cell that is still wide then is shown so.
# Half the interval's width. Code that calls into no library is steady enough to be held to less.
_TIGHT, _TIGHT_IF_SELF_CONTAINED = 0.015, 0.004
# An array task, which varies with where its memory lies, has three looks: one fewer for each of
# these numbers of cycles that a call exceeds.
_COSTLY = (1e6, 1e7)


def processes_wanted(measurement: Measurement, self_contained: bool = False) -> int:
    """How many more quiet ones it needs before the next look; 0 if it is settled."""
    if not (figure := measurement.figure):
        return 0
    if measurement.status == "disturbed":
        return max(LEAST_PROCESSES, PROCESSES - len(figure.processes))
    count = len(figure.processes)
    # Of so few processes the interval ignores the extremes, which may be a second mode.
    split = count < _LOOKS[1] and max(figure.processes) > min(figure.processes) * (1 + SPLIT)
    is_array = measurement.cell.category == "array"
    tight = _TIGHT_IF_SELF_CONTAINED if self_contained and not is_array else _TIGHT
    looks = _LOOKS[: 1 + sum(figure.cycles < each for each in _COSTLY)] if is_array else _LOOKS
    if count < PROCESSES or split or figure.cycles_hi > figure.cycles * (1 + tight):
        return next((look - count for look in looks if look > count), 0)
    return 0
