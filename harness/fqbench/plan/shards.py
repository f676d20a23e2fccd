"""Splits a run into parts of about equal time. Every machine must find the same split."""

import re
from collections.abc import Sequence
from itertools import accumulate

from fqbench.plan.planner import Comparison
from fqbench.syntax.errors import InputError
from fqbench.traces.array_tasks import ArrayTask
from fqbench.traces.counts import count_operations
from fqbench.traces.model import walk

_MOST_SHARDS = 10_000


def parse_shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*([0-9]{1,5})\s*/\s*([0-9]{1,5})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]) <= _MOST_SHARDS:
        raise InputError(f"--shard {text}: write I/N, with I from 1 to N, as in 2/4")
    return int(match[1]), int(match[2])


def _seconds(comparison: Comparison) -> float:
    """A rough cost from the field and the trace alone: compiling, then checking and timing."""
    field, trace = comparison.field, comparison.trace
    if isinstance(trace, ArrayTask):  # Its sizes share their code.
        terms = trace.size if trace.kind.shape == "matrix" else 4 * trace.size.bit_length()
        return 0.5 + 5e-7 * field.words * trace.lengths["a"] * terms
    counts = count_operations(trace)
    products = counts.get("M", 0) + counts.get("S", 0) + 30 * counts.get("I", 0)
    lines = sum(1 for _ in walk(trace.body))
    each_product = 20e-6 * field.words * (1 if field.kind == "prime" else 2)
    seconds = 0.2 + 0.02 * field.words + 0.02 * lines + each_product * products
    return seconds * (1.5 if comparison.mode == "throughput" else 1)


def select_shard(wanted: Sequence[Comparison], number: int, count: int) -> list[Comparison]:
    """Part `number` of `count`, from 1. All contestants of a field, trace and mode stay together.

    A field's comparisons are neighbours, so that few kernels are compiled in two parts.
    """
    fields: dict[object, dict[object, list[Comparison]]] = {}
    for each in wanted:
        same_field = fields.setdefault((each.target, each.field), {})
        same_field.setdefault((each.trace.digest, each.mode), []).append(each)
    groups = [group for same_field in fields.values() for group in same_field.values()]
    costs = [_seconds(group[0]) * len(group) for group in groups]
    total = sum(costs)
    return [
        each
        for group, cost, end in zip(groups, costs, accumulate(costs), strict=True)
        if int((end - cost / 2) / total * count) == number - 1
        for each in group
    ]
