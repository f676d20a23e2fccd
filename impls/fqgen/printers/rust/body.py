"""One lowered function. It is `unsafe`, and takes raw pointers, since its arguments may alias."""

import textwrap
from collections import ChainMap
from collections.abc import Sequence
from itertools import count
from typing import Any

from fqgen.ir.functions import Callee, Function, Itself
from fqgen.ir.ops import Op, Operand, values_in, walk
from fqgen.ir.places import Place, Storage
from fqgen.ir.types import SIZE, U8, U64, Array, Type, Word
from fqgen.ir.values import Index, Value
from fqgen.machine.assembly import Statement
from fqgen.printers.c.trees import trees
from fqgen.printers.rust.assembly import asm, routine
from fqgen.printers.rust.expressions import Expressions, Text
from fqgen.printers.rust.spelling import INLINE, number, tuple_of, variable

_LINKAGES = {"inline": INLINE, "static": "#[inline]", "called": "#[inline(never)]"}


def function_item(function: Function, name: str, public: bool, expressions: Expressions) -> str:
    return _Body(function, name, expressions).item(public)


class _Body:
    def __init__(self, function: Function, name: str, expressions: Expressions) -> None:
        self.function, self.name = function, name
        self.expressions, self.names = expressions, expressions.names
        self.nested = trees(function)
        self.read = {v.id for op in walk(function.body) for v in values_in(op.operands)}
        self.read |= {result.id for result in function.results}
        places = (each for op in walk(function.body) for each in op.operands)
        self.used = dict.fromkeys(each.storage for each in places if isinstance(each, Place))
        self.storage: dict[Storage, str] = {}
        for each in (*function.parameters, *self.used):
            if each.role != "table" and each not in self.storage:
                self.storage[each] = variable(each.name, self.storage.values())
        self.taken = set(self.storage.values())
        self.values: dict[int | None, str] = {}
        self.arrays: ChainMap[tuple[Value, ...], str] = ChainMap()  # Of operands in memory.
        self.numbers, self.depth = count(), 1
        self.lines: list[str] = []

    def item(self, public: bool) -> str:
        function, names = self.function, self.names
        for each, name in self.storage.items():
            if each.role == "local":
                self.write(f"let mut {name}: {names.type(each.type)} = core::mem::zeroed();")
        self.block(function.body)
        if function.results:
            self.write(tuple_of([self.spelt(each).whole for each in function.results]))
        listed = ", ".join(
            f"{self.storage[each] if each in self.used else '_'}: {names.parameter(each)}"
            for each in function.parameters
        )
        kinds = [names.type(each.type or U64) for each in function.results]
        head = f"{'pub(super) ' * public}unsafe fn {self.name}({listed})"
        head += f" -> {tuple_of(kinds)}" * bool(kinds)
        return "\n".join([_LINKAGES[function.linkage], f"{head} {{", *self.lines, "}\n"])

    def write(self, text: str) -> None:
        self.lines.append(textwrap.indent(text, "    " * self.depth))

    def temporary(self) -> str:
        return next(name for n in self.numbers if (name := f"t{n}") not in self.taken)

    def define(self, value: Value) -> str:
        if value.id not in self.read:
            return "_"
        name = self.values[value.id] = self.temporary()
        return name

    def callable(self, name: str) -> str:
        return f"self::{name}" if name in self.taken else name

    def spelt(self, value: Value, word: Type | None = None) -> Text:
        """As that type of word, if one is given."""
        if value.constant:
            return self.expressions.constant(value.max, word if isinstance(word, Word) else U64)
        op = self.nested.get(value.id)
        if op is None:
            text = Text(self.values[value.id])
        elif isinstance(place := op.operands[0], Place):
            text = self.place(place)
        else:
            text = self.expressions.of(op, self.spelt)
        if isinstance(word, Word) and isinstance(value.type, Word):
            return self.expressions.cast(text, value.type, word)
        return text

    def index(self, index: Index) -> Text:
        if isinstance(index, int) or index.constant:
            return Text(str(index if isinstance(index, int) else index.max))
        return self.spelt(index, SIZE)

    def _located(self, place: Place) -> tuple[str, bool]:
        """Its text, and whether that is a pointer to it, or to its first item."""
        storage, kind = place.storage, place.storage.type
        text = self.names(storage) if storage.role == "table" else self.storage[storage]
        points = storage.role in ("in", "out", "both")
        for step in place.path:
            if isinstance(step, Array):
                pointer = text if points else f"({self._raw(storage)} {text})"
                text, points, kind = f"{pointer}.cast::<{self.names.type(step.item)}>()", True, step
            elif isinstance(step, str):
                assert not isinstance(kind, Word | Array)
                text, points = f"(*{text}).{step}" if points else f"{text}.{step}", False
                kind = kind.members[step]
            else:
                assert isinstance(kind, Array)
                if points or not isinstance(step, int):
                    text = self._advanced(self._first(text, points, kind, storage), step)
                    points = not isinstance(kind.item, Array)
                    text = text if points else f"(*{text})"
                else:
                    text = f"{text}[{step}]"
                kind = kind.item
        return text, points

    @staticmethod
    def _raw(storage: Storage) -> str:
        return "&raw const" if storage.role in ("in", "table") else "&raw mut"

    def _first(self, text: str, points: bool, kind: Array, storage: Storage) -> str:
        if points:
            return text
        return f"({self._raw(storage)} {text}).cast::<{self.names.type(kind.item)}>()"

    def _advanced(self, pointer: str, step: Index) -> str:
        offset = self.index(step).whole
        return pointer if offset == "0" else f"{pointer}.add({offset})"

    def place(self, place: Place) -> Text:
        text, points = self._located(place)
        if points and isinstance(place.type, Array):
            text += f".cast::<{self.names.type(place.type)}>()"
        return Text(f"*{text}", True) if points else Text(text)

    def pointer(self, place: Place) -> Text:
        text, points = self._located(place)
        if isinstance(place.type, Array):
            first = self._first(text, points, place.type, place.storage)
            return Text(self._advanced(first, place.start))
        return Text(text) if points else Text(f"{self._raw(place.storage)} {text}", True)

    def block(self, ops: Sequence[Op]) -> None:
        for op in ops:
            if not (op.results and op.results[0].id in self.nested):
                getattr(self, f"_{op.name}", self._expression)(op, *op.operands, *op.detail)

    def assign(self, results: Sequence[Value], expression: str) -> None:
        names = [self.define(result) for result in results]
        bound = f"let {tuple_of(names)} = " if set(names) - {"_"} else ""
        self.write(f"{bound}{expression};")

    def _expression(self, op: Op, *_: object) -> None:
        self.assign(op.results, self.expressions.of(op, self.spelt).whole)

    def _asm(self, op: Op, *given: Statement) -> None:
        def address(words: Sequence[Value]) -> str:
            if (key := tuple(words)) not in self.arrays:
                self.arrays[key] = name = self.temporary()
                fixed = all(each.constant for each in words)
                listed = (
                    number(each.max, U64) if each.constant else self.spelt(each).whole
                    for each in words
                )
                kind = f"{'&' * fixed}[u64; {len(words)}]"
                self.write(f"let {name}: {kind} = {'&' * fixed}[{', '.join(listed)}];")
            return f"{self.arrays[key]}.as_ptr()"

        names = {result.id: self.define(result) for result in op.results}
        text = asm(given[-1], lambda x: self.spelt(x).whole, lambda x: names[x.id], address)
        kept = [name for name in names.values() if name != "_"]
        self.write(f"let {tuple_of(kept)}: {tuple_of(['u64'] * len(kept))};\n{text}")

    def _routine(self, _: Op, *given: Any) -> None:
        *places, whole = given
        arguments = [
            f"{self.storage[x.storage]} as u64"
            if x.storage.role == "value"
            else self.pointer(x).operand
            for x in places
        ]
        self.write(routine(whole, arguments))

    def _on_words(self, name: str, op: Op, words: Sequence[Value]) -> None:
        operands = (self.spelt(each, op.word) for each in words)
        self.assign(op.results, self.expressions.call(name, op.word, *operands).whole)

    def _row(self, op: Op, total: Sequence[Value], x: Sequence[Value], *more: Value) -> None:
        self._on_words("mac", op, (x[0], more[0], total[0], more[1]))

    def _chain(self, op: Op, *_: object) -> None:
        self._on_words("adc" if op.detail[0] == "+" else "sbb", op, [*values_in(op.operands)])

    def _argument(self, parameter: Storage, given: Operand) -> str:
        if isinstance(given, Place):
            return self.pointer(given).whole
        assert isinstance(given, Value)
        if parameter.role == "value":
            return self.spelt(given, parameter.type).whole
        if (op := self.nested.get(given.id)) and isinstance(op.operands[0], Place):
            return self.pointer(op.operands[0]).whole
        return f"&raw const {self.spelt(given).whole}"

    def _call(self, op: Op, *_: object) -> None:
        callee: Callee | Itself = op.detail[0]
        left_out, arguments = len(callee.parameters) - len(op.operands), []
        for parameter, result in zip(callee.parameters[:left_out], op.results, strict=False):
            name = self.values[result.id] = self.temporary()
            self.write(f"let mut {name}: {self.names.type(parameter.type)} = core::mem::zeroed();")
            arguments.append(f"&raw mut {name}")
        arguments += map(self._argument, callee.parameters[left_out:], op.operands)
        name = self.callable(self.name if isinstance(callee, Itself) else self.names(callee))
        self.assign(op.results[left_out:], f"{name}({', '.join(arguments)})")

    def _note(self, _: Op, text: str) -> None:
        self.write(f"// {text}")

    def _as_vector(self, place: Place, kind: Type) -> str:
        return f"{self.pointer(place).operand}.cast::<{self.names.type(kind)}>()"

    def _load(self, op: Op, place: Place) -> None:
        (result,) = op.results
        if place.storage.role == "value":
            self.values[result.id] = self.storage[place.storage]
        elif isinstance(result.type, Word) and result.type != place.type:
            self.assign(op.results, f"{self._as_vector(place, result.type)}.read_unaligned()")
        else:
            self.assign(op.results, self.place(place).whole)

    def _store(self, _: Op, place: Place, x: Value) -> None:
        if isinstance(x.type, Word) and x.type.lanes > 1 and x.type != place.type:
            self.write(f"{self._as_vector(place, x.type)}.write_unaligned({self.spelt(x).whole});")
        elif (target := self.place(place).whole) != (value := self.spelt(x, place.type).whole):
            self.write(f"{target} = {value};")

    def _clear(self, _: Op, place: Place) -> None:
        self.write(f"{self.place(place).whole} = core::mem::zeroed();")

    def _copy(self, _: Op, target: Place, source: Place, items: Value) -> None:
        arguments = f"{self.pointer(source).whole}, {self.index(items).whole}"
        self.write(f"{self.pointer(target).operand}.copy_from_nonoverlapping({arguments});")

    def _zero(self, _: Op, array: Place, items: Value) -> None:
        arguments = f"{self.pointer(array).whole}, 0, {self.index(items).whole}"
        self.write(f"core::ptr::write_bytes({arguments});")

    def _pin(self, *_: object) -> None:
        """Only C's compilers need it to keep a schedule."""

    def _forget(self, _: Op, place: Place) -> None:
        start = Text(f"{self.pointer(place).operand}.cast()")
        size = Text(f"size_of::<{self.names.type(place.type)}>()")
        self.write(f"{self.expressions.call('forget', U8, start, size).whole};")

    def _same(self, op: Op, first: Place, second: Place) -> None:
        pointers = f"{self.pointer(first).whole}, {self.pointer(second).whole}"
        self.assign(op.results, f"u32::from(core::ptr::eq({pointers}))")

    def _nested(self, head: str, op: Op) -> None:
        self.write(f"{head} {{")
        self.depth, self.arrays = self.depth + 1, self.arrays.new_child()
        self.block(op.body)
        self.depth, self.arrays = self.depth - 1, self.arrays.parents
        self.write("}")

    def _loop(self, op: Op, start: Value, stop: Value, step: Value, down: bool, _: bool) -> None:
        counts = f"{self.spelt(start, SIZE).operand}..{self.index(stop).operand}"
        if down or step != Value(1):
            counts = f"({counts}).{'rev()' if down else f'step_by({self.index(step).whole})'}"
        self._nested(f"for {self.define(op.results[0])} in {counts}", op)

    def _when(self, op: Op, condition: Value) -> None:
        self._nested(f"if {self.spelt(condition).operand} != 0", op)
