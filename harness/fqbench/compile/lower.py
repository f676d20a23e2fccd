"""Rewrites a trace's operations as members that a variant has, standing in for the rest."""

import itertools
import re
from collections.abc import Sequence

from fqbench.compile.flow import Control, Line, join
from fqbench.contract.model import Variant
from fqbench.fields.model import ExtensionField, Field
from fqbench.oracle import constant_value
from fqbench.traces.model import Invoke, Ladder, Op, Repeat, Schedule, Statement, Swap, Trace, walk
from fqcore.operations import OPERATIONS, Operation
from fqcore.program import Unsupported
from fqcore.records import SUPPLIED

_SMALL = 2**32
_WINDOW = 4
_ZERO = "#0"  # No register of a trace starts with #.
_T = "#t"
_MOST_ADDITIONS = 4  # In a product by a small constant that has no member of its own.

Parts = list[Line | Control]


def _additions(factor: int) -> int:
    return factor.bit_length() + factor.bit_count() - 2


def _stand_in_loops(operation: Operation) -> bool:
    return operation.stand_in is not None and not operation.stand_in.operation


class Lowering:
    def __init__(self, trace: Trace, field: Field, variant: Variant) -> None:
        self.field, self.has = field, variant.operations
        self.constants = {each.name: constant_value(each, field) for each in trace.constants}
        self.notes: dict[str, None] = {}
        self._numbers = itertools.count(1)
        ops = [each for each in walk((*trace.body, *trace.feed)) if isinstance(each, Op)]
        # A stand-in that loops would cut an unreduced value's run of operations in two.
        lacking = {OPERATIONS[op.kind].member for op in ops} - self.has
        loops = any(_stand_in_loops(OPERATIONS[member]) for member in lacking)
        members, terms = self._wide_needs(ops)
        self.wide = members <= self.has and terms <= max(variant.wide_terms, 1) and not loops

    def _small_parts(self, value: int) -> tuple[int, bool] | None:
        """The k of a constant k or k + t that a few sums multiply by, and whether it has the t."""
        with_t, k = divmod(value, self.field.characteristic)
        few = k > 0 and _additions(k) <= _MOST_ADDITIONS
        return (
            (k, bool(with_t)) if few and with_t <= isinstance(self.field, ExtensionField) else None
        )

    def _wide_needs(self, ops: Sequence[Op]) -> tuple[set[str], int]:
        """The members that delayed reduction takes, and the most products that a value sums."""
        members, most = {"mul_wide", "reduce"}, 0
        terms: dict[str, int] = {}
        for op in ops:
            operation = OPERATIONS[op.kind]
            if op.kind == "copy" and op.operands[0] in terms:
                terms[op.target] = terms[op.operands[0]]
            if not operation.writes_wide:
                continue
            if op.kind == "scale_wide":
                if not (parts := self._small_parts(self.constants[op.operands[1]])):
                    return {op.kind}, 0  # No variant has it.
                members.add("add_t_wide" if parts[1] else "add_wide")
                terms[op.target] = sum(parts) * terms[op.operands[0]]
            elif operation.reads_wide:
                members.add(op.kind)
                terms[op.target] = sum(terms[name] for name in op.operands)
            else:
                terms[op.target] = 1
            most = max(most, terms[op.target])
        return members, most

    def lower(self, statements: Sequence[Statement]) -> Parts:
        parts: Parts = []
        for each in statements:
            if isinstance(each, Op):
                parts += self._operation(each.kind, each.target, each.operands, each.amount)
            elif isinstance(each, Swap | Invoke):
                parts.append(Control(each))
            elif isinstance(each, Schedule):
                parts.append(Control(each, tuple(join(self.lower(case)) for case in each.cases)))
            elif each.bits if isinstance(each, Ladder) else each.count:
                parts.append(Control(each, (join(self.lower(each.body)),)))
        return parts

    def _temporary(self) -> str:
        return f"#{next(self._numbers)}"

    def _operation(self, kind: str, target: str, operands: tuple[str, ...], k: int = 0) -> Parts:
        if OPERATIONS[kind].reduced and not self.wide:
            self.notes["every product is reduced at once"] = None
            kind = OPERATIONS[kind].reduced
        if kind == "scale_wide":
            small = self._small_parts(self.constants[operands[1]])
            assert small
            return self._by_sums(target, operands[0], *small, suffix="_wide")
        kind = OPERATIONS[kind].member
        if OPERATIONS[kind].number == "power" and not (k := k % self.field.degree):
            kind = "copy"
        if kind in ("mul", "mul_base"):
            for constant, other in (operands[::-1], operands):
                if constant in self.constants and (
                    parts := self._times(target, other, constant, self.constants[constant])
                ):
                    return parts
        operation = OPERATIONS[kind]
        if kind == "copy" or (kind in self.has and (self.wide or not operation.reads_wide)):
            return [Line(kind, target, operands, k if operation.number else None)]
        if not (stand_in := operation.stand_in):
            raise Unsupported(f"it has no {kind}")
        if stand_in.operation:
            registers = {"a": operands[0], "b": operands[-1], "0": _ZERO}
            if "0" in stand_in.operands:
                self.constants[_ZERO] = 0
            parts = []
            if "t·b" in stand_in.operands:
                self.constants[_T], registers["t·b"] = self.field.characteristic, self._temporary()
                parts = self._operation("mul", registers["t·b"], (operands[1], _T))
            given = tuple(registers[each] for each in stand_in.operands)
            parts += self._operation(stand_in.operation, target, given)
        else:
            parts = self._loop(kind, target, operands[0], k)
        self.notes[f"{SUPPLIED} {kind} as {stand_in.told}"] = None
        return parts

    def _loop(self, kind: str, target: str, operand: str, k: int) -> Parts:
        """The stand-ins whose length depends on the field."""
        field = self.field
        match kind:
            case "inv":
                return self._power(target, operand, max(field.order - 2, 1))
            case "frobenius":
                return self._power(target, operand, field.characteristic**k)
            case "sqrt":
                return self._power(target, operand, field.order // 2)
            case "trace":
                return self._field_trace(target, operand)
        raise AssertionError(f"the table promises a loop for {kind}")

    def _times(self, target: str, operand: str, constant: str, value: int) -> Parts:
        """A product by a constant, if there is a cheaper way than a full one.

        Only the trace's constants come here. An input is data even if no round changes it: a
        caller would have to prepare it on every call, and at a cost that is not timed.
        """
        p = self.field.characteristic
        odd, small = p != 2, "mul_small" in self.has
        if (
            odd
            and 2 <= value < p
            and "add" in self.has
            and _additions(value) <= (2 if small else _MOST_ADDITIONS)
        ):
            return self._by_sums(target, operand, value)
        if value > p and {"add", "add_t"} <= self.has and (parts := self._small_parts(value)):
            return self._by_sums(target, operand, *parts)
        if small and value < (min(p, _SMALL) if odd else _SMALL):
            return [Line("mul_small", target, (operand,), value)]
        if small and odd and 0 < p - value < _SMALL:
            positive = self._temporary()
            product = Line("mul_small", positive, (operand,), p - value)
            return [product, *self._operation("neg", target, (positive,))]
        if odd and value < p and "mul_base" in self.has:
            return [Line("mul_base", target, (operand, constant))]
        if "mul_fixed" in self.has:
            self.notes["a constant factor is prepared beforehand, untimed"] = None
            return [Line("mul_fixed", target, (operand, constant))]
        return []

    def _by_sums(
        self, target: str, operand: str, k: int, with_t: bool = False, suffix: str = ""
    ) -> Parts:
        """A product by k, or by k + t."""
        lines: Parts = []
        total = operand
        for bit in f"{k:b}"[1:]:
            for addend in (None, operand)[: 1 + int(bit)]:
                step = self._temporary()
                lines.append(Line(f"add{suffix}", step, (total, addend or total)))
                total = step
        if with_t:
            return [*lines, Line(f"add_t{suffix}", target, (total, operand))]
        return [*lines, Line("copy", target, (total,))]

    def _repeat(self, count: int, body: Parts) -> Parts:
        return [Control(Repeat(count, ()), (join(body),))] if count > 1 else body * count

    def _power(self, target: str, base: str, exponent: int) -> Parts:
        """By a sliding window."""
        windows = re.findall(f"0*1(?:[01]{{0,{_WINDOW - 2}}}1)?|0+", f"{exponent:b}")
        digits = [int(window, 2) for window in windows]
        total, square = self._temporary(), self._temporary()
        odd = {digit: self._temporary() for digit in range(1, max(digits) + 1, 2)}
        parts: Parts = [Line("copy", odd[1], (base,))]
        if len(odd) > 1:
            parts += self._operation("sqr", square, (base,))
        for digit in list(odd)[1:]:
            parts += self._operation("mul", odd[digit], (odd[digit - 2], square))
        parts.append(Line("copy", total, (odd[digits[0]],)))
        for window, digit in zip(windows[1:], digits[1:], strict=True):
            parts += self._repeat(len(window), self._operation("sqr", total, (total,)))
            if digit:
                parts += self._operation("mul", total, (total, odd[digit]))
        return [*parts, Line("copy", target, (total,))]

    def _field_trace(self, target: str, operand: str) -> Parts:
        total, kept = self._temporary(), self._temporary()
        step = self._operation("sqr", total, (total,))
        step += self._operation("add", total, (total, kept))
        return [
            Line("copy", total, (operand,)),
            Line("copy", kept, (operand,)),
            *self._repeat(self.field.degree - 1, step),
            Line("copy", target, (total,)),
        ]
