"""Expressions on unbounded integers: what machine code computes, with its registers taken away.

A word that wraps is `low` of an exact sum or product, and its carry is a `shift` of the same node.
Equal expressions are one node, so two runs that compute the same thing give the same nodes.
"""

import operator
from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

# What a node depends on, as bits.
SECRET, PUBLIC, JUNK = 1, 2, 4

# The operands and the stack lie at least this far from both ends of the address space.
MARGIN = 1 << 20

Operand: TypeAlias = "Node | int"


def carryless(x: int, y: int) -> int:
    if x.bit_count() > y.bit_count():
        x, y = y, x
    product = 0
    while x:
        product ^= y << x.bit_length() - 1
        x ^= 1 << x.bit_length() - 1
    return product


def _ones(x: int) -> int:
    return (1 << x.bit_length()) - 1


_BINARY: dict[str, Callable[[int, int], int]] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul,
    "and": operator.and_, "or": operator.or_, "xor": operator.xor, "clmul": carryless,
}  # fmt: skip


class Node:
    """`op` of `args` and the number `n`. Whatever the inputs, lo <= its value <= hi.

    | op | is |
    | const, input | n; the input called `name` |
    | address | the address of the region called `name`, plus n |
    | add, sub, mul, and, or, xor, clmul | that of x and y |
    | low, shift, divide | x mod 2^n; x/2^n and x/n, rounded down |
    | join | x + y·2^n, where 0 <= x < 2^n |
    | select | y if x is 1, and z if it is 0 |
    """

    __slots__ = ("args", "graph", "hi", "index", "lo", "n", "name", "op", "taint")

    def __init__(
        self, graph: "Graph", op: str, args: tuple["Node", ...], n: int, name: str, lo: int, hi: int
    ) -> None:
        self.graph, self.op, self.args, self.n, self.name = graph, op, args, n, name
        self.lo, self.hi, self.index, self.taint = lo, hi, len(graph.nodes), 0
        for each in args:
            self.taint |= each.taint

    @property
    def known(self) -> bool:
        return self.op == "const"

    def _with(self, other: Operand) -> "Node":
        return self.graph.const(other) if isinstance(other, int) else other

    def _ordered(self, other: Operand) -> tuple["Node", "Node"]:
        """A constant comes last."""
        x, y = self, self._with(other)
        return (y, x) if (x.known, x.index) > (y.known, y.index) else (x, y)

    def __add__(self, other: Operand) -> "Node":
        x, y = self._ordered(other)
        if y.known:
            if not y.n:
                return x
            if x.op == "address" and abs(x.n + y.n) < MARGIN:
                return self.graph.address(x.name, x.n + y.n)
            if x.op == "add" and x.args[1].known:
                return x.args[0] + (x.args[1].n + y.n)
        return self.graph.make("add", (x, y), x.lo + y.lo, x.hi + y.hi)

    def __sub__(self, other: Operand) -> "Node":
        y = self._with(other)
        if y.known:
            return self + -y.n
        if y is self or (self.op == y.op == "address" and self.name == y.name):
            return self.graph.const(self.n - y.n)
        return self.graph.make("sub", (self, y), self.lo - y.hi, self.hi - y.lo)

    def __rsub__(self, other: int) -> "Node":
        return self.graph.const(other) - self

    def __mul__(self, other: Operand) -> "Node":
        x, y = self._ordered(other)
        if y.known and y.n == 1:
            return x
        ends = (x.lo * y.lo, x.lo * y.hi, x.hi * y.lo, x.hi * y.hi)
        return self.graph.make("mul", (x, y), min(ends), max(ends))

    def __lshift__(self, n: int) -> "Node":
        return self * (1 << n)

    def __rshift__(self, n: int) -> "Node":
        if not n:
            return self
        if self.op == "join" and n >= self.n:
            return self.args[1] >> n - self.n
        if self.op == "or" and self.hi >> n == 1 and any(x.op == "and" for x in self.args):
            return self._top_bit(n, 4)
        return self.graph.make("shift", (self,), self.lo >> n, self.hi >> n, n)

    def _top_bit(self, n: int, depth: int) -> "Node":
        """Portable code finds a carry by logic on whole words, of which it keeps the top bit."""
        if depth and self.op in ("and", "or", "xor"):
            x, y = (each._top_bit(n, depth - 1) for each in self.args)
            return x._bitwise(self.op, y)
        return self.graph.make("shift", (self,), self.lo >> n, self.hi >> n, n)

    def low(self, n: int) -> "Node":
        if self.lo >> n == self.hi >> n == 0:
            return self
        if self.known or not n:
            return self.graph.const(self.n % (1 << n))
        if self.op == "join":
            x, y = self.args
            return x.low(n) if n <= self.n else x.join(y.low(n - self.n), self.n)
        if n == 64 and self.op == "add" and self.args[0].op == "address" and self.args[1].known:
            base, step = self.args
            if (moved := base + ((step.n + 2**63) % 2**64 - 2**63)).op == "address":
                return moved
        return self.graph.make("low", (self,), 0, (1 << n) - 1, n)

    def bits(self, start: int, count: int) -> "Node":
        return (self >> start).low(count)

    def signed(self, n: int) -> "Node":
        """A word of n bits, read in two's complement."""
        return self - (self >> n - 1 << n)

    def signed_shift(self, n: int, bits: int) -> "Node":
        return 0 - (self >> bits - 1) if n >= bits - 1 else self.signed(bits) >> n

    def is_zero(self) -> "Node":
        """1 or 0, for a value that is not negative."""
        assert self.lo >= 0
        return 0 - (self - 1 >> self.hi.bit_length())

    def join(self, high: "Node", n: int) -> "Node":
        assert self.lo >> n == self.hi >> n == 0
        if high.known and not high.n:
            return self
        halves = (self.op, high.op, self.n, high.n) == ("low", "shift", n, n)
        if halves and self.args == high.args:
            return self.args[0]
        lo, hi = self.lo + (high.lo << n), self.hi + (high.hi << n)
        return self.graph.make("join", (self, high), lo, hi, n)

    def divide(self, n: int) -> "Node":
        assert n > 0
        return self.graph.make("divide", (self,), self.lo // n, self.hi // n, n)

    def _bitwise(self, op: str, other: Operand) -> "Node":
        x, y = self._ordered(other)
        assert x.lo >= 0 and y.lo >= 0
        if x.known:
            return self.graph.const(_BINARY[op](x.n, y.n))
        if x is y:
            return self.graph.const(0) if op == "xor" else x
        if y.known and not y.n:
            return y if op == "and" else x
        if op == y.op == "xor" and x in y.args:
            return y.args[y.args[0] is x]
        if op == "and" and y.known and y.n == _ones(y.n):
            return x.low(y.n.bit_length())
        if n := next((each.n for each in (x, y) if each.op == "join"), 0):
            return x.low(n)._bitwise(op, y.low(n)).join((x >> n)._bitwise(op, y >> n), n)
        hi = min(x.hi, y.hi) if op == "and" else _ones(x.hi | y.hi)
        return self.graph.make(op, (x, y), 0, hi)

    def __and__(self, other: Operand) -> "Node":
        return self._bitwise("and", other)

    def __or__(self, other: Operand) -> "Node":
        return self._bitwise("or", other)

    def __xor__(self, other: Operand) -> "Node":
        return self._bitwise("xor", other)

    def clmul(self, other: "Node") -> "Node":
        x, y = self._ordered(other)
        assert x.lo >= 0 and y.lo >= 0
        if x.known:
            return self.graph.const(carryless(x.n, y.n))
        hi = (1 << x.hi.bit_length() + y.hi.bit_length() - 1) - 1 if y.hi else 0
        return self.graph.make("clmul", (x, y), 0, hi)

    def select(self, one: Operand, zero: Operand) -> "Node":
        assert self.lo >= 0 and self.hi <= 1
        y, z = self._with(one), self._with(zero)
        if self.known or y is z:
            return y if self.n else z
        return self.graph.make("select", (self, y, z), min(y.lo, z.lo), max(y.hi, z.hi))

    def rebuilt(self, args: list["Node"]) -> "Node":
        """The same operation on other arguments."""
        x, n = args[0], self.n
        match self.op:
            case "low":
                return x.low(n)
            case "shift":
                return x >> n
            case "divide":
                return x.divide(n)
            case "join":
                return x.join(args[1], n)
            case "select":
                return x.select(args[1], args[2])
            case "add":
                return x + args[1]
            case "sub":
                return x - args[1]
            case "mul":
                return x * args[1]
            case "clmul":
                return x.clmul(args[1])
        return x._bitwise(self.op, args[1])


class Graph:
    def __init__(self) -> None:
        self.nodes: dict[object, Node] = {}

    def _leaf(self, op: str, n: int, name: str, lo: int, hi: int, taint: int) -> Node:
        if not (node := self.nodes.get(key := (op, n, name, hi))):
            node = self.nodes[key] = Node(self, op, (), n, name, lo, hi)
            node.taint = taint
        return node

    def const(self, n: int) -> Node:
        if not (node := self.nodes.get(n)):
            node = self.nodes[n] = Node(self, "const", (), n, "", n, n)
        return node

    def input(self, name: str, most: int, taint: int, least: int = 0) -> Node:
        return self._leaf("input", 0, name, least, most, taint)

    def address(self, region: str, offset: int = 0) -> Node:
        return self._leaf("address", offset, region, MARGIN + offset, 2**62 + offset, PUBLIC)

    def make(self, op: str, args: tuple[Node, ...], lo: int, hi: int, n: int = 0) -> Node:
        if lo == hi:
            return self.const(lo)
        if not (node := self.nodes.get(key := (op, args, n))):
            node = self.nodes[key] = Node(self, op, args, n, "", lo, hi)
        return node


def cone(roots: Iterable[Node]) -> list[Node]:
    """The roots and all that they depend on, each after its arguments."""
    found = set(roots)
    waiting = list(found)
    while waiting:
        for each in waiting.pop().args:
            if each not in found:
                found.add(each)
                waiting.append(each)
    return sorted(found, key=lambda node: node.index)


def substitute(roots: list[Node], changes: Mapping[Node, Node]) -> list[Node]:
    """Each change must lie within the range of the node that it replaces."""
    made: dict[Node, Node] = {}
    for node in cone(roots):
        if node in changes or not node.args:
            made[node] = changes.get(node, node)
        else:
            made[node] = node.rebuilt([made[each] for each in node.args])
    return [made[root] for root in roots]


def evaluate(nodes: Iterable[Node], inputs: Callable[[str], int]) -> dict[Node, int]:
    """The value of each node of a cone, given those of the inputs and the regions' addresses."""
    values: dict[Node, int] = {}
    for node in nodes:
        op, n, x = node.op, node.n, [values[each] for each in node.args]
        if op in _BINARY:
            value = _BINARY[op](*x)
        elif op == "low":
            value = x[0] % (1 << n)
        elif op == "shift":
            value = x[0] >> n
        elif op == "divide":
            value = x[0] // n
        elif op == "join":
            value = x[0] + (x[1] << n)
        elif op == "select":
            value = x[1] if x[0] else x[2]
        else:
            value = n if op == "const" else (inputs(node.name) + n) % (1 << node.hi.bit_length())
        values[node] = value
    return values
