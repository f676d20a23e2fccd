"""A graph in 32-bit lanes, for Montgomery's form of a prime below 2^31.

What only products read stays between −p and p, and takes no correction: signed factors within p
give (t − m·p)/2^32 within p again. Such a product also stays where the multiplier leaves it, in
64-bit lanes, with one vector for the even elements and one for the odd.
"""

from collections.abc import Sequence

from fqgen.fields.prime.one_word import OneWord
from fqgen.fuse.frames import Frame
from fqgen.fuse.graph import Graph, Node, evaluate
from fqgen.ir.types import Word
from fqgen.ir.values import Value

_MOST_HALVINGS = 30


class _Halves:
    def __init__(self, frame: Frame, held: OneWord, graph: Graph) -> None:
        self.code, self.frame, self.held, self.p = frame.code, frame, held, held.p
        self.wide = Word(64, held.lanes // 2)
        self.words: dict[Node, Value] = {}
        self.pairs: dict[Node, Sequence[Value]] = {}  # The elements are in the low halves.
        others = (x for x in graph.nodes if x.kind != "mul" or self._halvings(x.operands[1]))
        self.reduced = {*graph.exports.values(), *(each for x in others for each in x.operands)}

    def _halvings(self, node: Node) -> int:
        """±k, if it is the constant ±2^−k and 2^k divides p − 1."""
        for k in range(1, _MOST_HALVINGS) if node.kind == "constant" else ():
            if (self.p - 1) % 2**k == 0 and (unit := (node.value << k) % self.p) in (1, self.p - 1):
                return k if unit == 1 else -k
        return 0

    def _halved(self, x: Value, k: int) -> Value:
        """2^−k is −(p − 1)/2^k, so x/2^k is a difference of two numbers below p."""
        code, bits = self.code, abs(k)
        high, low, factor = x >> bits, x & (1 << bits) - 1, self.p >> bits
        debit = ((0 - low) & factor if bits == 1 else low * factor).at_most(self.p - 1)
        return code.lift(high, debit, self.p) if k > 0 else code.lift(debit, high, self.p)

    def _pair(self, node: Node) -> Sequence[Value]:
        if node not in self.pairs:
            word = self.words[node]
            both = word if word.constant else self.code.recut(word, 64)
            self.pairs[node] = both, both if word.constant else self.code.upper_half(both)
        return self.pairs[node]

    def _product(self, node: Node) -> None:
        """An element is held negated, so the result is the high half of m·p − t."""
        code, p, results = self.code, self.p, []
        with code.using(self.wide):
            for x, y in zip(*map(self._pair, node.operands), strict=True):
                t = code.apply("mul32_signed", x, y)
                m = code.apply("mul32", t, pow(p, -1, 2**32))
                results.append(code.apply("mul32_signed", m, p) - t)
        if node not in self.reduced:
            self.pairs[node] = [code.upper_half(each) for each in results]
            return
        even, odd = code.upper_half(results[0]), results[1]
        pattern = [lane + lane % 2 * self.held.lanes for lane in range(self.held.lanes)]
        signed = code.shuffle(code.recut(even, 32), code.recut(odd, 32), pattern)
        self.words[node] = code.apply("min", signed, signed + p).at_most(p - 1)

    def compute(self, node: Node) -> None:
        code, held = self.code, self.held
        if node.slot:
            self.words[node] = held.load(code, self.frame.place(node.slot))
        elif node.kind == "constant":
            self.words[node] = held.constant(code, node.value)
        elif node.kind == "mul" and (k := self._halvings(node.operands[1])):
            self.words[node] = self._halved(self.words[node.operands[0]], k)
        elif node.kind == "mul":
            self._product(node)
        else:
            x, y = (self.words[each] for each in node.operands)
            if node in self.reduced:
                self.words[node] = held.operate(code, node.kind, x, y)
            else:
                y = code.apply("sub", y, self.p) if node.kind == "add" else y
                self.words[node] = code.apply(node.kind, x, y)


def suits(held: OneWord) -> bool:
    return held.lanes > 1 and held.word.bits == 32 and held.reduction == "montgomery"


def write(frame: Frame, held: OneWord, graph: Graph) -> None:
    halves = _Halves(frame, held, graph)
    for slot, node in evaluate(graph, halves.compute):
        held.store(frame.code, frame.place(slot), halves.words[node])
