"""Passes over a recorded function."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Protocol

from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.ops import Op, Operand, values_in, walk
from fqgen.ir.places import Place, Storage
from fqgen.ir.types import U64, Word
from fqgen.ir.values import Value

_ALWAYS_KEPT = frozenset(
    {"store", "clear", "copy", "zero", "forget", "check", "require", "note", "routine"}
)


def without_dead_code(function: Function) -> Function:
    """Drops claims, and whatever neither a result nor a store that may be read depends on."""
    live = {value.id for value in function.results}
    written: set[Storage] = set()
    read: set[Storage] = set()
    for op in walk(function.body):
        places = (each.storage for each in op.operands if isinstance(each, Place))
        (written if op.name in ("store", "clear") else read).update(places)
    unread = {each for each in written - read if each.role == "local"}

    dropped: set[Storage] = set()  # Locals that have lost a reader.

    def sweep(ops: Sequence[Op]) -> tuple[Op, ...]:
        kept = []
        for op in reversed(ops):
            if op.name in ("store", "clear") and getattr(op.operands[0], "storage", None) in unread:
                continue
            if op.name in ("loop", "when"):
                op = replace(op, body=sweep(op.body))
            on_memory = op.name == "call" and any(isinstance(each, Place) for each in op.operands)
            used = any(result.id in live for result in op.results)
            if used or on_memory or op.body or op.name in _ALWAYS_KEPT:
                kept.append(op)
                live.update(value.id for value in values_in(op.operands))
            elif op.name == "load" and isinstance(place := op.operands[0], Place):
                dropped.update([place.storage] * (place.storage.role == "local"))
        return tuple(reversed(kept))

    swept = replace(function, body=sweep(function.body))
    return without_dead_code(swept) if dropped else swept


class Leak(Exception):
    """A secret would decide a branch, an address, a shift or a division."""


def check_secrecy(function: Function) -> None:
    """Calls are checked against their parameters, so it holds for a module if for each part."""
    for op in walk(function.body):
        public = [*values_in([each for each in op.operands if isinstance(each, Place)])]
        if op.name in ("loop", "when", "div", "mod", "rest", "log2", "copy", "zero"):
            public += values_in(op.operands)
        elif op.name in ("shl", "shr", "sar"):
            public += values_in(op.operands[1:])
        elif op.name == "min" and op.word.lanes == 1:  # On scalars it is a branch.
            public += values_in(op.operands)
        elif op.name == "store":
            place, value = op.operands
            assert isinstance(place, Place)
            public += [] if place.storage.secret else values_in([value])
        elif op.name == "call":
            for parameter, given in zip(
                op.detail[0].parameters[::-1], op.operands[::-1], strict=False
            ):
                if isinstance(given, Place) and given.storage.secret and not parameter.secret:
                    raise Leak(f"{function.name} gives secret memory as {parameter.name}")
                public += [] if parameter.secret else values_in([given])
        if any(value.secret for value in public):
            raise Leak(f"a secret reaches `{op.name}` in {function.name}")


class Rules(Protocol):
    """A method named after an operation takes its operands and details, and gives its results.

    It may record any operation, which is lowered in turn. To return None keeps the operation.
    """


class Lowering(Builder):
    """Records a function anew, with the rules that a machine has for each type of word."""

    def __init__(self, rules: Callable[["Lowering", Word], Rules]) -> None:
        super().__init__(U64)
        self._make_rules = rules
        self._rules: dict[Word, Rules] = {}
        self._became: dict[int | None, Value] = {}
        self.loaded: set[int | None] = set()  # The words of parameters.
        self.uniform: set[int | None] = set()  # Vectors whose lanes are equal.

    def _rule(self, name: str, word: Word) -> Callable[..., Sequence[Value] | None] | None:
        if word not in self._rules:
            self._rules[word] = self._make_rules(self, word)
        return getattr(self._rules[word], name, None)

    def _record(
        self,
        name: str,
        word: Word,
        operands: tuple[Operand, ...],
        bounds: Sequence[int],
        detail: tuple[Any, ...],
    ) -> list[Value]:
        if rule := self._rule(name, word):
            with self.using(word):
                results = rule(*operands, *detail)
            if results is not None:
                return [each.at_most(most) for each, most in zip(results, bounds, strict=True)]
        return super()._record(name, word, operands, bounds, detail)

    def _now(self, operand: Any) -> Any:
        if isinstance(operand, Value):
            new = self._became.get(operand.id, operand)
            return Value(min(new.max, operand.max), new.id, new.type, new.secret, self)
        if isinstance(operand, tuple):
            return tuple(map(self._now, operand))
        if isinstance(operand, Place):
            path, start = self._now((operand.path, operand.start))
            return Place(operand.storage, path, operand.type, start)
        return operand

    def _replay(self, ops: Sequence[Op]) -> None:
        for op in ops:
            operands = self._now(op.operands)
            if op.body:
                with self.nested(replace(op, operands=operands)):
                    self._replay(op.body)
            elif self._rule(op.name, op.word):
                bounds = [result.max for result in op.results]
                results = self.compute(op.name, operands, bounds, op.detail, op.word)
                self._became.update(zip((old.id for old in op.results), results, strict=True))
            else:
                self.ops.append(Op(op.name, op.word, op.results, operands, op.detail))
                if op.name == "load" and operands[0].storage.role not in ("local", "table"):
                    self.loaded.add(op.results[0].id)
                if op.name == "convert" and operands[0].type.lanes == 1:
                    self.uniform.add(op.results[0].id)

    def lowered(self, function: Function) -> Function:
        self._replay(function.body)
        results = self._now(function.results)
        return without_dead_code(replace(function, body=tuple(self.ops), results=results))
