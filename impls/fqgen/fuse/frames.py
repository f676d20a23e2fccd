"""Where the slots of one recorded function lie."""

from collections.abc import Sequence

from fqcore.program import Action, Enter, Slot, walk_actions
from fqgen.fields.field import AnyField
from fqgen.fuse.flow import Flow
from fqgen.ir.builder import Builder
from fqgen.ir.places import Place


class Frame:
    """Each slot is a variable of its own, unless a procedure reaches it from a neighbour."""

    def __init__(
        self,
        code: Builder,
        held: AnyField,
        flow: Flow,
        body: Sequence[Action],
        pointers: Sequence[Place] = (),
    ) -> None:
        self.code, self.held, self.pointers = code, held, pointers
        self.constants = flow.formula.constants
        calls = (each for each in walk_actions(body) if isinstance(each, Enter))
        lined_up = {x for call in calls for span in flow.spans(call) for x in span}
        indices = sorted(slot.index for slot in lined_up if slot.space == "s")
        self._row = code.local("row", held.element, len(indices))
        self._positions = {Slot("s", index): at for at, index in enumerate(indices)}
        self._variables: dict[Slot, Place] = {}

    def borrow(self, slot: Slot, place: Place) -> bool:
        """Whether a slot that is only read can stay at the caller's place."""
        if alone := slot not in self._positions:
            self._variables[slot] = place
        return alone

    def onward(self, slot: Slot) -> Place:
        """The array that begins with a slot which is given to a procedure."""
        if slot.space == "p":
            return self.pointers[slot.pointer].onward(slot.index)
        return self._row.onward(self._positions[slot])

    def place(self, slot: Slot) -> Place:
        if slot.space == "p" or slot in self._positions:
            return self.onward(slot)[0]
        if slot not in self._variables:
            kind = self.held.element if slot.space == "s" else self.held.wide
            assert kind
            self._variables[slot] = self.code.local(f"{slot.space}{slot.index}_", kind)
        return self._variables[slot]

    def read(self, slot: Slot) -> Place:
        """A constant is written just before it is read, so that it is known there."""
        if slot.space == "s" and slot.index < len(self.constants):
            self.held.set(self.code, self.place(slot), self.constants[slot.index])
        return self.place(slot)
