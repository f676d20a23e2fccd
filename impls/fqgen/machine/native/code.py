"""Machine instructions on variables that have no register yet. Operands are in AT&T's order."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

# A routine takes and gives its values in these, in this order. rdx is last: mulx needs it.
GENERAL = ("rdi", "rsi", "rcx", "rax", *(f"r{n}" for n in range(8, 16)), "rbx", "rbp", "rdx")


class NotNative(Exception):
    """The function needs something that only a C compiler has."""


@dataclass(eq=False)
class Variable:
    """It is assigned once. `size` is in bytes: 8 in a general register, more in a vector."""

    size: int = 8
    constant: int | None = None  # All its bits.


@dataclass(eq=False)
class Area:
    """Memory on the stack. It `escapes` if a call or a computed index reaches it."""

    size: int
    alignment: int
    escapes: bool = False


@dataclass(frozen=True)
class Table:
    contents: bytes


@dataclass(frozen=True)
class Address:
    base: Area | Table | Variable
    offset: int = 0
    index: Variable | None = None
    scale: int = 1

    def plus(self, offset: int) -> "Address":
        return Address(self.base, self.offset + offset, self.index, self.scale)

    @property
    def variables(self) -> list[Variable]:
        return [each for each in (self.base, self.index) if isinstance(each, Variable)]


@dataclass(frozen=True)
class Access:
    address: Address
    size: int

    def meets(self, other: "Access") -> bool:
        """Whether they may overlap. Any two pointers may, but none points to the own frame."""
        a, b = self.address, other.address
        if a.base != b.base:
            return isinstance(a.base, Variable) and isinstance(b.base, Variable)
        return bool(a.index or b.index) or -self.size < a.offset - b.offset < other.size


@dataclass(frozen=True)
class Slot:
    """A register operand. With both variables, the one that is written replaces the other."""

    read: Variable | None = None
    written: Variable | None = None
    size: int = 0  # Of the register's name, if not the variable's own.
    memory: bool = False  # It may be read from memory instead.
    fixed: str = ""
    shown: bool = True


Operand: TypeAlias = Slot | Address | int | str


@dataclass(eq=False)
class Instruction:
    """The allocator spells `load` and `store` itself, and nothing for an empty mnemonic."""

    mnemonic: str
    operands: tuple[Operand, ...]
    commutes: bool = False  # Its first two registers can change places.
    access: Access | None = None
    mask: int = 0  # The lanes that it writes, if not all.
    reads: list[Variable] = field(init=False)
    writes: list[Variable] = field(init=False)

    def __post_init__(self) -> None:
        slots = [each for each in self.operands if isinstance(each, Slot)]
        places = [each for each in self.operands if isinstance(each, Address)]
        places += [self.access.address] if self.access else []
        self.reads = [slot.read for slot in slots if slot.read]
        self.reads += [each for place in places for each in place.variables]
        self.writes = [slot.written for slot in slots if slot.written]


def load(variable: Variable, access: Access) -> Instruction:
    return Instruction("load", (Slot(written=variable),), access=access)


def store(variable: Variable, access: Access) -> Instruction:
    return Instruction("store", (Slot(variable),), access=access)


# Instructions that stay together, since flags pass between them.
Unit: TypeAlias = list[Instruction]


@dataclass(eq=False)
class Block:
    """A straight run. Only `entry` and `exit` pass values to another block in registers."""

    label: int
    passes: int  # How often it runs in one call, if that is known.
    entry: Unit = field(default_factory=list)
    units: list[Unit] = field(default_factory=list)
    exit: Unit = field(default_factory=list)
    repeats: bool = False  # It is the whole of a loop.

    def instructions(self) -> Iterator[Instruction]:
        return (each for unit in (self.entry, *self.units, self.exit) for each in unit)


@dataclass(eq=False)
class Procedure:
    label: int
    name: str
    blocks: list[Block] = field(default_factory=list)
    calls: list[tuple["Procedure", int]] = field(default_factory=list)  # With how often.
