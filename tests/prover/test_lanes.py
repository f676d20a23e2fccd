"""A lane is spared its own proof only if it computes what a proved one does."""

import pytest

from fqprove.claim import Bound, Field, Function, Layout
from fqprove.graph import SECRET, Graph
from fqprove.integers.proof import IntegerProver
from fqprove.lifting import Goal
from fqprove.stopping import Deadline, Stuck

P, LANES = 2**31 - 1, 4


def negated(x):
    return x.is_zero().select(0, (P - x).low(32))


def prove(last):
    """`last` gives the last lane's result from every lane's operand."""
    graph = Graph()
    a = [graph.input(f"a@{4 * i}", 2**32 - 1, SECRET) for i in range(LANES)]
    r = [*map(negated, a[:-1]), last(a)]
    operand, result = (tuple(((x,),) for x in each) for each in (a, r))
    goal = Goal((operand,), graph.const(0), (result,))
    layout, bound = Layout(16, 16, 4, (0,), lanes=LANES), Bound(number=P - 1)
    IntegerProver(Field(P), layout, bound, Function("neg", "neg"), Deadline(60)).prove(goal)
    return [goal.mirrors(lane, 0) for lane in range(1, LANES)]


def test_lanes_that_are_alike_share_a_proof():
    assert prove(lambda a: negated(a[-1])) == [True, True, True]
    assert prove(lambda a: a[-1].is_zero().select(a[-1], P - a[-1])) == [True, True, False]


@pytest.mark.parametrize(
    "last",
    [
        lambda a: negated(a[0]),
        lambda a: (a[-1] ^ 0x1234567).is_zero().select(0, negated(a[-1])),
        lambda a: (a[1] ^ 0x1234567).is_zero().select(0, negated(a[-1])),
    ],
)
def test_a_fault_in_one_lane_is_not_proved(last):
    with pytest.raises(Stuck):
        prove(last)
