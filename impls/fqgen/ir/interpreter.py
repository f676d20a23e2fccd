"""Runs a recorded function on integers, and checks every bound that it claims.

Memory is a flat list of integers, lane by lane. None is undefined, and may not be read.
A view must keep the width of its words. A whole array routine is compiled, not interpreted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from fqgen.ir.functions import Callee, Function
from fqgen.ir.ops import ACROSS_LANES, LANEWISE, WORD_OPS, BrokenBound, Op, Operand
from fqgen.ir.places import Place, Storage
from fqgen.ir.types import Array, Record, Type, Word, scalars
from fqgen.ir.values import Index, Value, join

Memory: TypeAlias = list[Any]


@dataclass(frozen=True)
class _Pointer:
    memory: Memory
    offset: int = 0

    def span(self, count: int) -> slice:
        if not 0 <= self.offset <= len(self.memory) - count:
            raise BrokenBound("an access is out of bounds")
        return slice(self.offset, self.offset + count)


def run(function: Function, *arguments: Memory | int) -> list[int]:
    """Takes memory for each pointer, which it may change. Gives the lanes of its results."""
    given = [_Pointer([each] if isinstance(each, int) else each) for each in arguments]
    return [lane for result in _call(function, given) for lane in result]


def _call(function: Callee, arguments: Sequence[_Pointer]) -> list[list[int]]:
    if not isinstance(function, Function):
        raise TypeError(f"{function.name} is not recorded, so it cannot be interpreted")
    frame = _Frame(dict(zip(function.parameters, arguments, strict=True)))
    frame.execute(function.body)
    return [frame.lanes(result) for result in function.results]


class _Frame:
    def __init__(self, memory: dict[Storage, _Pointer]) -> None:
        self.memory = memory
        self.values: dict[int | None, list[int]] = {}

    def lanes(self, value: Value, count: int = 1) -> list[int]:
        if value.constant:
            return [value.max] * count
        lanes = self.values[value.id]
        if isinstance(value.type, Word) and max(lanes) > value.max:
            raise BrokenBound(f"{max(lanes):#x} is above {value.max:#x}")
        return lanes * count if len(lanes) == 1 else lanes

    def integer(self, index: Index) -> int:
        return index if isinstance(index, int) else self.lanes(index)[0]

    def pointer(self, place: Place) -> _Pointer:
        storage, kind = place.storage, place.storage.type
        if storage not in self.memory:
            self.memory[storage] = _Pointer(list(storage.contents) or [None] * scalars(kind))
        offset = self.memory[storage].offset
        for step in place.path:
            if isinstance(step, Array):
                kind = step
            elif isinstance(kind, Record):
                before = list(kind.members.values())[: list(kind.members).index(str(step))]
                offset, kind = offset + sum(map(scalars, before)), kind.members[str(step)]
            else:
                assert isinstance(kind, Array) and not isinstance(step, str)
                if kind.count is not None and self.integer(step) >= kind.count:
                    raise BrokenBound(f"an index of {storage.name} is out of bounds")
                offset, kind = offset + self.integer(step) * scalars(kind.item), kind.item
        if isinstance(kind, Array):
            offset += self.integer(place.start) * scalars(kind.item)
        return _Pointer(self.memory[storage].memory, offset)

    def execute(self, ops: Sequence[Op]) -> None:
        for op in ops:
            if op.name in WORD_OPS or op.name in LANEWISE:
                results = self._lanewise(op)
            elif op.name in ACROSS_LANES:
                count = 1 if op.name in ("convert", "gather") else op.word.lanes
                operands = [self.lanes(v, count) for v in op.operands if isinstance(v, Value)]
                results = [ACROSS_LANES[op.name](op.word, *operands, *op.detail)]
            else:
                results = getattr(self, f"_{op.name}")(op, *op.operands, *op.detail) or []
            self.values.update(zip((value.id for value in op.results), results, strict=False))

    def _by_lane(self, operands: Sequence[Operand], count: int) -> list[tuple[Any, ...]]:
        def spread(operand: Operand) -> Sequence[Any]:
            if isinstance(operand, Value):
                return self.lanes(operand, count)
            assert isinstance(operand, tuple)
            return self._by_lane(operand, count)

        spreads = [spread(operand) for operand in operands]
        return [tuple(each[lane] for each in spreads) for lane in range(count)]

    def _lanewise(self, op: Op) -> list[list[int]]:
        bits, given = op.word.bits, self._by_lane(op.operands, op.word.lanes)
        if op.name in WORD_OPS:
            return [[WORD_OPS[op.name].meaning(bits, *lane) & op.word.ones for lane in given]]
        results = (LANEWISE[op.name](bits, *lane, *op.detail) for lane in given)
        return [list(lanes) for lanes in zip(*results, strict=True)]

    def _load(self, op: Op, place: Place) -> list[list[int]]:
        pointer, kind = self.pointer(place), op.results[0].type
        assert kind is not None
        contents = pointer.memory[pointer.span(scalars(kind))]
        if None in contents:
            raise BrokenBound(f"{place.storage.name} is read before it is written")
        return [contents]

    def _store(self, _: Op, place: Place, value: Value) -> None:
        pointer, count = self.pointer(place), scalars(value.type or place.type)
        pointer.memory[pointer.span(count)] = self.lanes(value, count)

    def _clear(self, _: Op, place: Place) -> None:
        pointer, count = self.pointer(place), scalars(place.type)
        pointer.memory[pointer.span(count)] = [0] * count

    def _same(self, _: Op, first: Place, second: Place) -> list[list[int]]:
        a, b = self.pointer(first), self.pointer(second)
        return [[int(a.memory is b.memory and a.offset == b.offset)]]

    def _loop(self, op: Op, start: Value, stop: Value, step: Value, down: bool, _: bool) -> None:
        counts = range(*map(self.integer, (start, stop, step)))
        for count in reversed(counts) if down else counts:
            self.values[op.results[0].id] = [count]
            self.execute(op.body)

    def _when(self, op: Op, condition: Value) -> None:
        if self.integer(condition):
            self.execute(op.body)

    def _argument(self, kind: Type, given: Place | Value) -> _Pointer:
        if isinstance(given, Place):
            return self.pointer(given)
        return _Pointer(list(self.lanes(given, scalars(kind))))

    def _call(self, op: Op, *given: Any) -> list[list[int]]:
        *operands, callee = given
        kinds = [parameter.type for parameter in callee.parameters]
        left_out = len(kinds) - len(operands)
        outputs = [_Pointer([None] * scalars(kind)) for kind in kinds[:left_out]]
        results = _call(callee, [*outputs, *map(self._argument, kinds[left_out:], operands)])
        return [*(output.memory for output in outputs), *results]

    def _require(self, op: Op, *given: Any) -> None:
        if self._call(op, *given) != [[1]]:
            raise BrokenBound(f"{given[-1].name} does not hold")

    def _claim(self, op: Op, words: tuple[Value, ...], most: int) -> None:
        if any(join(lane, op.word.bits) > most for lane in self._by_lane(words, op.word.lanes)):
            raise BrokenBound(f"a number is above {most:#x}")

    def _check(self, _: Op, value: Value, most: int) -> None:
        if max(self.lanes(value)) > most:
            raise BrokenBound(f"a word is above {most:#x}")

    def _note(self, *_: object) -> None:
        pass

    _forget = _pin = _note
