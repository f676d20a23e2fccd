"""Proves a trace piece by piece, since the cases of all its reductions together are too many.

A cut is proved from earlier cuts, of which only what was proved is then known: that each holds its
step, and its bounds.
"""

from dataclasses import dataclass
from functools import cache, partial

from fqprove.claim import Bound, Circuit, Field, Function, Layout
from fqprove.graph import SECRET, Node, substitute
from fqprove.integers import barrett
from fqprove.integers.cases import either_way, splitting_on_failure
from fqprove.integers.congruence import require_multiple
from fqprove.integers.facts import known
from fqprove.integers.operands import Start, weighted
from fqprove.integers.polynomials import Polynomial, Range, combination, constant, plus, times
from fqprove.integers.words import Words
from fqprove.lifting import Goal, Limbs
from fqprove.meanings import limits
from fqprove.stopping import Deadline, OutOfTime, Stuck, StuckAt
from fqprove.traces.cuts import Cut, Cuts


@dataclass(frozen=True)
class _Known:
    """What stands for a proved cut: inputs with its limbs' ranges, and its number's limit."""

    limbs: Limbs
    most: int


class _Pieces:
    """For one circuit."""

    def __init__(self, prover: "CutProver", circuit: Circuit, goal: Goal) -> None:
        self.field, self.factor, self.deadline = prover.field, prover.layout.factor, prover.deadline
        self.circuit = circuit
        self.limits = limits(prover.layout, prover.bound, 1)
        operands = [
            Cut(circuit.steps.index(("input", i, 0)), prover.layout, element[0][0])
            for i, element in enumerate(goal.operands)
        ]
        self.cuts = Cuts(circuit, operands, goal.roots(), self.field, prover.bound, self.deadline)
        self.proved: dict[Cut, _Known] = {}
        self.failed: dict[Cut, Stuck] = {}
        for cut in operands:
            self._note(cut, [(0, most) for most in self.limits[0]], self.limits[1])

    def _note(self, cut: Cut, ranges: list[Range], most: int) -> None:
        graph = cut.limbs[0].graph
        name = f"cut at node {len(graph.nodes)}"
        limbs = (graph.input(f"{name}@{i}", hi, SECRET, lo) for i, (lo, hi) in enumerate(ranges))
        self.proved[cut] = _Known(tuple(limbs), most)

    def _holds(self, cut: Cut) -> bool:
        if cut not in self.proved and cut not in self.failed:
            try:
                self._note(cut, *self.prove(cut, False))
            except OutOfTime:
                raise
            except Stuck as stuck:
                self.failed[cut] = stuck
        return cut in self.proved

    def prove(self, cut: Cut, is_result: bool) -> tuple[list[Range], int]:
        """Gives the ranges of its limbs, and the most that its number may be."""
        while not all(map(self._holds, earlier := self.cuts.before(cut, self.failed))):
            continue
        changes = {
            node: new
            for each in earlier
            for node, new in zip(each.limbs, self.proved[each].limbs, strict=True)
        }
        roots, cases = substitute(list(cut.limbs), changes), list[list[Range]]()
        task = partial(self._case, cut, roots, is_result, cases)
        try:
            either_way(partial(self._start, earlier, roots), task)
        except StuckAt as stuck:  # Its node is a copy, which no instruction made.
            raise StuckAt(str(stuck), max(cut.limbs, key=lambda node: node.index)) from None
        if not cases:
            raise Stuck("no operands reach it")
        *ranges, (_, most) = (
            (min(lo for lo, _ in each), max(hi for _, hi in each))
            for each in zip(*cases, strict=True)
        )
        pairs = zip(ranges, cut.limbs, strict=True)
        return [(max(lo, node.lo), min(hi, node.hi)) for (lo, hi), node in pairs], most

    def _start(self, earlier: list[Cut], roots: list[Node]) -> Start:
        start = Start(self.field, roots, self.deadline)
        for each in earlier:
            limbs, most = self.proved[each].limbs, self.proved[each].most
            bound = Bound(max(limb.hi for limb in limbs), most)
            start.operand(("step", each.step), limbs, each.layout, bound, known(1))
        start.multiply_limits()
        return start

    def _right(self, step: int, start: Start) -> Polynomial:
        """Its value times the factor, modulo p, in the numbers of the earlier cuts."""
        p, inverse = self.field.p, pow(self.factor, -1, self.field.p)

        def centred(c: int) -> int:
            return (c + p // 2) % p - p // 2

        @cache
        def held(at: int) -> Polynomial:
            if ("step", at) in start.numbers:
                return start.numbers["step", at].terms
            kind, i, j = self.circuit.steps[at]
            if kind == "constant":
                return constant(centred(i * self.factor))
            if kind in ("add", "sub"):
                return plus(held(i), held(j), 1 if kind == "add" else -1)
            if kind == "input":
                raise Stuck("a result does not depend on an input as the trace has it")
            if sum(max(map(len, held(x)), default=0) for x in (i, j)) > 2:
                raise Stuck("the factors of a product are not found, or not proved")
            return combination([(centred(inverse), times(held(i), held(j)))])

        return held(step)

    def _case(
        self,
        cut: Cut,
        roots: list[Node],
        is_result: bool,
        cases: list[list[Range]],
        start: Start,
        words: Words,
    ) -> None:
        right, facts = self._right(cut.step, start), words.facts
        if self.factor == 1 and any(len(monomial) > 1 for monomial in right):
            words.explain = partial(barrett.recover, right, self.field.p)
        limbs = [words.exact(node) for node in reversed(roots)][::-1]
        values = [*limbs, number := weighted(cut.layout, limbs)]
        with splitting_on_failure(words):
            require_multiple(words, plus(right, number.terms, -1), self.field.p)
            if is_result:
                pairs = list(zip(values, (*self.limits[0], self.limits[1]), strict=True))
                if any(facts.narrowed(x, (x.lo, most)).hi > most for x, most in pairs):
                    raise Stuck("a result may exceed the bound")
            else:
                values[-1] = facts.narrowed(number)
        cases.append([facts.value(*each)[1:] for each in values])


class CutProver:
    def __init__(
        self, field: Field, layout: Layout, bound: Bound, function: Function, deadline: Deadline
    ) -> None:
        self.field, self.layout, self.bound = field, layout, bound
        self.circuits, self.deadline = function.circuits, deadline

    def possible(self, goal: Goal) -> bool:
        return True

    def prove(self, goal: Goal, value_too: bool = True) -> None:
        """Raises Stuck unless the results are within the bound, and right."""
        if self.field.polynomial or self.field.degree * self.layout.lanes > 1:
            raise Stuck("a trace is proved only on single elements of a prime field")
        for k, circuit in enumerate(self.circuits):
            case = goal.substituted({goal.scalar: goal.scalar.graph.const(k)})
            pieces = _Pieces(self, circuit, case)
            for step, element in zip(circuit.outputs, case.results, strict=True):
                try:
                    pieces.prove(Cut(step, self.layout, element[0][0]), True)
                except OutOfTime:
                    raise
                except Stuck as stuck:
                    raise next(iter(pieces.failed.values()), stuck) from None
