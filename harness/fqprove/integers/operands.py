"""Where a proof starts: the operands as unknowns, with their bounds."""

import itertools
import random
from collections.abc import Sequence
from functools import partial

from fqprove.claim import Bound, Field, Layout
from fqprove.graph import Node, cone, evaluate
from fqprove.integers.division import added
from fqprove.integers.facts import Facts, Value, known
from fqprove.integers.polynomials import Polynomial, constant, plus, times
from fqprove.integers.words import Words
from fqprove.lifting import Limbs
from fqprove.meanings import SCALAR, Factor, limits
from fqprove.samples import Sampler, scalar
from fqprove.stopping import Deadline

_EDGY = [False] * 5 + [True] * 7  # Of each sample.


def weighted(layout: Layout, limbs: Sequence[Value]) -> Value:
    total = known(0)
    for limb, weight in zip(limbs, layout.weights, strict=True):
        total = added(total, limb, 1 << weight)
    return total


def slack(value: Value, limit: int, magnitude: Value, strict: bool) -> Value:
    """What is not negative if the value is within the limit."""
    return added(added(known(-strict), magnitude, limit + strict), value, -1)


class Start:
    def __init__(self, field: Field, roots: list[Node], deadline: Deadline) -> None:
        self.field, self.nodes = field, cone(roots)
        self.facts = Facts(len(_EDGY), deadline)
        self.words = Words(self.facts, self.nodes, self._sampled)
        self.numbers: dict[Factor, Value] = {}
        self.magnitudes: list[Value] = []
        self._inputs: dict[str, Sequence[int]] = {}
        self._values: list[dict[Node, int]] = []
        self._limited: list[tuple[Polynomial, list[Value]]] = []
        self._random = random.Random(0)

    def _input(self, node: Node, most: int, samples: Sequence[int]) -> None:
        self._inputs[node.name] = samples = [max(node.lo, min(each, most)) for each in samples]
        self.words.give(node, self.facts.of(self.facts.new(node.lo, most, samples)))

    def _sampled(self, node: Node) -> list[int]:
        def value(i: int, name: str) -> int:
            return self._inputs[name][i] if name in self._inputs else 1 << 40

        if not self._values:
            self._values = [
                evaluate(self.nodes, partial(value, i)) for i in range(self.facts.count)
            ]
        return [values[node] for values in self._values]

    def magnitude(self, most: int, varies: bool) -> Value:
        facts = self.facts
        self.magnitudes.append(
            facts.of(facts.new(1, most, [most] * facts.count)) if varies else known(most)
        )
        return self.magnitudes[-1]

    def operand(
        self, name: Factor, limbs: Limbs, layout: Layout, bound: Bound, magnitude: Value
    ) -> None:
        """The limbs are inputs."""
        facts, (most, largest) = self.facts, limits(layout, bound, magnitude.hi)
        if fresh := limbs[0].name not in self._inputs:
            sampler = Sampler(self.field, layout, bound, self._random)
            rows = [sampler.limbs(magnitude.hi, edgy) for edgy in _EDGY]
            for node, limit, samples in zip(limbs, most, zip(*rows, strict=True), strict=True):
                self._input(node, min(limit, node.hi), samples)
        values = [self.words.exact(node) for node in limbs]
        number = self.numbers[name] = weighted(layout, values)
        slacks = [(number, bound.number)] + [(each, bound.limb) for each in values]
        for value, stated in slacks[: 1 if magnitude.known else None]:
            if stated is not None:
                facts.constraints.append(slack(value, stated, magnitude, bound.strict).terms)
        if not fresh:  # It is also the other operand, so both limits hold for it.
            for value, limit in zip(values, most, strict=True):
                facts.constraints.append(plus(constant(limit), value.terms, -1))
        elif largest < number.hi:
            self._limited.append((plus(constant(largest), number.terms, -1), values))
        rows = [facts.sampled(each) for each in facts.constraints]
        facts.valid = [i for i in facts.valid if all(row[i] >= 0 for row in rows)]

    def scalar(self, node: Node, is_factor: bool) -> None:
        samples = [scalar(self._random, node.hi, edgy) for edgy in _EDGY]
        if not node.known:
            self._input(node, node.hi, samples)
        k = self.numbers[SCALAR] = self.words.exact(node)
        if is_factor:
            self._limited.append((plus(constant(k.hi), k.terms, -1), [k]))

    def multiply_limits(self) -> None:
        """(A − a)·b and its kin are not negative, which linear programming cannot see alone."""
        whole, single = [], []
        for (room, _), (other, limbs) in itertools.product(self._limited, repeat=2):
            number = plus(constant(other.get((), 0)), other, -1)
            whole.append(plus(times(room, number), other, room.get((), 0)))
            single += [times(room, limb.terms) for limb in limbs]
        self.facts.products += whole + single
