"""Holds a written-out trace to the rules of traces/model.py."""

from collections.abc import Iterable, Sequence
from functools import cache

from fqbench.syntax import limits
from fqbench.syntax.errors import InputError, suggestion
from fqbench.traces.expansion import Draft
from fqbench.traces.model import (
    Function,
    Invoke,
    Ladder,
    Op,
    Repeat,
    Schedule,
    Statement,
    Swap,
    walk,
)
from fqbench.traces.registers import is_internal, is_picked, shown, table_of, written_by
from fqcore.operations import OPERATIONS


class Flow:
    """Follows which registers hold a value. With `infer`, one read before that is an input."""

    def __init__(self, draft: Draft, source: str, infer: bool) -> None:
        self.inputs = dict.fromkeys(draft.inputs)
        self._draft, self._source, self._infer = draft, source, infer
        self._defined = dict.fromkeys(draft.constants)  # In order, so that a case can be undone.
        self._wide_names: set[str] = set()
        for op in walk((*draft.body, *draft.feed)):
            if isinstance(op, Op) and self._writes_wide(op):
                self._wide_names.add(op.target)
        self._base_parameters: set[str] = set()  # Of the calls that are being followed.
        self._followed: set[tuple[Function, frozenset[str]]] = set()
        self._live_wide: set[str] = set()
        self._written = set(written_by((*draft.body, *draft.feed)))
        self._whole_tables: set[str] = set()

    def _writes_wide(self, op: Op) -> bool:
        copies = op.kind == "copy" and op.operands[0] in self._wide_names
        return copies or OPERATIONS[op.kind].writes_wide

    def follow(self, statements: Sequence[Statement]) -> None:
        self._live_wide.clear()
        for statement in statements:
            if isinstance(statement, Op):
                self._operation(statement)
                continue
            if isinstance(statement, Swap | Ladder):
                for pair in statement.pairs:
                    for register in pair:
                        line = self._draft.swap_lines.get(register)
                        self.read(register, line)
                        self._check_writable(register, line)
            if isinstance(statement, Repeat | Ladder):
                self.follow(statement.body)
            elif isinstance(statement, Schedule):
                self._schedule(statement)
            elif isinstance(statement, Invoke):
                self._invoke(statement)
            self._live_wide.clear()
        self._live_wide.clear()

    def add_cancelled(self) -> None:
        """The x of x^0 is an input, though no operation reads it."""
        draft = self._draft
        for name in draft.cancelled if self._infer else ():
            is_given = name in draft.constants or name in draft.scalars
            if not (is_given or is_internal(name) or table_of(name) in draft.tables):
                self.inputs.setdefault(name)

    def _schedule(self, schedule: Schedule) -> None:
        for case in schedule.cases:  # Any may come first, or never.
            count, tables = len(self._defined), set(self._whole_tables)
            self.follow(case)
            while len(self._defined) > count:
                self._defined.popitem()
            self._whole_tables = tables

    def _invoke(self, call: Invoke) -> None:
        function = call.function
        for register in call.operands:
            self.read(register, call.line)
        pairs = zip(function.parameters, call.operands, strict=True)
        base = frozenset(parameter for parameter, given in pairs if self._is_base(given))
        if (function, base) not in self._followed:
            self._followed.add((function, base))
            count = len(self._defined)
            self._defined.update(dict.fromkeys(function.parameters))
            self._base_parameters |= base
            self.follow(function.body)
            for result in function.results:
                self.read(result, call.line)
            self._base_parameters -= base
            while len(self._defined) > count:
                self._defined.popitem()
        for target in call.targets:
            self._write(target, False, call.line)

    def _error(self, cause: str, line: int | None) -> InputError:
        return InputError(cause, self._source, line or None)

    def read(self, register: str, line: int | None, may_infer: bool = True) -> None:
        if register in self._wide_names:
            raise self._error(f"{shown(register)} is unreduced; reduce() it first", line)
        if register in self._defined or register in self.inputs:
            return
        if is_picked(register):
            self._whole_table(table_of(register), line)
        elif register in self._draft.scalars:
            raise self._error(f"{register} is a scalar, not a field element", line)
        elif self._infer and may_infer and not is_internal(register):
            self.inputs[register] = None
        else:
            known = map(shown, [*self.inputs, *self._defined][:2000])
            hint = "" if register in self._written else suggestion(shown(register), known)
            raise self._error(f"{shown(register)} has no value here{hint}", line)

    def _whole_table(self, table: str, line: int | None) -> None:
        if table not in self._whole_tables:
            for entry in (f"{table}[{i}]" for i in range(self._draft.tables[table])):
                if entry not in self._defined:
                    raise self._error(f"{shown(entry)} needs a value before the schedule", line)
            self._whole_tables.add(table)

    def _operation(self, op: Op) -> None:
        wide = self._writes_wide(op)
        kinds = ("wide",) if wide and op.kind == "copy" else OPERATIONS[op.kind].operands
        for place, register, kind in zip(("first", "second"), op.operands, kinds, strict=False):
            if kind != "wide":
                self.read(register, op.line)
            elif register not in self._live_wide:
                cause = f"{op.kind}() needs an unreduced value from the same straight run of lines"
                raise self._error(f"{cause}, and {shown(register)} is none", op.line)
            if kind == "base" and not self._is_base(register):
                cause = f"the {place} operand of {op.kind}() must be a number or a `base` input"
                raise self._error(cause, op.line)
        self._write(op.target, wide, op.line)

    def _is_base(self, register: str) -> bool:
        if register in self._base_parameters:
            return True
        if register in self._draft.constants:
            return self._draft.constants[register].integer
        return register in self._draft.inputs and self._draft.inputs[register].base

    def _check_writable(self, register: str, line: int | None) -> None:
        draft = self._draft
        if register in draft.constants or register in draft.scalars or self._is_base(register):
            cause = f"{register} is a constant, scalar or base input: it cannot change"
            raise self._error(cause, line)

    def _write(self, target: str, wide: bool, line: int) -> None:
        self._check_writable(target, line)
        if wide:
            if target in self.inputs or table_of(target) in self._draft.tables:
                raise self._error(f"{shown(target)} cannot hold an unreduced value", line)
            self._live_wide.add(target)
        elif target in self._wide_names:
            raise self._error(f"{shown(target)} holds an unreduced value elsewhere", line)
        elif is_picked(target):
            self._whole_table(table_of(target), line)
        else:
            self._defined.setdefault(target)


def check_feed(
    feed: Sequence[Op], inputs: Iterable[str], outputs: Iterable[str], source: str
) -> None:
    given, results = set(inputs), set(outputs)
    needed: set[str] = set()
    for op in reversed(feed):
        if op.target in results:
            raise InputError(f"`next` cannot change the output {op.target}", source, op.line)
        if op.target not in given and op.target not in needed and not is_internal(op.target):
            hint = suggestion(op.target, given)
            raise InputError(f"`next` sets {op.target}, which is no input{hint}", source, op.line)
        needed.update(op.operands)


def check_length(draft: Draft, source: str) -> None:
    @cache
    def of_function(function: Function) -> int:
        return 1 + executed(function.body)

    def executed(statements: Sequence[Statement]) -> int:
        total = 0
        for statement in statements:
            if isinstance(statement, Repeat):
                total += statement.count * executed(statement.body)
            elif isinstance(statement, Invoke):
                total += of_function(statement.function)
            elif isinstance(statement, Ladder):
                total += statement.bits * (executed(statement.body) + len(statement.pairs))
            elif isinstance(statement, Schedule):  # A recoder takes about two steps a bit at most.
                bits = draft.scalars[statement.scalar].bits
                total += 2 * bits * (max(map(executed, statement.cases)) + 1)
            else:
                total += 1
        return total

    if executed(draft.body) > limits.EXECUTED_OPERATIONS:
        limit = f"{limits.EXECUTED_OPERATIONS:,}"
        raise InputError(f"one round is over the limit of {limit} operations", source)
