"""Orders the vector operations of a loop's body, so that independent chains overlap.

A core looks only a few dozen instructions ahead, and compilers emit a chain in one piece. So each
run of plain operations is list-scheduled against a coarse model, and then pinned in that order.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from fqgen.ir.functions import Function
from fqgen.ir.ops import ACROSS_LANES, WORD_OPS, Op, Operand, values_in, walk
from fqgen.ir.places import Place
from fqgen.ir.types import Word
from fqgen.ir.values import Value

# In cycles, near those of Zen and Skylake. Any other operation takes one.
_PRODUCTS = {"mul32": 4, "mul": 5, "mac52_low": 4, "mac52_high": 4}
_PRODUCTS |= {"fmul": 4, "fmadd": 5, "fmsub": 5, "fnmadd": 5}
_LATENCIES = {**_PRODUCTS, "fadd": 3, "fsub": 3, "shuffle": 2, "recut": 0}
_ISSUE, _PRODUCT_ISSUE = 0.5, 1  # From one instruction to the next, and from one product.
_HASTE = 0.2  # The cycles of critical path that one place in the written order is worth.
_MOST_INVARIANTS = 5  # Any more are read from memory.
_LONGEST = 600  # The time to schedule grows with the square, and a longer run has work enough.
_PLAIN = WORD_OPS.keys() | ACROSS_LANES.keys() | {"load", "store"}


def _is_vector(value: Value) -> bool:
    return isinstance(value.type, Word) and value.type.lanes > 1


def _is_instruction(op: Op) -> bool:
    """Any other is put just before its first use: it costs no vector pipe."""
    if op.name == "store":
        return True
    return op.name not in ("load", "convert", "recut") and _is_vector(op.results[0])


def _is_carried(op: Op) -> bool:
    """A local vector stays in its register from one turn of the loop to the next."""
    place = op.operands[0]
    moved = op.results or op.operands[1:]
    return (
        isinstance(place, Place)
        and place.storage.role == "local"
        and all(map(_is_vector, values_in(moved)))
    )


class _Run:
    """Only accesses to the very same place keep their order.

    So where two places may overlap, what is stored to one must depend on what is loaded from the
    other, as in an elementwise routine.
    """

    def __init__(self, ops: Sequence[Op], registers: int, kept: Collection[int | None]) -> None:
        self.ops = ops
        made = {result.id: at for at, op in enumerate(ops) for result in op.results}
        self.reads = [[made[v.id] for v in values_in(op.operands) if v.id in made] for op in ops]
        self.after = [set(reads) for reads in self.reads]
        accesses: defaultdict[Operand, list[int]] = defaultdict(list)
        for at, op in enumerate(ops):
            if op.name in ("load", "store"):
                earlier = accesses[op.operands[0]]
                self.after[at].update(k for k in earlier if "store" in (op.name, ops[k].name))
                earlier.append(at)
        self.uses = Counter(source for reads in self.reads for source in reads)
        self.uses.update(at for key, at in made.items() if key in kept)
        self.height: defaultdict[int, int] = defaultdict(int)
        for at in reversed(range(len(ops))):
            self.height[at] += _LATENCIES.get(ops[at].name, 1)
            for source in self.reads[at]:
                self.height[source] = max(self.height[source], self.height[at])
        self.done: dict[int, float] = {}  # When each result is there.
        computed = (op for op in ops if op.results and _is_instruction(op))
        read = (each for op in computed for each in values_in(op.operands))
        invariants = {each.id or each.max for each in read if each.id not in made}
        carried = sum(op.name == "load" and _is_carried(op) for op in ops)
        self.free = registers - min(_MOST_INVARIANTS, len(invariants)) - carried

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
        """Of the number of registers in use."""
        ops, reads = self.ops, Counter(source for at in group for source in self.reads[at])
        dying = (ops[source] for source, count in reads.items() if self.uses[source] == count)
        born = (ops[at] for at in group if (ops[at].name == "store") == _is_carried(ops[at]))
        return sum(all(map(_is_vector, op.results)) for op in born) - sum(
            _is_vector(op.results[0]) for op in dying
        )

    def _start(self, group: Sequence[int], now: float, multiplier: float) -> float:
        sources = (self.done.get(source, 0) for at in group for source in self.reads[at])
        return max(now, multiplier * (self.ops[group[-1]].name in _PRODUCTS), *sources)

    def ordered(self) -> Iterator[Op]:
        waiting = [at for at, op in enumerate(self.ops) if _is_instruction(op)]
        now = multiplier = 0.0  # When the next instruction can start, and the next product.
        while waiting:
            groups = [group for at in waiting if (group := self._with_feeders(at))]
            fitting = [each for each in groups if self._growth(each) <= max(0, self.free)]
            # Short of registers, the order as written is the one that frees them.
            now, _, group = min(
                (
                    self._start(each, now, multiplier),
                    _HASTE * each[-1] - self.height[each[-1]],
                    each,
                )
                for each in fitting or groups[:1]
            )
            self.free -= self._growth(group)
            for at in group:
                op = self.ops[at]
                self.done[at] = now + _LATENCIES.get(op.name, 1) * _is_instruction(op)
                self.uses.subtract(self.reads[at])
                yield op
            waiting.remove(group[-1])
            multiplier = now + _PRODUCT_ISSUE if op.name in _PRODUCTS else multiplier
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
            kept = {each.id for op in others for each in values_in(op.operands)}
            found += _Run(run, registers, kept).ordered()
        else:
            found += (replace(op, body=_block(op.body, registers, op.name == "loop")) for op in run)
    return tuple(found)


def scheduled(function: Function) -> Function:
    return replace(function, body=_block(function.body, function.registers, in_loop=False))
