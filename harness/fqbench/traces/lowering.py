"""Turns the right-hand side of an assignment into operations, in the order written."""

import itertools
from collections.abc import Callable, Sequence
from fractions import Fraction

from fqbench.syntax import limits
from fqbench.syntax.errors import InputError
from fqbench.syntax.expressions import (
    SHIFTS,
    Call,
    Chain,
    Expression,
    Name,
    Negation,
    Number,
    Power,
    combine,
)
from fqbench.traces.model import Constant, Op, Statement
from fqbench.traces.scope import Scope, Value
from fqcore.operations import OPERATIONS

_OPERATORS = {"+": "add", "-": "sub", "*": "mul"}
FUNCTIONS = {name: each for name, each in OPERATIONS.items() if each.written == "function"}


def too_many_operations() -> InputError:
    return InputError(f"over the limit of {limits.WRITTEN_OPERATIONS:,} written operations")


class Lowering:
    """Appends to `output`. `call_block` writes out a call that leaves its results in targets."""

    def __init__(self, call_block: Callable[[Call, Sequence[str], Scope], None]) -> None:
        self.output: list[Statement] = []
        self.constants: dict[str, Constant] = {}
        self.line = 0
        self.cancelled: dict[str, None] = {}  # Named before they are assigned, in x^0.
        self.wide: set[str] = set()  # The registers that hold an unreduced value.
        self._assigned: set[str] = set()
        self._call_block = call_block
        self._temporaries = itertools.count(1)
        self._operations = 0

    def assign(self, targets: Sequence[str], expression: Expression, scope: Scope) -> None:
        self._assign(targets, expression, scope)
        self._assigned.update(targets)

    def _assign(self, targets: Sequence[str], expression: Expression, scope: Scope) -> None:
        if isinstance(expression, Call) and expression.function not in FUNCTIONS:
            self._call_block(expression, targets, scope)
            return
        if len(targets) != 1:
            raise InputError("only a call of a block can assign several registers")
        written = len(self.output)
        result = self.register(self.value(expression, scope))
        last = self.output[-1] if len(self.output) > written else None
        if isinstance(last, Op) and last.target == result:
            self.output[-1] = Op(last.kind, targets[0], last.operands, last.amount, last.line)
            self.note_width(targets[0], result)
        else:
            self._append(Op("copy", targets[0], (result,), line=self.line))
            self.note_width(targets[0], result)

    def note_width(self, target: str, source: str) -> None:
        (self.wide.add if source in self.wide else self.wide.discard)(target)

    def arguments(self, call: Call, scope: Scope) -> list[Value]:
        values: list[Value] = []
        for each in call.arguments:
            values += scope.values(each) if isinstance(each, Name) else [self.value(each, scope)]
        return values

    def value(self, expression: Expression, scope: Scope) -> Value:
        match expression:
            case Name():
                first, *more = scope.values(expression)
                if more:
                    raise InputError("a range of registers can only be given to a block")
                return first
            case Chain(start, rest):
                result = self.value(start, scope)
                for operator, operand in rest:
                    result = self._binary(result, operator, self.value(operand, scope))
                return result
            case Power(base, exponent):
                return self._power(self.value(base, scope), scope.integer(exponent))
            case Number(number, hexadecimal):
                return (
                    self._constant(Constant(f"={number:#x}", number))
                    if hexadecimal
                    else Fraction(number)
                )
            case Negation(operand):
                inner = self.value(operand, scope)
                return -inner if isinstance(inner, Fraction) else self._emit("neg", inner)
            case Call():
                return self._call(expression, scope)
        raise AssertionError(expression)

    def _call(self, call: Call, scope: Scope) -> Value:
        if call.function not in FUNCTIONS:
            result = f"@{next(self._temporaries)}"
            self._call_block(call, [result], scope)
            return result
        kind, operation = call.function, FUNCTIONS[call.function]
        count = len(operation.operands) + bool(operation.number)
        if len(call.arguments) != count:
            raise InputError(f"{kind}() takes {count} argument{'s' * (count > 1)}")
        amount = 0
        if operation.number == "power":
            what = "the power of Frobenius"
            amount = scope.bounded(call.arguments[-1], what, 1, limits.FIELD_BITS)
        operands = (self.value(each, scope) for each in call.arguments[: len(operation.operands)])
        return self._emit(kind, *operands, amount=amount)

    def _binary(self, left: Value, operator: str, right: Value) -> Value:
        if isinstance(left, Fraction) and isinstance(right, Fraction):
            return combine(left, operator, right)
        if operator in SHIFTS:
            raise InputError("only decimal numbers can be shifted; an element takes a product")
        if operator == "/":
            return self._binary(left, "*", self._power(right, -1))
        if operator == "*":
            if left == 1 or right == 1:
                return right if left == 1 else left
            if self._is_constant(left):
                left, right = right, left
            if left in self.wide and self._is_constant(right):
                return self._emit("scale_wide", left, right)
        elif left in self.wide and right in self.wide:
            return self._emit(f"{_OPERATORS[operator]}_wide", left, right)
        return self._emit(_OPERATORS[operator], left, right)

    def _is_constant(self, value: Value) -> bool:
        return isinstance(value, Fraction) or value in self.constants

    def _power(self, base: Value, exponent: int) -> Value:
        if isinstance(base, Fraction):
            return combine(base, "^", Fraction(exponent))
        if exponent == 0:
            if base not in self._assigned:
                self.cancelled[base] = None
            return Fraction(1)
        result = base = self._emit("inv", base) if exponent < 0 else base
        for bit in f"{abs(exponent):b}"[1:]:
            result = self._emit("sqr", result)
            if bit == "1":
                result = self._emit("mul", result, base)
        return result

    def _constant(self, constant: Constant) -> str:
        return self.constants.setdefault(constant.name, constant).name

    def register(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        top, bottom = value.numerator, value.denominator
        name = f"={value}" if (abs(top) | bottom) >> 64 == 0 else f"={top:#x}/{bottom:#x}"
        return self._constant(Constant(name, top, integer=True, divisor=bottom))

    def _emit(self, kind: str, *operands: Value, amount: int = 0) -> str:
        target = f"@{next(self._temporaries)}"
        self._append(Op(kind, target, tuple(map(self.register, operands)), amount, self.line))
        if OPERATIONS[kind].writes_wide:
            self.wide.add(target)
        return target

    def _append(self, op: Op) -> None:
        self._operations += 1
        if self._operations > limits.WRITTEN_OPERATIONS:
            raise too_many_operations()
        self.output.append(op)
