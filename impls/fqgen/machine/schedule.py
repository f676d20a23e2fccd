"""Orders the vector operations of a loop's body, so that independent chains overlap.

A core looks only a few dozen instructions ahead, and compilers emit a chain in one piece. So each
run of plain operations is list-scheduled against a coarse model, and then pinned in that order.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from fqgen.ir.functions import Function
from fqgen.ir.ops import ACROSS_LANES, WORD_OPS, Op, values_in, walk
from fqgen.ir.types import Word
from fqgen.ir.values import Value

# In cycles, near those of Zen and Skylake. Any other operation takes one.
_LATENCIES = {"mul32": 4, "mul": 5, "mac52_low": 4, "mac52_high": 4, "shuffle": 2, "recut": 0}
_LATENCIES |= {"fadd": 3, "fsub": 3, "fmul": 4, "fmadd": 5, "fmsub": 5, "fnmadd": 5}
_ISSUE = 0.4  # The cycles that an instruction takes of the vector pipes.
_LONGEST = 600  # The time to schedule grows with the square, and a longer run has work enough.
_PLAIN = WORD_OPS.keys() | ACROSS_LANES.keys() | {"load", "store"}


def _is_vector(value: Value) -> bool:
    return isinstance(value.type, Word) and value.type.lanes > 1


def _is_instruction(op: Op) -> bool:
    """Any other is put just before its first use: it costs no vector pipe."""
    if op.name == "store":
        return True
    return op.name not in ("load", "convert", "recut", "conceal") and _is_vector(op.results[0])


class _Run:
    """A store stays behind every access before it, and a load behind every store."""

    def __init__(self, ops: Sequence[Op], registers: int, kept: set[int | None]) -> None:
        self.ops, self.registers = ops, registers
        made = {result.id: at for at, op in enumerate(ops) for result in op.results}
        self.reads = [[made[v.id] for v in values_in(op.operands) if v.id in made] for op in ops]
        self.after = [set(reads) for reads in self.reads]
        store: list[int] = []
        loads: list[int] = []
        for at, op in enumerate(ops):
            if op.name == "store":
                self.after[at].update(store, loads)
                store, loads = [at], []
            elif op.name == "load":
                self.after[at].update(store)
                loads.append(at)
        self.uses = Counter(source for reads in self.reads for source in reads)
        self.uses.update(at for key, at in made.items() if key in kept)
        self.height: defaultdict[int, int] = defaultdict(int)
        for at in reversed(range(len(ops))):
            self.height[at] += _LATENCIES.get(ops[at].name, 1)
            for source in self.reads[at]:
                self.height[source] = max(self.height[source], self.height[at])
        self.done: dict[int, float] = {}  # When each result is there.

    def _with_feeders(self, at: int) -> list[int] | None:
        """It, after the free operations that it waits for. None if it waits for more."""
        found: list[int] = []
        for source in sorted(self.after[at] - self.done.keys()):
            more = None if _is_instruction(self.ops[source]) else self._with_feeders(source)
            if more is None:
                return None
            found += more
        return list(dict.fromkeys([*found, at]))

    def _growth(self, group: Sequence[int]) -> int:
        """Of the number of live vectors."""
        reads = Counter(source for at in group for source in self.reads[at])
        dying = [source for source, count in reads.items() if self.uses[source] == count]
        born, dead = (
            sum(any(map(_is_vector, self.ops[at].results)) for at in each)
            for each in (group, dying)
        )
        return born - dead

    def _start(self, group: Sequence[int]) -> float:
        return max(
            (self.done.get(source, 0) for at in group for source in self.reads[at]), default=0
        )

    def ordered(self) -> Iterator[Op]:
        waiting = [at for at, op in enumerate(self.ops) if _is_instruction(op)]
        now, live = 0.0, 0
        while waiting:
            groups = [group for at in waiting if (group := self._with_feeders(at))]
            fitting = [
                each for each in groups if self._growth(each) <= max(0, self.registers - live)
            ]
            # Short of registers, the order as written is the one that frees them.
            group = min(
                fitting or groups[:1],
                key=lambda each: (max(now, self._start(each)), -self.height[each[-1]], each[-1]),
            )
            now, live = max(now, self._start(group)), live + self._growth(group)
            for at in group:
                op = self.ops[at]
                self.done[at] = now + _LATENCIES.get(op.name, 1) * _is_instruction(op)
                self.uses.subtract(self.reads[at])
                yield op
            waiting.remove(group[-1])
            now += _ISSUE
            if op.results:
                yield Op("pin", op.word, (), op.results)
        yield from (op for at, op in enumerate(self.ops) if at not in self.done)


def _block(ops: Sequence[Op], registers: int, in_loop: bool) -> tuple[Op, ...]:
    found: list[Op] = []
    for plain, group in groupby(ops, lambda op: op.name in _PLAIN):
        run = list(group)
        if plain and in_loop and len(run) <= _LONGEST:
            inside = set(map(id, run))
            others = (op for op in walk(ops) if id(op) not in inside)
            found += _Run(
                run, registers, {v.id for op in others for v in values_in(op.operands)}
            ).ordered()
        else:
            found += (replace(op, body=_block(op.body, registers, op.name == "loop")) for op in run)
    return tuple(found)


def scheduled(function: Function) -> Function:
    return replace(function, body=_block(function.body, function.registers, in_loop=False))
