"""Bounds by linear programming: they hold, they are tight, and the solver is not trusted."""

import itertools
import random

import numpy as np
import pytest
from scipy.optimize import linprog

from fqprove.integers import simplex
from fqprove.integers.facts import Facts, Impossible
from fqprove.stopping import Deadline

BOX = [(-3, 4), (0, 5), (1, 3), (0, 1)]


def problem(draw):
    def form():
        terms = {(i,): draw.randint(-9, 9) for i in range(len(BOX))} | {(): draw.randint(-9, 20)}
        return {key: c for key, c in terms.items() if c}

    facts = Facts(0, Deadline(60))
    for ends in BOX:
        facts.new(*ends, [])
    facts.constraints = [form() for _ in range(draw.randint(1, 4))]
    return facts, form()


def at(terms, point):
    return sum(c * (point[key[0]] if key else 1) for key, c in terms.items())


def found_and_true(facts, goal):
    points = itertools.product(*(range(lo, hi + 1) for lo, hi in BOX))
    values = [at(goal, x) for x in points if all(at(each, x) >= 0 for each in facts.constraints)]
    try:
        found = facts.narrowed(facts.value(goal))
    except Impossible:
        assert not values
        return None
    assert all(found.lo <= each <= found.hi for each in values)
    return found


@pytest.mark.parametrize("seed", range(3))
def test_a_bound_holds_and_is_that_of_the_linear_program(seed):
    draw = random.Random(seed)
    for _ in range(40):
        facts, goal = problem(draw)
        rows = np.array(
            [[x.get(key, 0) for key in [*zip(range(4)), ()]] for x in (goal, *facts.constraints)]
        )
        best = linprog(-rows[0, :-1], -rows[1:, :-1], rows[1:, -1], bounds=BOX)
        if found := found_and_true(facts, goal):
            assert found.hi == np.floor(rows[0, -1] - best.fun + 1e-9)


def test_a_lying_solver_proves_nothing_false(monkeypatch):
    draw = random.Random(1)

    def lie(goal, constraints, *_):
        return draw.randint(-1, 3), {i: draw.randint(-3, 3) for i in range(len(constraints))}

    monkeypatch.setattr(simplex, "multipliers", lie)
    assert sum(found_and_true(*problem(draw)) is not None for _ in range(150)) > 100
