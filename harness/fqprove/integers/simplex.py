"""Looks for the multipliers that prove a bound. Nothing here is trusted: facts.py checks them.

The problem has many variables, each with a range, and few constraints. So this is the dual simplex
method with long steps, in exact arithmetic, and it takes in a constraint only once that is broken.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeAlias

from fqprove.integers.polynomials import Monomial, Polynomial, Range

# A monomial, or the number of a constraint for that constraint's value.
Variable: TypeAlias = Monomial | int
# A basic variable, times the number, is the sum over those that are not basic.
Row: TypeAlias = tuple[int, dict[Variable, int]]

_MOST_STEPS = 120


def _without(row: Row, variable: Variable, solved: Row) -> Row:
    scale, terms = row
    if not (c := terms.get(variable)):
        return row
    common = math.gcd(c, solved[0])
    c, factor = c // common, solved[0] // common
    new = {key: value * factor for key, value in terms.items() if key != variable}
    for key, value in solved[1].items():
        new[key] = new.get(key, 0) + c * value
    common = math.gcd(scale * factor, *new.values())
    return scale * factor // common, {key: value // common for key, value in new.items() if value}


def _row(x: Polynomial) -> Row:
    terms: dict[Variable, int] = {}
    terms.update(x.items())
    return 1, terms


class _Tableau:
    def __init__(
        self, goal: Polynomial, constraints: Sequence[Polynomial], box: Callable[[Monomial], Range]
    ) -> None:
        self.goal, self.unused = _row(goal), dict(enumerate(constraints))
        self.boxes = {key: box(key) for each in (goal, *constraints) for key in each}
        self.basic: dict[Variable, Row] = {}
        self.at: dict[Variable, int] = {}  # Those that are not basic.
        self.at.update((key, ends[goal.get(key, 0) > 0]) for key, ends in self.boxes.items())

    def value(self, row: Row) -> Fraction:
        at = self.at
        return Fraction(sum(c * at[key] for key, c in row[1].items()), row[0])

    def broken(self) -> tuple[Variable, int] | None:
        """A basic variable that is out of its range, and the end that it has passed."""
        values = {key: self.value(row) for key, row in self.basic.items()}
        for key, value in values.items():
            lo, hi = (0, math.inf) if isinstance(key, int) else self.boxes[key]
            if not lo <= value <= hi:
                return key, lo if value < lo else int(hi)
        for number, terms in self.unused.items():
            whole = sum(c * self.at.get(key, 0) for key, c in terms.items())
            if whole + sum(c * values[key] for key, c in terms.items() if key in values) < 0:
                row = _row(self.unused.pop(number))
                for key, solved in self.basic.items():
                    row = _without(row, key, solved)
                self.basic[number] = row
                return number, 0
        return None

    def step(self, leaving: Variable, end: int) -> dict[Variable, int] | None:
        """Brings it to that end. If nothing can, this gives the terms that show so."""
        scale, terms = self.basic[leaving]
        gap = end * scale - sum(c * self.at[key] for key, c in terms.items())
        sign, gap = (1, gap) if gap > 0 else (-1, -gap)
        moves: dict[Variable, int | None] = {}  # How far each variable that helps can go.
        for key, c in terms.items():
            if isinstance(key, int):
                if c * sign > 0:
                    moves[key] = None
            elif self.boxes[key][c * sign > 0] != self.at[key]:
                moves[key] = self.boxes[key][c * sign > 0]
        bits = 2 * max((terms[key].bit_length() for key in moves), default=0)
        costs = self.goal[1]
        for key in sorted(moves, key=lambda x: (abs(costs.get(x, 0)) << bits) // abs(terms[x])):
            far = moves[key]
            gain = gap if far is None else abs(terms[key] * (far - self.at[key]))
            if far is None or gain >= gap:
                self._pivot(leaving, key, end)
                return None
            gap, self.at[key] = gap - gain, far
        proof = {key: sign * c for key, c in terms.items()}
        return {**proof, leaving: -sign * scale}

    def _pivot(self, leaving: Variable, entering: Variable, end: int) -> None:
        scale, terms = self.basic.pop(leaving)
        sign = 1 if terms[entering] > 0 else -1
        others = {key: -sign * c for key, c in terms.items() if key != entering}
        solved = (abs(terms[entering]), {**others, leaving: sign * scale})
        self.basic = {key: _without(row, entering, solved) for key, row in self.basic.items()}
        self.basic[entering], self.goal = solved, _without(self.goal, entering, solved)
        del self.at[entering]
        self.at[leaving] = end


def multipliers(
    goal: Polynomial,
    constraints: Sequence[Polynomial],
    box: Callable[[Monomial], Range],
    enough: int | None,
    check: Callable[[], None],
) -> tuple[int, dict[int, int]]:
    """A scale s and factors f for which s·goal + the sum of f[i]·constraints[i] is least over the
    box, or below s·enough. If the constraints cannot all be at least 0, s is 0 and that sum is
    negative."""
    tableau = _Tableau(goal, constraints, box)
    for _ in range(_MOST_STEPS):
        check()
        if enough is not None and tableau.value(tableau.goal) < enough:
            break
        if not (broken := tableau.broken()):
            break
        if proof := tableau.step(*broken):
            return 0, {key: -c for key, c in proof.items() if isinstance(key, int)}
    scale, terms = tableau.goal
    return scale, {key: -c for key, c in terms.items() if isinstance(key, int)}
