"""Packs programs into units: a library that learns its field at run time is compiled once."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from fqbench.contract.model import Contestant
from fqcore.program import Program

_ACTIONS_PER_UNIT = 1500  # Enough to be worth a library's headers, few enough to build in parallel.


@dataclass(eq=False)
class Unit:
    """`programs` numbers each one as the unit's interface does."""

    contestant: Contestant
    programs: dict[Program, int] = field(default_factory=dict)
    actions: int = 0


def pack(wanted: Iterable[tuple[Contestant, Program]], alone: bool = False) -> list[Unit]:
    """The unit of each pair, in order. With `alone`, a unit holds one program."""
    open_units: dict[object, Unit] = {}
    placed: dict[object, Unit] = {}
    units = []
    for contestant, program in wanted:
        variant = contestant.variant
        build = (contestant.library, contestant.toolchain, variant.flags)
        arrays = variant.routines if variant.arrays_only else program.loops and program.form
        key = (build, variant.name, variant.source, variant.operations, variant.lanes, arrays)
        if not (unit := placed.get((key, program))):
            actions = sum(1 for _ in program.actions)
            unit = open_units.get(key)
            if not unit or alone or unit.actions + actions > _ACTIONS_PER_UNIT:
                unit = open_units[key] = Unit(contestant)
            unit.programs[program] = len(unit.programs)
            unit.actions += actions
            placed[key, program] = unit
        units.append(unit)
    return units
