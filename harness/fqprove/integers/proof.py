"""Proves a goal in odd characteristic: each number of the result, case by case."""

from contextlib import suppress
from functools import partial, reduce

from fqprove.claim import Bound, Field, Function, Layout
from fqprove.graph import Node
from fqprove.integers import barrett
from fqprove.integers.cases import deep, either_way, in_every_case, splitting_on_failure
from fqprove.integers.congruence import require_multiple
from fqprove.integers.division import added
from fqprove.integers.facts import Facts, Impossible, Split, Value, known
from fqprove.integers.operands import Start, slack, weighted
from fqprove.integers.polynomials import combination, plus, times
from fqprove.integers.words import Words
from fqprove.lifting import Goal, Limbs
from fqprove.meanings import Factor, formula, results
from fqprove.stopping import Deadline, Stuck

PRODUCTS = ("mul", "sqr", "mul_small")


class IntegerProver:
    def __init__(
        self, field: Field, layout: Layout, bound: Bound, function: Function, deadline: Deadline
    ) -> None:
        self.field, self.layout, self.bound = field, layout, bound
        self.function, self.deadline = function, deadline

    def _start(self, goal: Goal, lane: int, roots: list[Node]) -> Start:
        """With the operands of one lane."""
        start, function = Start(self.field, roots, self.deadline), self.function
        for name, element, most in zip("ab", goal.operands, function.accepts, strict=False):
            magnitude = start.magnitude(most, varies=len(function.gives) > 1)
            for i, limbs in enumerate(element[lane]):
                start.operand((name, i), limbs, self.layout, self.bound, magnitude)
        start.scalar(goal.scalar, is_factor=function.meaning == "mul_small")
        if function.meaning in PRODUCTS:
            start.multiply_limits()
        return start

    def possible(self, goal: Goal) -> bool:
        def task(words: Words) -> None:
            self._enter(words, goal)
            raise Stuck

        with suppress(Stuck), deep():
            in_every_case(self._start(goal, 0, goal.roots()).words, task)
            return False
        self.deadline.check()
        return True

    def prove(self, goal: Goal, value_too: bool = True) -> None:
        """Raises Stuck unless the results are within the bound, and right."""
        chooses = self.function.meaning in ("select", "cswap")
        proved: list[int] = []
        for lane in range(self.layout.lanes):
            if not chooses and any(goal.mirrors(lane, other) for other in proved[:2]):
                continue
            proved.append(lane)
            for name, element in zip(results(self.function.meaning), goal.results, strict=True):
                for i, limbs in enumerate(element[lane]):
                    bit = goal.scalar.bits(lane, 1) if chooses else goal.scalar.graph.const(0)
                    roots = [*limbs, bit, *(node for node, _ in goal.conditions)]
                    task = partial(self._case, goal, bit, (name, i), limbs, value_too)
                    either_way(partial(self._start, goal, lane, roots), task)

    @staticmethod
    def _decided(words: Words, node: Node) -> int:
        if not (value := words.facts.value(*words.exact(node))).known:
            raise Split(value)
        return value.lo

    def _enter(self, words: Words, goal: Goal) -> None:
        for node, wanted in goal.conditions:
            if self._decided(words, node) != wanted:
                raise Impossible

    def _case(
        self,
        goal: Goal,
        bit: Node,
        which: Factor,
        nodes: Limbs,
        value_too: bool,
        start: Start,
        words: Words,
    ) -> None:
        self._enter(words, goal)
        chosen = self._decided(words, bit)
        factor, terms = formula(
            self.field, self.layout.factor, self.function.meaning, *which, chosen
        )
        products = [
            (c, reduce(times, (start.numbers[name].terms for name in names))) for c, names in terms
        ]
        right = combination(products)
        if factor == 1 and self.function.meaning in PRODUCTS:
            words.explain = partial(barrett.recover, right, self.field.p)
        # The top limb first: it meets every choice before the carries below are read.
        limbs = [words.exact(node) for node in reversed(nodes)][::-1]
        number = weighted(self.layout, limbs)
        with splitting_on_failure(words):
            if value_too:
                require_multiple(words, plus(right, number.terms, -factor), self.field.p)
            self._within(words.facts, limbs, number, start.magnitudes)

    def _within(
        self, facts: Facts, limbs: list[Value], number: Value, magnitudes: list[Value]
    ) -> None:
        magnitude = known(0)
        for c, each in zip(self.function.gives, (known(1), *magnitudes), strict=False):
            magnitude = added(magnitude, each, c)
        checks = [(f"limb {i}", each, self.bound.limb) for i, each in enumerate(limbs)]
        for name, value, limit in (*checks, ("the result", number, self.bound.number)):
            if limit is not None:
                room = slack(value, limit, magnitude, self.bound.strict)
                if (least := facts.narrowed(room, (0, room.hi)).lo) < 0:
                    raise Stuck(f"{name} may exceed the bound, by up to {-least:#x}")
