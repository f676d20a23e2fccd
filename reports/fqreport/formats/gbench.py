"""Results as Google Benchmark's JSON, for its compare.py and for dashboards.

Each process is one repetition. Readers take every entry for a time, so a cell that failed, or that
is disturbed and has only an upper bound, is named in the context and is no benchmark.
"""

import json
import statistics
from collections.abc import Callable, Iterator, Sequence

from fqcore.records import FAILED, Results
from fqreport.analysis.conclusions import Reading, own_handicaps
from fqreport.analysis.standings import (
    Contest,
    Standings,
    describe_compiler,
    machine_name,
    run_label,
)
from fqreport.document import remarks
from fqreport.document.layout import View, traits
from fqreport.document.units import CYCLES, Unit

AGGREGATES: dict[str, Callable[[Sequence[float]], float]] = {
    "mean": statistics.fmean,
    "median": statistics.median,
    "stddev": statistics.stdev,
}


def _name(standings: Standings, contest: Contest, reading: Reading) -> str:
    scope = contest.scope
    parts = [contest.field, contest.trace, scope.mode, reading.cell.contestant]
    if scope.target != "host":
        parts.append(f"target:{scope.target}")
    elif scope.timer != "tsc":
        parts.append(f"timer:{scope.timer}")
    if len(standings.results) > 1:
        parts.append(f"run:{run_label(contest.run)}")
    return "/".join(parts)


def _entries(
    view: View, name: str, family: int, reading: Reading, repetitions: bool
) -> Iterator[dict[str, object]]:
    figure = reading.figure
    cycles = figure.processes or (figure.cycles,)
    labels = list(traits(reading))
    labels += [f"handicap: {handicap}" for handicap in view.handicaps(reading.library)]
    labels += own_handicaps(reading.cell)
    labels += remarks.routine(reading.cell)
    if figure.ns is None:
        labels.append(f"{reading.cell.timer} cycles, as nanoseconds at 1 GHz")
    scale = 1.0 if figure.ns is None else figure.ns / figure.cycles

    def entry(suffix: str, value: float, **own: object) -> dict[str, object]:
        return {
            "name": name + suffix,
            "family_index": family,
            "per_family_instance_index": 0,
            "run_name": name,
            "repetitions": len(cycles),
            "threads": 1,
            **own,
            "real_time": value * scale,
            "cpu_time": value * scale,
            "time_unit": "ns",
            "cycles": value,
            **({"size": reading.cell.size} if reading.cell.size else {}),
            **({"label": "; ".join(labels)} if labels else {}),
        }

    def aggregate(kind: str, **counters: float) -> dict[str, object]:
        own = {"run_type": "aggregate", "aggregate_name": kind, "aggregate_unit": "time"}
        return entry(f"_{kind}", AGGREGATES[kind](cycles), **own, iterations=len(cycles)) | counters

    if not repetitions:
        # As an entry of its own, the deviation would be watched for regressions like a time.
        spread = {"cycles_stddev": statistics.stdev(cycles)} if len(cycles) > 1 else {}
        yield aggregate("median", **spread)
        return
    samples = max(1, figure.samples // len(cycles))
    for index, value in enumerate(cycles):
        yield entry("", value, run_type="iteration", repetition_index=index, iterations=samples)
    if len(cycles) > 1:
        yield from map(aggregate, AGGREGATES)


def _document(results: Sequence[Results], repetitions: bool) -> str:
    standings = Standings.of(results)
    view, headers = View(standings), [each.header for each in results]
    named = [(_name(standings, c, r), r) for c in standings.contests for r in c.readings]
    named.sort(key=lambda pair: pair[1].index)
    context = {
        "date": headers[0].started,
        "host_name": "; ".join(machine_name(header.machine) for header in headers),
        "executable": "fqbench",
        "num_cpus": 1,
        "mhz_per_cpu": round(headers[0].machine.ticks_per_second / 1e6),
        "caches": [],
        "library_build_type": "release",
        "json_schema_version": 1,
        "commit": "; ".join(header.commit for header in headers),
        "compiler": "; ".join(describe_compiler(c) for h in headers for c in h.compilers),
        "failed": "; ".join(
            f"{name}: {reading.measurement.status}"
            for name, reading in named
            if reading.measurement.status in FAILED
        ),
        "disturbed": "; ".join(
            f"{name}: {CYCLES.text(reading)} cycles"
            for name, reading in named
            if reading.has_figure and reading.disturbed
        ),
    }
    calm = (pair for pair in named if pair[1].has_figure and not pair[1].disturbed)
    benchmarks = [
        entry
        for family, (name, reading) in enumerate(calm)
        for entry in _entries(view, name, family, reading, repetitions)
    ]
    lines = ",\n".join(map(json.dumps, benchmarks))
    return f'{{"context": {json.dumps(context)},\n"benchmarks": [\n{lines}\n]}}\n'


def render(results: Sequence[Results], all_variants: bool = True, unit: Unit = CYCLES) -> str:
    """Every variant, in nanoseconds with a counter `cycles`."""
    return _document(results, repetitions=True)


def render_aggregates(
    results: Sequence[Results], all_variants: bool = True, unit: Unit = CYCLES
) -> str:
    """One entry for each cell, for readers that take each entry as a benchmark of its own."""
    return _document(results, repetitions=False)
