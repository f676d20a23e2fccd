"""Which nodes of a graph share a vector, and in which lanes.

A group is nodes of one sort at one time. It costs its own operation, and the shuffles that bring
its operands from other groups. Annealing, from a list schedule and with a fixed seed, moves nodes
between times and lanes. Costs are in instructions for each limb.
"""

import math
import random
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from fqgen.fuse.graph import Graph, Node

Lanes: TypeAlias = Sequence[Node | None]  # None stands for a lane that nobody reads.
_Key: TypeAlias = tuple[int, str]  # A time and a sort.

_SORTS = {"add": "sum", "sub": "sum", "mul": "product", "swap": "swap", "slot": "state"}
_MOVES = 250  # For each node.
_MOST_MOVES = 14000
_HOTTEST, _COLDEST = 1.5, 0.15
_SMALL = 2**26


@dataclass(frozen=True)
class Group:
    sort: str
    nodes: Lanes
    left: Lanes = ()
    right: Lanes = ()


def alone(graph: Graph, fixed: Collection[Node]) -> list[Group]:
    """For lanes that hold separate computations."""
    return [
        Group(_SORTS[node.kind], [node], *([each] for each in node.operands))
        for node in graph.nodes
        if node not in fixed
    ]


class _Search:
    """The `fixed` are at hand in any lane. `feeds` has what replaces each state after a pass."""

    def __init__(
        self, graph: Graph, fixed: Collection[Node], feeds: Mapping[Node, Node], lanes: int, n: int
    ) -> None:
        self.fixed, self.feeds, self.lanes, self.n = set(fixed), feeds, lanes, n
        self.nodes = [node for node in graph.nodes if node not in fixed]
        self.operands = {node: node.operands for node in self.nodes}
        self.users: defaultdict[Node, list[Node]] = defaultdict(list)
        self.readers: defaultdict[Node, list[Node]] = defaultdict(list)
        for node in self.nodes:
            for each in node.operands:
                self.users[each].append(node)
            for each in (*node.operands, *[feeds[x] for x in (node,) if x in feeds]):
                self.readers[each].append(node)
        self.groups: defaultdict[_Key, list[Node | None]] = defaultdict(lambda: [None] * lanes)
        self.where: dict[Node, tuple[_Key, int]] = {}
        self._schedule()

    def _put(self, node: Node | None, key: _Key, lane: int) -> None:
        self.groups[key][lane] = node
        if node:
            self.where[node] = key, lane

    def _schedule(self) -> None:
        """Sums as soon as they can be, then the products with the most products after them."""
        heights: dict[Node, int] = {}
        for node in reversed(self.nodes):
            heights[node] = (node.kind == "mul") + max(
                map(heights.__getitem__, self.users[node]), default=0
            )
        waiting, self.end = list(self.nodes), 0
        while waiting:
            known = self.where.keys() | self.fixed
            ready = [node for node in waiting if known.issuperset(node.operands)]
            sort = next(
                x
                for x in ("state", "swap", "sum", "product")
                if x in (_SORTS[n.kind] for n in ready)
            )
            ready = [node for node in ready if _SORTS[node.kind] == sort]
            if sort == "product":
                ready.sort(key=lambda node: -heights[node])
            self.end += 2
            for node in ready[: self.lanes]:
                free = [lane for lane, x in enumerate(self.groups[self.end, sort]) if not x]
                near = [self.where[x][1] for x in node.operands if x in self.where]
                self._put(node, (self.end, sort), next((x for x in near if x in free), free[0]))
                waiting.remove(node)

    def _gathering(self, wanted: Lanes) -> float:
        sources: dict[_Key | None, float] = {}
        for lane, node in enumerate(wanted):
            if node:
                key, there = self.where.get(node) or (None, lane)
                move = 0 if there == lane else 1 if there // 2 == lane // 2 else 1.5
                sources[key] = max(sources.get(key, 0), move)
        return sum(sources.values()) + len(sources) - 1 if sources else 0

    def _sides(self, nodes: Lanes) -> tuple[Lanes, Lanes]:
        operands = self.operands
        return [x and operands[x][0] for x in nodes], [x and operands[x][1] for x in nodes]

    def _cost(self, key: _Key) -> float:
        nodes, sort = self.groups[key], key[1]
        present = [node for node in nodes if node]
        if not present:
            return 0
        if sort == "state":
            return 4 + self._gathering([node and self.feeds.get(node) for node in nodes])
        left, right = self._sides(nodes)
        if sort == "sum":
            own = len({node.kind for node in present})
        elif sort == "swap":
            own = 2
        elif all(x.kind == "constant" and x.value < _SMALL for x in right if x):
            own = 4
        else:
            own = 8 + self.n * (1 if left == right else 2)
        # A group that is nearly empty is made a little dearer, which leads the search to empty it.
        own_share = own * (0.8 + 0.2 * math.sqrt(len(present) / self.lanes))
        return own_share + self._gathering(left) + (left != right) * self._gathering(right)

    def _window(self, node: Node) -> range:
        before = (self.where[each][0][0] for each in node.operands if each in self.where)
        after = (self.where[each][0][0] for each in self.users[node])
        return range(max(before, default=0) + 1, min(after, default=self.end + 2))

    def _exchange(self, a: tuple[_Key, int], b: tuple[_Key, int]) -> None:
        first, second = self.groups[a[0]][a[1]], self.groups[b[0]][b[1]]
        self._put(first, *b)
        self._put(second, *a)

    def anneal(self, seed: int) -> list[Group]:
        chance, costs = random.Random(seed), {key: self._cost(key) for key in list(self.groups)}
        total = least = sum(costs.values())
        best, count = self._result(), min(_MOVES * len(self.nodes), _MOST_MOVES)
        for move in range(count):
            node, draw = chance.choice(self.nodes), chance.random()
            here = there = key, _ = self.where[node]
            turns = node.kind in ("add", "mul") and draw < 0.3
            if draw > 0.15 or not turns:
                times = [t for t in self._window(node) if any(self.groups.get((t, key[1]), ()))]
                time = chance.choice(times if draw < 0.93 else self._window(node))
                there = (time, key[1]), chance.randrange(self.lanes)
            other = self.groups[there[0]][there[1]]
            if other and key[0] not in self._window(other):
                continue
            self._exchange(here, there)
            self.operands[node] = self.operands[node][:: -1 if turns else 1]
            readers = (x for each in (node, other) if each for x in self.readers[each])
            touched = {key, there[0], *(self.where[each][0] for each in readers)}
            after = {each: self._cost(each) for each in sorted(touched)}
            change = sum(cost - costs.get(each, 0) for each, cost in after.items())
            heat = _HOTTEST * (_COLDEST / _HOTTEST) ** (move / count)
            if change > -heat * math.log(1 - chance.random()):
                self._exchange(here, there)
                self.operands[node] = self.operands[node][:: -1 if turns else 1]
                continue
            costs, total = costs | after, total + change
            if total < least - 1e-6:
                best, least = self._result(), total
        return best

    def _result(self) -> list[Group]:
        return [
            Group(sort, list(nodes), *(() if sort == "state" else self._sides(nodes)))
            for (_, sort), nodes in sorted(self.groups.items(), key=lambda each: each[0])
            if any(nodes)
        ]


def pack(
    graph: Graph,
    fixed: Collection[Node],
    feeds: Mapping[Node, Node],
    lanes: int,
    limbs: int,
    seed: int,
) -> list[Group]:
    """Each group comes after those that it reads."""
    return _Search(graph, fixed, feeds, lanes, limbs).anneal(seed)
