"""Picks among the generator's kernels by measuring them on the user's trace."""

from collections.abc import Sequence
from dataclasses import dataclass

from fqbench.adapters.roster import Roster
from fqbench.benchmark import bench_in_passing
from fqbench.errors import InputError
from fqbench.fields.model import Field
from fqbench.measure.plan import Comparison, touches
from fqbench.oracle import misfit
from fqbench.traces.model import Trace
from fqgen.kernel import Kernel
from fqreport.schema import FAILED, Figure, Measurement
from fqreport.statistics import ratio

_ADAPTER = "fq"  # The one that enters the generator's kernels as contestants.
_WIDEST_TIE = 1.03  # However wide the intervals.


@dataclass(frozen=True)
class Ranked:
    kernel: Kernel
    figure: Figure
    disturbed: bool


@dataclass(frozen=True)
class Tuning:
    winner: Kernel | None  # None if no candidate gave a figure.
    ranking: Sequence[Ranked]  # Fastest first.
    failures: Sequence[Measurement]
    cpu: str


def tune(
    kernels: Sequence[Kernel],
    field: Field,
    trace: Trace,
    mode: str = "latency",
    variable_time: bool = False,
    progress: bool = False,
) -> Tuning:
    """Measures the kernels that could stand in for the default one: same functions, same types.

    Among those that tie for first place the catalog's order decides, so noise changes nothing.
    """
    if reason := misfit(trace, field):
        raise InputError(f"{trace.name} on {field.name}: {reason}")
    entered = {
        f"{_ADAPTER}/{kernel.name}": kernel
        for kernel in kernels
        if kernel.lanes == 1
        and not kernel.run_time_modulus
        and (variable_time or not kernel.variable_time)
        and (not kernel.focus or touches(trace, kernel.focus))
    }
    wanted = [Comparison("host", field, trace, mode, ())]
    results = bench_in_passing(wanted, Roster(list(entered)), progress=progress)
    ranking = sorted(
        (
            Ranked(entered[each.cell.impl], each.figure, each.status == "disturbed")
            for each in results.measurements
            if each.figure
        ),
        key=lambda each: each.figure.cycles,
    )
    tied = [
        each.kernel
        for each in ranking
        if each.figure.cycles <= _WIDEST_TIE * ranking[0].figure.cycles
        and not ratio(each.figure, ranking[0].figure).different
    ]
    failures = [each for each in results.measurements if each.status in FAILED]
    winner = min(tied, key=kernels.index, default=None)
    return Tuning(winner, ranking, failures, results.header.machine.cpu)
