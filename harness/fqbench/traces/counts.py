"""The operation count of a trace, in the notation of the curve literature."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from fqbench.traces.model import Invoke, Ladder, Op, Repeat, Schedule, Statement, Trace
from fqbench.traces.recoders import recode
from fqcore.operations import OPERATIONS

_SAMPLED_SCALARS = 16


def _executed(trace: Trace, scalars: Sequence[int]) -> Iterator[tuple[Op, float]]:
    """Each operation of a round, and how often it runs."""
    rng, samples = random.Random(0), [scalars]
    if trace.scalars and not scalars:
        samples = [
            [rng.getrandbits(each.bits) for each in trace.scalars] for _ in range(_SAMPLED_SCALARS)
        ]
    values = {
        each.name: [each.clamp(sample[i]) for sample in samples]
        for i, each in enumerate(trace.scalars)
    }

    def weighted(statements: Sequence[Statement], times: float) -> Iterator[tuple[Op, float]]:
        for statement in statements:
            if isinstance(statement, Op):
                yield statement, times
            elif isinstance(statement, Invoke):
                yield from weighted(statement.function.body, times)
            elif isinstance(statement, Repeat):
                yield from weighted(statement.body, times * statement.count)
            elif isinstance(statement, Ladder):
                yield from weighted(statement.body, times * statement.bits)
            elif isinstance(statement, Schedule):
                steps = (s for value in values[statement.scalar] for s in recode(statement, value))
                for case, runs in Counter(step[0] for step in steps).items():
                    yield from weighted(statement.cases[case], times * runs / len(samples))

    return weighted((*trace.body, *trace.feed), 1.0)


def count_operations(trace: Trace, scalars: Sequence[int] = ()) -> dict[str, float]:
    """I, M, S, C and A of one round, feed included. C is a product by a constant.

    `scalars` are values of trace.scalars, not yet clamped. Without them a schedule is averaged over
    a fixed sample.
    """
    constants = {constant.name for constant in trace.constants}
    totals = dict.fromkeys("IMSCA", 0.0)
    for op, times in _executed(trace, scalars):
        by_constant = op.kind == "mul" and not constants.isdisjoint(op.operands)
        if letter := "C" if by_constant else OPERATIONS[op.kind].letter:
            totals[letter] += times
    return totals


def full_constant_products(trace: Trace, scalars: Sequence[int] = ()) -> float:
    """Those of C that cost a whole product, their constant being no integer below 2^32."""
    large = {each.name for each in trace.constants if abs(each.value) >> 32 or each.divisor != 1}
    return sum(
        times
        for op, times in _executed(trace, scalars)
        if op.kind == "mul" and not large.isdisjoint(op.operands)
    )


def format_counts(counts: Mapping[str, float]) -> str:
    """Such as `1I + 22M + 3S + 30A`."""
    return " + ".join(f"{round(n)}{letter}" for letter, n in counts.items() if round(n))
