"""What is known of the unknowns in one case of a proof, and the bounds that follow.

A division x = q·2^n + r brings in two unknowns. Bounds and identities are sought with every q
written as (x − r)/2^n: the carries within a number then cancel, and what is left is a polynomial
in inputs and remainders, each of which has a range. Congruences modulo 2^n go the other way, and
write r as x − q·2^n.

Each unknown also has its value on some sample operands. Samples only suggest what to try; and a
sample that contradicts what was derived stops the proof.
"""

import copy
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

from fqprove.integers import simplex
from fqprove.integers.polynomials import (
    Monomial,
    Polynomial,
    Range,
    Rule,
    box_range,
    combination,
    constant,
    monomial_range,
    plus,
    rewrite,
    unknown,
)
from fqprove.stopping import Deadline, Stuck

_MOST_QUOTIENTS = 16


class Impossible(Exception):
    """No operands reach this case."""


class Value(NamedTuple):
    terms: Polynomial
    lo: int
    hi: int

    @property
    def known(self) -> bool:
        return self.lo == self.hi


class Split(Exception):
    """The proof goes on in one case for each value of this."""

    def __init__(self, value: Value, guessed: bool = False) -> None:
        self.value, self.guessed = value, guessed


def known(n: int) -> Value:
    return Value(constant(n), n, n)


def key_of(x: Polynomial) -> frozenset[tuple[Monomial, int]]:
    return frozenset(x.items())


def primitive(x: Polynomial) -> tuple[Polynomial, int, int]:
    """y, g and c with x = g·y + c. Every such multiple of y, plus a constant, gives the same y."""
    terms = {monomial: c for monomial, c in x.items() if monomial}
    step = math.gcd(*terms.values()) * (1 if terms and terms[max(terms)] > 0 else -1)
    return {monomial: c // step for monomial, c in terms.items()}, step, x.get((), 0)


def _limits(x: Value) -> list[Polynomial]:
    return [plus(x.terms, constant(-x.lo)), plus(constant(x.hi), x.terms, -1)]


class Facts:
    def __init__(self, samples: int, deadline: Deadline) -> None:
        self.deadline, self.count = deadline, samples
        self.boxes: list[Range] = []
        self.samples: list[Sequence[int]] = []
        self.valid = list(range(samples))  # The samples that fall in this case.
        self.rules: dict[int, Rule] = {}
        self.residues: dict[int, Rule] = {}  # The rules for congruences.
        self.constraints: list[Polynomial] = []  # Each is at least 0.
        self.products: list[Polynomial] = []  # The same, for products of the operands' limits.
        self.equations: list[Polynomial] = []  # Each is 0, and gave no rule.
        self._ranges: dict[object, Range] = {}  # Of primitive polynomials.
        self._rewritten: dict[tuple[int, bool], tuple[Polynomial, Polynomial]] = {}

    def copy(self) -> Self:
        twin = copy.copy(self)
        vars(twin).update(
            {k: x.copy() for k, x in vars(self).items() if isinstance(x, list | dict)}
        )
        return twin

    def new(self, lo: int, hi: int, samples: Sequence[int]) -> int:
        self.boxes.append((lo, hi))
        self.samples.append(samples)
        if lo == hi:
            self.rules[len(self.boxes) - 1] = self.residues[len(self.boxes) - 1] = (constant(lo), 0)
        return len(self.boxes) - 1

    def named(self, x: Value) -> Value:
        """A new unknown that is x."""
        number = self.new(x.lo, x.hi, self.sampled(x.terms))
        self.rules[number] = self.residues[number] = (x.terms, 0)
        return self.of(number)

    def of(self, number: int) -> Value:
        return Value(unknown(number), *self.boxes[number])

    def sampled(self, x: Polynomial) -> list[int]:
        totals = [0] * self.count
        for monomial, c in x.items():
            if len(monomial) == 1:
                totals = [t + c * v for t, v in zip(totals, self.samples[monomial[0]], strict=True)]
            else:
                rows = [self.samples[each] for each in monomial]
                totals = [t + c * math.prod(v) for t, *v in zip(totals, *rows, strict=True)]
        return totals

    def seen(self, x: Polynomial) -> set[int]:
        """Its values on the samples that fall in this case."""
        values = self.sampled(x)
        return {values[i] for i in self.valid}

    def impossible(self) -> Exception:
        return Stuck("the prover contradicts a sample") if self.valid else Impossible()

    def value(self, x: Polynomial, lo: int | None = None, hi: int | None = None) -> Value:
        """x, with all that is known of its range without search. lo and hi must hold for it."""
        least, most = box_range(x, self.boxes)
        if least != most:
            y, step, offset = primitive(x)
            if noted := self._ranges.get(key_of(y)):
                first, last = sorted(step * end + offset for end in noted)
                least, most = max(least, first), min(most, last)
        least = least if lo is None else max(least, lo)
        most = most if hi is None else min(most, hi)
        if least > most:
            raise self.impossible()
        return known(least) if least == most else Value(x, least, most)

    def note(self, x: Value) -> None:
        """Keeps the range of x for whatever is a multiple of it, plus a constant."""
        y, step, offset = primitive(x.terms)
        if not y:
            return
        first, last = (x.lo - offset, x.hi - offset) if step > 0 else (offset - x.hi, offset - x.lo)
        _, lo, hi = self.value(y, -(-first // abs(step)), last // abs(step))
        if len(y) == 1 and len(monomial := next(iter(y))) == 1:
            self.boxes[monomial[0]] = (lo, hi)
            if lo == hi:
                self.residues[monomial[0]] = (constant(lo), 0)
        else:
            self._ranges[key_of(y)] = (lo, hi)

    def constrain(self, x: Value) -> None:
        """The range of x holds, and the rules do not imply it."""
        self.constraints += _limits(x)

    def rewritten(self, x: Polynomial, in_products: bool) -> Rule:
        return rewrite(x, self.rules, in_products, self.deadline.check)

    def divisible(self, x: Polynomial, bits: int) -> bool:
        return not rewrite(x, self.residues, True, self.deadline.check, 1 << bits)[0]

    def assume(self, x: Polynomial, n: int) -> None:
        """Goes on with the case that x is n. At an end of its range, each term is at one too."""
        least, most = box_range(x, self.boxes)
        terms = [each for each in x if each] if least < most and n in (least, most) else []
        ends = [monomial_range(each, self.boxes)[(x[each] > 0) == (n == most)] for each in terms]
        self._equate(x, n)
        for monomial, end in zip(terms, ends, strict=True) if len(terms) > 1 else ():
            self._equate({monomial: 1}, end)

    def _equate(self, x: Polynomial, n: int) -> None:
        """If it can, this expresses one unknown by others."""
        values = self.sampled(x)
        self.valid = [i for i in self.valid if values[i] == n]
        zero, _ = self.rewritten(plus(x, constant(-n)), False)
        self.note(Value(x, n, n))
        if len(x.keys() - {()}) > 1 and not any(u in self.residues for each in x for u in each):
            self._eliminate(plus(x, constant(-n)), self.residues, 1)
        if not any(zero):
            if zero:
                raise self.impossible()
            return
        if (latest := self._eliminate(zero, self.rules, None)) is None:
            self.equations.append(zero)
            self.constrain(Value(zero, 0, 0))
        else:
            self.constrain(self.of(latest))
            self._rewritten = {}

    @staticmethod
    def _eliminate(zero: Polynomial, rules: dict[int, Rule], most: int | None) -> int | None:
        """Adds a rule for the latest unknown in an equation, unless that would divide by more than
        `most`, or by what is no power of 2."""
        latest, common = max(zero)[0], math.gcd(*zero.values())
        c = zero.get((latest,), 0) // common
        alone = latest not in rules and sum(latest in each for each in zero) == 1
        if not alone or c.bit_count() != 1 or abs(c) > (most or abs(c)):
            return None
        common = -common if c > 0 else common
        rest = {monomial: d // common for monomial, d in zero.items() if monomial != (latest,)}
        rules[latest] = (rest, c.bit_length() - 1)
        return latest

    def _constraint(self, x: Polynomial, in_products: bool) -> Polynomial:
        if (key := (id(x), in_products)) not in self._rewritten:
            self._rewritten[key] = (x, self.rewritten(x, in_products)[0])
        return self._rewritten[key][1]

    def _most(
        self, goal: Rule, enough: int | None, in_products: bool, extra: Iterable[Polynomial] = ()
    ) -> int:
        terms, shift = goal
        most = box_range(terms, self.boxes)[1] >> shift
        if enough is not None and most <= enough:
            return most
        rows = [self._constraint(each, in_products) for each in reversed(self.constraints)]
        rows += [self.rewritten(each, in_products)[0] for each in extra]
        used = {monomial for each in (terms, *rows) for monomial in each if len(monomial) > 1}
        products = [each for each in self.products if not used.isdisjoint(each)]
        rows += [self._constraint(each, in_products) for each in products]
        scale, factors = simplex.multipliers(
            terms,
            rows,
            lambda monomial: monomial_range(monomial, self.boxes),
            None if enough is None else enough + 1 << shift,
            self.deadline.check,
        )
        # The certificate: constraints are not negative, so adding them can only raise the goal.
        added = [(factor, rows[i]) for i, factor in factors.items() if factor > 0]
        total = box_range(combination([(max(scale, 0), terms), *added]), self.boxes)[1]
        if scale > 0:
            return min(most, total // scale >> shift)
        if total < 0:
            raise self.impossible()
        return most

    def narrowed(self, x: Value, wanted: Range | None = None) -> Value:
        """x with a range that is within the one wanted, or else the least that can be shown.

        If that is one value, the equation becomes a fact.
        """
        terms, lo, hi = self.value(*x)
        least, most = wanted or (None, None)
        efforts = self._efforts(terms, wanted is not None)
        while lo < hi and not (wanted and wanted[0] <= lo and hi <= wanted[1]):
            if not (effort := next(efforts, None)):
                break
            in_products, extra = effort
            goal = self.rewritten(terms, in_products)
            if most is None or hi > most:
                hi = min(hi, self._most(goal, most, in_products, extra))
            if least is None or lo < least:
                negated, enough = (combination([(-1, goal[0])]), goal[1]), least and -least
                lo = max(lo, -self._most(negated, enough, in_products, extra))
        if not all(lo <= each <= hi for each in self.seen(terms)) or lo > hi:
            raise self.impossible()
        if lo == hi and any(terms):
            self.assume(terms, lo)
        return Value(terms, lo, hi)

    def _efforts(self, x: Polynomial, keen: bool) -> Iterator[tuple[bool, Iterable[Polynomial]]]:
        """Whether to rewrite within products, and further constraints: the cheapest way first."""
        yield False, ()
        every = (
            self.rewritten(x, False)[0],
            *(self._constraint(c, False) for c in self.constraints),
        )
        if any(u in self.rules for each in every for monomial in each for u in monomial):
            yield True, ()
        if keen:  # A quotient is an integer, so its range may be less than its rule implies.
            latest = max(x, default=())[:1] or (0,)
            quotients = [n for n in range(latest[0], -1, -1) if n in self.rules][:_MOST_QUOTIENTS]
            yield False, [each for n in quotients for each in _limits(self.of(n))]

    def check_possible(self) -> None:
        if not self.valid:
            self._most(({}, 0), -1, False)
