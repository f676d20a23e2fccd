"""Measures the sizes from which each method of our array functions pays, on this machine."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from fqbench.adapters.roster import Roster
from fqbench.fields.model import Field
from fqbench.plan.planner import Comparison
from fqbench.run.benchmark import bench_in_passing
from fqbench.syntax.errors import InputError
from fqbench.traces.array_tasks import array_task, parse_array_tasks
from fqcore.records import FAILED, Measurement
from fqgen.arrays.thresholds import AT_SIZE, NEVER, THRESHOLDS, macro, trial_name
from fqreport.analysis.conclusions import Reading
from fqreport.analysis.standings import machine_name

TUNABLE = ("polymul", "matmul")
# The largest size that is tried unless one is given, for fields of up to so many bits.
_LARGEST = {"polymul": {128: 1024, 1024: 256, 8192: 64}, "matmul": {64: 384, 256: 96, 8192: 24}}
_WORTHWHILE = 1.02  # A method must gain so much, or the simpler one stays.


@dataclass(frozen=True)
class Tuned:
    """`lines` are in ASCII, for the terminal and for a comment in the header."""

    thresholds: Mapping[str, int]
    lines: Sequence[str]
    failures: Sequence[Measurement] = ()


def names_tasks(text: str) -> bool:
    return text.strip().lower() in ("arrays", *TUNABLE) or (
        ":" in text and bool(parse_array_tasks(text))
    )


def largest_sizes(text: str, field: Field) -> dict[str, int]:
    """`text` is empty or `arrays`, a task's name, or a task with a size."""
    bits, name = (field.order - 1).bit_length(), text.strip().lower()
    usual = {
        task: next(n for most, n in sizes.items() if bits <= most)
        for task, sizes in _LARGEST.items()
    }
    if name in ("", "arrays", *TUNABLE):
        return {task: size for task, size in usual.items() if name == task or name not in TUNABLE}
    tasks = parse_array_tasks(text) if ":" in text else []
    if not tasks or tasks[-1].kind.name not in TUNABLE:
        raise InputError(
            f"with --arrays, --tune measures thresholds, and {text} has none; give polymul, "
            "matmul, one with a largest size such as polymul:512, or nothing for both"
        )
    return {tasks[-1].kind.name: tasks[-1].size}


def _sizes(least: int, largest: int) -> list[int]:
    steps = (k << bits for bits in range(largest.bit_length()) for k in (2, 3))
    return sorted({n for n in (*steps, largest) if least <= n <= largest})


def crossover(ratios: Mapping[int, float]) -> int | None:
    """The size from which to use a method, given its time over the other's at each size.

    It is the one that gains the most over all sizes, so a single stray figure does not decide.
    """
    gains = {
        start: sum(math.log(ratio * _WORTHWHILE) for n, ratio in ratios.items() if n >= start)
        for start in ratios
    }
    best = min(gains, key=gains.__getitem__, default=None)
    return best if best is not None and gains[best] < 0 else None


def _ratios(measurements: Sequence[Measurement], tried: str) -> Iterator[tuple[int, float]]:
    calm = {
        (m.cell.size, m.cell.impl == tried): reading.cycles
        for m in measurements
        if m.figure and not (reading := Reading.of(m)).disturbed
    }
    for (size, is_tried), cycles in calm.items():
        if is_tried and (size, False) in calm:
            yield size, cycles / calm[size, False]


def tune(
    field: Field, settings: Mapping[str, int], largest: Mapping[str, int], progress: bool = False
) -> Tuned:
    """`settings` are the header's macros. Each method meets the best mix of those before it."""
    found: dict[str, int] = {}
    lines: list[str] = []
    cpu = ""
    for name, threshold in THRESHOLDS.items():
        if macro(name) not in settings or threshold.task not in largest:
            continue
        sizes, guess = _sizes(threshold.least, largest[threshold.task]), settings[macro(name)]
        impls = [f"fq/{trial_name({**found, name: start})}" for start in (AT_SIZE, NEVER)]
        wanted = [
            Comparison("host", field, array_task(threshold.task, n), "latency", ()) for n in sizes
        ]
        ratios: dict[int, float] = {}
        if wanted:
            results = bench_in_passing(wanted, Roster(impls), progress=progress)
            if failures := [each for each in results.measurements if each.status in FAILED]:
                return Tuned(found, lines, failures)
            ratios, cpu = (
                dict(_ratios(results.measurements, impls[0])),
                machine_name(results.header.machine),
            )
        start = crossover(ratios)
        found[name] = start or max(guess, max(ratios, default=0) + 1)
        verdict = (
            f"from {start}"
            if start
            else f"no gain up to {max(ratios)}"
            if ratios
            else "not measured"
        )
        left_out = len(sizes) - len(ratios)
        lines.append(f"  {threshold.task}, {threshold.method}: {verdict}")
        lines[-1] += f" ({left_out} of {len(sizes)} sizes were disturbed)" * bool(left_out)
    return Tuned(found, [f"Thresholds{f', on {cpu}' * bool(cpu)}:", *lines])
