"""A run of sums and products in a prime field as a graph. Copies, carries and reductions vanish."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from fqcore.program import Slot
from fqgen.fuse.flow import Run

# A swap is its first operand or, if the ladder's bit is set, its second.
Kind: TypeAlias = Literal["slot", "constant", "add", "sub", "mul", "swap"]

_KINDS: dict[str, Kind] = {"add": "add", "sub": "sub", "neg": "sub"}
_KINDS |= {"mul": "mul", "sqr": "mul", "mul_small": "mul"}
_MEANINGS = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
_COPIES = frozenset({"copy", "carry", "reduce"})


@dataclass(frozen=True, eq=False)
class Node:
    kind: Kind
    operands: tuple["Node", ...] = ()
    slot: Slot | None = None  # Of the kind "slot": it is what that holds when the run starts.
    value: int = 0  # Of a constant.


def is_polynomial(run: Run) -> bool:
    return all(call.member.removesuffix("_wide") in {*_KINDS, *_COPIES} for call in run)


class Graph:
    """`nodes` are in order. `exports` has what each slot that changes and is `live` ends as."""

    def __init__(
        self,
        run: Run,
        p: int,
        constants: Sequence[int],
        live: Collection[Slot],
        swaps: Sequence[tuple[Slot, Slot]] = (),
    ) -> None:
        self._p, self._constants = p, constants
        self._made: dict[object, Node] = {}
        self._held: dict[Slot, Node] = {}
        for a, b in swaps:
            x, y = self._read(a), self._read(b)
            self._held |= {a: self._node("swap", (x, y)), b: self._node("swap", (y, x))}
        for call in run:
            member, given = call.member.removesuffix("_wide"), [*map(self._read, call.operands)]
            if member in _COPIES:
                self._held[call.target] = given[0]
                continue
            if member in ("neg", "mul_small"):
                given.insert(0, self._node("constant", value=call.amount or 0))
            self._held[call.target] = self._node(_KINDS[member], (given[0], given[-1]))
        self.exports = {slot: node for slot, node in self._held.items() if slot in live}
        self.uses = Counter(self.exports.values())
        for node in reversed(self._made.values()):
            self.uses.update(node.operands if self.uses[node] else ())
        self.nodes = [node for node in self._made.values() if self.uses[node]]

    def _node(
        self, kind: Kind, operands: tuple[Node, ...] = (), slot: Slot | None = None, value: int = 0
    ) -> Node:
        if kind in _MEANINGS and all(each.kind == "constant" for each in operands):
            folded = _MEANINGS[kind](*(each.value for each in operands))
            return self._node("constant", value=folded % self._p)
        if kind in ("add", "mul") and operands[0].kind == "constant":
            operands = operands[::-1]
        key = (kind, frozenset(operands) if kind in ("add", "mul") else operands, slot, value)
        return self._made.setdefault(key, Node(kind, operands, slot, value))

    def _read(self, slot: Slot) -> Node:
        if slot.space == "s" and slot.index < len(self._constants):
            return self._node("constant", value=self._constants[slot.index])
        return self._held.get(slot) or self._node("slot", slot=slot)

    @property
    def products(self) -> list[Node]:
        return [node for node in self.nodes if node.kind == "mul"]


def evaluate(graph: Graph, compute: Callable[[Node], None]) -> Iterator[tuple[Slot, Node]]:
    """Yields each export once it can be stored: it is computed, and its slot has been read."""
    position = {node: at for at, node in enumerate(graph.nodes)}
    read = {node.slot: at for node, at in position.items()}
    due: defaultdict[int, list[tuple[Slot, Node]]] = defaultdict(list)
    for slot, node in graph.exports.items():
        due[max(position[node], read.get(slot, 0))].append((slot, node))
    for at, node in enumerate(graph.nodes):
        compute(node)
        yield from due[at]
