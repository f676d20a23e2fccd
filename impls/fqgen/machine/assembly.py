"""Statements of inline assembly, built from instructions on typed operands.

A statement holds one carry chain or one row of a product, and no flag lives past its end. The
compiler allocates registers between statements. Each asks for so few that it compiles at any
optimisation level, even if every operand that may be a register is one.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias

from fqgen.ir.ops import Carry, Op, Sign
from fqgen.ir.values import ZERO, Value, Words
from fqgen.machine.expansions import Expansions


@dataclass(frozen=True)
class Register:
    """An output. `word` is what it holds when the statement ends."""

    word: Value
    constraint: str = "r"


@dataclass(frozen=True)
class Input:
    """`either` is a register while there are enough, else memory."""

    word: Value
    place: Literal["r", "d", "m", "either"]


@dataclass(frozen=True)
class Named:
    """A register or a condition, as the assembler names it."""

    name: str


@dataclass(frozen=True)
class View:
    """A register under one of the compiler's operand modifiers, such as its low half."""

    register: Register
    modifier: str


@dataclass(frozen=True)
class Address:
    base: Register
    offset: Input | int


Operand: TypeAlias = Register | Input | Named | View | Address | int


@dataclass(frozen=True)
class Instruction:
    """Operands are in the order of the processor's GNU syntax. `size` is AT&T's suffix."""

    mnemonic: str
    operands: tuple[Operand, ...]
    size: str


@dataclass(frozen=True)
class Statement:
    """`outputs` gives the word that each starts as, if any. A `fixed` one stays where it is."""

    arch: str
    instructions: tuple[Instruction, ...]
    outputs: Mapping[Register, Value | None]
    inputs: tuple[Input, ...]
    in_memory: frozenset[Input]
    repeats: int
    fixed: bool


class Block:
    """A statement that is being built."""

    def __init__(self, machine: "Assembly") -> None:
        self._machine = machine
        self._outputs: dict[Register, Value | None] = {}
        self._inputs: dict[Input, None] = {}
        self._instructions: list[Instruction] = []

    def fresh(self, constraint: str = "r") -> Register:
        return self.holding(None, constraint)

    def holding(self, word: Value | None, constraint: str = "r") -> Register:
        code = self._machine.code
        register = Register(code.variable(code.word), constraint)
        self._outputs[register] = word
        return register

    def emit(self, mnemonic: str, *operands: Operand, size: str = "q") -> None:
        self._instructions.append(Instruction(mnemonic, operands, size))
        for operand in operands:
            read = operand.offset if isinstance(operand, Address) else operand
            if isinstance(read, Input):
                self._inputs[read] = None

    def _spare_registers(self) -> int:
        fixed = sum(operand.place in ("r", "d") for operand in self._inputs)
        spare = self._machine.registers - len(self._outputs) - fixed
        places = [operand.place for operand in self._inputs]
        return spare - (
            self._machine.by_pointer and ("m" in places or places.count("either") > spare)
        )

    def fits(self) -> bool:
        updated = sum(word is not None for word in self._outputs.values())
        operands = len(self._outputs) + updated + len(self._inputs)
        return self._spare_registers() >= 0 and operands <= self._machine.most_operands

    def close(self, repeats: int = 1, fixed: bool = True) -> None:
        assert self.fits()
        if not self._instructions:
            return
        inputs, code = tuple(self._inputs), self._machine.code
        crowded_out = [each for each in inputs if each.place == "either"][self._spare_registers() :]
        in_memory = frozenset([*crowded_out, *(each for each in inputs if each.place == "m")])
        instructions = tuple(self._instructions)
        statement = Statement(
            self._machine.arch, instructions, self._outputs, inputs, in_memory, repeats, fixed
        )
        read = (*(each.word for each in inputs), *filter(None, self._outputs.values()))
        results = tuple(register.word for register in self._outputs)
        code.ops.append(Op("asm", code.word, results, read, (statement,)))


class Assembly(Expansions, ABC):
    """A processor with a carry flag. A chain that is too long for one statement is cut in two."""

    arch: ClassVar[str]
    registers: ClassVar[int]  # The most that a statement may ask for.
    by_pointer = False  # Operands in memory are reached through one of those, as in Rust.
    most_operands: ClassVar[int] = 30  # gcc's limit, where one that is updated counts twice.

    @abstractmethod
    def flagged_chain(
        self, block: Block, sign: Sign, x: Words, y: Words, carry_in: Value
    ) -> list[Register]:
        """x ± (y + carry_in), which leaves its carry or borrow in the flag."""

    @abstractmethod
    def read_flag(self, block: Block, sign: Sign, carry: Carry) -> Register:
        """That flag as a bit or a mask."""

    @abstractmethod
    def move_on_borrow(self, block: Block, register: Register, word: Value) -> None: ...

    def carry_chain(self, x: Words, y: Words, carry_in: Value, sign: Sign, carry: Carry) -> Words:
        block = Block(self)
        registers = self.flagged_chain(block, sign, x, y, carry_in)
        if carry in ("bit", "mask"):
            registers.append(self.read_flag(block, sign, carry))
        if block.fits():
            block.close()
            return [register.word for register in registers]
        half = len(x) // 2
        *low, between = self.carry_chain(x[:half], y[:half], carry_in, sign, "bit")
        return [*low, *self.carry_chain(x[half:], y[half:], between, sign, carry)]

    def difference_or(self, x: Words, y: Words, other: Words) -> Words:
        block = Block(self)
        registers = self.flagged_chain(block, "-", x, y, ZERO)[: len(other)]
        for register, word in zip(registers, other, strict=True):
            self.move_on_borrow(block, register, word)
        if not block.fits():
            return super().difference_or(x, y, other)
        block.close()
        return [register.word for register in registers]
