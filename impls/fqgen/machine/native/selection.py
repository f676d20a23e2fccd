"""From recorded functions to procedures of instructions. Short functions are written in place."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from fqgen.ir.functions import Function
from fqgen.ir.ops import WORD_OPS, Op, values_in
from fqgen.ir.passes import Lowering, check_secrecy, without_dead_code
from fqgen.ir.places import Place, Storage
from fqgen.ir.types import SIZE, U64, Array, Record, Type, Word, size_in_bytes
from fqgen.ir.values import Value
from fqgen.machine.native import scalars
from fqgen.machine.native.code import (
    GENERAL,
    Address,
    Area,
    Instruction,
    NotNative,
    Procedure,
    Slot,
    Table,
    Variable,
)
from fqgen.machine.native.emitter import Emitter, read
from fqgen.machine.native.rules import rules
from fqgen.machine.native.vectors import Vectors

MOST_ARGUMENTS = 6  # With more, the caller gives the address of an array of them.
_UNKNOWN_PASSES = 8
_IGNORED = frozenset({"note", "check", "require", "forget", "pin"})
_BARRIERS = frozenset({"hide", "conceal", "blur", "recut"})


def _word_of(kind: Type) -> Word:
    while not isinstance(kind, Word):
        kind = kind.item if isinstance(kind, Array) else next(iter(kind.members.values()))
    return kind


def _area(kind: Type) -> Address:
    return Address(Area(size_in_bytes(kind), max(8, size_in_bytes(_word_of(kind)))))


def _in_registers(variables: Sequence[Variable], written: bool = False) -> list[Slot]:
    if len(variables) > len(GENERAL) or any(each.size > 8 for each in variables):
        raise NotNative("these arguments")
    return [
        Slot(None if written else each, each if written else None, fixed=register, shown=False)
        for each, register in zip(variables, GENERAL, strict=False)
    ]


class Selection:
    """`procedures` has each after those that it calls."""

    def __init__(self, evex: bool) -> None:
        self.evex = evex
        self.labels: Iterator[int] = itertools.count()
        self.procedures: dict[Function, Procedure] = {}
        self._lowered: dict[Function, Function] = {}

    def lowered(self, function: Function) -> Function:
        if function not in self._lowered:
            check_secrecy(function)
            lowering = Lowering(partial(rules, self.evex))
            self._lowered[function] = lowering.lowered(without_dead_code(function))
        return self._lowered[function]

    def procedure(self, function: Function, outermost: bool = False) -> Procedure:
        if function not in self.procedures:
            procedure = Procedure(next(self.labels), function.name)
            out, count = Emitter(procedure, self.labels), len(function.parameters)
            listed = outermost and count > MOST_ARGUMENTS
            given = [Variable() for _ in range(1 if listed else count)]
            out.block.entry = [Instruction("", tuple(_in_registers(given, written=True)))]
            if listed:
                given = [out.load(Address(given[0], 8 * at), 8) for at in range(count)]
            arguments = [
                variable if each.role == "value" else Address(variable)
                for each, variable in zip(function.parameters, given, strict=True)
            ]
            results = _Frame(self, out, function, arguments).run()
            out.block.exit = [Instruction("", tuple(_in_registers(results)))]
            self.procedures[function] = procedure
        return self.procedures[function]


class _Frame:
    """One function, or one call of it that is written in place. A record is held as its address."""

    def __init__(
        self,
        selection: Selection,
        out: Emitter,
        function: Function,
        arguments: Sequence[Variable | Address],
    ) -> None:
        self.selection, self.out, self.function = selection, out, selection.lowered(function)
        self.storage: dict[Storage, Any] = dict(zip(function.parameters, arguments, strict=True))
        self.values: dict[int | None, Any] = {}
        self.makers: dict[int | None, Op] = {}
        self.shuffled: dict[Variable, Op] = {}

    def run(self) -> list[Variable]:
        self.block(self.function.body)
        return [self.variable(each) for each in self.function.results]

    def vectors(self, word: Word) -> Vectors:
        return Vectors(self.out, word, self.selection.evex)

    def variable(self, value: Value, word: Type | None = None) -> Variable:
        """`word` is its type, if it is a constant."""
        if not value.constant:
            found: Variable = self.values[value.id]
            return found
        if isinstance(word, Word) and word.lanes > 1:
            return self.vectors(word).all(value.max)
        return self.out.constant(value.max)

    def _indexed(self, address: Address, index: Value | int, stride: int) -> Address:
        out = self.out
        count = out.constant(index) if isinstance(index, int) else self.variable(index)
        if count.constant is not None:
            return address.plus(count.constant * stride)
        if address.index or isinstance(address.base, Table):
            address = Address(out.pointer(address))
        if stride not in (1, 2, 4, 8):
            count, stride = scalars.operation(out, "mul", SIZE, 0, count, out.constant(stride)), 1
        return Address(address.base, address.offset, count, stride)

    def address(self, place: Place) -> Address:
        storage, kind = place.storage, place.storage.type
        if storage not in self.storage and storage.role == "table":
            size = size_in_bytes(_word_of(kind))
            contents = b"".join(each.to_bytes(size, "little") for each in storage.contents)
            self.storage[storage] = Address(Table(contents))
        elif storage not in self.storage:
            self.storage[storage] = _area(kind)
        address: Address = self.storage[storage]
        for step in place.path:
            if isinstance(step, Array):
                kind = step
            elif isinstance(kind, Record):
                before = list(kind.members.values())[: list(kind.members).index(str(step))]
                address, kind = (
                    address.plus(sum(map(size_in_bytes, before))),
                    kind.members[str(step)],
                )
            else:
                assert isinstance(kind, Array) and not isinstance(step, str)
                address, kind = self._indexed(address, step, size_in_bytes(kind.item)), kind.item
        if isinstance(kind, Array):
            address = self._indexed(address, place.start, size_in_bytes(kind.item))
        return address

    def block(self, ops: Sequence[Op]) -> None:
        for op in ops:
            if op.name in _IGNORED:
                continue
            if op.name in _BARRIERS:
                results = [self.variable(each, op.word) for each in values_in(op.operands)]
            elif op.name in WORD_OPS:
                results = [self._word_op(op, *op.operands)]
            elif method := getattr(self, f"_{op.name}", None):
                results = method(op, *op.operands, *op.detail) or []
            else:
                raise NotNative(op.name)
            self.values.update(zip((each.id for each in op.results), results, strict=False))

    def _masked_term(self, term: Value) -> tuple[Value, ...] | None:
        """c, x and y, if the term is c in the lanes where x < y, and else 0."""
        maker: Any = self.makers.get(term.id)
        masks = maker.operands if maker and maker.name == "and" else (term,)
        for at, mask in enumerate(masks):
            if (test := self.makers.get(mask.id)) and test.name == "below":
                value = masks[1 - at] if len(masks) == 2 else Value(test.word.ones)
                return (value, *values_in(test.operands))
        return None

    def _choice(self, x: Value, change: Value) -> tuple[Value, Value, Value] | None:
        """x, y and the mask, if the change is (x ^ y) & mask."""
        masked: Any = self.makers.get(change.id)
        if masked and masked.name == "and":
            both: Any = self.makers.get(masked.operands[0].id)
            if both and both.name == "xor" and x in both.operands:
                return x, both.operands[both.operands[0] == x], masked.operands[1]
        return None

    def _word_op(self, op: Op, *operands: Any) -> Variable:
        name, word = op.name, op.word
        kinds = [word, U64 if name in ("shl", "shr", "sar") else word, word]
        given = list(map(self.variable, operands, kinds))
        if word.lanes == 1:
            return scalars.operation(self.out, name, word, op.results[0].max, *given)
        self.makers[op.results[0].id] = op
        if name == "xor" and self.selection.evex and (three := self._choice(*operands)):
            return self.vectors(word).choice(*(self.variable(each, word) for each in three))
        if (
            name in ("add", "sub")
            and self.selection.evex
            and (term := self._masked_term(operands[1]))
        ):
            rest = (self.variable(each, word) for each in term)
            return self.vectors(word).change_if_below(name, given[0], *rest)
        return self.vectors(word).operation(name, *given)

    def _asm(self, _: Op, *given: Any) -> list[Variable]:
        return scalars.statement(self.out, given[-1], self.variable)

    def _convert(self, op: Op, x: Value) -> list[Variable]:
        assert isinstance(x.type, Word)
        if x.type.lanes > 1 or "double" in (op.word.kind, x.type.kind):
            raise NotNative("this conversion")
        scalar = scalars.convert(self.out, self.variable(x), x.max, op.word)
        return [self.vectors(op.word).broadcast(scalar) if op.word.lanes > 1 else scalar]

    def _gather(self, op: Op, *lanes: Value) -> list[Variable]:
        return [self.vectors(op.word).gather([*map(self.variable, lanes)])]

    def _lane(self, _: Op, x: Value, index: int) -> list[Variable]:
        assert isinstance(x.type, Word)
        return [self.vectors(x.type).lane(self.variable(x), index)]

    def _shuffle(self, op: Op, x: Value, y: Value, pattern: Sequence[int]) -> list[Variable]:
        """A shuffle of a shuffle of one vector is one, where two sources cost no more."""
        lanes, sources, moved = op.word.lanes, [x, y], list(pattern)
        for side, source in enumerate(sources if self.selection.evex else ()):
            inner: Any = self.shuffled.get(self.variable(source, op.word))
            if inner and inner.word == op.word and inner.operands[0] == inner.operands[1]:
                sources[side], start = inner.operands[0], side * lanes
                for at, each in enumerate(pattern):
                    if each // lanes == side:
                        moved[at] = start + inner.detail[0][each - start] % lanes
        first, second = (self.variable(each, op.word) for each in sources)
        result = self.vectors(op.word).shuffle(first, second, moved)
        if result not in (first, second):
            self.shuffled[result] = op
        return [result]

    def _clmul(self, op: Op, x: Value, y: Value, *lanes: int) -> list[Variable]:
        first, second = (self.variable(each, op.word) for each in (x, y))
        return [self.vectors(op.word).clmul(first, second, *lanes)]

    def _move(self, target: Address, source: Address | None, kind: Type, count: int = 1) -> None:
        """Word by word. With no source, zeros."""
        out, size = self.out, size_in_bytes(_word_of(kind))
        offsets = range(0, count * size_in_bytes(kind), size)
        zero = out.constant(0, max(size, 8))
        for at in offsets:
            out.store(target.plus(at), size, out.load(source.plus(at), size) if source else zero)

    def _load(self, op: Op, place: Place) -> list[Variable | Address]:
        kind = op.results[0].type
        if place.storage.role == "value":
            return [self.storage[place.storage]]
        if isinstance(kind, Word):
            return [self.out.load(self.address(place), size_in_bytes(kind))]
        self._move(copy := _area(place.type), self.address(place), place.type)
        return [copy]

    def _store(self, _: Op, place: Place, x: Value) -> None:
        kind = x.type or place.type
        if isinstance(kind, Word):
            self.out.store(self.address(place), size_in_bytes(kind), self.variable(x, kind))
        else:
            self._move(self.address(place), self.values[x.id], kind)

    def _clear(self, _: Op, place: Place) -> None:
        self._move(self.address(place), None, place.type)

    def _argument(self, parameter: Storage, given: Place | Value) -> Variable | Address:
        if isinstance(given, Place):
            return self.address(given)
        if parameter.role == "value":
            return self.variable(given, parameter.type)
        found: Address = self.values[given.id]
        return found

    def _call(self, op: Op, *given: Any) -> list[Variable | Address]:
        *operands, callee = given
        if not isinstance(callee, Function):
            raise NotNative(f"{callee.name}, which is not recorded")
        left_out = len(callee.parameters) - len(operands)
        outputs = [_area(each.type) for each in callee.parameters[:left_out]]
        arguments = [*outputs, *map(self._argument, callee.parameters[left_out:], operands)]
        # A public constant may decide a division or a branch, which then folds.
        steered = any(
            isinstance(each, Variable) and each.constant is not None and not parameter.secret
            for each, parameter in zip(arguments, callee.parameters, strict=True)
        )
        if callee.linkage == "inline" or steered:
            return [*outputs, *_Frame(self.selection, self.out, callee, arguments).run()]
        out, procedure = self.out, self.selection.procedure(callee)
        passed = [out.pointer(each) if isinstance(each, Address) else each for each in arguments]
        out.procedure.calls.append((procedure, out.passes))
        out.block.exit = [Instruction("call", (*_in_registers(passed), f"@{procedure.label}"))]
        results = [Variable() for _ in callee.results]
        out.begin().entry = [Instruction("", tuple(_in_registers(results, written=True)))]
        return [*outputs, *results]

    def _jump(self, condition: str, x: Variable, y: Variable, label: int) -> None:
        comparison = Instruction("cmp", (scalars.source(y), read(x)))
        self.out.block.exit = [comparison, Instruction(f"j{condition}", (f"@{label}",))]

    def _when(self, op: Op, condition: Value) -> None:
        out, flag = self.out, self.variable(condition)
        if flag.constant is not None:
            return self.block(op.body if flag.constant else ())
        self._jump("e", flag, out.constant(0), after := next(out.labels))
        out.begin()
        self.block(op.body)
        out.begin(after)
        return None

    def _loop(self, op: Op, *given: Any) -> None:
        out, down, cell = self.out, given[3], _area(SIZE)
        start, stop, step = map(self.variable, given[:3])
        out.store(cell, 8, stop if down else start)
        after, outer, count = next(out.labels), out.passes, _UNKNOWN_PASSES
        if start.constant is None or stop.constant is None or start.constant >= stop.constant:
            self._jump("ae", start, stop, after)
        else:
            count = len(range(start.constant, stop.constant, step.constant or 1))
        out.passes *= count
        top = out.begin()
        counter = out.load(cell, 8)
        following = scalars.operation(out, "sub" if down else "add", SIZE, 0, counter, step)
        self.values[op.results[0].id] = following if down else counter
        self.block(op.body)
        out.store(cell, 8, following)
        self._jump("a" if down else "b", following, start if down else stop, top.label)
        top.repeats, out.passes = out.block is top, outer
        out.begin(after)
