"""The memory that a function sees: its operands, its stack, and constants.

The operands and the stack are regions whose addresses are unknown, so that a proof holds wherever
they lie. Everything else is read from the process, and may not be written.
"""

import copy
from collections.abc import Callable
from dataclasses import dataclass

from fqprove.graph import JUNK, SECRET, Graph, Node
from fqprove.stopping import Stuck

STACK = "stack"
MOST_ALIGNMENT = 256
_MOST_TABLE = 1 << 16


@dataclass(frozen=True)
class Region:
    size: int
    alignment: int
    writable: bool
    shared: bool = False  # If so, a result may lie in the same place as an operand.


class Memory:
    def __init__(self, graph: Graph, constants: Callable[[int, int], bytes], phase: int) -> None:
        """`phase` is the stack's address at entry, modulo MOST_ALIGNMENT."""
        self.graph, self._constants, self._phase = graph, constants, phase
        self.regions: dict[str, Region] = {}
        self.period = 16  # The phase has mattered only modulo this. A call settles 16.
        self.floor = 0  # Below it, a signal may overwrite the stack.
        # A byte is one of a node's: the node, its size, and which.
        self._bytes: dict[tuple[str, int], tuple[Node, int, int]] = {}
        self._lowest = self._unknowns = 0
        self._shared_written = False

    def copy(self) -> "Memory":
        twin = copy.copy(self)
        twin._bytes = dict(self._bytes)
        return twin

    def raise_floor(self, floor: int) -> None:
        for at in range(max(self.floor, self._lowest), floor):
            self._bytes.pop((STACK, at), None)
        self.floor = floor

    def misalignment(self, address: Node, alignment: int) -> int:
        if address.known:
            return address.n % alignment
        if address.op == "address" and address.name == STACK and alignment <= MOST_ALIGNMENT:
            self.period = max(self.period, alignment)
            return (self._phase + address.n) % alignment
        region = self.regions.get(address.name) if address.op == "address" else None
        if not region or region.alignment % alignment:
            raise Stuck(f"the address may not be a multiple of {alignment}")
        return address.n % alignment

    def masked(self, x: Node, mask: Node) -> Node:
        """x & mask, which may round down an address on the stack."""
        if x.op == "address" and x.name == STACK and mask.known:
            alignment = 2**64 - mask.n
            if alignment.bit_count() == 1 and alignment <= MOST_ALIGNMENT:
                return x - self.misalignment(x, alignment)
        return x & mask

    def _check(self, name: str, start: int, end: int, writing: bool) -> None:
        verb = "writes" if writing else "reads"
        if name == STACK:
            if start < self.floor or end > 0:
                raise Stuck(f"it {verb} the stack outside its own frame")
            self._lowest = min(self._lowest, start)
        elif start < 0 or end > self.regions[name].size:
            raise Stuck(f"it {verb} outside the element {name}")
        elif writing and not self.regions[name].writable:
            raise Stuck(f"it writes to the operand {name}")
        elif self.regions[name].shared:
            self._shared_written |= writing
            if self._shared_written and not self.regions[name].writable:
                raise Stuck(f"it reads {name} after writing a result, which may lie there")

    def _unknown(self, size: int, taint: int) -> Node:
        self._unknowns += 1
        return self.graph.input(f"unknown {self._unknowns}, {taint}", 256**size - 1, taint)

    def put(self, name: str, offset: int, size: int, value: Node) -> None:
        assert value.lo >= 0 and value.hi < 256**size
        for i in range(size):
            self._bytes[name, offset + i] = (value, size, i)

    def get(self, name: str, offset: int, size: int) -> Node:
        cell = self._bytes.get((name, offset))
        if cell is None:
            count = 1
            while count < size and (name, offset + count) not in self._bytes:
                count += 1
            self.put(name, offset, count, self._unknown(count, JUNK))
            cell = self._bytes[name, offset]
        node, length, first = cell
        count = 1
        while count < size and self._bytes.get((name, offset + count)) == (
            node, length, first + count
        ):  # fmt: skip
            count += 1
        part = node.bits(8 * first, 8 * count)
        if count == size:
            return part
        return part.join(self.get(name, offset + count, size - count), 8 * count)

    def read(self, address: Node, size: int) -> Node:
        if address.op == "address":
            self._check(address.name, address.n, address.n + size, False)
            return self.get(address.name, address.n, size)
        if address.op == "select":
            choice, one, zero = address.args
            return choice.select(self.read(one, size), self.read(zero, size))
        span = address.hi - address.lo + size
        if span <= _MOST_TABLE and len(data := self._constants(address.lo, span)) == span:
            if address.known:
                return self.graph.const(int.from_bytes(data, "little"))
            return self._unknown(size, address.taint)
        if address.op == "add" and span > _MOST_TABLE:
            base, index = sorted(address.args, key=lambda each: each.op != "address")
            if base.op == "address":
                self._check(base.name, base.n + index.lo, base.n + index.hi + size, False)
                return self._unknown(size, SECRET)
        raise Stuck("it reads from an address that may be anywhere")

    def write(self, address: Node, size: int, value: Node) -> None:
        if address.op != "address":
            raise Stuck("it writes outside the result and the stack")
        self._check(address.name, address.n, address.n + size, True)
        self.put(address.name, address.n, size, value)
