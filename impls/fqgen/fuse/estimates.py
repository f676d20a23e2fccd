"""A quick guess at the cycles of straight vector code, to rank the ways of writing it."""

from collections.abc import Sequence

from fqgen.ir.ops import Op, values_in
from fqgen.ir.values import Words

_LATENCIES = {"mul32": 4, "mac52_low": 4, "mac52_high": 4, "shuffle": 3}
_RATE = 3


def needed(ops: Sequence[Op], results: Words) -> list[Op]:
    """Those that the results depend on, less the constants."""
    live, kept = {each.id for each in results}, []
    for op in reversed(ops):
        if op.results and op.results[0].id in live and op.name != "gather":
            kept.append(op)
            live.update(each.id for each in values_in(op.operands))
    return kept[::-1]


def cycles(ops: Sequence[Op], results: Words) -> float:
    """A core overlaps the longest path with the other work, but not wholly."""
    ready: dict[int | None, int] = {}
    for op in (kept := needed(ops, results)):
        start = max((ready.get(each.id, 0) for each in values_in(op.operands)), default=0)
        ready[op.results[0].id] = start + _LATENCIES.get(op.name, 1)
    shorter, longer = sorted((len(kept) / _RATE, max(ready.values(), default=0)))
    return longer + shorter / 2
