"""Passes over a procedure's blocks: dead code, and the values that go from one block to another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from fqgen.machine.native import code
from fqgen.machine.native.code import (
    Access,
    Address,
    Area,
    Block,
    Instruction,
    Procedure,
    Slot,
    Unit,
    Variable,
)

_CARRIED_WORDS = ("r15", "r14", "r13", "r12", "rbx", "rbp")


def _granules(access: Access) -> Iterator[tuple[object, int]]:
    address = access.address
    return (
        (address.base, at)
        for at in range(address.offset // 4, (address.offset + access.size + 3) // 4)
    )


def _is_private(access: Access) -> bool:
    return isinstance(access.address.base, Area) and not access.address.base.escapes


def drop_dead(procedure: Procedure) -> None:
    """Keeps what the caller's memory, a call or a jump depends on."""
    makers: dict[Variable, Unit] = {}
    stores: defaultdict[tuple[object, int], list[Unit]] = defaultdict(list)
    waiting = [block.exit for block in procedure.blocks]
    for unit in (unit for block in procedure.blocks for unit in block.units):
        for each in unit:
            makers.update(dict.fromkeys(each.writes, unit))
            if each.mnemonic == "store" and each.access and _is_private(each.access):
                for granule in _granules(each.access):
                    stores[granule].append(unit)
            elif each.mnemonic == "store":
                waiting.append(unit)
    kept: set[int] = set()
    while waiting:
        if id(unit := waiting.pop()) in kept:
            continue
        kept.add(id(unit))
        for each in unit:
            waiting += (makers[variable] for variable in each.reads if variable in makers)
            if each.mnemonic == "load" and each.access:
                waiting += (
                    u for granule in _granules(each.access) for u in stores.pop(granule, ())
                )
    for block in procedure.blocks:
        block.units = [unit for unit in block.units if id(unit) in kept]


def pass_through_memory(procedure: Procedure) -> None:
    """A variable that another block reads is stored where it is made, and loaded there."""
    made = {
        v: block for block in procedure.blocks for each in block.instructions() for v in each.writes
    }
    homes: dict[Variable, Access] = {}
    for block in procedure.blocks:
        read = dict.fromkeys(v for each in block.instructions() for v in each.reads)
        foreign = [each for each in read if made.get(each, block) is not block]
        for each in foreign:
            homes.setdefault(each, Access(Address(Area(each.size, each.size)), each.size))
        block.units[:0] = [[code.load(each, homes[each])] for each in foreign]
    for block in procedure.blocks:
        units: list[Unit] = []
        for unit in (block.entry, *block.units):
            units += [unit] * (unit is not block.entry)
            written = (v for each in unit for v in each.writes if v in homes and made[v] is block)
            units += ([code.store(each, homes[each])] for each in written)
        block.units = units


def _carried(block: Block) -> Iterator[tuple[Unit, Unit]]:
    """The load and store of each place that a turn leaves for the next, and nothing else meets."""
    accesses = [unit for unit in block.units if unit[0].access and _is_private(unit[0].access)]
    by_granule: defaultdict[tuple[object, int], list[Unit]] = defaultdict(list)
    for unit in accesses:
        assert unit[0].access
        for granule in _granules(unit[0].access):
            by_granule[granule].append(unit)
    for unit in accesses:
        access = unit[0].access
        assert access
        first, *others = ([id(u) for u in by_granule[granule]] for granule in _granules(access))
        if len(first) == 2 and first[0] == id(unit) and all(each == first for each in others):
            last = by_granule[next(_granules(access))][1]
            if (unit[0].mnemonic, last[0].mnemonic, last[0].access) == ("load", "store", access):
                yield unit, last


def carry_in_registers(procedure: Procedure, vectors: Sequence[str], labels: Iterator[int]) -> None:
    """In a loop of one block, some of what a turn leaves for the next stays in registers."""
    blocks: list[Block] = []
    for block in procedure.blocks:
        if not block.repeats:
            blocks.append(block)
            continue
        before, after = (Block(next(labels), 1) for _ in range(2))
        pairs = list(_carried(block))
        words = [pair for pair in pairs if pair[0][0].writes[0].size == 8]
        # More words would only be spilled. The first is the counter.
        words = words if len(words) <= len(_CARRIED_WORDS) else words[:1]
        others = [pair for pair in pairs if pair[0][0].writes[0].size > 8]
        chosen = [*zip(words, _CARRIED_WORDS, strict=False), *zip(others, vectors, strict=False)]
        slots: list[tuple[Slot, ...]] = []
        for (load, store), register in chosen:
            access, (old,), new = load[0].access, load[0].writes, store[0].reads[0]
            assert access
            first, last = Variable(old.size), Variable(old.size)
            before.units.append([code.load(first, access)])
            after.units.append([code.store(last, access)])
            ends = ((first, None), (None, old), (new, None), (None, last))
            slots.append(tuple(Slot(x, y, fixed=register, shown=False) for x, y in ends))
        moved = {id(unit) for pair, _ in chosen for unit in pair}
        block.units = [unit for unit in block.units if id(unit) not in moved]
        into, entry, back, out = ([Instruction("", tuple(s[at] for s in slots))] for at in range(4))
        before.exit, block.entry, after.entry = into, entry, out
        block.exit.insert(-1, back[0])  # A move leaves the flags alone.
        blocks += [before, block, after]
    procedure.blocks = blocks
