"""The nodes of a graph as exact polynomials, in one case of a proof.

A node is read only when its value is needed. A word that may wrap is carried along modulo 2^n for
as long as that is enough, so a sum that wraps and wraps back costs nothing.
"""

import copy
from collections.abc import Callable, Sequence
from typing import Self

from fqprove.graph import Node
from fqprove.integers.division import Divider, added, choice
from fqprove.integers.facts import Facts, Split, Value, key_of, known
from fqprove.integers.logic import Logic
from fqprove.integers.polynomials import box_range, plus, product_range, times
from fqprove.stopping import Stuck

_MOST_GUESSES = 6  # Splits along one case that no instruction asked for.
_NEARBY = 8
_SMALL = 1 << 12


class Words:
    def __init__(
        self, facts: Facts, nodes: Sequence[Node], sampled: Callable[[Node], list[int]]
    ) -> None:
        self._logic, self._nodes, self._sampled = Logic(Divider(facts)), nodes, sampled
        self._splits = self._guesses = 0
        self.eager = True  # Whether to guess at a split as soon as a word may wrap.
        self._tested: Value | None = None  # The word that was last compared with 0.
        # Is told of a word that wraps, and says whether it has found what the word is.
        self.explain: Callable[[Words, Node, Value], bool] = lambda words, node, value: False
        self.wraps: list[tuple[Node, Value]] = []  # Dropped carries that may not be constant.
        self.causes: list[Value] = []  # The carries from before the code's latest choice.
        self._carried = frozenset((x.args[0], x.n) for x in nodes if x.op == "shift")
        self._exact: dict[Node, Value] = {}
        self._congruent: dict[tuple[Node, int], Value] = {}
        self._factors: dict[object, Value] = {}

    @property
    def divider(self) -> Divider:
        return self._logic.divider

    @property
    def facts(self) -> Facts:
        return self.divider.facts

    def copy(self) -> Self:
        twin = copy.copy(self)
        for name in ("_logic", "wraps", "_exact", "_congruent", "_factors"):
            setattr(twin, name, getattr(self, name).copy())
        return twin

    def values(self) -> list[Value]:
        return [*self._congruent.values(), *self._exact.values()]

    def give(self, node: Node, value: Value) -> None:
        self._exact[node] = value
        self.divider.remember(value)

    def assume(self, split: Split, n: int) -> None:
        """Enters a case. That often leaves a word nearby one value, such as the top of a sum."""
        facts, unknowns = self.facts, split.value.terms.keys() - {()}
        facts.assume(split.value.terms, n)
        facts.check_possible()
        settled = set()
        for node, value in self._exact.items():
            if len(value.terms) <= len(unknowns) + 1 and value.terms.keys() - {()} == unknowns:
                self._exact[node] = facts.value(*value)
                settled.add(node)
        self._splits, self._guesses = self._splits + 1, self._guesses + split.guessed
        self._forget(settled)
        if len(unknowns) > 1:
            self.divider.choices += [facts.value({each: 1}) for each in unknowns]
        if not split.guessed:
            self.causes = [x for x in map(facts.of, range(len(facts.boxes))) if x.hi - x.lo == 1]
        if self._tested and facts.seen(self._tested.terms) <= {0}:
            self.divider.settle(self._tested.terms, 0)
        for word in self.divider.history[: -_NEARBY - 1 : -1]:
            if 0 < word.hi - word.lo < 4 and len(seen := self.facts.seen(word.terms)) < 2:
                self.facts.note(word)
                self.divider.settle(word.terms, min(seen, default=None))

    def _forget(self, settled: set[Node]) -> None:
        """What was read from these is read again, now that they are known."""
        stale: set[Node] = set()
        for node in self._nodes:
            if node not in settled and any(each in settled or each in stale for each in node.args):
                stale.add(node)
        self._exact = {node: x for node, x in self._exact.items() if node not in stale}
        self._congruent = {key: x for key, x in self._congruent.items() if key[0] not in stale}
        self.wraps = [each for each in self.wraps if each[0] not in stale]

    def match_wraps(self) -> bool:
        """Portable code lets a word wrap, and finds what it has lost in another way."""
        facts, matched = self.facts, False

        def signature(x: Value) -> tuple[int, ...]:
            samples = facts.sampled(x.terms)
            return tuple(samples[i] - samples[facts.valid[0]] for i in facts.valid)

        twins = {signature(each): each for each in self.values() if each.hi - each.lo == 1}
        for _, q in self.wraps:
            if any(own := signature(q)) and (twin := twins.get(own)):
                difference = added(q, twin, -1).terms
                matched |= self.divider.settle(difference, min(facts.seen(difference)))
        return matched

    def guess(self, values: Sequence[Value]) -> None:
        """Splits on the latest of these that has a few values, if any has."""
        for each in reversed(values if self._guesses < _MOST_GUESSES else ()):
            if 0 < (each := self.facts.value(*each)).hi - each.lo < 4:
                raise Split(each, guessed=True)

    def exact(self, node: Node) -> Value:
        if (found := self._exact.get(node)) is None:
            terms, lo, hi = self._read(node)
            found = Value(terms, max(lo, node.lo), min(hi, node.hi))
            if found.lo > found.hi:
                raise self.facts.impossible()
            self._exact[node] = found
        return found

    def _current(self, node: Node) -> Value:
        """With what the case has settled since it was read."""
        return self.facts.value(*self.exact(node))

    def _read(self, node: Node) -> Value:
        op, args = node.op, node.args
        if op == "const":
            return known(node.n)
        if op in ("add", "sub", "join"):
            factor = 1 << node.n if op == "join" else 1 if op == "add" else -1
            return added(self.exact(args[0]), self.exact(args[1]), factor)
        if op == "mul":
            return self._product(self.exact(args[0]), self.exact(args[1]))
        if op == "shift":
            return self._shift(args[0], node.n)
        if op == "low":
            return self._low(node)
        if op == "select":
            return self.exact(self._chosen(node))
        if op in ("and", "or", "xor"):
            return self._bitwise(node)
        if op == "divide":
            return self._quotient(self.exact(args[0]), node)
        if op == "clmul":
            raise Stuck("a carry-less product has no meaning in this field")
        return self.facts.of(self.facts.new(node.lo, node.hi, self._sampled(node)))

    def _shift(self, x: Node, bits: int) -> Value:
        if x.op in ("add", "sub"):
            for each in x.args:  # A top word that needed no `low` of its own.
                word = self.exact(each)
                if 0 < word.hi - word.lo < 4:
                    self.divider.history.append(word)
            if x.lo == -1 and x.args[1].known:
                self._tested = self.exact(x.args[0])
        return self.divider.divide(self.exact(x), bits)[0]

    def _product(self, x: Value, y: Value) -> Value:
        self.facts.deadline.check()
        x, y = self.facts.value(*x), self.facts.value(*y)
        if not (x.known or y.known):
            x, y = self._factor(x), self._factor(y)
        return Value(times(x.terms, y.terms), *product_range((x.lo, x.hi), (y.lo, y.hi)))

    def _factor(self, x: Value) -> Value:
        """A product's range comes from those of its unknowns, so these should have x's."""
        facts = self.facts
        if (key := key_of(x.terms)) not in self._factors:
            x = facts.narrowed(x) if self._splits else x
            cancels = any(c < 0 for c in x.terms.values())
            if cancels or (x.lo, x.hi) != box_range(x.terms, facts.boxes):
                x = facts.named(x)
            self._factors[key] = x
        return self._factors[key]

    def _chosen(self, node: Node) -> Node:
        condition = self._current(node.args[0])
        if not condition.known:
            raise Split(condition)
        return node.args[1 if condition.lo else 2]

    def congruent(self, node: Node, bits: int) -> Value:
        """Modulo 2^bits."""
        op, args = node.op, node.args
        if found := self._exact.get(node) or self._congruent.get((node, bits)):
            return found
        if op in ("add", "sub"):
            x, y = self.congruent(args[0], bits), self.congruent(args[1], bits)
            found = added(x, y, 1 if op == "add" else -1)
        elif op == "mul":
            x, y = self.congruent(args[0], bits), self.congruent(args[1], bits)
            if y.known and 0 < (1 << bits) - y.lo < 1 << bits // 2 and x.hi - x.lo > 1:
                y = known(y.lo - (1 << bits))
            elif not (x.known or y.known) and len(x.terms) * len(y.terms) > 16:
                x, y = self.exact(args[0]), self.exact(args[1])
            found = self._product(x, y)
        elif op == "low" and node.n >= bits and (args[0], node.n) not in self._carried:
            found = self.congruent(args[0], bits)
        elif op == "select":
            found = self.congruent(self._chosen(node), bits)
        else:
            return self.exact(node)
        self._congruent[node, bits] = found
        return found

    def _fitted(self, x: Value, bits: int) -> Value:
        """x, narrowed if the samples suggest that it lies between two multiples of 2^bits, or
        close to one."""
        facts = self.facts
        x = facts.value(*x)
        if x.lo >> bits == x.hi >> bits:
            return x
        every = [each >> bits for each in facts.sampled(x.terms)]
        seen = {every[i] for i in facts.valid}
        if len(seen) == 1:
            start = min(seen) << bits
            return facts.narrowed(x, (start, start + (1 << bits) - 1))
        close = max(seen or every) - min(seen or every) < (2 if seen else 1 << 16)
        return facts.narrowed(x) if close and not choice(x) else x

    def _less_a_word(self, x: Value, bits: int) -> Value | None:
        """x may wrap as often as another word says, such as the estimate of a quotient."""
        facts = self.facts
        wraps = [each >> bits for each in facts.sampled(x.terms)]
        if len(set(wraps)) < 3 or max(wraps) - min(wraps) > _SMALL:
            return None
        for word in (each for each in self.values() if 2 <= each.hi - each.lo < _SMALL):
            pairs = sorted(zip(facts.sampled(word.terms), wraps, strict=True))
            (u0, n0), (u1, n1) = pairs[0], pairs[-1]
            k = (2 * (n1 - n0) + u1 - u0) // (2 * (u1 - u0) or 1)
            if k and max(left := [n - k * u for u, n in pairs]) - min(left) <= 2:
                found = self._fitted(added(x, word, -k << bits), bits)
                if (found.hi >> bits) - (found.lo >> bits) <= 1:
                    return found
        return None

    def _low(self, node: Node) -> Value:
        x, bits = node.args[0], node.n
        if (x, bits) in self._carried:
            return self.divider.divide(self.exact(x), bits)[1]
        if x.op == "xor":
            return self._logic.low_xor(self._current(x.args[0]), self._current(x.args[1]), bits)
        whole = self._fitted(self.congruent(x, bits), bits)
        if (whole.hi >> bits) - (whole.lo >> bits) > 1:
            whole = self._less_a_word(whole, bits) or whole
        if (whole.hi >> bits) - (whole.lo >> bits) > 1:
            plain = self.exact(x)
            whole = whole if plain.terms == whole.terms else self._fitted(plain, bits)
        if two := choice(whole):
            self.divider.choices.append(two[0])
        elif self.eager and 0 < (whole.hi >> bits) - (whole.lo >> bits) < 4:
            self.guess(self.divider.choices[-2:])
        q, r = self.divider.divide(whole, bits)
        if not (q.known or two or self.explain(self, node, r)):
            self.wraps.append((node, q))
        if len(r.terms) > 1:
            self.facts.note(r)
            self.divider.remember(r)
        return r

    def _quotient(self, x: Value, node: Node) -> Value:
        facts, n = self.facts, node.n
        samples = [each // n for each in facts.sampled(x.terms)]
        q = facts.of(facts.new(x.lo // n, x.hi // n, samples))
        rest = Value(plus(x.terms, q.terms, -n), 0, n - 1)
        facts.constrain(rest)
        facts.note(rest)
        return q

    def _bitwise(self, node: Node) -> Value:
        # A mask comes first: if it is 0, the other word is not needed.
        first, second = sorted(node.args, key=lambda each: not _is_mask(each))
        y = self._current(first)
        if node.op == "and" and (two := choice(y)):
            raise Split(two[0])
        if node.op == "and" and not y.hi:
            return y
        return self._logic.apply(node.op, self._current(second), y, lambda: self._sampled(node))


def _is_mask(node: Node) -> bool:
    """Whether the graph alone shows that it has at most two values."""
    return node.known or (node.op == "low" and node.args[0].hi - node.args[0].lo == 1)
