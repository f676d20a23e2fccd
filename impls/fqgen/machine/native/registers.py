"""Gives each variable of a block a register, and spells the instructions.

The variable that is needed last makes room. One that was loaded or stored has a home in memory: it
is read from there where an instruction can, and is not spilled. All that is added here is moves,
which leave the flags alone.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace

from fqgen.machine.native.code import (
    GENERAL,
    Access,
    Address,
    Area,
    Block,
    Instruction,
    Operand,
    Slot,
    Table,
    Variable,
)
from fqgen.machine.native.frame import Constants, Frame, register_name

_MASKS = ("%k1", "%k2", "%k3", "%k4", "%k5")
_SPARE_VECTORS = 3  # With more than these free, what is read again is kept in one.


class Allocation:
    def __init__(self, block: Block, frame: Frame, constants: Constants, evex: bool) -> None:
        self.frame, self.constants, self.evex = frame, constants, evex
        self.vectors = [f"v{n}" for n in range(32 if evex else 16)]
        self.lines: list[str] = []
        self.holders: dict[str, Variable] = {}
        self.registers: dict[Variable, str] = {}
        self.homes: dict[Variable, Access] = {}
        self.spilled: dict[Variable, Area] = {}
        self.in_rdx: Variable | None = None  # A copy, which the next mulx may use too.
        self.locked: set[str] = set()
        self.at = 0
        self.instructions = list(block.instructions())
        self.uses: defaultdict[Variable, deque[int]] = defaultdict(deque)
        self.demands: defaultdict[str, deque[tuple[int, Variable | None]]] = defaultdict(deque)
        sources: dict[Variable, list[Variable]] = {}
        for at, each in enumerate(self.instructions):
            needed = list(each.reads)
            for variable in needed:  # To read a variable from its home takes the pointer too.
                needed += sources.get(variable, ())
            for variable in dict.fromkeys(needed):
                self.uses[variable].append(at)
            if each.mnemonic == "load":
                sources[each.writes[0]] = each.reads
            for slot in each.operands:
                if isinstance(slot, Slot) and slot.fixed:
                    self.demands[slot.fixed].append((at, slot.read))

    def run(self) -> list[str]:
        for at, each in enumerate(self.instructions):
            self.at, self.locked = at, set()
            if each.mnemonic == "load":
                assert each.access
                self.homes[each.writes[0]] = each.access
            elif each.mnemonic == "store":
                assert each.access
                self._store(each.reads[0], each.access)
            else:
                self._instruction(each)
            for variable in (*list(self.registers), *each.reads, *each.writes):
                if self._next_use(variable, self.at + 1) is None:
                    self._forget(variable)
        for area in self.spilled.values():
            self.frame.release(area)
        return self.lines

    def _next_use(self, variable: Variable, since: int) -> int | None:
        uses = self.uses[variable]
        while uses and uses[0] < self.at:
            uses.popleft()
        return next((at for at in uses if at >= since), None)

    def _forget(self, variable: Variable) -> None:
        self._drop(variable)
        self.homes.pop(variable, None)
        if area := self.spilled.pop(variable, None):
            self.frame.release(area)

    def _drop(self, variable: Variable) -> None:
        self.holders.pop(self.registers.pop(variable, ""), None)

    def _hold(self, variable: Variable, register: str) -> None:
        self.holders[register], self.registers[variable] = variable, register
        self.locked.add(register)
        self.in_rdx = None if register == "rdx" else self.in_rdx

    def _home(self, variable: Variable) -> Access | None:
        if variable.constant is None:
            return self.homes.get(variable)
        table = Table(variable.constant.to_bytes(variable.size, "little"))
        return Access(Address(table), variable.size)

    def _address(self, address: Address) -> str:
        base, offset = address.base, address.offset
        if isinstance(base, Table):
            return f"@{self.constants.label}+{self.constants.offset(base) + offset}(%rip)"
        if isinstance(base, Area):
            first, offset = "rsp", self.frame.offset(base) + offset
        else:
            first = self._register(base)
        index = f",%{self._register(address.index)},{address.scale}" if address.index else ""
        return f"{offset or ''}(%{first}{index})"

    def _free(self, vector: bool) -> list[str]:
        usable = self.vectors if vector else GENERAL[:-1]
        return [each for each in usable if each not in self.holders and each not in self.locked]

    def _vacate(self, register: str) -> None:
        """Its variable goes to its home or to another register, or is spilled."""
        if (variable := self.holders.get(register)) is None:
            return
        self._drop(variable)
        self.locked.add(register)
        if self._home(variable) or self._next_use(variable, self.at) is None:
            return
        if free := self._free(variable.size > 8):
            self._move(register, free[0], variable.size)
            self._hold(variable, free[0])
            self.locked.remove(free[0])
        else:
            self.spilled[variable] = self.frame.take(variable.size)
            self.homes[variable] = Access(Address(self.spilled[variable]), variable.size)
            self._write(register, self.homes[variable])

    def _distance(self, register: str) -> float:
        variable = self.holders[register]
        distance = (self._next_use(variable, self.at) or len(self.instructions)) - self.at
        return (distance + 1) * (3 if self._home(variable) else 1)

    def _take(self, variable: Variable) -> str:
        """A register for it: the one that an instruction will demand it in, if that is free."""
        vector = variable.size > 8
        for register, demands in self.demands.items():
            while demands and demands[0][0] <= self.at:
                demands.popleft()
            unused = register not in self.holders and register not in self.locked
            if demands and demands[0][1] is variable and unused:
                return register
        if free := self._free(vector):
            return next((each for each in free if not self.demands.get(each)), free[0])
        usable = self.vectors if vector else GENERAL[:-1]
        victim = max((each for each in usable if each not in self.locked), key=self._distance)
        self._vacate(victim)
        return victim

    def _mnemonic(self, size: int, aligned: bool = False) -> str:
        if size <= 8:
            return "mov"
        return ("vmovdqa" if aligned else "vmovdqu") + "64" * self.evex

    def _move(self, source: str, target: str, size: int) -> None:
        names = (register_name(each, size) for each in (source, target))
        self.lines.append(f"{self._mnemonic(size, aligned=True)} {', '.join(names)}")

    def _write(self, register: str, access: Access) -> None:
        name, place = register_name(register, access.size), self._address(access.address)
        self.lines.append(f"{self._mnemonic(access.size)} {name}, {place}")

    def _source(self, variable: Variable) -> str:
        """Where to copy it from. That may take registers, so it comes before the target's."""
        if variable in self.registers:
            self.locked.add(self.registers[variable])
            return register_name(self.registers[variable], variable.size)
        if variable.constant is not None and (variable.size == 8 or not variable.constant):
            return f"${variable.constant:#x}"
        home = self._home(variable)
        assert home
        return self._address(home.address)

    def _copy(self, variable: Variable, source: str, register: str) -> None:
        size, mnemonic = variable.size, self._mnemonic(variable.size, source[0] == "%")
        if source[0] == "$" and size > 8:
            name = register_name(register, 16)
            return self.lines.append(f"vpxor{'q' * self.evex} {name}, {name}, {name}")
        if source[0] == "$":
            size = 8 if (variable.constant or 0) >> 32 else 4
        elif source[0] != "%" and variable in self.homes and self.homes[variable].size < 8:
            mnemonic, size = {1: "movzbl", 2: "movzwl", 4: "mov"}[self.homes[variable].size], 4
        return self.lines.append(f"{mnemonic} {source}, {register_name(register, size)}")

    def _register(self, variable: Variable) -> str:
        if variable not in self.registers:
            before = set(self.locked)
            source = self._source(variable)
            register = self._take(variable)
            self._copy(variable, source, register)
            self.locked = before
            self._hold(variable, register)
        self.locked.add(self.registers[variable])
        return self.registers[variable]

    def _store(self, variable: Variable, access: Access) -> None:
        for other, home in list(self.homes.items()):
            if home.meets(access) and self.homes.get(other) is home:
                if self._next_use(other, self.at) is not None:
                    self._register(other)
                    self.locked = set()
                del self.homes[other]
        if variable.constant is not None and access.size <= 8 and variable.constant < 2**31:
            letter = {1: "b", 2: "w", 4: "l", 8: "q"}[access.size]
            self.lines.append(f"mov{letter} ${variable.constant}, {self._address(access.address)}")
            return
        self._write(self._register(variable), access)
        if not access.address.variables and variable not in self.homes:
            self.homes[variable] = access

    def _dies(self, variable: Variable | None) -> bool:
        return variable in self.registers and self._next_use(variable, self.at + 1) is None

    def _commuted(self, operands: list[Operand]) -> list[Operand]:
        """So that what is in memory is read from there, and what dies is what is overwritten."""
        slots = [(at, each) for at, each in enumerate(operands) if isinstance(each, Slot)]
        if len(slots) < 2 or not slots[0][1].memory:
            return operands
        (i, loose), (j, bound) = slots[:2]
        assert loose.read and bound.read

        def rank(variable: Variable) -> tuple[bool, bool, int]:
            """The larger takes the place that needs a register."""
            soon = -(self._next_use(variable, self.at + 1) or len(self.instructions))
            if bound.written:
                return self._dies(variable), variable not in self.registers, 0
            return variable in self.registers, True, soon

        if rank(loose.read) > rank(bound.read):
            operands[i], operands[j] = (
                replace(loose, read=bound.read),
                replace(bound, read=loose.read),
            )
        return operands

    def _place(self, slots: Sequence[Slot]) -> None:
        """Puts variables into the registers that the instruction demands, and clears the others."""
        self.locked.update(slot.fixed for slot in slots)
        for slot in slots:
            variable, register = slot.read, slot.fixed
            if variable and self.holders.get(register) is variable and not slot.written:
                continue
            if variable and register == "rdx" and self.in_rdx is variable:
                continue
            there = variable is not None and self.holders.get(register) is variable
            if not (there and self._dies(variable)):
                self._vacate(register)
            if variable and not there:
                before = set(self.locked)
                self._copy(variable, self._source(variable), register)
                self.locked = before
            if register == "rdx":
                self.in_rdx = variable

    def _read(self, slot: Slot) -> str:
        variable = slot.read
        assert variable
        size, home = slot.size or variable.size, self._home(variable)
        if slot.memory and variable not in self.registers and home and home.size >= size:
            again = size > 8 and self._next_use(variable, self.at + 1) is not None
            if not (again and len(self._free(True)) > _SPARE_VECTORS):
                return self._address(home.address)
        return register_name(self._register(variable), size)

    def _replaced(self, slot: Slot) -> str:
        """The register of an operand that is overwritten."""
        assert slot.read and slot.written
        if self._dies(slot.read):
            return self.registers[slot.read]
        source = self._source(slot.read)
        self.locked.add(register := self._take(slot.written))
        self._copy(slot.read, source, register)
        return register

    def _mask(self, lanes: int) -> str:
        masks = self.constants.masks
        if lanes < 0:
            return "%k7"
        if lanes in masks or len(masks) < len(_MASKS):
            return masks.get(lanes) or masks.setdefault(lanes, _MASKS[len(masks)])
        self.lines.append(
            f"kmovw {self._address(Address(Table(lanes.to_bytes(8, 'little'))))}, %k6"
        )
        return "%k6"

    def _instruction(self, each: Instruction) -> None:
        operands = self._commuted(list(each.operands)) if each.commutes else list(each.operands)
        slots = {at: slot for at, slot in enumerate(operands) if isinstance(slot, Slot)}
        self._place([slot for slot in slots.values() if slot.fixed])
        inputs = (slot.read for slot in slots.values() if not slot.fixed)
        self.locked.update(self.registers[v] for v in inputs if v and v in self.registers)
        texts: dict[int, str] = {}
        targets: dict[int, str] = {}
        for at, operand in sorted(
            enumerate(operands), key=lambda x: getattr(x[1], "memory", False)
        ):
            if isinstance(operand, Address):
                texts[at] = self._address(operand)
            elif not isinstance(operand, Slot):
                texts[at] = f"${operand}" if isinstance(operand, int) else operand
            elif operand.fixed:
                targets[at] = operand.fixed
            elif operand.read and not operand.written:
                texts[at] = self._read(operand)
        targets |= {
            at: self._replaced(s) for at, s in slots.items() if s.read and s.written and not s.fixed
        }
        for variable in each.reads:
            if self._dies(variable):
                register = self.registers[variable]
                self._drop(variable)
                self.locked -= {register} - {targets[at] for at in targets if slots[at].written}
        if each.mnemonic == "mulx" and self._next_use(each.reads[0], self.at + 1) is None:
            self.locked.discard("rdx")
        for at, slot in slots.items():
            if slot.written:
                targets[at] = targets.get(at) or self._take(slot.written)
                self._hold(slot.written, targets[at])
        for at, register in targets.items():
            variable = slots[at].written or slots[at].read  # type: ignore[assignment]
            texts[at] = register_name(register, slots[at].size or variable.size)
        shown = [texts[at] for at in sorted(texts) if at not in slots or slots[at].shown]
        if each.mnemonic == "zero":
            self.lines.append(f"xor {shown[0]}, {shown[0]}")
        elif each.mnemonic:
            mask = f"{{{self._mask(each.mask)}}}" if each.mask else ""
            self.lines.append(f"{each.mnemonic} {', '.join(shown)}{mask}")
