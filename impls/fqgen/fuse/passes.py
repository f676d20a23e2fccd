"""One pass over packed groups, and where it carries.

A product carries its factors if it must. A group may instead be carried at once, which serves all
its readers: that choice is made for each by trying both.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from fqgen.fuse import estimates
from fqgen.fuse.graph import Node
from fqgen.fuse.limbs import Overflow, Radix
from fqgen.fuse.packing import Group, Lanes
from fqgen.fuse.vectors import Lane, Vector, Vectors
from fqgen.ir.builder import Builder
from fqgen.ir.types import Word
from fqgen.ir.values import Value

_TRIES = 4  # To find bounds that a loop keeps.
_MOST_TRIED_OPS = 60000


@dataclass(frozen=True)
class Pass:
    """`results` are what it leaves. If it `repeats`, they replace the state, group by group."""

    radix: Radix
    word: Word
    groups: Sequence[Group]
    results: Sequence[Lanes]
    repeats: bool
    eager: frozenset[int] = frozenset()  # The groups that are carried at once. −1: the results.
    bounds: Sequence[tuple[Lane, ...]] = ()  # Of the state.

    @property
    def states(self) -> list[Group]:
        return [group for group in self.groups if group.sort == "state"]

    def vectors(self, code: Builder) -> Vectors:
        return Vectors(code, self.radix, len(self.groups[0].nodes))

    def record(
        self,
        vectors: Vectors,
        state: Sequence[Vector],
        fixed: Callable[[Lanes], Vector],
        mask: Value,
    ) -> list[Vector]:
        """`fixed` gives a vector of nodes that no group has."""
        where: dict[Node, tuple[int, int]] = {}
        made: list[Vector] = []
        given = iter(state)

        def gathered(wanted: Lanes) -> Vector:
            count = len(wanted)
            found = [(where.get(x) or (-1, at)) if x else None for at, x in enumerate(wanted)]
            total: Vector | None = None
            pattern = list(range(count))
            for number in dict.fromkeys(each[0] for each in found if each):
                outside = [None if x in where else x for x in wanted]
                source = fixed(outside) if number < 0 else made[number]
                for at, each in enumerate(found):
                    if each and each[0] == number:
                        pattern[at] = each[1] + count * (total is not None)
                if total is not None:
                    source, pattern = vectors.shuffle(total, source, pattern), list(range(count))
                total = source
            assert total
            return (
                total if pattern == list(range(count)) else vectors.shuffle(total, total, pattern)
            )

        for number, group in enumerate(self.groups):
            if group.sort == "state":
                result = next(given)
            else:
                result = _operate(vectors, group, gathered(group.left), gathered(group.right), mask)
            made.append(vectors.carried(result) if number in self.eager else result)
            where |= {node: (number, at) for at, node in enumerate(group.nodes) if node}
        finish = vectors.carried if -1 in self.eager else vectors.settled
        return [finish(gathered(each)) for each in self.results]

    def _rehearsed(self) -> tuple[float, list[tuple[Lane, ...]], int]:
        """Its cycles, the bounds of its results, and its length."""
        code = Builder(self.word)
        vectors = self.vectors(code)

        def unknown(lanes: tuple[Lane, ...]) -> Vector:
            return loaded([code.variable(self.word) for _ in range(self.radix.count)], lanes)

        def fixed(nodes: Lanes) -> Vector:
            if all(node.kind == "constant" for node in nodes if node):
                return vectors.constant([node.value if node else 0 for node in nodes])
            return unknown(self.carried)

        state, mask = [*map(unknown, self.bounds)], code.variable(self.word)
        results = self.record(vectors, state, fixed, mask)
        limbs = [limb for each in results for limb in each.limbs]
        return estimates.cycles(code.ops, limbs), [each.lanes for each in results], len(code.ops)

    @property
    def carried(self) -> tuple[Lane, ...]:
        high = tuple(map(self.radix.loose, range(self.radix.count)))
        return (Lane((0,) * len(high), high),) * len(self.groups[0].nodes)

    def _widened(self, after: Sequence[tuple[Lane, ...]]) -> list[tuple[Lane, ...]]:
        return [tuple(map(_holding, *pair)) for pair in zip(self.bounds, after, strict=True)]

    def keeps(self, after: Sequence[tuple[Lane, ...]]) -> bool:
        """Whether results with those bounds may be the next state."""
        return self._widened(after) == self.bounds

    def _stable(self, eager: Collection[int]) -> tuple[float, "Pass", int]:
        """With those carried at once, and with bounds that it keeps."""
        now = replace(self, eager=frozenset(eager), bounds=[self.carried] * len(self.states))
        for _ in range(_TRIES):
            cycles, after, length = now._rehearsed()
            if not self.repeats or now.keeps(after):
                return cycles, now, length
            now = replace(now, bounds=now._widened(after))
        assert -1 not in eager
        return self._stable({*eager, -1})

    def with_carries(self) -> "Pass":
        """The best that it finds."""
        products = {at for at, group in enumerate(self.groups) if group.sort == "product"}
        starts = (self._stable(each) for each in (set[int](), products))
        least, best, length = min(starts, key=lambda each: each[0])
        for number in range(min(len(self.groups), _MOST_TRIED_OPS // (2 * length))):
            if self.groups[number].sort != "state":
                cycles, other, _ = self._stable(best.eager - {-1} ^ {number})
                least, best = (cycles, other) if cycles < least else (least, best)
        return best


def loaded(limbs: Sequence[Value], lanes: tuple[Lane, ...]) -> Vector:
    bounded = (limb.at_most(max(x.high[i] for x in lanes)) for i, limb in enumerate(limbs))
    return Vector(tuple(bounded), lanes)


def _holding(old: Lane, new: Lane) -> Lane:
    pairs = zip(old.high, new.high, strict=True)
    return replace(old, high=tuple(a if b <= a else b + b // 64 for a, b in pairs))


def _operate(vectors: Vectors, group: Group, x: Vector, y: Vector, mask: Value) -> Vector:
    if group.sort == "product":
        return vectors.product(x, y)
    if group.sort == "swap":
        return vectors.select(x, y, mask)
    usual = next(node.kind for node in group.nodes if node)
    minus = [(node.kind if node else usual) == "sub" for node in group.nodes]
    try:
        return vectors.sum(x, y, minus)
    except Overflow:
        return vectors.sum(vectors.carried(x), vectors.carried(y), minus)
