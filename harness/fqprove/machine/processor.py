"""What the models of all processors share."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from fqprove.graph import JUNK, SECRET, Node
from fqprove.machine.memory import STACK, Memory
from fqprove.stopping import Stuck

ONES = 2**64 - 1


class Unmodelled(Stuck):
    def __init__(self) -> None:
        super().__init__("this instruction has no model")


@dataclass(frozen=True)
class Jump:
    condition: Node
    target: Node


def split_lanes(words: Sequence[Node], bits: int) -> list[Node]:
    return [word.bits(at, bits) for word in words for at in range(0, 64, bits)]


def join_lanes(lanes: Sequence[Node], bits: int) -> list[Node]:
    if bits == 64:
        return list(lanes)
    pairs = zip(lanes[::2], lanes[1::2], strict=True)
    return join_lanes([low.join(high, bits) for low, high in pairs], 2 * bits)


def less(x: Node, y: Node, bits: int) -> Node:
    """1 or 0, for words of so many bits."""
    return 0 - (x - y >> bits)


def less_signed(x: Node, y: Node, bits: int) -> Node:
    return (x.signed(bits) - y.signed(bits) >> bits).low(1)


def spread(bit: Node, bits: int) -> Node:
    """All ones or all zeros."""
    return (0 - bit).low(bits)


def overflow(total: Node, bits: int) -> Node:
    """Whether a sum of signed words fails to fit one."""
    return (total + (1 << bits - 1) >> bits).low(1)


def amount(node: Node) -> int:
    if not node.known:
        raise Stuck("the count is not a constant")
    return node.n


class Processor(ABC):
    """Registers, flags and memory, as nodes. A flag is computed only when it is read."""

    arguments: ClassVar[tuple[str, ...]]
    saved: ClassVar[tuple[str, ...]]  # What a function must leave as it was.
    stack_pointer: ClassVar[str]
    red_zone: ClassVar[int]
    return_bytes: ClassVar[int]  # What a call leaves on the stack.

    def __init__(self, memory: Memory, thread: int = 0) -> None:
        self.memory, self.graph, self.thread = memory, memory.graph, thread
        self.registers = {self.stack_pointer: self.graph.address(STACK)}
        self.flags: dict[str, Callable[[], Node]] = {}
        self.next = 0  # The address after the instruction at hand.
        self.leaks = False  # Whether an address or a division has depended on a secret.
        self.caller = self.graph.input("return address", ONES, JUNK)
        self.follow_stack()

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.registers, twin.flags = dict(self.registers), dict(self.flags)
        twin.memory = self.memory.copy()
        return twin

    def initial(self, name: str) -> Node:
        return self.graph.input(name, ONES, JUNK)

    def register(self, name: str) -> Node:
        return self.registers.get(name) or self.initial(name)

    def flag(self, name: str) -> Node:
        if name not in self.flags:
            raise Stuck(f"the flag {name} is undefined here")
        return self.flags[name]()

    def follow_stack(self) -> None:
        top = self.registers[self.stack_pointer]
        if top.op != "address" or top.name != STACK:
            raise Stuck("the stack pointer is not known")
        self.memory.raise_floor(top.n - self.red_zone)

    def observe(self, *nodes: Node) -> None:
        """These show in the time that the instruction takes."""
        self.leaks |= any(node.taint & SECRET for node in nodes)

    def load(self, address: Node, size: int) -> Node:
        self.observe(address)
        return self.memory.read(address, size)

    def store(self, address: Node, size: int, value: Node) -> None:
        self.observe(address)
        self.memory.write(address, size, value)

    def offset(self, address: Node, step: int) -> Node:
        if address.op == "select" and all(each.op == "address" for each in address.args[1:]):
            return address.args[0].select(*(self.offset(x, step) for x in address.args[1:]))
        return (address + step).low(64)

    def check_return(self) -> None:
        if self.registers[self.stack_pointer] is not self.graph.address(STACK, self.return_bytes):
            raise Stuck("it does not restore the stack pointer")
        for name in self.saved:
            if self.register(name) is not self.initial(name):
                raise Stuck(f"it does not restore {name}")

    @abstractmethod
    def step(self, mnemonic: str, operands: str) -> Jump | None:
        """Does one instruction, as capstone spells it."""
