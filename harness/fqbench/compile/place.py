"""Turns the flow of a trace into actions on slots, and its functions into procedures."""

import dataclasses
import itertools
from collections.abc import Iterator, Sequence

from fqbench.compile import flow as flows
from fqbench.compile.allocate import Slots, allocate
from fqbench.compile.arrange import arrange
from fqbench.compile.flow import Control, Flow, Run
from fqbench.compile.lower import Lowering
from fqbench.compile.tape import Tape
from fqbench.contract.model import Variant
from fqbench.traces.model import (
    Function,
    Invoke,
    Ladder,
    Repeat,
    Statement,
    Swap,
    walk_outside_functions,
)
from fqbench.traces.registers import deliver, renamed
from fqcore.operations import members_that_do
from fqcore.program import (
    Action,
    Enter,
    Exchange,
    LadderLoop,
    Loop,
    Procedure,
    Slot,
    Space,
    Switch,
)

PRODUCTS = members_that_do("product")


def _groups(call: Invoke) -> Iterator[tuple[str, ...]]:
    """Its operands and then its targets, cut as the function's names and ranges are."""
    registers = iter((*call.operands, *call.targets))
    for group in (*call.function.parameter_groups, *call.function.result_groups):
        yield tuple(itertools.islice(registers, len(group)))


def _calls(statements: Sequence[Statement]) -> list[Invoke]:
    return [each for each in walk_outside_functions(statements) if isinstance(each, Invoke)]


@dataclasses.dataclass
class Placer:
    variant: Variant
    lowering: Lowering
    slots: Slots
    tape: Tape
    tables: dict[str, int]
    outlined: frozenset[str]  # In every run.
    cold: set[Run]  # The runs whose products are called as well.
    leaves_have_locals: bool  # A leaf is a function that calls none.
    procedures: list[Procedure] = dataclasses.field(default_factory=list)
    _numbers: dict[tuple[Function, tuple[Slot, ...]], int] = dataclasses.field(default_factory=dict)

    def line_up(self, statements: Sequence[Statement]) -> None:
        """Gives the registers of each range in a call neighbouring homes, if they have none yet."""
        groups = [group for call in _calls(statements) for group in _groups(call)]
        for group in sorted(groups, key=len, reverse=True):
            for register in group:
                self.slots.home(register)

    def place(self, flow: Flow, live_after: set[str]) -> tuple[Action, ...]:
        live = set(live_after)
        placed: list[Sequence[Action]] = []
        for part in reversed(flow):
            if isinstance(part, Run):
                graph = arrange(part.lines, live, self.variant.bounds, self.tables)
                outlined = self.outlined | PRODUCTS if part in self.cold else self.outlined
                placed.append(allocate(graph, self.slots, outlined))
            flows.step_back(part, live)
            if isinstance(part, Control):
                placed.append([self._control(part, live)])
        return tuple(action for actions in reversed(placed) for action in actions)

    def _control(self, control: Control, live: set[str]) -> Action:
        statement = control.statement
        if isinstance(statement, Invoke):
            return self._enter(statement)
        bodies = tuple(self.place(body, live) for body in control.bodies)
        if isinstance(statement, Repeat):
            return Loop(statement.count, bodies[0])
        if not isinstance(statement, Swap | Ladder):
            return Switch(self.tape.schedules[statement], 1 + statement.indices, bodies)
        pairs = tuple((self.slots.home(a), self.slots.home(b)) for a, b in statement.pairs)
        offset = self.tape.scalars[statement.scalar]
        if isinstance(statement, Swap):
            return Exchange(pairs, offset, statement.bit)
        return LadderLoop(pairs, offset, statement.bits, bodies[0])

    def _enter(self, call: Invoke) -> Enter:
        """Nothing is copied: neighbours go by one pointer, and a slot given twice has one name."""
        pointers: list[Slot] = []
        inside: dict[Slot, Slot] = {}
        layout = []
        for group in _groups(call):
            following, offset = None, 0
            for slot in map(self.slots.home, group):
                if slot not in inside:
                    if slot != following:
                        pointers.append(slot)
                        offset = 0
                    inside[slot] = Slot("p", offset, pointer=len(pointers) - 1)
                    following, offset = dataclasses.replace(slot, index=slot.index + 1), offset + 1
                layout.append(inside[slot])
        key = (call.function, tuple(layout))
        if key not in self._numbers:
            self.procedures.append(Procedure(len(pointers), self._body(*key)))
            self._numbers[key] = len(self.procedures) - 1
        return Enter(self._numbers[key], tuple(pointers))

    def _body(self, function: Function, layout: Sequence[Slot]) -> tuple[Action, ...]:
        names, split = list(map(self.slots.pointed_to, layout)), len(function.parameters)
        given = dict(zip(function.parameters, names[:split], strict=True))
        moves = dict(zip(function.results, names[split:], strict=True))
        statements = deliver([renamed(each, given) for each in function.body], moves, 0)
        local = self.leaves_have_locals and not _calls(statements)
        wides: Space = "u" if local and "pin_wide" in self.variant.operations else "w"
        with self.slots.in_spaces("v" if local else "s", wides):
            self.line_up(statements)
            return self.place(flows.join(self.lowering.lower(statements)), set(moves.values()))
