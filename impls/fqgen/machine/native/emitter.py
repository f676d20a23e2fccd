"""Collects a procedure's instructions. Within a block, a load is given what was stored there."""

from collections.abc import Iterator
from contextlib import contextmanager

from fqgen.machine.native import code
from fqgen.machine.native.code import (
    Access,
    Address,
    Area,
    Block,
    Instruction,
    Operand,
    Procedure,
    Slot,
    Table,
    Unit,
    Variable,
)


def read(variable: Variable, size: int = 0) -> Slot:
    return Slot(variable, size=size)


def either(variable: Variable, size: int = 0) -> Slot:
    """In a register or in memory."""
    return Slot(variable, size=size, memory=True)


class Emitter:
    def __init__(self, procedure: Procedure, labels: Iterator[int]) -> None:
        self.procedure, self.labels, self.passes = procedure, labels, 1
        self._constants: dict[tuple[int, int], Variable] = {}
        self._unit: Unit | None = None
        self.begin()

    def begin(self, label: int | None = None) -> Block:
        self.block = Block(next(self.labels) if label is None else label, self.passes)
        self.procedure.blocks.append(self.block)
        # By area, or None for all that pointers reach: what is there, and the stores not yet read.
        self._known: dict[object, dict[Access, Variable]] = {}
        self._unread: dict[object, dict[Access, Unit]] = {}
        return self.block

    def constant(self, value: int, size: int = 8) -> Variable:
        return self._constants.setdefault((value, size), Variable(size, value))

    def add(self, instruction: Instruction) -> None:
        if self._unit is None:
            self.block.units.append([instruction])
        else:
            self._unit.append(instruction)

    @contextmanager
    def together(self) -> Iterator[None]:
        self._unit = []
        yield
        self.block.units.append(self._unit)
        self._unit = None

    def emit(self, mnemonic: str, *operands: Operand) -> None:
        self.add(Instruction(mnemonic, operands))

    def make(
        self, mnemonic: str, *operands: Operand, size: int = 8, commutes: bool = False
    ) -> Variable:
        """An instruction that writes a new variable, which may be of half a general register."""
        result = Variable(max(size, 8))
        self.add(Instruction(mnemonic, (*operands, Slot(None, result, size)), commutes))
        return result

    def update(
        self,
        mnemonic: str,
        *operands: Operand,
        onto: Variable,
        size: int = 0,
        commutes: bool = False,
        mask: int = 0,
    ) -> Variable:
        """One whose result replaces an operand."""
        result = Variable(size if size > 8 else onto.size)
        self.add(Instruction(mnemonic, (*operands, Slot(onto, result, size)), commutes, mask=mask))
        return result

    @staticmethod
    def _region(access: Access) -> object:
        base = access.address.base
        if isinstance(base, Area) and access.address.index:
            base.escapes = True
        return None if isinstance(base, Variable) else base

    def load(self, address: Address, size: int) -> Variable:
        if isinstance(address.base, Table) and not address.index:
            contents = address.base.contents[address.offset : address.offset + size]
            return self.constant(int.from_bytes(contents, "little"), max(size, 8))
        access = Access(address, size)
        known = self._known.setdefault(region := self._region(access), {})
        if access not in known:
            known[access] = Variable(max(size, 8))
            self.add(code.load(known[access], access))
            unread = self._unread.get(region, {})
            for each in [each for each in unread if each.meets(access)]:
                del unread[each]
        return known[access]

    def store(self, address: Address, size: int, variable: Variable) -> None:
        access = Access(address, size)
        known = self._known.setdefault(region := self._region(access), {})
        if known.get(access) is variable:
            return
        for each in [each for each in known if each.meets(access)]:
            del known[each]
        known[access] = variable
        unread = self._unread.setdefault(region, {})
        unread.get(access, []).clear()
        self.add(code.store(variable, access))
        unread[access] = self.block.units[-1]

    def pointer(self, address: Address) -> Variable:
        if isinstance(address.base, Variable) and address == Address(address.base):
            return address.base
        if isinstance(address.base, Area):
            address.base.escapes = True
        return self.make("lea", address)
