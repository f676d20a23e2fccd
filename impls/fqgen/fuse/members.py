"""A run as calls of the kernel's own functions, and which runs are worth writing in place."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from fqcore.program import Call
from fqgen.fields.field import AnyField
from fqgen.fuse.flow import Flow, Run
from fqgen.fuse.frames import Frame
from fqgen.ir.functions import Callee, Definition, Foreign, Function
from fqgen.ir.ops import LANEWISE, walk

# All in instructions, roughly.
_ROOM = 9000  # A little more than a core keeps decoded.
_CALL = 4
_PRODUCT = 60  # What is longer is called first.
_COLD = 50  # A run with less than this share of the work is not written in place.


class Members:
    def __init__(self, held: AnyField, exports: Mapping[str, Definition], flow: Flow) -> None:
        self.held, self._exports = held, exports
        self.size, self._outlined = cache(self._size), cache(_outlined)
        runs = sorted(flow.runs(), key=lambda each: -each[1])
        self.work = sum(times * self._length(run, _ROOM) for run, times in runs)
        self._longest: dict[Run, int] = {}  # Of the functions that a run has in place.
        room = _ROOM
        for run, times in runs:
            hot = times * self._length(run, _ROOM) * _COLD >= self.work or self.work <= _ROOM
            limits = (_ROOM, _PRODUCT) if hot else (_PRODUCT,)
            fitting = (each for each in limits if self._length(run, each) <= room)
            room -= self._length(run, self._longest.setdefault(run, next(fitting, _CALL)))

    def function(self, member: str) -> Callee:
        found = self._exports.get(f"{member}_lazy") or self._exports.get(member)
        return found if isinstance(found, Function | Foreign) else self.held.function(member)

    def _size(self, function: Callee) -> int:
        """What a call of it adds to the caller."""
        if not isinstance(function, Function) or function.linkage != "inline":
            return _CALL
        total = 0
        for op in walk(function.body):
            if op.name == "call":
                total += self.size(op.detail[0])
            elif op.name in LANEWISE:
                total += len(op.results) * (2 if op.name == "chain" else 3)
            else:
                total += bool(op.results) and op.name != "load"
        return max(total, 1)

    def _is_called(self, call: Call, longest: int) -> bool:
        return self.size(self.function(call.member)) > longest

    def _length(self, run: Run, longest: int) -> int:
        sizes = (self.size(self.function(call.member)) for call in run)
        return sum(size if size <= longest else _CALL for size in sizes)

    def in_place(self, run: Run) -> bool:
        longest = self._longest[run]
        return not any(self._is_called(call, longest) for call in run)

    def write(self, frame: Frame, run: Run) -> None:
        longest = self._longest[run]
        for call in run:
            function = self.function(call.member)
            if self._is_called(call, longest):
                function = self._outlined(function)
            operands = [frame.read(each) for each in call.operands]
            amount = [] if call.amount is None else [call.amount]
            frame.code.call(function, frame.place(call.target), *operands, *amount)


def _outlined(function: Callee) -> Callee:
    assert isinstance(function, Function)
    return replace(function, name=f"{function.name}_called", linkage="called")
