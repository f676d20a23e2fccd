"""Runs a trace. Statements become closures over one list of registers, once per oracle."""

import itertools
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from fqbench.fields.model import Field
from fqbench.oracle.arithmetic import Arithmetic
from fqbench.oracle.meaning import arithmetic_of, constant_value, misfit
from fqbench.syntax.errors import InputError
from fqbench.traces.model import (
    Function,
    Invoke,
    Ladder,
    Op,
    Repeat,
    Schedule,
    Statement,
    Swap,
    Trace,
)
from fqbench.traces.operands import Operands
from fqbench.traces.recoders import recode
from fqbench.traces.versions import version_for
from fqcore.operations import OPERATIONS

_Closure: TypeAlias = Callable[[], None]
# A function, the slots of its result and operands, and the line that it stands on.
_Application: TypeAlias = tuple[Callable[..., int], int, int, int | None, int]
_Indices: TypeAlias = tuple[int, ...]


class DivisionByZero(InputError):
    """The trace inverts 0 on these operands."""


class Oracle:
    def __init__(self, trace: Trace, field: Field, arithmetic: Arithmetic | None = None) -> None:
        if cause := misfit(trace, field):
            raise InputError(f"cannot run in {field.name}: {cause}", trace.source or trace.name)
        trace = version_for(trace, field)
        self.trace, self.field = trace, field
        self._functions: dict[Function, _Closure] = {}
        self._arithmetic = arithmetic or arithmetic_of(field)
        self._slots: dict[str, int] = {}
        self._registers: list[int] = []
        self._scalars: dict[str, int] = {}
        self._inputs = [self._slot(each.name) for each in trace.inputs]
        self._outputs = [self._slot(name) for name in trace.outputs]
        for constant in trace.constants:
            value = self._arithmetic.enter(constant_value(constant, field))
            self._registers[self._slot(constant.name)] = value
        self._body = self._sequence(trace.body)

    def outputs(self, operands: Operands) -> tuple[int, ...]:
        """The outputs of one round."""
        self._load(operands)
        self._body()
        return self._read(self._outputs)

    def advance(self, operands: Operands, rounds: int) -> tuple[Operands, tuple[int, ...]]:
        """The inputs after that many rounds, and the last round's outputs (none after 0 rounds)."""
        if rounds < 1:
            return operands, ()
        if self.trace.afresh:
            return operands, self.outputs(operands)
        self._load(operands)
        self._sequence((*self.trace.body, *self.trace.feed), times=rounds)()
        return Operands(self._read(self._inputs)), self._read(self._outputs)

    def _load(self, operands: Operands) -> None:
        for slot, element in zip(self._inputs, operands.elements, strict=True):
            self._registers[slot] = self._arithmetic.enter(element)
        for scalar, value in zip(self.trace.scalars, operands.scalars, strict=True):
            self._scalars[scalar.name] = scalar.clamp(value)

    def _read(self, slots: Sequence[int]) -> tuple[int, ...]:
        return tuple(self._arithmetic.leave(self._registers[slot]) for slot in slots)

    def _slot(self, name: str, indices: _Indices = ()) -> int:
        table, picked, index = name.partition("[$")
        if picked:
            name = f"{table}[{indices[int(index[:-1])]}]"
        if name not in self._slots:
            self._slots[name] = len(self._registers)
            self._registers.append(0)
        return self._slots[name]

    def _sequence(
        self, statements: Sequence[Statement], indices: _Indices = (), times: int = 1
    ) -> _Closure:
        if all(isinstance(each, Op) for each in statements):
            applications = [self._application(x, indices) for x in statements if isinstance(x, Op)]
            return partial(self._apply, applications, times)
        closures = []
        for are_ops, run in itertools.groupby(statements, lambda each: isinstance(each, Op)):
            if are_ops:
                closures.append(self._sequence(list(run), indices))
            else:
                closures += [self._control(each, indices) for each in run]
        return partial(_run_closures, closures, times)

    def _application(self, op: Op, indices: _Indices) -> _Application:
        function: Callable[..., int] = getattr(self._arithmetic, op.kind)
        if OPERATIONS[op.kind].number:
            function = partial(function, amount=op.amount)
        slots = [self._slot(name, indices) for name in op.operands]
        second = slots[1] if len(slots) == 2 else None
        return function, self._slot(op.target, indices), slots[0], second, op.line

    def _apply(self, applications: Sequence[_Application], times: int) -> None:
        registers, line = self._registers, 0
        try:
            for _ in range(times):
                for function, target, a, b, line in applications:  # noqa: B007 (read below)
                    if b is None:
                        registers[target] = function(registers[a])
                    else:
                        registers[target] = function(registers[a], registers[b])
        except ZeroDivisionError:
            source = self.trace.source or self.trace.name
            raise DivisionByZero("division by zero", source, line or None) from None

    def _control(self, statement: Statement, indices: _Indices) -> _Closure:
        if isinstance(statement, Repeat):
            return self._sequence(statement.body, indices, statement.count)
        if isinstance(statement, Schedule):
            return partial(self._run_schedule, statement, {})
        if isinstance(statement, Invoke):
            function = statement.function
            if function not in self._functions:
                self._functions[function] = self._sequence(function.body)
            names = (statement.operands, function.parameters, function.results, statement.targets)
            slots = [[self._slot(name) for name in each] for each in names]
            return partial(self._call, self._functions[function], slots)
        assert isinstance(statement, Swap | Ladder)
        pairs = [(self._slot(a, indices), self._slot(b, indices)) for a, b in statement.pairs]
        if isinstance(statement, Swap):
            return partial(self._swap, pairs, statement.scalar, statement.bit)
        return partial(self._run_ladder, statement, pairs, self._sequence(statement.body, indices))

    def _call(self, body: _Closure, slots: Sequence[Sequence[int]]) -> None:
        registers, (operands, parameters, results, targets) = self._registers, slots
        for parameter, operand in zip(parameters, operands, strict=True):
            registers[parameter] = registers[operand]
        body()
        for target, result in zip(targets, results, strict=True):
            registers[target] = registers[result]

    def _swap(self, pairs: Sequence[tuple[int, int]], scalar: str, bit: int) -> None:
        if self._scalars[scalar] >> bit & 1:
            registers = self._registers
            for a, b in pairs:
                registers[a], registers[b] = registers[b], registers[a]

    def _run_ladder(self, ladder: Ladder, pairs: Sequence[tuple[int, int]], body: _Closure) -> None:
        for bit in reversed(range(ladder.bits)):
            self._swap(pairs, ladder.scalar, bit)
            body()
            self._swap(pairs, ladder.scalar, bit)

    def _run_schedule(self, schedule: Schedule, prepared: dict[tuple[int, ...], _Closure]) -> None:
        for step in recode(schedule, self._scalars[schedule.scalar]):
            if step not in prepared:
                prepared[step] = self._sequence(schedule.cases[step[0]], step[1:])
            prepared[step]()


def _run_closures(closures: Sequence[_Closure], times: int) -> None:
    for _ in range(times):
        for closure in closures:
            closure()
