"""Records operations. It folds constants and shares equal operations as it goes."""

import itertools
from collections import ChainMap
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from fqgen.ir.functions import Callee, Itself
from fqgen.ir.ops import WORD_OPS, Op, Operand, values_in
from fqgen.ir.places import Place, Storage
from fqgen.ir.types import SIZE, UNSIGNED, Array, Type, Word
from fqgen.ir.values import ZERO, Index, Value, Words

_IDS = itertools.count()


class Recorder:
    """`word` is the type of whatever does not take one from its operands."""

    def __init__(self, word: Word) -> None:
        self.word = word
        self.ops: list[Op] = []
        self._known: ChainMap[Hashable, list[Value]] = ChainMap()

    @contextmanager
    def using(self, word: Word) -> Iterator[None]:
        before, self.word = self.word, word
        yield
        self.word = before

    def variable(self, kind: Type, most: int | None = None, secret: bool = True) -> Value:
        most = (kind.ones if isinstance(kind, Word) else 1) if most is None else most
        return Value(most, next(_IDS), kind, secret, self)

    def value(self, operand: Value | int) -> Value:
        if isinstance(operand, int):
            return Value(operand, code=self)
        return operand if operand.code else Value(operand.max, code=self)

    def compute(
        self,
        name: str,
        operands: Sequence[Operand],
        bounds: Sequence[int],
        detail: tuple[Any, ...] = (),
        word: Word | None = None,
    ) -> list[Value]:
        """An operation with a meaning in ops.py, and a result for each bound."""
        word = word or self.word
        key = (name, word, *operands, *detail)
        if (results := self._known.get(key)) is None:
            results = self._record(name, word, tuple(operands), bounds, detail)
            if name != "hide":
                self._known[key] = results
        return list(results)

    def _record(
        self,
        name: str,
        word: Word,
        operands: tuple[Operand, ...],
        bounds: Sequence[int],
        detail: tuple[Any, ...],
    ) -> list[Value]:
        secret = any(value.secret for value in values_in(operands))
        results = [self.variable(word, most, secret) for most in bounds]
        self.ops.append(Op(name, word, tuple(results), operands, detail))
        return results

    def effect(self, name: str, *operands: Operand, detail: tuple[Any, ...] = ()) -> None:
        self.ops.append(Op(name, self.word, (), operands, detail))

    def apply(self, name: str, *operands: Value | int) -> Value:
        """One of WORD_OPS. A shift's amount is a public value of any type."""
        rule, values = WORD_OPS[name], [self.value(operand) for operand in operands]
        typed = values[:1] if name in ("shl", "shr", "sar") else values
        kinds = {value.type for value in typed if not value.constant} or {self.word}
        (word,) = kinds
        assert isinstance(word, Word)
        if all(value.constant for value in values):
            return self.value(rule.meaning(word.bits, *(v.max for v in values)) & word.ones)
        values = [self.value(v.max & word.ones) if v.constant else v for v in values]
        if rule.commutes and values[0].constant:
            values.reverse()
        first, last = values[0], values[-1]
        if last.constant:
            covers = name == "and" and (1 << first.max.bit_length()) - 1 & ~last.max == 0
            if covers or last.max == rule.neutral:
                return first
        if rule.bound:
            most = rule.bound(word.bits, *values)
        else:
            most = rule.meaning(word.bits, *(value.max for value in values))
        if not most:
            return self.value(0)
        return self.compute(name, values, [min(most, word.ones)], word=word)[0]

    def convert(self, x: Value | int, word: Word) -> Value:
        """Its low bits in another type. A scalar goes to every lane of a vector."""
        x = self.value(x)
        if x.constant:
            return self.value(x.max & word.ones)
        if x.type == word:
            return x
        return self.compute("convert", [x], [min(x.max, word.ones)], word=word)[0]

    def gather(self, word: Word, lanes: Sequence[Value | int]) -> Value:
        values = [self.value(lane) for lane in lanes]
        return self.compute("gather", values, [max(v.max for v in values)], word=word)[0]

    def lane(self, x: Value, index: int) -> Value:
        if not isinstance(x.type, Word):
            return x
        return self.compute("lane", [x], [x.max], (index,), x.type.scalar)[0]

    def shuffle(self, x: Value, y: Value, pattern: Sequence[int]) -> Value:
        """Lanes of x, numbered from 0, and of y, numbered on from there."""
        word = x.type or y.type
        assert isinstance(word, Word)
        return self.compute("shuffle", [x, y], [max(x.max, y.max)], (tuple(pattern),), word)[0]

    def recut(self, x: Value, bits: int) -> Value:
        assert isinstance(x.type, Word)
        word = Word(bits, x.type.bits * x.type.lanes // bits)
        return self.compute("recut", [x], [word.ones], word=word)[0]

    def upper_half(self, x: Value) -> Value:
        """For mul32, which reads only low halves. A shuffle has more pipes than a shift."""
        if not isinstance(x.type, Word) or x.type.lanes == 1 or not x.max >> 48:
            return self.apply("shr", x, 32)
        halves = self.recut(x, 32)
        return self.recut(
            self.shuffle(halves, halves, [i | 1 for i in range(2 * x.type.lanes)]), 64
        )

    def local(self, name: str, kind: Type, count: int | None = None) -> Place:
        """Memory for one of `kind`, or for an array of them. It starts undefined."""
        return Storage(name, kind if count is None else Array(kind, count), "local").place

    def cell(self, name: str, initial: Value | int, word: Word | None = None) -> Place:
        """A word that a loop can update."""
        place = self.local(name, word or self.word)
        self.store(place, initial)
        return place

    def load(self, place: Place, most: int | None = None, lanes: int = 1) -> Value:
        """With `lanes`, a vector of that many words of an array, from the one at `place` on."""
        kind = place.type
        if lanes > 1:
            assert isinstance(kind, Word)
            kind = Word(kind.bits, lanes)
        storage, step = place.storage, place.path[-1] if place.path else None
        if storage.role == "table" and isinstance(step, int) and lanes == 1:
            return self.value(storage.contents[step])
        result = self.variable(kind, most, storage.secret)
        self.ops.append(Op("load", self.word, (result,), (place,)))
        return result

    def store(self, place: Place, value: Value | int) -> None:
        """A vector fills as many words of an array as it has lanes."""
        self.effect("store", place, self.value(value))

    def load_words(self, array: Place, count: int) -> list[Value]:
        return [self.load(array[i]) for i in range(count)]

    def store_words(self, array: Place, words: Words) -> None:
        for index, word in enumerate(words):
            self.store(array[index], word)

    def clear(self, place: Place) -> None:
        self.effect("clear", place)

    def copy(self, target: Place, source: Place, count: Index) -> None:
        """So many items of an array, to another that does not overlap them."""
        self.effect("copy", target, source, self.value(count))

    def zero(self, array: Place, count: Index) -> None:
        self.effect("zero", array, self.value(count))

    def setting(self, name: str) -> Value:
        """One of the module's `settings`."""
        result = self.variable(SIZE, secret=False)
        self.ops.append(Op("setting", SIZE, (result,), (), (name,)))
        return result

    def same(self, first: Place, second: Place) -> Value:
        """1 if they are at one address."""
        result = self.variable(UNSIGNED, 1, secret=False)
        self.ops.append(Op("same", UNSIGNED, (result,), (first, second)))
        return result

    def note(self, text: str) -> None:
        self.effect("note", detail=(text,))

    def check(self, value: Value, most: int) -> None:
        if not value.constant or value.max > most:
            self.effect("check", value, detail=(most,))

    def require(self, test: Callee, *arguments: Place | Value) -> None:
        """The call gives 1. Only the interpreter and FQ_VERIFY make it."""
        self.effect("require", *arguments, detail=(test,))

    def call(self, callee: Callee | Itself, *arguments: Place | Value | int) -> list[Value]:
        """A record may be given as a value. Outputs that are left out come back as values."""
        operands = tuple(self.value(each) if isinstance(each, int) else each for each in arguments)
        outputs = callee.parameters[: len(callee.parameters) - len(operands)]
        assert all(parameter.role == "out" for parameter in outputs), callee.name
        pure = not any(isinstance(operand, Place) for operand in operands)
        key = ("call", callee, *operands)
        if pure and key in self._known:
            return list(self._known[key])
        results = [self.variable(parameter.type) for parameter in outputs]
        for result in callee.results:
            assert result.type is not None
            results.append(self.variable(result.type, result.max, result.secret))
        self.ops.append(Op("call", self.word, tuple(results), operands, (callee,)))
        if pure:
            self._known[key] = results
        return list(results)

    @contextmanager
    def nested(self, op: Op) -> Iterator[None]:
        """What is recorded inside becomes the operation's body, and is not seen after it."""
        outer, self.ops, self._known = self.ops, [], self._known.new_child()
        yield
        outer.append(Op(op.name, op.word, op.results, op.operands, op.detail, tuple(self.ops)))
        self.ops, self._known = outer, self._known.parents

    def loop(
        self,
        stop: Index,
        start: Index = 0,
        step: Index = 1,
        downwards: bool = False,
        unroll: bool = False,
    ) -> Iterator[Value]:
        """Yields once: the counter of a loop over range(start, stop, step), or that reversed.

        `unroll` asks the user's compiler to do so.
        """
        assert step == 1 or not downwards
        limits = tuple(self.convert(each, SIZE) for each in (start, stop, step))
        if limits[1] == ZERO or (limits[0].constant and limits[0].max >= limits[1].max):
            return
        counter = self.variable(SIZE, limits[1].max - 1, secret=False)
        with self.nested(Op("loop", SIZE, (counter,), limits, (downwards, unroll))):
            yield counter

    def each(
        self, stop: Index, written_out: bool, start: Index = 0, unroll: bool = False
    ) -> Iterator[Index]:
        """The integers from `start` to below `stop`, or the counter of a loop over them."""
        if written_out:
            assert isinstance(start, int) and isinstance(stop, int)
            return iter(range(start, stop))
        return self.loop(stop, start, unroll=unroll)

    @contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        """What is inside runs only if a public value is not 0."""
        with self.nested(Op("when", self.word, (), (condition,))):
            yield
