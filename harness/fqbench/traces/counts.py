"""The operation count of a trace, in the notation of the curve literature."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence

from fqbench.traces.model import Ladder, Op, Repeat, Schedule, Statement, Trace
from fqbench.traces.recoders import recode

_LETTERS = {
    "inv": "I", "inv0": "I",
    "mul": "M", "mul_wide": "M",
    "sqr": "S", "sqr_wide": "S",
    "mul_base": "C",
    "add": "A", "sub": "A", "neg": "A", "add_wide": "A",
}  # fmt: skip
_SAMPLED_SCALARS = 16


def count_operations(trace: Trace, scalars: Sequence[int] = ()) -> dict[str, float]:
    """I, M, S, C and A of one round, feed included. C is a product by a constant.

    `scalars` are values of trace.scalars, not yet clamped. Without them a schedule is averaged over
    a fixed sample.
    """
    rng, samples = random.Random(0), [scalars]
    if trace.scalars and not scalars:
        samples = [
            [rng.getrandbits(each.bits) for each in trace.scalars] for _ in range(_SAMPLED_SCALARS)
        ]
    constants = {constant.name for constant in trace.constants}
    values = {
        each.name: [each.clamp(sample[i]) for sample in samples]
        for i, each in enumerate(trace.scalars)
    }

    def count(statements: Sequence[Statement], times: float) -> None:
        for statement in statements:
            if isinstance(statement, Op):
                by_constant = statement.kind == "mul" and not constants.isdisjoint(
                    statement.operands
                )
                if letter := "C" if by_constant else _LETTERS.get(statement.kind):
                    totals[letter] += times
            elif isinstance(statement, Repeat):
                count(statement.body, times * statement.count)
            elif isinstance(statement, Ladder):
                count(statement.body, times * statement.bits)
            elif isinstance(statement, Schedule):
                steps = (s for value in values[statement.scalar] for s in recode(statement, value))
                for case, runs in Counter(step[0] for step in steps).items():
                    count(statement.cases[case], times * runs / len(samples))

    totals = dict.fromkeys("IMSCA", 0.0)
    count((*trace.body, *trace.feed), 1.0)
    return totals


def format_counts(counts: Mapping[str, float]) -> str:
    """Such as `1I + 22M + 3S + 30A`."""
    return " + ".join(f"{round(n)}{letter}" for letter, n in counts.items() if round(n))
