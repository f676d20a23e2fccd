"""Random programs on short words, where every operand can be tried against what is derived.

The prover has very few samples, so that only its reasoning keeps it from a false claim.
"""

import itertools
import random
from contextlib import suppress

import pytest

from fqprove.graph import SECRET, Graph, cone, evaluate
from fqprove.integers.cases import in_every_case
from fqprove.integers.facts import Facts
from fqprove.integers.words import Words
from fqprove.stopping import Deadline, OutOfTime

BITS = 4
ONES = 2**BITS - 1


def step(draw, words, flags):
    """Adds what one instruction leaves: words, and flags."""
    x, y, z = (draw.choice(words[-draw.choice((3, 99)) :]) for _ in range(3))
    c, n, k = draw.choice(flags[-2:]), draw.randint(1, BITS - 1), draw.randint(1, ONES)
    total = draw.choice((x + y, x + y + c, x - y, x - y - c, x - k, x + k))
    product = x * draw.choice((y, k, k))
    made = draw.choice((
        [total.low(BITS), (total >> BITS).low(1)],
        [total.low(BITS), total >> BITS if total.lo >= 0 else 0 - (total >> BITS)],
        [total.low(BITS)],
        [product.low(BITS), product >> BITS],
        [(product + z).low(BITS)],
        [x >> n, x.low(n)],
        [((x >> n) + (y << BITS - n)).low(BITS)],
        [(x << n).low(BITS) | y >> BITS - n],
        [x.signed_shift(n, BITS).low(BITS)],
        [c.select(x, y)],
        [(0 - c).low(BITS) & draw.choice((x, k))],
        [draw.choice((x & y, x | y, x ^ y, x & k, x | k, x ^ k, x ^ ONES))],
        [x.is_zero(), (x & y | (x | y) & (z ^ ONES)) >> BITS - 1],
        [x.divide(k)],
    ))  # fmt: skip
    words += made
    flags += [each for each in made if each.hi == 1]


def derived(draw, nodes, inputs, root):
    """The range of the root in each case."""
    points = [{x.name: draw.randint(0, x.hi) for x in inputs} for _ in range(draw.choice((1, 3)))]
    samples = [evaluate(nodes, point.get) for point in points]
    facts, found = Facts(len(points), Deadline(0.5)), []
    words = Words(facts, nodes, lambda node: [each[node] for each in samples])
    for x in inputs:
        words.give(x, facts.of(facts.new(0, x.hi, [point[x.name] for point in points])))

    def task(case):
        value = case.facts.narrowed(case.exact(root))
        found.append(range(value.lo, value.hi + 1))

    in_every_case(words, task)
    return found


@pytest.mark.parametrize("count", [60, pytest.param(6000, marks=pytest.mark.sweep)])
def test_what_is_derived_holds_for_every_operand(count):
    narrower = 0
    for seed in range(count):
        draw, graph = random.Random(seed), Graph()
        inputs = [graph.input(name, draw.choice((ONES, ONES, 12, 5)), SECRET) for name in "ab"]
        words, flags = list(inputs), [graph.const(0)]
        for _ in range(draw.randint(2, 12)):
            step(draw, words, flags)
        root = words[-1] + (words[-2] << BITS) - draw.choice(words) * draw.choice((0, 1, 2**BITS))
        nodes, taken = cone([root]), set()
        for a, b in itertools.product(*(range(x.hi + 1) for x in inputs)):
            values = evaluate(nodes, {"a": a, "b": b}.get)
            assert all(node.lo <= value <= node.hi for node, value in values.items()), seed
            taken.add(values[root])
        with suppress(OutOfTime):
            allowed = set().union(*derived(draw, nodes, inputs, root))
            assert taken <= allowed, seed
            narrower += len(allowed) <= root.hi - root.lo
    assert narrower > count // 4
