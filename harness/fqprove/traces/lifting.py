"""Turns a trace's function into a goal."""

from collections.abc import Callable, Iterator
from functools import partial

from fqprove.graph import SECRET
from fqprove.lifting import Goal, Lifter, limbs_of
from fqprove.machine.memory import Memory, Region
from fqprove.stopping import Stuck
from fqprove.traces.circuits import input_names, output_names

_POINTERS, _SCALAR = "pointers", "the scalar"


class TraceLifter(Lifter):
    """Operands are all read before a result is written, so one walk covers every aliasing."""

    def _ways(self) -> list[dict[str, str]]:
        return [{}]

    def _walk(
        self, places: dict[str, str], phase: int, possible: Callable[[Goal], bool]
    ) -> Iterator[tuple[Goal, int]]:
        graph, layout, circuits = self.graph, self.layout, self.function.circuits
        process, size = self.walker.process, layout.limb_bytes
        inputs, outputs = input_names(circuits[0]), output_names(circuits[0])
        memory = Memory(graph, process.constants, phase)
        for name in (*outputs, *inputs):
            memory.regions[name] = Region(layout.size, layout.alignment, name in outputs, True)
        memory.regions[_SCALAR] = Region(1, 1, False, True)
        for i, name in enumerate(memory.regions):
            memory.put(_POINTERS, 8 * i, 8, graph.address(name))
        memory.regions[_POINTERS] = Region(8 * len(memory.regions), 8, False)
        given = tuple(map(self._operand, inputs))
        for name, element in zip(inputs, given, strict=True):
            for limb in limbs_of(element):
                memory.put(name, int(limb.name.partition("@")[2]), size, limb)
        memory.put(_SCALAR, 0, 1, scalar := graph.input("k", len(circuits) - 1, SECRET))
        cpu = self.walker.model(memory, process.thread_pointer())
        arguments = (graph.const(self.context), graph.address(_POINTERS))
        cpu.registers |= zip(cpu.arguments, arguments, strict=False)
        for path in self.walker.paths(cpu, process.symbol(self.function.symbol), lambda _: True):
            if path.conditions:
                raise Stuck("it branches on what is not a constant")
            end = path.end.memory
            left = tuple(self._element(partial(end.get, name, size=size)) for name in outputs)
            yield Goal(given, scalar, left), end.period
