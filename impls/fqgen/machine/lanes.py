"""Vector units. They have no carry flag, and multiply the low halves of 64-bit lanes."""

from collections.abc import Sequence
from typing import TypeAlias

from fqgen.ir.ops import Carry, Sign
from fqgen.ir.passes import Lowering
from fqgen.ir.types import Word
from fqgen.ir.values import ZERO, Value, Words
from fqgen.machine.expansions import Expansions

_HALF = 2**32 - 1
# Two vectors of 64-bit lanes: for the even lanes of one of 32-bit lanes, and for the odd.
_Pair: TypeAlias = Sequence[Value]


def _low_halves(code: Lowering, low: Value, high: Value) -> Value:
    """Those of two vectors of 64-bit lanes, side by side in 32-bit lanes."""
    assert isinstance(low.type, Word)
    lanes = 2 * low.type.lanes
    pattern = [lane - lane % 2 + lane % 2 * lanes for lane in range(lanes)]
    return code.shuffle(code.recut(low, 32), code.recut(high, 32), pattern)


class Lanes64(Expansions):
    def carry_chain(
        self, x: Words, y: Words, carry_in: Value, sign: Sign, carry: Carry
    ) -> Words | None:
        """By comparisons, whose masks are subtracted where a carry is added."""
        code, words, out = self.code, [], self.code.apply("sub", 0, carry_in)
        name, converse = ("add", "sub") if sign == "+" else ("sub", "add")

        def wrapped(before: Value, term: Value, after: Value) -> Value:
            if term == ZERO or (sign == "+" and before.max + term.max <= code.word.ones):
                return code.value(0)
            return code.apply("below", *((after, before) if sign == "+" else (before, after)))

        for a, b in zip(x, y, strict=True):
            part = code.apply(name, a, b)
            words.append(total := code.apply(converse, part, out))
            out = wrapped(a, b, part) | wrapped(part, out.at_most(1), total)
        return [*words, *{"mask": [out], "bit": [0 - out]}.get(carry, [])]

    def lift(self, x: Value, y: Value, modulus: Value) -> Words:
        code, difference = self.code, self.code.apply("sub", x, y)
        if modulus.max >> 63:
            return [difference + (code.apply("below", x, y) & modulus)]
        return [difference + (code.apply("sar", difference, 63) & modulus)]

    def product(self, x: Value, y: Value) -> Words:
        def times(u: Value, v: Value) -> Value:
            return self.code.apply("mul32", u, v)

        low, u, v = times(x, y), self.code.upper_half(x), self.code.upper_half(y)
        if x == y:
            cross = times(x, u)
            return [low + (cross << 33), times(u, u) + (cross + (low >> 33) >> 31)]
        left = times(u, y) + (low >> 32)
        right = times(x, v) + (left & _HALF)
        joined = self.code.recut(_low_halves(self.code, low, right), 64)
        return [joined, times(u, v) + (left >> 32) + (right >> 32)]


class Lanes32(Expansions):
    """A product is a pair. Its words are gathered from that only where they are needed as such."""

    def __init__(self, code: Lowering) -> None:
        super().__init__(code)
        self._wide = Word(64, code.word.lanes // 2)
        # Word -> the pair that has it in its low halves, or in its high halves.
        self._below: dict[int | None, _Pair] = {}
        self._above: dict[int | None, _Pair] = {}

    def _apply(self, name: str, x: _Pair, y: _Pair) -> _Pair:
        with self.code.using(self._wide):
            return [self.code.apply(name, u, v) for u, v in zip(x, y, strict=True)]

    def _lowered(self, word: Value) -> _Pair:
        """The high halves may hold anything."""
        if word.constant:
            return [word, word]
        if word.id in self._below:
            return self._below[word.id]
        both = self.code.recut(word, 64)
        return [both, both if word.id in self.code.uniform else self.code.upper_half(both)]

    def _whole(self, low: Value, high: Value) -> _Pair:
        if low.id in self._below and self._below[low.id] is self._above.get(high.id):
            return self._below[low.id]
        lows = self._apply("and", self._lowered(low), [Value(_HALF)] * 2)
        return self._apply("or", lows, self._apply("shl", self._lowered(high), [Value(32)] * 2))

    def _blend(self, even: Value, odd: Value) -> Value:
        lanes = self.code.word.lanes
        pattern = [lane + lane % 2 * lanes for lane in range(lanes)]
        return self.code.shuffle(self.code.recut(even, 32), self.code.recut(odd, 32), pattern)

    def _words(self, pair: _Pair) -> Words:
        even, odd = pair
        low = _low_halves(self.code, even, odd)
        self._below[low.id] = pair
        if not max(even.max, odd.max) >> 32:
            return [low, self.code.value(0)]
        high = self._blend(self.code.upper_half(even), odd)
        self._above[high.id] = pair
        return [low, high]

    def product(self, x: Value, y: Value) -> Words:
        return self._words(self._apply("mul32", self._lowered(x), self._lowered(y)))

    def mul(self, x: Value, y: Value) -> Words | None:
        return self.product(x, y)[:1] if x.id in self._below else None

    def sub(self, x: Value, y: Value) -> Words | None:
        """High halves are subtracted where they are, and gathered once."""
        if x.id not in self._above or y.id not in self._above:
            return None
        code, pairs = self.code, zip(self._above[x.id], self._above[y.id], strict=True)
        even, odd = (code.recut(code.recut(u, 32) - code.recut(v, 32), 64) for u, v in pairs)
        return [self._blend(code.upper_half(even), odd)]

    def carry_chain(
        self, x: Words, y: Words, carry_in: Value, sign: Sign, carry: Carry
    ) -> Words | None:
        if len(x) != 2 or carry not in ("none", "drop") or carry_in != ZERO:
            return super().carry_chain(x, y, carry_in, sign, carry)
        return self._words(
            self._apply("add" if sign == "+" else "sub", self._whole(*x), self._whole(*y))
        )

    def lift(self, x: Value, y: Value, modulus: Value) -> Words:
        """Of d and d + modulus, one has wrapped and is the larger."""
        if modulus.max >> 31:
            return super().lift(x, y, modulus)
        difference = self.code.apply("sub", x, y)
        return [self.code.apply("min", difference, x if y == modulus else difference + modulus)]
