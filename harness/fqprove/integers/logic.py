"""And, or and exclusive or, where they are arithmetic: masks, choices and disjoint words."""

import copy
from collections.abc import Callable
from operator import xor
from typing import Self

from fqprove.integers.division import Divider, added, choice
from fqprove.integers.facts import Split, Value, key_of, known

_MOST_RUNS = 4


def _runs(mask: int) -> list[tuple[int, int]]:
    """Where each run of ones starts and ends."""
    edges = mask ^ mask << 1
    places = [i for i in range(edges.bit_length()) if edges >> i & 1]
    return list(zip(places[::2], places[1::2], strict=True))


def _disjoint(low: Value, high: Value) -> bool:
    return not any(c % (1 << low.hi.bit_length()) for c in high.terms.values())


class Logic:
    def __init__(self, divider: Divider) -> None:
        self.divider = divider
        self._parts: dict[object, dict[object, Value]] = {}  # The words in an exclusive or.
        self._by_parts: dict[frozenset[object], Value] = {}

    def copy(self) -> Self:
        twin = copy.copy(self)
        vars(twin).update({name: x.copy() for name, x in vars(self).items()})
        return twin

    def apply(self, op: str, x: Value, y: Value, samples: Callable[[], list[int]]) -> Value:
        """`samples` are those of the result."""
        if both := self._common(*((y, x) if x.known else (x, y))):
            return both if op == "and" else added(added(x, y), both, -1 if op == "or" else -2)
        if op != "xor":
            return self._unknown(op, x, y, samples())
        parts = self._odd_parts(x, y)
        if len(parts) < 2:
            return next(iter(parts.values()), known(0))
        if (keys := frozenset(parts)) not in self._by_parts:
            self._by_parts[keys] = self._unknown(op, x, y, samples())
            self._parts[key_of(self._by_parts[keys].terms)] = parts
        return self._by_parts[keys]

    def low_xor(self, x: Value, y: Value, bits: int) -> Value:
        """(x xor y) mod 2^bits. Each word in them is cut, so one taken twice still drops out."""
        facts, total = self.divider.facts, known(0)
        for word in self._odd_parts(x, y).values():
            part = self.divider.divide(word, bits)[1]
            samples = list(map(xor, facts.sampled(total.terms), facts.sampled(part.terms)))
            total = self.apply("xor", total, part, samples.copy)
        return total

    def _odd_parts(self, x: Value, y: Value) -> dict[object, Value]:
        """The words of their exclusive or. One that is taken twice drops out."""
        u, v = (self._parts.get(key := key_of(each.terms), {key: each}) for each in (x, y))
        return {key: each for key, each in (u | v).items() if (key in u) != (key in v)}

    def _common(self, x: Value, y: Value) -> Value | None:
        """x & y, if that is a polynomial. It may first take a split."""
        facts = self.divider.facts
        if x.known:
            return known(x.lo & y.lo)
        if y.known:
            if (two := choice(x)) and x.hi > 1:
                raise Split(two[0])
            return self._masked(x, y.lo) if len(_runs(y.lo)) <= _MOST_RUNS else None
        if _disjoint(x, y) or _disjoint(y, x):
            return known(0)
        total = added(x, y)
        exclusive = x.hi == y.hi == 1 and 2 not in facts.seen(total.terms)
        if exclusive and (total := facts.narrowed(total, (0, 1))).hi <= 1:
            facts.note(total)
            return known(0)
        if two := choice(x) or choice(y):
            raise Split(two[0])
        return None

    def _masked(self, x: Value, mask: int) -> Value:
        total = known(0)
        for start, end in _runs(mask):
            below = self.divider.divide(x, end)[1]
            total = added(total, self.divider.divide(below, start)[0], 1 << start)
        return total

    def _unknown(self, op: str, x: Value, y: Value, samples: list[int]) -> Value:
        """Its limits are enough for a test of many words against all zeros, or all ones."""
        facts, ones, both = self.divider.facts, (1 << (x.hi | y.hi).bit_length()) - 1, added(x, y)
        z = facts.of(facts.new(0, min(x.hi, y.hi) if op == "and" else ones, samples))
        pairs = {
            "or": ((z, x), (z, y), (both, z)),
            "and": ((x, z), (y, z), (added(z, known(ones)), both)),
        }.get(op, ())
        facts.constraints += [added(more, less, -1).terms for more, less in pairs]
        return z
