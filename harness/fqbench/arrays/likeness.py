"""Finds the array task that a trace computes, by running both on random operands.

Names only suggest which input is which element, and the outputs may come in any order.
"""

import math
import random
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from fqbench.arrays.judge import Judge
from fqbench.arrays.operands import given
from fqbench.fields.model import Field
from fqbench.fields.reader import parse_field
from fqbench.oracle import DivisionByZero, Oracle, misfit
from fqbench.oracle.meaning import arithmetic_of
from fqbench.traces.array_tasks import ArrayTask, array_task
from fqbench.traces.model import Trace
from fqbench.traces.operands import Operands
from fqcore.tasks import TASKS, TRANSFORMS

_LEAST_BITS = 8  # In a smaller field, too many functions coincide.
_CERTAINTY_BITS = 48

_Rows = Sequence[Sequence[int]]


def _candidates(inputs: int, outputs: int, field: Field) -> Iterator[ArrayTask]:
    for kind in TASKS.values():
        length = (inputs - ("s" in kind.operands)) // len(kind.operands.rstrip("s"))
        size = math.isqrt(max(length, 0)) if kind.shape == "matrix" else length
        if size < 2 or (kind.name in TRANSFORMS and (size < 4 or size & size - 1)):
            continue
        task = array_task(kind.name, size)
        fits = sum(task.lengths.values()) - outputs == inputs and task.lengths["c"] == outputs
        if fits and not misfit(task, field):
            yield task


def _layouts(names: Sequence[str]) -> set[tuple[int, ...]]:
    """Orders of the inputs that may be a, b, s: as declared, by name, or taking turns."""

    def natural(place: int) -> list[tuple[str, int]]:
        return [(text, int(n or 0)) for text, n in re.findall(r"(\D*)(\d*)", names[place])]

    declared = list(range(len(names)))
    found = set()
    for order in (declared, sorted(declared, key=natural)):
        half = len(order) // 2
        for lone in (0, half, len(order) - 1) if len(order) % 2 else (len(order),):
            rest, s = order[:lone] + order[lone + 1 :], order[lone : lone + 1]
            for a, b in ((rest[:half], rest[half:]), (rest[::2], rest[1::2])):
                found |= {(*a, *b, *s), (*b, *a, *s)}
        found.add(tuple(order))
    return found


def _same(first: _Rows, second: _Rows) -> bool:
    """Whether they have the same columns, in any order."""
    return sorted(zip(*first, strict=True)) == sorted(zip(*second, strict=True))


def _computes(task: ArrayTask, field: Field, rows: _Rows, outputs: _Rows) -> bool:
    judge, wanted = Judge(task, field), set(outputs[0])
    if not all(each in wanted for each in judge.by_definition(given(field, rows[0]))):
        return False
    return _same([list(judge.by_definition(given(field, row))) for row in rows], outputs)


def _is_butterflies(field: Field, rows: _Rows, outputs: _Rows) -> bool:
    """x ± w·y, for 2h values and then h twiddle factors."""
    arithmetic, half = arithmetic_of(field), len(rows[0]) // 3

    def results(row: Sequence[int], xs: slice, ys: slice) -> list[int]:
        values = list(map(arithmetic.enter, row))
        terms = list(map(arithmetic.mul, values[ys], values[2 * half :]))
        both = (map(sign, values[xs], terms) for sign in (arithmetic.add, arithmetic.sub))
        return [arithmetic.leave(each) for part in both for each in part]

    apart, adjacent = (slice(half), slice(half, None)), (slice(0, None, 2), slice(1, None, 2))
    return any(_same([results(row, *way) for row in rows], outputs) for way in (apart, adjacent))


@lru_cache(maxsize=256)
def pointer_to_task(trace: Trace, field: Field) -> str | None:
    """A note for the cells of a trace that libraries have a routine for."""
    read = [place for place, each in enumerate(trace.inputs) if not each.feed_only]
    count = len(trace.outputs)
    tasks = list(_candidates(len(read), count, field))
    is_pass = count >= 4 and not count & count - 1 and 2 * len(read) == 3 * count
    probe = field if field.bits >= _LEAST_BITS else parse_field("goldilocks")
    if trace.afresh or not (tasks or is_pass) or misfit(trace, probe):
        return None
    source, oracle = random.Random(0), Oracle(trace, probe)
    drawn = [
        tuple(source.randrange(1, probe.order) for _ in trace.inputs)
        for _ in range(1 + _CERTAINTY_BITS // probe.bits)
    ]
    try:
        outputs = [oracle.outputs(Operands(row)) for row in drawn]
    except DivisionByZero:
        return None
    layouts = _layouts([trace.inputs[place].name for place in read])
    arranged = [[[row[read[i]] for i in layout] for row in drawn] for layout in sorted(layouts)]
    advice = "libraries may have a faster routine for that: see --trace"
    for task in tasks:
        if any(_computes(task, probe, rows, outputs) for rows in arranged):
            return f"this trace computes an array task, and {advice} {task.name}"
    if is_pass and any(_is_butterflies(probe, rows, outputs) for rows in arranged):
        whole = array_task("ntt", count)
        if not misfit(whole, field):
            return f"this trace is one pass of an NTT, and {advice} {whole.name}"
    return None
