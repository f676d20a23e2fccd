"""Results as Google Benchmark's JSON, for its compare.py and for dashboards.

Each process is one repetition. A cell without a figure is named in the context and is no benchmark.
"""

import json
import statistics
from collections.abc import Callable, Iterator, Sequence

from fqreport.layout import View, traits
from fqreport.schema import FAILED, Results
from fqreport.sections.setup import describe_compiler
from fqreport.standings import Contest, Reading, Standings, run_label
from fqreport.units import CYCLES, Unit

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


def _entries(view: View, name: str, family: int, reading: Reading) -> Iterator[dict[str, object]]:
    figure = reading.figure
    cycles = figure.processes or (figure.cycles,)
    labels = [*traits(reading), *(["disturbed"] if reading.disturbed else [])]
    labels += [f"handicap: {handicap}" for handicap in view.handicaps(reading.library)]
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
            **({"label": "; ".join(labels)} if labels else {}),
        }

    samples = max(1, figure.samples // len(cycles))
    for index, value in enumerate(cycles):
        yield entry("", value, run_type="iteration", repetition_index=index, iterations=samples)
    for aggregate, function in AGGREGATES.items() if len(cycles) > 1 else ():
        yield entry(
            f"_{aggregate}",
            function(cycles),
            run_type="aggregate",
            aggregate_name=aggregate,
            aggregate_unit="time",
            iterations=len(cycles),
        )


def render(results: Sequence[Results], all_variants: bool = True, unit: Unit = CYCLES) -> str:
    """Every variant, in nanoseconds with a counter `cycles`."""
    standings = Standings.of(results)
    view, headers = View(standings), [each.header for each in results]
    named = [(_name(standings, c, r), r) for c in standings.contests for r in c.readings]
    named.sort(key=lambda pair: pair[1].index)
    context = {
        "date": headers[0].started,
        "host_name": "; ".join(header.machine.cpu for header in headers),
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
    }
    benchmarks = [
        entry
        for family, (name, reading) in enumerate(pair for pair in named if pair[1].has_figure)
        for entry in _entries(view, name, family, reading)
    ]
    lines = ",\n".join(map(json.dumps, benchmarks))
    return f'{{"context": {json.dumps(context)},\n"benchmarks": [\n{lines}\n]}}\n'
