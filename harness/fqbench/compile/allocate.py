"""Gives every value a slot. A register has a home between runs; within one, slots are reused."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

from fqbench.compile.arrange import Graph, Value, table_of
from fqcore.operations import MEMBERS
from fqcore.program import Action, Call, Slot, Space, Touch


class Slots:
    def __init__(
        self,
        constants: Sequence[str],
        tables: Mapping[str, int],
        in_memory: Collection[str],
        element_space: Space,
        wide_space: Space,
    ) -> None:
        self.sizes: Counter[Space] = Counter()
        self._in_memory, self._element_space = in_memory, element_space
        self._wide_space = wide_space
        self._homes = {name: self._new("s") for name in constants}
        self._constants = len(constants)
        self._tables = {name: self._new("s", size).index for name, size in tables.items()}
        self._free: dict[Space, list[Slot]] = defaultdict(list)

    def _new(self, space: Space, count: int = 1) -> Slot:
        self.sizes[space] += count
        return Slot(space, self.sizes[space] - count)

    def home(self, register: str) -> Slot:
        if table := table_of(register, self._tables):
            index, first = register[len(table) + 1 : -1], self._tables[table]
            if index.startswith("$"):
                return Slot("s", first, int(index[1:]))
            return Slot("s", first + int(index))
        if register not in self._homes:
            in_memory = register in self._in_memory
            self._homes[register] = self._new("s" if in_memory else self._element_space)
        return self._homes[register]

    def pointed_to(self, slot: Slot) -> str:
        """A register whose home is that slot of the space "p"."""
        name = f"#p{slot.pointer}.{slot.index}"
        self._homes[name] = slot
        return name

    @contextmanager
    def in_spaces(self, elements: Space, wides: Space) -> Iterator[None]:
        """Meanwhile, new slots are taken there."""
        outer = self._element_space, self._wide_space
        self._element_space, self._wide_space = elements, wides
        yield
        self._element_space, self._wide_space = outer

    def factor(self, slot: Slot) -> tuple[Slot, Action]:
        """The slot's value as a prepared factor, and the action that must come before its use.

        Only `check` multiplies so by what is no constant. That is prepared on the spot.
        """
        if slot.space == "s" and slot.index < self._constants:
            return Slot("f", slot.index), Touch(Slot("f", slot.index))
        spare = Slot("f", self._constants)
        return spare, Call("fix", spare, (slot,))

    def take(self, wide: bool = False) -> Slot:
        space = self._wide_space if wide else self._element_space
        return self._free[space].pop() if self._free[space] else self._new(space)

    def release(self, slot: Slot) -> None:
        self._free[slot.space].append(slot)


def _move_all(moves: dict[Slot, Slot], slots: Slots) -> list[Action]:
    """Copies each source to its target as if all at once."""
    actions: list[Action] = []
    readers = Counter(moves.values())
    ready = [target for target in moves if not readers[target]]
    saved: dict[Slot, Slot] = {}
    while moves:
        if not ready:  # Only cycles are left: set one value aside.
            target = next(iter(moves))
            saved[target] = slots.take()
            actions.append(Call("copy", saved[target], (target,)))
            ready.append(target)
        target = ready.pop()
        source = moves.pop(target)
        actions.append(Call("copy", target, (saved.get(source, source),)))
        readers[source] -= 1
        if source in saved:
            slots.release(saved[source])
        elif not readers[source] and source in moves:
            ready.append(source)
    return actions


def allocate(graph: Graph, slots: Slots, outlined: Collection[str]) -> list[Action]:
    end = len(graph.order)
    last_use = {each: place for place, value in enumerate(graph.order) for each in value.operands}
    wanted_in: dict[Value, list[str]] = defaultdict(list)
    for register, value in graph.exports.items():
        last_use[value] = end
        wanted_in[value].append(register)
    where = {value: slots.home(value.register) for value in last_use if not value.member}
    home_busy_until = {value.register: last_use[value] for value in where}
    # What a loop only reads lives in memory; forgetting it keeps its products inside the loop.
    forgotten = [Touch(slot) for slot in where.values() if slot.space == "s"]
    actions: list[Action] = []
    temporaries: set[Value] = set()
    seen: set[object] = set()

    for place, value in enumerate(graph.order):
        operation = MEMBERS[value.member]
        free = (name for name in wanted_in.get(value, ()) if home_busy_until.get(name, 0) <= place)
        if register := value.register or next(free, ""):
            where[value] = slots.home(register)
        else:
            where[value] = slots.take(wide=operation.writes_wide)
            temporaries.add(value)
        operands = tuple(where[each] for each in value.operands)
        # The compiler would share work between like operations on the same values.
        plain = operation.work in ("move", "sum") and not operation.writes_wide
        work = (plain, frozenset(value.operands))
        if work in seen and (not plain or (value.member, work) in seen):
            actions.append(Touch(operands[0]))
        seen.update((work, (value.member, work)))
        if operation.operands[-1] == "fixed":
            factor, before = slots.factor(operands[1])
            operands = (operands[0], factor)
            if isinstance(before, Touch):  # With those of the other values that are only read.
                forgotten.append(before)
            else:
                actions.append(before)
        actions.append(
            Call(value.member, where[value], operands, value.amount, value.member in outlined)
        )
        for each in (*value.operands, value):
            if each in temporaries and last_use.get(each, place) == place:
                temporaries.remove(each)
                slots.release(where[each])

    moves = {slots.home(name): where[value] for name, value in graph.exports.items()}
    actions += _move_all({to: source for to, source in moves.items() if to != source}, slots)
    for value in wanted_in:
        if value in temporaries:
            slots.release(where[value])
    return [*dict.fromkeys(forgotten), *actions]
