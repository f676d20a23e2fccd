"""Runs a trace's real function on chosen operands."""

import struct
from collections.abc import Iterator
from functools import cached_property

from fqprove.element import Numbers
from fqprove.meanings import number_of, within
from fqprove.traces.circuits import held, input_names, output_names
from fqprove.trials import Call, Miss, Trials


class TraceTrials(Trials):
    @cached_property
    def _results(self) -> list[str]:
        return output_names(self.function.circuits[0])

    @cached_property
    def _addresses(self) -> dict[str, int]:
        names = (*self._results, *input_names(self.function.circuits[0]))
        return {name: self.subject.process.allocate(2 * self.layout.size) for name in names}

    @cached_property
    def _table(self) -> int:
        return self.subject.process.allocate(8 * len(self._addresses) + 9)

    def calls(self, count: int) -> Iterator[Call]:
        circuits, places = self.function.circuits, {name: name for name in self._addresses}
        for i in range(count):
            given = {x: self._sampler.element(1, i % 7 > 0) for x in input_names(circuits[0])}
            yield Call(places, given, (), i // 2 % len(circuits))

    def _invoke(self, memory: dict[int, bytes], call: Call) -> list[bytes]:
        pointers = [*self._addresses.values(), self._table + 8 * len(self._addresses) + 8]
        table = {self._table: struct.pack(f"<{len(pointers)}QB", *pointers, call.scalar)}
        process, context = self.subject.process, self.subject.context
        return process.run(memory | table, self._entry, context, self._table)[:-1]

    def _scalar_name(self) -> str:
        return "scalar" * (len(self.function.circuits) > 1)

    def _judged(self, call: Call, left: dict[str, Numbers]) -> Miss | None:
        layout, circuit, large = self.layout, self.function.circuits[call.scalar], None
        numbers = [number_of(layout, each[0][0]) for each in call.operands.values()]
        right = held(circuit, self.field.p, layout.factor, numbers)
        for step, (name, element) in zip(circuit.outputs, left.items(), strict=True):
            text = f"{self._given(call)} gives {self._spelt(name, element, 0)}"
            if number_of(layout, element[0][0]) % self.field.p != right[step]:
                return Miss(f"{text}, which is wrong")
            if not within(self.field, layout, self.bound, 1, element[0][0]):
                large = Miss(f"{text}, which is beyond the bound", True)
        return large
