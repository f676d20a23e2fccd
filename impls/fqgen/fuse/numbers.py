"""A graph on full words, with each reduction placed by the bounds of the whole run.

A sum is not reduced while the words hold it, and a sum of products is reduced once.
"""

from fqgen.arith import montgomery
from fqgen.fields.prime.montgomery import Montgomery
from fqgen.fields.prime.pseudo_mersenne import LazyPseudoMersenne
from fqgen.fields.prime.saturated import Saturated
from fqgen.fuse.frames import Frame
from fqgen.fuse.graph import Graph, Node, evaluate
from fqgen.ir.values import Number, single

_SMALL = 2**32
_MOST_HALVED = 8  # A number below this many times p is reduced by subtractions.


class _Numbers:
    def __init__(self, frame: Frame, form: Saturated, graph: Graph) -> None:
        self.code, self.frame, self.form, self.p = frame.code, frame, form, form.p
        self.room = form.capacity - 1
        self.modulus = self.code.constant(form.p)
        self.factor = montgomery.factor_for(form.p, form.word.bits)
        self.values: dict[Node, Number] = {}
        self.wide: set[Node] = set()  # Their values are not reduced: a sum takes each.
        sums: set[Node] = set()
        for node in graph.nodes:
            terms = node.operands if node.kind in ("add", "sub") else ()
            if terms and all(graph.uses[x] == 1 and (x in sums or _is_full(x)) for x in terms):
                self.wide.update(terms)
                sums.add(node)

    def within(self, node: Node, limit: int) -> Number:
        """The limit is at least an element's. Later users gain by it too."""
        x = self.values[node]
        while x.max > limit:
            x = self._shrunk(x)
        self.values[node] = x
        return x

    def _shrunk(self, x: Number) -> Number:
        if isinstance(self.form, Montgomery) and x.max < _MOST_HALVED * self.p:
            half = -(-(x.max + 1) // (2 * self.p)) * self.p
            return self.code.reduce_once(x, self.code.constant(half))
        return self.form.fold(self.code, x)

    def _above(self, y: Number) -> int:
        return -(-y.max // self.p) * self.p

    def _exact(self, kind: str, x: Number, y: Number) -> Number:
        code = self.code
        return code.add(
            x, y if kind == "add" else code.difference(code.constant(self._above(y)), y)
        )

    def _sum(self, kind: str, a: Node, b: Node) -> Number:
        form = self.form
        while True:
            x, y = self.values[a], self.values[b]
            most = x.max + (y.max if kind == "add" else self._above(y))
            if most <= self.room or (max(x.max, y.max) > self.room and not form.radix_bits):
                return self._exact(kind, x, y)
            if isinstance(form, LazyPseudoMersenne) and form.top_magnitude == 2:
                if kind == "add" and y.max > x.max:
                    a, b, x = b, a, y
                result: Number = form.operate(
                    self.code, f"{kind}_lazy", x, self.within(b, form.limit)
                )
                return result
            larger = a if x.max > y.max else b
            if self.values[larger].max <= form.limit:
                return (form.add if kind == "add" else form.sub)(self.code, x, y)
            self.within(larger, self.values[larger].max - 1)

    def _wide_sum(self, kind: str, x: Number, y: Number) -> Number:
        """Where the words are full, a difference is taken modulo p·R, in its high half."""
        code, n, modulus = self.code, self.form.words, self.p * self.form.capacity
        if kind == "add" or max(x.max, y.max) >= modulus or 4 * y.max < modulus:
            return self._exact(kind, x, y)
        difference, borrow = code.with_carry("-", x, y, 2 * n)
        words = difference.padded(2 * n)
        high = code.words("add_if", n, borrow, words[n:], self.modulus.words)
        return code.number([*words[:n], *high], modulus - 1)

    def _reduced(self, x: Number) -> Number:
        code = self.code
        if not isinstance(self.form, Montgomery):
            return self.form.reduce(code, x)
        if self.form.words > 1:
            return montgomery.divide_by_radix(code, x, self.modulus, self.factor)
        raised = code.add(code.shift_right(x, code.word_bits), self.modulus)
        return code.difference(raised, single(montgomery.debit(code, self.p, x.word(0))))

    def _factors(self, a: Node, b: Node) -> tuple[Number, Number]:
        """So small that Montgomery's reduction needs no more than one subtraction after it."""
        form, most = self.form, max(self.p, (self.room - self.p) // 2) * self.form.capacity
        while True:
            x, y = self.within(a, self.room), self.within(b, self.room)
            larger = a if x.max > y.max else b
            if not form.radix_bits or x.max * y.max <= most:
                return x, y
            if self.values[larger].max <= form.limit:
                return x, y
            self.within(larger, self.values[larger].max - 1)

    def _product(self, node: Node) -> Number:
        code, form, (a, b) = self.code, self.form, node.operands
        if not _is_full(node):
            return code.multiply(self.within(a, self.room), code.constant(b.value))
        x, y = self._factors(a, b)
        if isinstance(form, Montgomery) and form.words > 1 and a is not b and node not in self.wide:
            return montgomery.interleaved_product(code, x, y, self.modulus, self.factor)
        wide = form.sqr_wide(code, x) if a is b else form.mul_wide(code, x, y)
        return wide if node in self.wide else self._reduced(wide)

    def compute(self, node: Node) -> None:
        if node.slot:
            x = self.form.load(self.code, self.frame.place(node.slot))
        elif node.kind == "constant":
            x = self.form.constant(self.code, node.value)
        elif node.kind == "mul":
            x = self._product(node)
        elif node.operands[0] in self.wide:
            x = self._wide_sum(node.kind, *(self.values[each] for each in node.operands))
            x = x if node in self.wide else self._reduced(x)
        else:
            x = self._sum(node.kind, *node.operands)
        self.values[node] = x
        if node not in self.wide and self.form.radix_bits:
            self.within(node, self.room)


def _is_full(node: Node) -> bool:
    """Whether it is a product that takes a reduction."""
    if node.kind != "mul":
        return False
    return node.operands[1].kind != "constant" or node.operands[1].value >= _SMALL


def write(frame: Frame, form: Saturated, graph: Graph) -> None:
    numbers = _Numbers(frame, form, graph)
    for slot, node in evaluate(graph, numbers.compute):
        form.store(frame.code, frame.place(slot), numbers.within(node, form.limit))
