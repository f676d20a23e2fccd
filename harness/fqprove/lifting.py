"""Turns a function into goals: one for each path and each way to alias its arguments."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from fqprove.claim import Function, Layout
from fqprove.graph import PUBLIC, SECRET, Graph, Node, substitute
from fqprove.machine.memory import Memory, Region
from fqprove.machine.paths import Conditions, Walker
from fqprove.meanings import PARAMETERS, aliasings, describe_aliasing, operands, results
from fqprove.stopping import Stuck

Limbs = tuple[Node, ...]
Element = tuple[tuple[Limbs, ...], ...]  # For each lane, its numbers.


@dataclass(frozen=True)
class Goal:
    """On the path with these conditions, the function leaves these results."""

    operands: tuple[Element, ...]  # a, or a and b.
    scalar: Node
    results: tuple[Element, ...] = ()
    conditions: Conditions = ()

    def roots(self) -> list[Node]:
        limbs = [x for element in self.results for lane in element for each in lane for x in each]
        return [*limbs, *(node for node, _ in self.conditions)]

    def substituted(self, changes: dict[Node, Node]) -> "Goal":
        roots = self.roots()
        made = {**changes, **dict(zip(roots, substitute(roots, changes), strict=True))}

        def anew(elements: tuple[Element, ...]) -> tuple[Element, ...]:
            return tuple(
                tuple(
                    tuple(tuple(made.get(x, x) for x in each) for each in lane) for lane in element
                )
                for element in elements
            )

        conditions = tuple((made[node], value) for node, value in self.conditions)
        scalar = made.get(self.scalar, self.scalar)
        return Goal(anew(self.operands), scalar, anew(self.results), conditions)

    def mirrors(self, lane: int, other: int) -> bool:
        """Whether the two lanes compute the same, once their operands have changed places."""
        changes: dict[Node, Node] = {}
        for element in self.operands:
            own, others = limbs_of((element[lane],)), limbs_of((element[other],))
            changes |= zip(own + others, others + own, strict=True)
        own, others = (
            limbs_of(tuple(element[i] for element in self.results)) for i in (lane, other)
        )
        return not self.conditions and substitute(own, changes) == others


def limbs_of(element: Element) -> list[Node]:
    return [limb for lane in element for number in lane for limb in number]


class Lifter:
    def __init__(
        self, walker: Walker, function: Function, layout: Layout, degree: int, context: int
    ) -> None:
        self.walker, self.function, self.layout, self.context = walker, function, layout, context
        self.graph = Graph()
        lanes, numbers = range(layout.lanes), range(degree)
        self._offsets = [[layout.offsets(number, lane) for number in numbers] for lane in lanes]

    def _element(self, limb: Callable[[int], Node]) -> Element:
        return tuple(tuple(tuple(map(limb, each)) for each in lane) for lane in self._offsets)

    def _operand(self, name: str) -> Element:
        """An input is named after its element and its offset in that."""
        most = (1 << self.layout.limb_bits) - 1
        return self._element(lambda at: self.graph.input(f"{name}@{at}", most, SECRET))

    def _ways(self) -> list[dict[str, str]]:
        return aliasings(self.function)

    def _walk(
        self, places: dict[str, str], phase: int, possible: Callable[[Goal], bool]
    ) -> Iterator[tuple[Goal, int]]:
        """Each goal, and the modulus under which it holds for this phase of the stack."""
        graph, layout, meaning = self.graph, self.layout, self.function.meaning
        process, size = self.walker.process, layout.limb_bytes
        memory = Memory(graph, process.constants, phase)
        written = {places[name] for name in results(meaning)}
        for name in places.values():
            memory.regions[name] = Region(layout.size, layout.alignment, name in written)
        given = tuple(self._operand(places[name]) for name in operands(meaning))
        for name, element in zip(operands(meaning), given, strict=True):
            for limb in limbs_of(element):
                memory.put(places[name], int(limb.name.partition("@")[2]), size, limb)
        scalar = graph.input("k", self.function.most, PUBLIC if meaning == "mul_small" else SECRET)
        arguments = [graph.const(self.context), *map(graph.address, places.values())]
        cpu = self.walker.model(memory, process.thread_pointer())
        cpu.registers |= zip(
            cpu.arguments, arguments + [scalar] * PARAMETERS[meaning][1], strict=False
        )
        start, entry = Goal(given, scalar), process.symbol(self.function.symbol)
        for path in self.walker.paths(cpu, entry, lambda x: possible(replace(start, conditions=x))):
            end = path.end.memory
            left = tuple(
                self._element(lambda at, name=name, end=end: end.get(places[name], at, size))  # type: ignore[misc]
                for name in results(meaning)
            )
            yield Goal(given, scalar, left, path.conditions), end.period

    def goals(self, possible: Callable[[Goal], bool]) -> dict[Goal, str]:
        """Each with the aliasing that it is for. One that is a case of another is left out."""
        found: dict[Goal, str] = {}
        covered: set[Goal] = set()
        for places in self._ways():
            how = describe_aliasing(places)
            if places.get("b") == "a":
                twins = dict(zip(*map(limbs_of, map(self._operand, "ba")), strict=True))
                covered |= {goal.substituted(twins) for goal in found}
            phase, period = -self.walker.model.return_bytes % 16, 16
            try:
                while phase < period:
                    for goal, its_period in self._walk(places, phase, possible):
                        period = max(period, its_period)
                        if goal not in covered:
                            found.setdefault(goal, how)
                    phase += 16
            except Stuck as stuck:
                raise type(stuck)(f"with {how}: {stuck}" if how else str(stuck)) from None
        return found
