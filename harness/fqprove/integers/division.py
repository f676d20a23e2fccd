"""Quotients and remainders by powers of 2: the only place where a word's wrapping is undone."""

import copy
from typing import Self

from fqprove.integers.facts import Facts, Value, key_of, known, primitive
from fqprove.integers.polynomials import (
    Polynomial,
    box_range,
    combination,
    constant,
    plus,
    rewrite,
    trailing_zeros,
    unknown,
)

_MOST_GUESSES = 5


def added(x: Value, y: Value, factor: int = 1) -> Value:
    """x + factor·y"""
    first, last = (y.lo, y.hi) if factor > 0 else (y.hi, y.lo)
    return Value(plus(x.terms, y.terms, factor), x.lo + factor * first, x.hi + factor * last)


def choice(x: Value) -> tuple[Value, int] | None:
    """If x has just two values: a t that is 0 or 1, and the g with x = x.lo + g·t."""
    y, step, offset = primitive(x.terms)
    if not y or x.hi - x.lo != abs(step) or (x.lo - offset) % step:
        return None
    terms = plus(x.terms, constant(-x.lo))
    return Value({monomial: c // abs(step) for monomial, c in terms.items()}, 0, 1), abs(step)


class Divider:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        # Bits whose two cases may differ: those spread into masks, and carries that go round.
        self.choices: list[Value] = []
        self._chains: dict[int, int] = {}  # For a word or a carry, the first carry of its chain.
        self.history: list[Value] = []  # Every remainder and word so far.
        self._done: dict[object, tuple[Value, Value]] = {}
        self._words: dict[tuple[int, ...], Value] = {}  # By their samples.
        self._quotients: dict[tuple[int, ...], Value] = {}

    def copy(self) -> Self:
        twin = copy.copy(self)
        vars(twin).update({k: x.copy() for k, x in vars(self).items()})
        return twin

    def remember(self, x: Value) -> None:
        """A later remainder may turn out to be x."""
        if not x.known:
            self._words.setdefault(tuple(self.facts.sampled(x.terms)), x)
            self.history.append(x)

    def divide(self, x: Value, bits: int) -> tuple[Value, Value]:
        """q and r with x = q·2^bits + r, and 0 <= r < 2^bits."""
        facts = self.facts
        x = facts.value(*x)
        least, most = x.lo >> bits, x.hi >> bits
        if least == most:
            return known(least), added(x, known(least), -1 << bits)
        if whole := x.terms.get((), 0) >> bits:
            q, r = self.divide(added(x, known(whole), -1 << bits), bits)
            return added(q, known(whole)), r
        if (key := (key_of(x.terms), bits)) not in self._done:
            self._done[key] = self._by_shape(x, bits) or self._anew(x, bits)
        q, r = self._done[key]
        return (
            Value(q.terms, max(q.lo, least), min(q.hi, most)),
            Value(r.terms, max(r.lo, 0), min(r.hi, (1 << bits) - 1)),
        )

    def _by_shape(self, x: Value, bits: int) -> tuple[Value, Value] | None:
        """Reduces it to a simpler division, so that one word is not cut twice in the same place."""
        facts = self.facts
        if two := choice(x):
            (q0, r0), (q1, r1) = (divmod(end, 1 << bits) for end in (x.lo, x.hi))
            return added(known(q0), two[0], q1 - q0), added(known(r0), two[0], r1 - r0)

        zeros = {monomial: trailing_zeros(c) for monomial, c in x.terms.items() if monomial}
        if whole := {each: x.terms[each] >> bits for each, n in zeros.items() if n >= bits}:
            q, r = self.divide(facts.value(plus(x.terms, whole, -1 << bits)), bits)
            return added(q, facts.value(whole)), r

        # x = u·2^j + v, where v is below 2^j.
        for j in sorted(set(zeros.values()) - {0}, reverse=True):
            upper = {each: x.terms[each] >> j for each, n in zeros.items() if n >= j}
            v = facts.value(plus(x.terms, upper, -1 << j))
            if (step := v.lo >> j) == v.hi >> j:
                u = Value(plus(upper, constant(step)), x.lo >> j, x.hi >> j)
                q, r = self.divide(u, bits - j)
                return q, added(added(v, known(step), -1 << j), r, 1 << j)

        # x is near one multiple of 2^bits, and q is no more than the sign of the distance.
        if (x.hi >> bits) - (x.lo >> bits) == 1:
            edge = known(x.hi >> bits)
            near = added(x, edge, -1 << bits)
            if (j := max((~near.lo).bit_length(), near.hi.bit_length())) < bits:
                q, r = self.divide(near, j)
                return added(q, edge), added(r, q, (1 << j) - (1 << bits))
        return None

    def _old_remainder(self, x: Value, samples: list[int], bits: int) -> Value | None:
        """A constant, an earlier word or its complement, if that is shown congruent to x."""
        ones = (1 << bits) - 1
        guesses = [known(samples[0])] if len(set(samples)) == 1 else []
        if same := self._words.get(tuple(samples)):
            guesses.append(same)
        if opposite := self._words.get(tuple(ones - each for each in samples)):
            guesses.append(added(known(ones), opposite, -1))
        # In m·p, for the m of a Montgomery step, the low word is the sum that m came from.
        facts, source = self.facts, x.terms
        while len(source) == 1 and len(guesses) < _MOST_GUESSES:
            rules = {n: facts.residues[n] for n in next(iter(source)) if n in facts.residues}
            if not rules:
                break
            source = rewrite(source, rules, True, facts.deadline.check, ones + 1)[0]
            guesses.append(facts.value(source))
        for r in guesses:
            if (
                r.lo >= 0
                and r.hi <= ones
                and self.facts.divisible(plus(x.terms, r.terms, -1), bits)
            ):
                return r
        return None

    def _anew(self, x: Value, bits: int) -> tuple[Value, Value]:
        facts, ones = self.facts, (1 << bits) - 1
        samples = facts.sampled(x.terms)
        remainders, quotients = [n & ones for n in samples], [n >> bits for n in samples]
        if old := self._old_remainder(x, remainders, bits):
            r = old
        else:
            r = facts.of(fresh := facts.new(0, ones, remainders))
            self._words.setdefault(tuple(remainders), r)
            self.history.append(r)
        number = facts.new(x.lo >> bits, x.hi >> bits, quotients)
        facts.rules[number] = (plus(x.terms, r.terms, -1), bits)
        if not old:
            facts.residues[fresh] = (combination([(1, x.terms), (-1 << bits, unknown(number))]), 0)
        q = facts.of(number)
        if q.hi - q.lo == 1:
            self._link(x, [number] if old else [number, fresh])
        # The same bits may have been cut off in two steps. Carries are alike too often to try.
        if len(set(quotients)) > (3 if bits == 64 else 1):
            twin = self._quotients.setdefault(tuple(n - quotients[0] for n in quotients), q)
            if twin is not q:
                terms, shift = facts.rewritten(difference := plus(q.terms, twin.terms, -1), False)
                lo, hi = box_range(terms, facts.boxes)
                if -(-lo >> shift) == hi >> shift:
                    facts.assume(difference, hi >> shift)
        return q, r

    def _link(self, total: Value, made: list[int]) -> None:
        """Follows chains of carries, to find one that is added to the words that it came from."""
        linked = [x[0] for x in total.terms if len(x) == 1 and x[0] in self._chains]
        carry = max((x for x in linked if choice(self.facts.of(x))), default=None)
        chain = made[0] if carry is None else self._chains[carry]
        if carry is not None and any(x != carry and self._chains[x] == chain for x in linked):
            self.choices.append(self.facts.of(carry))
            chain = made[0]
        self._chains |= dict.fromkeys(made, chain)

    def settle(self, x: Polynomial, guess: int | None) -> bool:
        """If x can be shown constant, that becomes a fact."""
        facts = self.facts
        if (value := facts.value(x)).known:
            facts.assume(x, value.lo)
        return facts.narrowed(value, None if guess is None else (guess, guess)).known
