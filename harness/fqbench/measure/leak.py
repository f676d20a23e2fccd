"""A fixed-against-random timing test, after dudect (Reparaz, Balasch and Verbauwhede, 2017).

Runs on one fixed row of operands are mixed at random with runs on fresh rows. If Welch's t tells
their times apart, the time depends on the operands. Passing proves nothing beyond these operands on
this processor.
"""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from fqbench.plan.planner import Comparison, Planner
from fqbench.system.cores import reserve_core
from fqbench.system.progress import Progress
from fqbench.targets.base import Job
from fqbench.targets.host import Host, Sampling
from fqbench.traces.operands import Operands
from fqbench.verify.checks import Ready
from fqbench.verify.prepare import make_plan, verified
from fqcore.records import Cell, Failure, Leak

THRESHOLD = 10.0  # Chance alone stays far below it, however many crops are tried.
_CROPS = (0.25, 0.5, 0.75, 0.9, 0.99)  # Interruptions only add time, so the tail is cut.
_WARM_UP = 0.05
_OPERATIONS = 4_000_000  # Bounds the samples of a long trace.


def welch_t(times: Sequence[float], is_fixed: Sequence[bool]) -> float:
    """The statistic of largest size over several crops of the slowest runs."""
    values, fixed = np.asarray(times, dtype=float), np.asarray(is_fixed)
    found = [0.0]
    for limit in np.quantile(values, _CROPS):
        # Clipping, unlike dropping, keeps a class that lies wholly above the limit.
        clipped = np.minimum(values, limit)
        a, b = clipped[fixed], clipped[~fixed]
        if min(len(a), len(b)) > 1:
            # A twelfth of a tick squared is the clock's own rounding.
            error = np.sqrt((a.var(ddof=1) + 1 / 12) / len(a) + (b.var(ddof=1) + 1 / 12) / len(b))
            found.append(float((a.mean() - b.mean()) / error))
    return max(found, key=abs)


def _test(
    ready: Ready, host: Host, cpu: int, samples: int, source: random.Random
) -> Leak | Failure:
    task, stream, cell = ready.task, ready.entry.stream, ready.entry.cell
    samples = min(samples, max(1000, _OPERATIONS // (stream.operations * task.width)))
    usual = stream.draw(source)
    ones = Operands((1,) * len(usual.elements), (1,) * len(usual.scalars))
    jobs, classes = [], []
    for fixed in (usual, ones):  # A typical row shows branches, a small one shows short cuts.
        is_fixed = [source.random() < 0.5 for _ in range(samples // 2)]
        rows = [fixed if x else stream.draw(source) for x in is_fixed for _ in range(task.width)]
        starts = task.starts(rows)
        jobs.append(Job("each", task.unit_field, task.program, task.constants, starts, 0))
        classes.append(is_fixed)
    statistics: list[float] = []
    outcomes = host.run(ready.unit, ready.binary, jobs, Sampling((cpu,)))
    for outcome, is_fixed in zip(outcomes, classes, strict=True):
        if not outcome.sampled:
            return outcome.failure or Failure("crashed", "it returned no times")
        skipped = int(_WARM_UP * len(is_fixed))
        statistics.append(welch_t(outcome.sampled.ticks[skipped:], is_fixed[skipped:]))
    t = max(statistics, key=abs)
    leaks = abs(t) > THRESHOLD
    return Leak(
        cell.field, cell.trace, cell.impl, cell.build, round(t, 2), samples, leaks, cell.field_key
    )


def leak_tests(
    wanted: Sequence[Comparison], planner: Planner, host: Host, samples: int, progress: Progress
) -> Iterator[tuple[Cell, Leak | Failure]]:
    """Only an implementation that gives right answers is tested."""
    plan = make_plan(planner, wanted, {"host": host}, progress)
    checked = dict(verified(host, plan, progress))
    source = random.Random(planner.seed)
    progress.begin("testing", len(plan))
    with reserve_core() as cores:
        for entry in plan:
            state = checked.get(entry, Failure("unsupported", entry.lack))
            if isinstance(state, Ready):
                yield entry.cell, _test(state, host, cores.home, samples, source)
            else:
                yield entry.cell, state
            progress.advance()
