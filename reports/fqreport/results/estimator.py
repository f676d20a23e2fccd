"""From raw samples to figures. Nothing derived is stored, so old files gain from a better one."""

import dataclasses
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median, median_low

import numpy as np

from fqcore.records import Cell, Figure, Header, Measurement, Recording, Results, Round
from fqreport.results import canary
from fqreport.results.canary import Floats
from fqreport.results.statistics import interval

COUNTED_TIMERS = ("simulated", "modelled")
LEAST_PROCESSES = 3  # Quiet ones, for `ok`.
_TRIMMED = 5  # The fewest processes whose trimmed mean leaves out an odd one.
_STRAY = 1.05
_LEAST_SAMPLES = 5  # Quiet ones in a process.
_LEAST_LONG_SAMPLES = 3  # Of each slice: the fewest whose middle leaves out an interrupted one.
_LONGEST_VOUCHED = 1_000_000  # Cycles between two canaries.
_UNSEEN_SPREAD = 1.05  # What the processes that a cell did not get might add to its bound.
_LEAST_CYCLES = 1e-3  # Keeps a logarithm finite when the overhead outweighs the sample.


@dataclass(frozen=True)
class _Process:
    """One round's cycles for a run of the trace."""

    when_quiet: float | None
    median: float
    ticks: float  # Of all its samples, quiet or not.
    ticks_per_cycle: float
    samples: int
    quiet_samples: int
    uncut: bool


def _quantile(ordered: Floats, fraction: float) -> Floats:
    """Of the finite values along the second axis."""
    place = np.maximum(np.isfinite(ordered).sum(axis=1, keepdims=True) - 1, 0) * fraction
    below, above = (
        np.take_along_axis(ordered, end(place).astype(int), axis=1) for end in (np.floor, np.ceil)
    )
    return np.asarray((below + above)[:, 0] / 2)


def _middle(ordered: Floats) -> Floats:
    """The mean of the middle half of the finite values along the second axis.

    Some loops settle into one of two rhythms a few percent apart, anew in each sample. A median
    would pick one, and five processes that picked the same would look exact.
    """
    count = np.isfinite(ordered).sum(axis=1, keepdims=True)
    rank, cut = np.arange(ordered.shape[1])[:, None], (count + 1) // 4
    inside = (rank >= cut) & (rank < count - cut)
    return np.asarray(ordered.sum(axis=1, where=inside) / np.maximum(inside.sum(axis=1), 1))


class _Batch:
    """Rounds of one shape, as arrays."""

    def __init__(self, members: list[tuple[int, Round]]) -> None:
        self.cells, self.rounds = zip(*members, strict=True)
        self.rate, self.canary = canary.read(
            np.array([each.clock for each in self.rounds], dtype=np.float64),
            np.array([each.canary for each in self.rounds], dtype=np.float64),
        )

    def processes(self, floor: float | None, traffic_limit: float) -> list[_Process]:
        slices = self.rounds[0].slices
        shape = (len(self.rounds), -1, slices)
        ticks = np.array([each.ticks for each in self.rounds], dtype=np.float64)
        ticks -= np.array([[each.overhead / slices] for each in self.rounds])
        cycles = (2 * ticks / (self.rate[:, :-1] + self.rate[:, 1:])).reshape(shape)
        quiet = canary.quiet(self.canary, floor).reshape(shape)
        quiet[[each.traffic > traffic_limit for each in self.rounds]] = False
        runs = np.array([each.runs for each in self.rounds])

        def total(per_slice: Floats) -> list[float]:
            return list(np.maximum(per_slice.sum(axis=1) / runs, _LEAST_CYCLES).tolist())

        uncut = cycles.min(axis=1) > _LONGEST_VOUCHED
        kept = quiet.sum(axis=1).min(axis=1)
        least = _LEAST_SAMPLES if slices == 1 and not uncut.all() else _LEAST_LONG_SAMPLES
        calm = np.sort(np.where(quiet, cycles, np.inf), axis=1)
        when_quiet = total(np.where(uncut, _quantile(calm, 0.1), _middle(calm)))
        every = np.sort(cycles, axis=1)
        columns = zip(
            [
                value if count >= least else None
                for value, count in zip(when_quiet, kept, strict=True)
            ],
            total(_quantile(every, 0.5)),
            total(_middle(np.sort(ticks.reshape(shape), axis=1))),
            np.median(self.rate, axis=1).tolist(),
            [cycles.shape[1]] * len(runs),
            kept.tolist(),
            uncut.any(axis=1).tolist(),
            strict=True,
        )
        return [_Process(*column) for column in columns]


def _extras(rounds: Sequence[Round]) -> dict[str, float]:
    names = {name for each in rounds for name in each.extras}
    return {
        name: median(each.extras[name] for each in rounds if name in each.extras)
        for name in sorted(names)
    }


def _counted(cell: Cell, rounds: Sequence[Round]) -> Measurement:
    cycles = [(ticks - each.overhead) / each.runs for each in rounds for ticks in each.ticks]
    figure = Figure(
        fmean(cycles), min(cycles), max(cycles), None, None, (), len(cycles), _extras(rounds)
    )
    if cell.constant_time and min(cycles) < max(cycles):
        note = "declared constant-time, but its count depends on the data"
        cell = dataclasses.replace(cell, constant_time=False, notes=(*cell.notes, note))
    return Measurement(cell, "ok", figure)


def _calm(processes: Sequence[_Process]) -> list[_Process]:
    """Those that met a quiet core. Too few to be trimmed must also agree with each other."""
    quiet = [(each.when_quiet, each) for each in processes if each.when_quiet]
    if not LEAST_PROCESSES <= len(quiet) < _TRIMMED:
        return [each for _, each in quiet]
    limit = _STRAY * median_low(cycles for cycles, _ in quiet)
    return [each for cycles, each in quiet if cycles <= limit]


def _bound(processes: Sequence[_Process], fastest: float) -> tuple[list[float], float]:
    """What each process cannot have exceeded on a quiet core, and the same for their figure.

    Noise only adds ticks, but it slows the clock chain too. So a disturbed process is converted at
    the `fastest` clock of the run, not at its own.
    """
    values = [each.when_quiet or each.ticks / fastest for each in processes]
    if len(values) < _TRIMMED:
        return values, max(values) * _UNSEEN_SPREAD
    return values, min(interval(values)[2], max(values) * _UNSEEN_SPREAD)


def _timed(
    cell: Cell,
    rounds: Sequence[Round],
    processes: Sequence[_Process],
    header: Header,
    fastest: float,
) -> Measurement:
    calm, extras = _calm(processes), _extras(rounds)
    result, notes = Measurement(cell, "ok"), []
    samples = sum(each.samples for each in processes)
    if cell.timer != "tsc":
        values = [each.median for each in processes]
        cycles, lo, hi = interval(values)
    elif len(calm) >= LEAST_PROCESSES:
        processes, values = calm, [each.when_quiet for each in calm if each.when_quiet]
        samples = sum(each.quiet_samples for each in calm)
        cycles, lo, hi = interval(values)
        if any(each.uncut for each in calm):
            notes.append(
                "a call is too long to rule out other load, so this is the 10th percentile"
            )
    else:
        message = f"{len(calm)} of {len(processes)} processes met a quiet core and agree"
        result = Measurement(cell, "disturbed", message=message)
        values, cycles = _bound(processes, fastest)
        lo, hi = 0.0, cycles
    if extras.pop("shared_code", 0):
        notes.append("its code pages could not be copied, so its interval may be too narrow")
    if notes:
        cell = dataclasses.replace(cell, notes=(*cell.notes, *notes))
    ticks = cycles * median(each.ticks_per_cycle for each in processes)
    rate = header.machine.ticks_per_second
    ns = ticks / rate * 1e9 if rate else None
    figure = Figure(cycles, lo, hi, ticks, ns, tuple(values), samples, extras)
    return dataclasses.replace(result, cell=cell, figure=figure)


def estimate(recording: Recording, path: str = "") -> Results:
    header = recording.header
    shapes: dict[tuple[int, int], list[tuple[int, Round]]] = defaultdict(list)
    for index, rounds in recording.rounds.items():
        if recording.cells[index].timer not in COUNTED_TIMERS:
            for each in rounds:
                shapes[len(each.ticks), each.slices].append((index, each))
    batches = [_Batch(members) for members in shapes.values()]
    readings = np.concatenate([np.empty(0), *(batch.canary.ravel() for batch in batches)])
    floor = canary.sampled_floor(readings, header.known_floor, header.floor_limit)
    traffics = [each.traffic for batch in batches for each in batch.rounds]
    traffic = canary.traffic_floor(traffics, header.known_traffic)
    limit = traffic * (1 + header.traffic_tolerance)
    # Each rate is a median of readings that noise can only lengthen, so the least can be trusted.
    fastest = min((float(batch.rate.min()) for batch in batches), default=1.0)
    processes: dict[int, list[_Process]] = defaultdict(list)
    for batch in batches:
        for index, process in zip(batch.cells, batch.processes(floor, limit), strict=True):
            processes[index].append(process)

    measurements, unmeasured = [], []
    for index, cell in enumerate(recording.cells):
        if failure := recording.failures.get(index):
            measurements.append(
                Measurement(cell, failure.status, None, failure.message, failure.reproduce)
            )
        elif not (rounds := recording.rounds.get(index, [])):
            unmeasured.append(cell)
        elif cell.timer in COUNTED_TIMERS:
            measurements.append(_counted(cell, rounds))
        else:
            measurements.append(_timed(cell, rounds, processes[index], header, fastest))
    return Results(
        header,
        tuple(measurements),
        tuple(unmeasured),
        floor,
        tuple(recording.warnings),
        path,
        tuple(recording.leaks),
        traffic,
        tuple(recording.proofs),
    )
