"""Runs the real function on chosen operands. Only this can refute."""

import math
import signal
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from fqprove.claim import Bound, Function, Layout
from fqprove.element import Numbers, Subject, pack, unpack
from fqprove.graph import cone, evaluate
from fqprove.lifting import Goal, limbs_of
from fqprove.meanings import (
    PARAMETERS,
    SCALAR,
    aliasings,
    describe_aliasing,
    formula,
    holds,
    magnitude_given,
    number_of,
    operands,
    results,
    within,
)
from fqprove.process import Crashed
from fqprove.samples import Sampler, scalar
from fqprove.stopping import Deadline, Stuck

_FILL = b"\xa5"


@dataclass(frozen=True)
class Call:
    places: dict[str, str]
    operands: dict[str, Numbers]
    magnitudes: tuple[int, ...]
    scalar: int


@dataclass(frozen=True)
class Miss:
    text: str
    only_large: bool = False  # The result is right, but beyond the bound.


class Trials:
    def __init__(self, subject: Subject, layout: Layout, bound: Bound, function: Function) -> None:
        self.subject, self.layout, self.bound, self.function = subject, layout, bound, function
        self.field = subject.claim.field
        self._sampler = Sampler(self.field, layout, bound)
        self._stale = pack(layout, self._sampler.element(1, False))  # What r holds before.
        self._entry = subject.process.symbol(function.symbol)

    @cached_property
    def _results(self) -> list[str]:
        return list(results(self.function.meaning))

    @cached_property
    def _addresses(self) -> dict[str, int]:
        return self.subject.places

    def calls(self, count: int) -> Iterator[Call]:
        sampler, meaning, ways = self._sampler, self.function.meaning, aliasings(self.function)
        for i in range(count):
            places, edgy = ways[0 if i % 2 else i // 2 % len(ways)], i % 7 > 0
            most = self.function.accepts[: len(operands(meaning))]
            if places.get("b") == "a":
                most = (min(most),) * 2
            most = tuple(each if i % 3 else 1 for each in most)
            held = {
                places[name]: sampler.element(magnitude, edgy)
                for name, magnitude in zip(operands(meaning), most, strict=True)
            }
            given = {name: held[places[name]] for name in operands(meaning)}
            yield Call(places, given, most, scalar(sampler.random, self.function.most, edgy))

    def _invoke(self, memory: dict[int, bytes], call: Call) -> list[bytes]:
        process, context = self.subject.process, self.subject.context
        pointers = [self._addresses[name] for name in call.places.values()]
        return process.run(memory, self._entry, context, *pointers, call.scalar)

    def run(self, call: Call) -> dict[str, Numbers] | str:
        """The results, or what it wrote that it should not have."""
        size = self.layout.size
        before = dict.fromkeys(call.places.values(), self._stale)
        before |= {call.places[x]: pack(self.layout, each) for x, each in call.operands.items()}
        memory = {self._addresses[name]: data + _FILL * size for name, data in before.items()}
        after = dict(zip(before, self._invoke(memory, call), strict=True))
        written = {name: call.places[name] for name in self._results}
        for name, data in after.items():
            if data[size:] != _FILL * size:
                return f"it writes beyond {name}"
            if name not in written.values() and data[:size] != before[name]:
                return f"it changes {name}"
        return {x: unpack(self.layout, self.field.degree, after[at]) for x, at in written.items()}

    def _spelt(self, name: str, element: Numbers, lane: int) -> str:
        numbers = ("[" + " ".join(map(hex, limbs)) + "]" for limbs in element[lane])
        return f"{name} = {' '.join(numbers)}"

    def _scalar_name(self) -> str:
        meaning = self.function.meaning
        return ("k" if meaning == "mul_small" else "bit") * PARAMETERS[meaning][1]

    def _given(self, call: Call, lane: int = 0) -> str:
        parts = [self._spelt(name, element, lane) for name, element in call.operands.items()]
        if name := self._scalar_name():
            parts.append(f"{name} = {call.scalar}")
        if how := describe_aliasing(call.places):
            parts.append(f"called with {how}")
        return ", ".join(parts) + f", in lane {lane}" * (self.layout.lanes > 1)

    def judge(self, call: Call) -> Miss | None:
        try:
            left = self.run(call)
        except Crashed as crash:
            if crash.signal in (0, signal.SIGILL):  # It may be slow, or for another processor.
                raise
            left = str(crash)
        if isinstance(left, str):
            return Miss(f"for {self._given(call)}, {left}")
        return self._judged(call, left)

    def _judged(self, call: Call, left: dict[str, Numbers]) -> Miss | None:
        layout, function, large = self.layout, self.function, None
        magnitude = magnitude_given(function, call.magnitudes)
        for lane in range(layout.lanes):
            numbers = {SCALAR: call.scalar} | {
                (name, i): number_of(layout, limbs)
                for name, element in call.operands.items()
                for i, limbs in enumerate(element[lane])
            }
            for name, element in left.items():
                for i, limbs in enumerate(element[lane]):
                    bit = call.scalar >> lane & 1
                    wanted = formula(self.field, layout.factor, function.meaning, name, i, bit)
                    right = holds(self.field, wanted, number_of(layout, limbs), numbers)
                    if right and within(self.field, layout, self.bound, magnitude, limbs):
                        continue
                    text = f"{self._given(call, lane)} gives {self._spelt(name, element, lane)}"
                    if not right:
                        return Miss(f"{text}, which is wrong")
                    large = Miss(f"{text}, which is beyond the bound", True)
        return large

    def miss(self, count: int, seconds: float = math.inf) -> Miss | None:
        """A wrong result, or else one that is too large."""
        large, deadline = None, Deadline(seconds)
        for call in self.calls(count):
            if (found := self.judge(call)) and not found.only_large:
                return found
            large = large or found
            if deadline.spent > seconds:
                break
        return large

    def confirm(self, goals: Iterable[Goal]) -> None:
        """Raises Stuck unless the graph computes what the processor does, on a few operands."""
        cones = {goal: cone(goal.roots()) for goal in goals}
        for call in list(self.calls(8))[1::2]:
            left, inputs = self.run(call), {"k": call.scalar}
            for name, element in call.operands.items():
                inputs |= {
                    f"{name}@{at}": limb
                    for lane, numbers in enumerate(element)
                    for i, limbs in enumerate(numbers)
                    for at, limb in zip(self.layout.offsets(i, lane), limbs, strict=True)
                }
            inputs |= self._addresses
            for goal, nodes in cones.items():
                values = evaluate(nodes, lambda name: inputs.get(name, 1 << 40))  # noqa: B023
                if all(values[node] == value for node, value in goal.conditions):
                    modelled = [values[x] for element in goal.results for x in limbs_of(element)]
                    real = [] if isinstance(left, str) else left.values()
                    if modelled == [x for each in real for lane in each for y in lane for x in y]:
                        break
            else:
                raise Stuck(f"the processor and its model differ for {self._given(call)}")
