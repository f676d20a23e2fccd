"""The statements of one lowered function."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from fqgen.ir.functions import Callee, Function, Itself
from fqgen.ir.ops import Op, Operand, values_in, walk
from fqgen.ir.places import Place
from fqgen.ir.types import DOUBLE, SIZE, U64, Array, Type, Word
from fqgen.ir.values import Value
from fqgen.machine.assembly import Statement
from fqgen.printers.c.assembly import asm, routine
from fqgen.printers.c.expressions import Expressions, is_infix
from fqgen.printers.c.names import constant
from fqgen.printers.c.spelling import declaration, type_name
from fqgen.printers.c.trees import leaves, trees
from fqgen.printers.c.variables import Variables, last_reads

_WIDTH = 98


def body(function: Function, name: str, expressions: Expressions) -> str:
    return _Body(function, name, expressions).text()


def _address(lvalue: str) -> str:
    return lvalue[1:] if lvalue[0] == "*" else f"&{lvalue}"


class _Body:
    def __init__(self, function: Function, name: str, expressions: Expressions) -> None:
        self.name = name
        self.function, self.expressions, self.names = function, expressions, expressions.names
        self.variables = Variables(function)
        self.read = {v.id for op in walk(function.body) for v in values_in(op.operands)}
        self.read |= {result.id for result in function.results}
        self.nested = trees(function)
        self.constants: dict[int, str] = {}
        self.lines: list[str] = []
        self.depth, self.loops, self.line_is_open = 1, 0, False
        self.dying: set[int | None] = set()

    def text(self) -> str:
        function = self.function
        returned = leaves(Op("return", U64, (), function.results), self.nested)
        self.block(function.body, {value.id for value in returned})
        for index, result in reversed(list(enumerate(function.results))):
            self.write(f"{f'*out{index} =' if index else 'return'} {self.spelt(result)};")
        places = (each for op in walk(function.body) for each in op.operands)
        used = {each.storage for each in places if isinstance(each, Place)}
        head = [f"static const uint64_t {k} = {value:#x}u;" for value, k in self.constants.items()]
        by_type: defaultdict[Type, list[str]] = defaultdict(list)
        for name, kind in self.variables.declared.items():
            by_type[kind].append(name)
        for kind, listed in by_type.items():
            groups = listed if isinstance(kind, Array) else [", ".join(listed)]
            for group in groups:
                line = declaration(kind, group, self.names) + ";"
                head += textwrap.wrap(line, _WIDTH, subsequent_indent="    ")
        head += [f"(void){each.name};" for each in function.parameters if each not in used]
        return "\n".join([*(f"  {line}" for line in head), *self.lines])

    def write(self, text: str, short: bool = False) -> None:
        """Short statements share lines."""
        if short and self.line_is_open and len(self.lines[-1]) + len(text) < _WIDTH:
            self.lines[-1] += f" {text}"
        else:
            self.lines.append(textwrap.indent(text, "  " * self.depth))
        self.line_is_open = short

    def spelt(self, value: Value, word: Type | None = None) -> str:
        """`word` is its type, if it is a constant."""
        if value.constant:
            return self.expressions.constant(value.max, word if isinstance(word, Word) else U64)
        op = self.nested.get(value.id)
        if op is None:
            return self.variables.names[value.id]
        place = op.operands[0]
        return (
            self.place(place) if isinstance(place, Place) else self.expressions.of(op, self.operand)
        )

    def operand(self, value: Value, word: Type | None = None) -> str:
        text, op = self.spelt(value, word), self.nested.get(value.id)
        return f"({text})" if op and is_infix(op) else text

    def index(self, index: Value | int) -> str:
        return str(index) if isinstance(index, int) else self.spelt(index, SIZE)

    def place(self, place: Place) -> str:
        storage, steps = place.storage, list(place.path)
        text = self.names(storage) if storage.role == "table" else self.variables.storage(storage)
        if storage.role in ("in", "out", "both") and not isinstance(storage.type, Array):
            member = steps and isinstance(steps[0], str)
            text = f"{text}->{steps.pop(0)}" if member else f"*{text}"
        for at, step in enumerate(steps):
            if isinstance(step, Array):
                whole = isinstance(steps[at - 1] if at else storage.type, Array)
                pointer = declaration(step.item, "*", self.names)
                constness = "const " * (storage.role in ("in", "table"))
                text = f"(({constness}{pointer}){text if whole else _address(text)})"
            else:
                text += f".{step}" if isinstance(step, str) else f"[{self.index(step)}]"
        return text

    def pointer(self, place: Place) -> str:
        text = self.place(place)
        if not isinstance(place.type, Array):
            return _address(text)
        return text if place.start == 0 else f"&{text}[{self.index(place.start)}]"

    def block(self, ops: Sequence[Op], later: set[int | None]) -> None:
        ops = [op for op in ops if not (op.results and op.results[0].id in self.nested)]
        for op, dying in zip(ops, last_reads(ops, later, self.nested), strict=True):
            self.dying = dying
            getattr(self, f"_{op.name}", self._expression)(op, *op.operands, *op.detail)
            self.variables.release(dying)

    def assign(self, result: Value, expression: str, source: Place | None = None) -> None:
        self.write(f"{self.variables.define(result, source)} = {expression};", short=True)

    def _expression(self, op: Op, *_: object) -> None:
        self.assign(op.results[0], self.expressions.of(op, self.operand))

    def _hide(self, op: Op, x: Value) -> None:
        if op.word.lanes > 1 or op.word == DOUBLE:
            return self._expression(op)
        self._start_as({op.results[0]: x})
        self.write(f"FQ_{op.name.upper()}({self.spelt(op.results[0])});", short=True)

    _blur = _hide

    def _start_as(self, initial: dict[Value, Value | None], kept: Sequence[Value] = ()) -> None:
        """Names results that are updated in place, with a copy where one cannot take a name."""
        dying = self.dying - {value.id for value in kept}
        copies = []
        for result, source in initial.items():
            if source is None or not self.variables.inherits(result, source, dying):
                name = self.variables.define(result)
                copies += [f"{name} = {self.spelt(source)};"] if source else []
        for copy in copies:
            self.write(copy, short=True)

    def _asm(self, op: Op, *given: Statement) -> None:
        statement = given[-1]

        def address(word: Value) -> str:
            if not word.constant:
                return self.spelt(word)
            return self.constants.setdefault(word.max, f"k{len(self.constants)}")

        initial = {register.word: word for register, word in statement.outputs.items()}
        self._start_as(initial, [each.word for each in statement.inputs])
        self.write(asm(statement, self.spelt, address))

    def _routine(self, op: Op, *given: Any) -> None:
        *places, whole = given
        values = (x.storage.name if x.storage.role == "value" else self.pointer(x) for x in places)
        self.write(routine(whole, list(values)))

    def _invoke(self, name: str, results: Sequence[Value], arguments: Sequence[str]) -> None:
        """The first result is returned, and the others come through pointers."""
        pointers = [f"&{self.variables.define(result)}" for result in results[1:]]
        call = f"{name}({', '.join([*pointers, *arguments])})"
        if results and results[0].id in self.read:
            return self.assign(results[0], call)
        self.write(f"{call};", short=bool(results))

    def _row(self, op: Op, total: Sequence[Value], x: Sequence[Value], *more: Value) -> None:
        arguments = [self.spelt(each) for each in (x[0], more[0], total[0], more[1])]
        self._invoke(self.expressions.helper("mac", op.word), op.results, arguments)

    def _chain(self, op: Op, *_: object) -> None:
        name = self.expressions.helper("adc" if op.detail[0] == "+" else "sbb", op.word)
        self._invoke(name, op.results, [self.spelt(each) for each in values_in(op.operands)])

    def _arguments(self, callee: Callee, operands: Sequence[Operand]) -> list[str]:
        found = []
        for parameter, given in zip(callee.parameters[::-1], operands[::-1], strict=False):
            if isinstance(given, Value):
                text = self.spelt(given, parameter.type)
                found.append(text if parameter.role == "value" else _address(text))
            elif isinstance(given, Place):
                found.append(self.pointer(given))
        return found[::-1]

    def _call(self, op: Op, *_: object) -> None:
        (callee,), left_out = op.detail, len(op.detail[0].parameters) - len(op.operands)
        outputs = [f"&{self.variables.define(result)}" for result in op.results[:left_out]]
        arguments = outputs + self._arguments(callee, op.operands)
        name = self.name if isinstance(callee, Itself) else self.names(callee)
        self._invoke(name, op.results[left_out:], arguments)

    def _require(self, op: Op, *_: object) -> None:
        arguments = ", ".join(self._arguments(op.detail[0], op.operands))
        self.write(f"FQ_ASSERT({self.names(op.detail[0])}({arguments}));")

    def _check(self, _: Op, x: Value, most: int) -> None:
        self.write(f"FQ_ASSERT({self.operand(x)} {'<=' if most else '=='} {most});")

    def _note(self, _: Op, text: str) -> None:
        self.write(f"/* {text} */")

    def _load(self, op: Op, place: Place) -> None:
        (result,) = op.results
        if place.storage.role == "value":
            self.variables.names[result.id] = place.storage.name
        elif isinstance(result.type, Word) and result.type != place.type:
            read = self.expressions.helper("read", result.type)
            self.assign(result, f"{read}({self.pointer(place)})")
        else:
            self.assign(result, self.place(place), place)

    def _store(self, _: Op, place: Place, x: Value) -> None:
        value = self.spelt(x, place.type)
        indices = [step for step in place.path if not isinstance(step, str)]
        odd = sum(step for step in indices if isinstance(step, int)) % 2
        if x.type not in (None, place.type):
            assert isinstance(x.type, Word) and x.type.scalar == place.type
            self.write(
                f"{self.expressions.helper('write', x.type)}({self.pointer(place)}, {value});"
            )
        elif odd and place.type == U64:
            put = self.expressions.helper("put", U64)
            self.write(f"{put}({self.pointer(place)}, {value});", short=True)
        else:
            self.write(f"{self.place(place)} = {value};", short=True)

    def _clear(self, _: Op, place: Place) -> None:
        self.write(f"memset({self.pointer(place)}, 0, sizeof {self.place(place)});")

    def _copy(self, _: Op, target: Place, source: Place, count: Value) -> None:
        pointers = f"{self.pointer(target)}, {self.pointer(source)}"
        self.write(f"memcpy({pointers}, {self._bytes(target, count)});")

    def _zero(self, _: Op, array: Place, count: Value) -> None:
        self.write(f"memset({self.pointer(array)}, 0, {self._bytes(array, count)});")

    def _bytes(self, array: Place, count: Value) -> str:
        assert isinstance(array.type, Array)
        item = declaration(array.type.item, "", self.names).strip()
        return f"{self.operand(count, SIZE)} * sizeof({item})"

    def _setting(self, op: Op, name: str) -> None:
        self.assign(op.results[0], constant(self.names.tag, name))

    def _pin(self, op: Op, x: Value) -> None:
        self.write(f"{self.expressions.helper('pin', op.word)}({self.spelt(x)});", short=True)

    def _forget(self, _: Op, place: Place) -> None:
        self.write(f"FQ_FORGET({self.place(place)});")

    def _same(self, op: Op, first: Place, second: Place) -> None:
        self.assign(op.results[0], f"{self.pointer(first)} == {self.pointer(second)}")

    def _nested(self, head: str, op: Op) -> None:
        self.write(f"{head} {{")
        self.depth += 1
        self.block(op.body, set())
        self.depth -= 1
        self.write("}")

    def _loop(
        self, op: Op, start: Value, stop: Value, step: Value, down: bool, unroll: bool
    ) -> None:
        i = self.variables.counter(op.results[0], self.loops)
        low, high = self.operand(start, SIZE), self.operand(stop, SIZE)
        advance = f"{i}++" if step == Value(1) else f"{i} += {self.index(step)}"
        parts = f"{high}; {i}-- > {low};" if down else f"{low}; {i} < {high}; {advance}"
        if down and op.results[0].id not in self.read:  # It ends on a flag that is already set.
            parts = f"{high}; {i} > {low}; {i}--"
        self.loops += 1
        self._nested(
            f"{'FQ_UNROLL ' * unroll}for ({type_name(SIZE, self.names)} {i} = {parts})", op
        )
        self.loops -= 1

    def _when(self, op: Op, condition: Value) -> None:
        self._nested(f"if ({self.index(condition)})", op)
