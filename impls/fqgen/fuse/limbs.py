"""Products and carries on limbs in vector lanes, for a prime with 2^k ≡ a few small limbs.

Nothing is planned ahead. Each step is recorded with its bounds, and raises Overflow if a lane or a
multiplier cannot hold it; the caller then carries and tries again.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from fqgen.ir.builder import Builder
from fqgen.ir.values import ZERO, Value, Words

_MOST_TAIL = 3  # The limbs of 2^k mod p that are not 0.
_MOST_SHIFTS = 3  # A product by a constant with so few bits set is a sum.
_ROOMY = 2**61  # A column below this leaves room for the sums that follow.
_ACCUMULATORS = 10
_MOST_ROUNDS = 4


class Overflow(Exception):
    pass


@dataclass(frozen=True)
class Radix:
    """`count` limbs share `bits` as evenly as they can. The multiplier reads 32 bits, or 52."""

    p: int
    count: int
    bits: int
    multiplier: int

    def position(self, i: int) -> int:
        return -(-self.bits * i // self.count)

    def width(self, i: int) -> int:
        return self.position(i + 1) - self.position(i)

    def digits(self, value: int) -> list[int]:
        return [value >> self.position(i) & (1 << self.width(i)) - 1 for i in range(self.count)]

    def join(self, limbs: Sequence[int]) -> int:
        return sum(limb << self.position(i) for i, limb in enumerate(limbs))

    @cached_property
    def tail(self) -> list[tuple[int, int]]:
        return [(i, d) for i, d in enumerate(self.digits(pow(2, self.bits, self.p))) if d]

    @property
    def folds(self) -> bool:
        return len(self.tail) <= _MOST_TAIL and 2 * self.tail[-1][0] <= self.count

    def loose(self, i: int) -> int:
        """The most that a limb is after a carry."""
        return 17 << self.width(i) >> 4


class Limbs:
    def __init__(self, code: Builder, radix: Radix) -> None:
        self.code, self.radix, self.n = code, radix, radix.count
        self.ifma = radix.multiplier == 52

    def _checked(self, x: Value) -> Value:
        if x.max >= self.code.word.ones:
            raise Overflow
        return x

    def add(self, x: Value, y: Value) -> Value:
        if x.max + y.max >= self.code.word.ones:
            raise Overflow
        return self.code.apply("add", x, y)

    def _by_shifts(self, x: Value, factor: int) -> Value:
        if x.max * factor >= self.code.word.ones:
            raise Overflow
        bits = (bit for bit in range(factor.bit_length()) if factor >> bit & 1)
        total = self.code.value(0)
        for bit in bits:
            total = self.add(total, self.code.apply("shl", x, bit))
        return total

    def _mac(self, half: str, total: Value, x: Value, y: Value) -> Value:
        """total + that half of the product of the low 52 bits of each."""
        most = min(x.max, 2**52 - 1) * min(y.max, 2**52 - 1)
        most = min(most, 2**52 - 1) if half == "low" else most >> 52
        if not most:
            return total
        return self._checked(
            self.code.apply(f"mac52_{half}", total, x, y).at_most(total.max + most)
        )

    def _add_multiple(self, t: dict[int, Value], at: int, x: Value, factor: int) -> None:
        """Adds x·factor to column `at`, and what that cannot hold to the next."""
        code, bits, k = self.code, self.radix.multiplier, self.code.value(factor)
        narrow = not (x.max * factor >> 52 if self.ifma else x.max >> 32)
        shifts = factor.bit_count() <= (1 if narrow else _MOST_SHIFTS)
        if shifts and (x.max * factor < _ROOMY or factor == 1):
            t[at] = self.add(t[at], self._by_shifts(x, factor))
            return
        upper, excess = code.apply("shr", x, bits), bits - self.radix.width(at)
        if self.ifma:
            t[at] = self._mac("low", t[at], x, k)
            if upper.max * factor >> 52:
                raise Overflow
            above = self._by_shifts(
                self._mac("low", self._mac("high", ZERO, x, k), upper, k), 1 << excess
            )
        else:
            t[at] = self.add(t[at], code.apply("mul32", x, k))
            if upper.max and factor << excess >> 32:
                raise Overflow
            above = code.apply("mul32", upper, factor << excess)
        if above.max:
            t[at + 1] = self.add(t[at + 1], above)

    def _folded(self, t: dict[int, Value]) -> list[Value]:
        """The columns from n up come down by 2^k ≡ the tail, all at once."""
        radix, n = self.radix, self.n
        for _ in range(_MOST_ROUNDS):
            high = {i: t.pop(i) for i in sorted(t) if i >= n}
            if not any(x.max for x in high.values()):
                return [t[i] for i in range(n)]
            for i, x in high.items():
                for j, digit in radix.tail if x.max else ():
                    gap = radix.position(i - n) + radix.position(j) - radix.position(i - n + j)
                    self._add_multiple(t, i - n + j, x, digit << gap)
        raise Overflow

    def _columns(self, limbs: Words = ()) -> dict[int, Value]:
        return defaultdict(lambda: self.code.value(0), enumerate(limbs))

    def carried(self, x: Words) -> list[Value]:
        """IFMA waits for its carries, so all limbs move at once. Otherwise two chains run."""
        radix, n, t = self.radix, self.n, list(x)
        heads = list(range(n)) if self.ifma else [0, n // 2]
        for _ in range(_MOST_ROUNDS * n):
            loose = [i for i in range(n) if t[i].max > radix.loose(i)]
            if not loose:
                return t
            heads = [i for i in heads if i in loose] or loose[:1]
            columns = self._columns(t)
            for i in heads:
                columns[i] = self.code.apply("and", t[i], (1 << radix.width(i)) - 1)
            for i in heads:
                carry = self.code.apply("shr", t[i], radix.width(i))
                columns[i + 1] = self.add(columns[i + 1], carry)
            t, heads = self._folded(columns), [(i + 1) % n for i in heads]
        raise Overflow

    def product(self, x: Words, y: Words) -> list[Value]:
        """Its limbs are not carried."""
        if any(each.max >> self.radix.multiplier for each in (*x, *y)):
            raise Overflow
        return self._folded(self._by_halves(x, y) if self.ifma else self._by_rows(x, y))

    def _pairs(self, x: Words, y: Words) -> Iterator[tuple[int, int]]:
        for i in range(self.n):
            others = range(i if x == y else 0, self.n)
            yield from ((i, j) for j in others if x[i].max and y[j].max)

    def _by_halves(self, x: Words, y: Words) -> dict[int, Value]:
        """The high columns come first, since their fold is the longest path."""
        low, high, t = self._columns(), self._columns(), self._columns()
        pairs = list(self._pairs(x, y))
        for k in reversed(range(2 * self.n - 1)):
            for half, sums, at in (("high", high, k + 1), ("low", low, k)):
                for i, j in (pair for pair in pairs if sum(pair) == k):
                    if not (x == y and i == j):
                        sums[at] = self._mac(half, sums[at], x[i], y[j])
                if x == y:
                    sums[at] = self._by_shifts(sums[at], 2)
                    middle = x[k // 2] if k % 2 == 0 else ZERO
                    sums[at] = self._mac(half, sums[at], middle, middle)
        for k in reversed(range(2 * self.n)):
            t[k] = self.add(low[k], self._by_shifts(high[k], 1 << 52 - self.radix.width(k)))
        return t

    def _scaled(self, x: Value, factor: int) -> Value:
        if factor % 2 == 0:
            x = self._by_shifts(self._scaled(x, factor // 2), 2)
        elif factor > 1:
            x = self.code.apply("mul32", x, factor)
        if x.max >> 32:
            raise Overflow
        return x

    def _by_rows(self, x: Words, y: Words) -> dict[int, Value]:
        """If y's limbs still fit when multiplied by the tail, the high columns never arise."""
        radix, n, t = self.radix, self.n, self._columns()
        (first, tail), position = radix.tail[0], radix.position
        wraps = len(radix.tail) == 1 and not first and tail << radix.width(0) < 2**31
        count = n if wraps else 2 * n
        tiles = -(-count // _ACCUMULATORS)
        for i, j in sorted(self._pairs(x, y), key=lambda pair: sum(pair) % count * tiles // count):
            doublings = position(i) + position(j) - position(i + j) + (x == y and i != j)
            factor = (tail if i + j >= count else 1) << max(doublings - 1, 0)
            term = self._scaled(x[i], 2 if doublings else 1), self._scaled(y[j], factor)
            t[(i + j) % count] = self.add(t[(i + j) % count], self.code.apply("mul32", *term))
        return t

    def words(self, x: Words) -> list[Value]:
        """The number that the limbs spell, which is below twice 2^k, in words of 64 bits."""
        code, radix, t = self.code, self.radix, self.carried(x)
        for i in range(self.n - 1):
            t[i + 1] = self.add(t[i + 1], code.apply("shr", t[i], radix.width(i)))
            t[i] = code.apply("and", t[i], (1 << radix.width(i)) - 1)
        found = [code.value(0)] * code.size(radix.join([each.max for each in t]))
        for j in range(len(found)):
            for i, limb in enumerate(t):
                if abs(shift := radix.position(i) - 64 * j) < 64:
                    found[j] |= code.apply("shl" if shift >= 0 else "shr", limb, abs(shift))
        return found

    def of_words(self, words: Words) -> list[Value]:
        """For a number below 2^(k+8)."""
        code, radix, found = self.code, self.radix, []
        for i in range(self.n):
            (j, shift), last = divmod(radix.position(i), 64), i == self.n - 1
            limb = code.apply("shr", words[j], shift) if j < len(words) else code.value(0)
            if j + 1 < len(words) and (last or shift + radix.width(i) > 64):
                limb |= code.apply("shl", words[j + 1], 64 - shift)
            found.append(limb if last else limb & (1 << radix.width(i)) - 1)
        return found
