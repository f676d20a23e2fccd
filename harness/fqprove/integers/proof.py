"""Proves a goal in odd characteristic: each number of the result, case by case."""

import itertools
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial, reduce

from fqprove.claim import Bound, Field, Function, Layout
from fqprove.graph import Node, cone, evaluate
from fqprove.integers import barrett
from fqprove.integers.division import added
from fqprove.integers.facts import Facts, Impossible, Split, Value, known
from fqprove.integers.polynomials import Polynomial, combination, constant, plus, times
from fqprove.integers.words import Words
from fqprove.lifting import Goal, Limbs
from fqprove.meanings import SCALAR, Factor, formula, limits, results
from fqprove.samples import Sampler
from fqprove.stopping import Deadline, OutOfTime, Stuck, StuckAt

_RANDOM, _EDGY = 5, 7  # Samples.
_MOST_SUSPECTS = 60
PRODUCTS = ("mul", "sqr", "mul_small")


@contextmanager
def _deep() -> Iterator[None]:
    """A node is read by reading its arguments, and a graph is as deep as its code is long."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(1_000_000)
    try:
        yield
    finally:
        sys.setrecursionlimit(before)


def in_every_case(start: Words, task: Callable[[Words], None]) -> None:
    waiting: list[tuple[Words, Split | None, int]] = [(start, None, 0)]
    while waiting:
        words, split, n = waiting.pop()
        words.facts.deadline.check()
        try:
            if split:
                words = words.copy()
                words.assume(split, n)
            task(words)
        except Split as found:
            waiting += [(words, found, n) for n in range(found.value.lo, found.value.hi + 1)]
        except Impossible:
            continue


class _Start:
    """The operands of one lane as unknowns, with their bounds."""

    def __init__(self, prover: "IntegerProver", goal: Goal, lane: int, roots: list[Node]) -> None:
        self.prover, self.nodes = prover, cone(roots)
        self.facts = Facts(_RANDOM + _EDGY, prover.deadline)
        self.words = Words(self.facts, self.nodes, self._sampled)
        self.numbers: dict[Factor, Value] = {}
        self.magnitudes: list[Value] = []
        self._inputs: dict[str, Sequence[int]] = {}
        self._values: list[dict[Node, int]] = []
        self._limited: list[tuple[Polynomial, list[Value]]] = []
        self._sampler = Sampler(prover.field, prover.layout, prover.bound)
        self._edgy = [i >= _RANDOM for i in range(_RANDOM + _EDGY)]

        function = prover.function
        for name, element, most in zip("ab", goal.operands, function.accepts, strict=False):
            magnitude = known(most)
            if len(function.gives) > 1:
                magnitude = self.facts.of(self.facts.new(1, most, [most] * self.facts.count))
            self.magnitudes.append(magnitude)
            for i, limbs in enumerate(element[lane]):
                self.numbers[name, i] = self._number(limbs, magnitude)
        scalar = goal.scalar
        samples = [self._sampler.scalar(scalar.hi, edgy) for edgy in self._edgy]
        if not scalar.known:
            self._input(scalar, scalar.hi, samples)
        k = self.numbers[SCALAR] = self.words.exact(scalar)
        if function.meaning == "mul_small":
            self._limited.append((plus(constant(k.hi), k.terms, -1), [k]))
        if function.meaning in PRODUCTS:
            self._multiply_limits()

    def _input(self, node: Node, most: int, samples: Sequence[int]) -> None:
        self._inputs[node.name] = samples
        self.words.give(node, self.facts.of(self.facts.new(0, most, samples)))

    def _sampled(self, node: Node) -> list[int]:
        def value(i: int, name: str) -> int:
            return self._inputs[name][i] if name in self._inputs else 1 << 40

        if not self._values:
            self._values = [
                evaluate(self.nodes, partial(value, i)) for i in range(self.facts.count)
            ]
        return [values[node] for values in self._values]

    def _number(self, limbs: Limbs, magnitude: Value) -> Value:
        layout, bound = self.prover.layout, self.prover.bound
        most, largest = limits(layout, bound, magnitude.hi)
        if fresh := limbs[0].name not in self._inputs:
            rows = [self._sampler.limbs(magnitude.hi, edgy) for edgy in self._edgy]
            for node, limit, samples in zip(limbs, most, zip(*rows, strict=True), strict=True):
                self._input(node, limit, samples)
        values = [self.words.exact(node) for node in limbs]
        number = self.prover.number(values)
        slacks = [(number, bound.number)] + [(each, bound.limb) for each in values]
        for value, stated in slacks[: 1 if magnitude.known else None]:
            if stated is not None:
                self.facts.constraints.append(self.prover.slack(value, stated, magnitude).terms)
        if not fresh:  # It is also the other operand, so both limits hold for it.
            facts = self.facts
            for value, limit in zip(values, most, strict=True):
                facts.constraints.append(plus(constant(limit), value.terms, -1))
            rows = [facts.sampled(each) for each in facts.constraints]
            facts.valid = [i for i in facts.valid if all(row[i] >= 0 for row in rows)]
        elif largest < number.hi:
            self._limited.append((plus(constant(largest), number.terms, -1), values))
        return number

    def _multiply_limits(self) -> None:
        """(A − a)·b and its kin are not negative, which linear programming cannot see alone."""
        whole, single = [], []
        for (slack, _), (other, limbs) in itertools.product(self._limited, repeat=2):
            number = plus(constant(other.get((), 0)), other, -1)
            whole.append(plus(times(slack, number), other, slack.get((), 0)))
            single += [times(slack, limb.terms) for limb in limbs]
        self.facts.products += whole + single


def _either_way(begin: Callable[[], _Start], task: Callable[[_Start, Words], None]) -> None:
    """Early splits suit most code. They can also lead into cases that no sample falls in."""
    first: Stuck | None = None
    for eager in (True, False):
        start = begin()
        start.words.eager = eager
        try:
            with _deep():
                return in_every_case(start.words, partial(task, start))
        except Stuck as stuck:
            first = first or stuck
    assert first
    raise first


class IntegerProver:
    def __init__(
        self, field: Field, layout: Layout, bound: Bound, function: Function, deadline: Deadline
    ) -> None:
        self.field, self.layout, self.bound = field, layout, bound
        self.function, self.deadline = function, deadline

    def number(self, limbs: Sequence[Value]) -> Value:
        total = known(0)
        for limb, weight in zip(limbs, self.layout.weights, strict=True):
            total = added(total, limb, 1 << weight)
        return total

    def slack(self, value: Value, limit: int, magnitude: Value) -> Value:
        """What is not negative if the value is within the limit."""
        strict = self.bound.strict
        return added(added(known(-strict), magnitude, limit + strict), value, -1)

    def possible(self, goal: Goal) -> bool:
        def task(words: Words) -> None:
            self._enter(words, goal)
            raise Stuck

        with suppress(Stuck), _deep():
            in_every_case(_Start(self, goal, 0, goal.roots()).words, task)
            return False
        self.deadline.check()
        return True

    def prove(self, goal: Goal, value_too: bool = True) -> None:
        """Raises Stuck unless the results are within the bound, and right."""
        if self.field.p % 2 == 0:  # Quotients are rewritten with powers of 2 below the line.
            raise Stuck("characteristic 2 needs a binary field")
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
                    _either_way(partial(_Start, self, goal, lane, roots), task)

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
        start: _Start,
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
        number = self.number(limbs)
        try:
            if value_too:
                self._congruence(words, plus(right, number.terms, -factor))
            self._within(words.facts, limbs, number, start.magnitudes)
        except OutOfTime:
            raise
        except Stuck:
            words.guess(words.divider.choices)
            words.guess([] if words.eager else words.causes)
            words.guess([quotient for _, quotient in words.wraps])
            raise

    def _residue(self, facts: Facts, x: Polynomial) -> Polynomial:
        """What is left of x modulo p, times a power of 2, once all equations are used."""
        p = self.field.p

        def reduced(y: Polynomial, pivots: dict[tuple[int, ...], Polynomial]) -> Polynomial:
            for monomial, pivot in pivots.items():
                y = plus(y, pivot, -y.get(monomial, 0) * pow(pivot[monomial], -1, p) % p)
            return {monomial: c % p for monomial, c in y.items() if c % p}

        pivots: dict[tuple[int, ...], Polynomial] = {}
        for equation in facts.equations:
            if left := reduced(facts.rewritten(equation, True)[0], pivots):
                pivots[max(left)] = left
        return reduced(facts.rewritten(x, True)[0], pivots)

    def _settled(self, words: Words, x: Polynomial) -> bool:
        """What is left of x may be words that this case makes constant, such as a top word of 0."""
        facts = words.facts
        left, before = self._residue(facts, x), None
        while left and left != before:
            before = left
            suspects = (
                (word, seen)
                for word in reversed(words.divider.history)
                if not facts.value(*word).known and len(seen := facts.seen(word.terms)) < 2
            )
            for word, seen in itertools.islice(suspects, _MOST_SUSPECTS):
                touches = any(u and u in left for u in facts.rewritten(word.terms, False)[0])
                if touches and words.divider.settle(word.terms, min(seen, default=None)):
                    left = self._residue(facts, x)
                if not left:
                    break
        return not left

    def _congruence(self, words: Words, x: Polynomial) -> None:
        if self._settled(words, x) or (words.match_wraps() and self._settled(words, x)):
            return
        for node, q in reversed(words.wraps):
            if q.hi - q.lo < 4 and len(words.facts.seen(q.terms)) < 2:
                raise StuckAt("the carry that it drops is not shown to be constant", node)
        raise Stuck("the result is not shown to be congruent to the right one")

    def _within(
        self, facts: Facts, limbs: list[Value], number: Value, magnitudes: list[Value]
    ) -> None:
        magnitude = known(0)
        for c, each in zip(self.function.gives, (known(1), *magnitudes), strict=False):
            magnitude = added(magnitude, each, c)
        checks = [(f"limb {i}", each, self.bound.limb) for i, each in enumerate(limbs)]
        for name, value, limit in (*checks, ("the result", number, self.bound.number)):
            if limit is not None:
                slack = self.slack(value, limit, magnitude)
                if (least := facts.narrowed(slack, (0, slack.hi)).lo) < 0:
                    raise Stuck(f"{name} may exceed the bound, by up to {-least:#x}")
