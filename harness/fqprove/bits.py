"""Proves a goal in a binary field.

Each bit of the result is first shown, from the instructions alone, to be a polynomial over GF(2) of
low degree in the bits of each operand. So is each bit of its difference from the right result. A
polynomial of degree d is zero if it is zero wherever at most d bits are set, and that is tried.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from fqprove.claim import Bound, Field, Function, Layout
from fqprove.graph import Node, carryless, cone
from fqprove.lifting import Goal, Limbs
from fqprove.meanings import SCALAR, Factor, Formula, formula, results
from fqprove.stopping import Deadline, Stuck, StuckAt


class Shape(NamedTuple):
    support: int  # The bits that may be set.
    degrees: tuple[int, int]  # In the first operand, and in the second.


def _shape(node: Node, shapes: list[Shape]) -> Shape:
    op, n = node.op, node.n
    if op == "const" and n >= 0:
        return Shape(n, (0, 0))
    if op in ("low", "shift"):
        support = shapes[0].support
        return Shape(support % (1 << n) if op == "low" else support >> n, shapes[0].degrees)
    if len(shapes) == 2:
        (x, (xa, xb)), (y, (ya, yb)) = shapes
        either, both = (max(xa, ya), max(xb, yb)), (xa + ya, xb + yb)
        if op in ("xor", "join") or (op in ("add", "or") and not x & y):
            return Shape(x | y << n, either)
        if op in ("and", "or"):
            return Shape(x & y if op == "and" else x | y, both)
        if op == "mul" and node.args[1].known and y.bit_count() == 1:
            return Shape(x * y, either)
        if op == "clmul":  # Squaring is linear.
            support = (1 << x.bit_length() + y.bit_length()) - 1 >> 1
            return Shape(support, either if node.args[0] is node.args[1] else both)
    raise StuckAt("this is not arithmetic on polynomials over GF(2)", node)


def _points(mask: int, degree: int) -> Iterator[int]:
    """Those with at most so many bits set."""
    bits = [1 << i for i in range(mask.bit_length()) if mask >> i & 1]
    for count in range(degree + 1):
        yield from map(sum, itertools.combinations(bits, count))


class _Slots:
    """Many values side by side in one integer, each in `size` bytes."""

    def __init__(self, count: int, bits: int) -> None:
        self.count, self.size = count, bits // 8 + 1
        self.ones = self.of([1] * count)
        self._masks: dict[int, int] = {}

    def of(self, values: list[int]) -> int:
        return int.from_bytes(b"".join(x.to_bytes(self.size, "little") for x in values), "little")

    def each(self, mask: int) -> int:
        if mask not in self._masks:
            self._masks[mask] = mask * self.ones
        return self._masks[mask]

    def product(self, x: int, y: int, bits: int) -> int:
        """Slot by slot, where each y has so many bits."""
        total, width = 0, 8 * self.size
        for i in range(bits):
            if chosen := y >> i & self.ones:
                total ^= (x & (chosen << width) - chosen) << i
        return total

    def gather(self, parts: list[int], narrow: "_Slots", size: int) -> int:
        """Numbers, from their limbs of `size` bytes."""
        data = bytearray(self.count * self.size)
        for i, part in enumerate(parts):
            source = part.to_bytes(narrow.count * narrow.size, "little")
            for byte in range(size):
                data[i * size + byte :: self.size] = source[byte :: narrow.size]
        return int.from_bytes(data, "little")


class BitProver:
    def __init__(
        self, field: Field, layout: Layout, bound: Bound, function: Function, deadline: Deadline
    ) -> None:
        self.field, self.layout, self.function, self.deadline = field, layout, function, deadline
        self.bits = layout.limb_bits * len(layout.weights)
        self.mask = (1 << self.bits) - 1 & (-1 if bound.number is None else bound.number)

    def possible(self, goal: Goal) -> bool:
        return True

    def prove(self, goal: Goal, value_too: bool = True) -> None:
        layout, meaning = self.layout, self.function.meaning
        if layout.lanes > 1 or layout.weights != tuple(range(0, self.bits, layout.limb_bits)):
            raise Stuck("a binary element must be one polynomial in whole words")
        chooses = meaning in ("select", "cswap")
        for bit in (0, 1) if chooses else (0,):
            case = (
                goal.substituted({goal.scalar: goal.scalar.graph.const(bit)}) if chooses else goal
            )
            if any(node.known and node.n != value for node, value in case.conditions):
                continue
            for name, element in zip(results(meaning), case.results, strict=True):
                wanted = formula(self.field, layout.factor, meaning, name, 0, bit)
                self._number(case, element[0][0], wanted if value_too else (0, []))

    def _number(self, goal: Goal, limbs: Limbs, wanted: Formula) -> None:
        """Conditions on the path are not used: the result must be right without them."""
        layout, ones = self.layout, (1 << self.layout.limb_bits) - 1
        sides: dict[Factor, int] = {SCALAR: 1}
        masks = [self.mask, 0]
        inputs: dict[Node, tuple[int, int]] = {}  # Its operand, and its place in that.
        for name, element in zip("ab", goal.operands, strict=False):
            side = sides[name, 0] = int(element != goal.operands[0])
            masks[side] = self.mask
            inputs |= {x: (side, at) for x, at in zip(element[0][0], layout.weights, strict=True)}
        if self.function.meaning == "mul_small":
            masks[1], inputs[goal.scalar] = (1 << goal.scalar.hi.bit_length()) - 1, (1, 0)

        nodes, shapes = cone(limbs), {}
        for node in nodes:
            if node in inputs:
                side, at = inputs[node]
                shapes[node] = Shape(masks[side] >> at & ones, (1 - side, side))
            else:
                shapes[node] = _shape(node, [shapes[each] for each in node.args])
        # The right result is linear in each operand, even where it is a square.
        degrees = [max(1, *(shapes[x].degrees[side] for x in limbs)) for side in (0, 1)]
        if sum(degree for degree, mask in zip(degrees, masks, strict=True) if mask) > 2:
            raise Stuck("the result is not shown to be of degree 2 in the operands' bits")

        # Every point of one operand goes at once, in slots.
        fast = int(masks[1] != 0)
        points = list(_points(masks[fast], 1))
        narrow = _Slots(len(points), max(64, *(x.support.bit_length() for x in shapes.values())))
        wide = _Slots(len(points), 2 * self.bits + 64)
        packed = {x: narrow.of([n >> at & ones for n in points]) for x, (_, at) in inputs.items()}
        whole = wide.of(points)
        for point in _points(masks[0], 1 if fast else degrees[0] - 1):
            self.deadline.check()
            given = {
                node: (packed[node] if side == fast else 0)
                ^ (point >> at & ones) * (0 if side else 1 if fast else narrow.ones)
                for node, (side, at) in inputs.items()
            }
            words = self._run(nodes, shapes, given, narrow, fast)
            spread = [words[x] * (1 if shapes[x].degrees[fast] else narrow.ones) for x in limbs]
            result = wide.gather(spread, narrow, layout.limb_bytes)
            if result & wide.each(self.mask) != result:
                raise Stuck("the result is not within the bound")
            numbers = [point * wide.ones ^ (0 if fast else whole), whole]
            total = carryless(wanted[0], result)
            for _, names in wanted[1]:
                first, *rest = (sides[name] for name in names)
                if not rest:
                    total ^= numbers[first]
                elif fast and rest != [first]:
                    total ^= carryless(point, whole)
                else:
                    total ^= wide.product(numbers[first], numbers[first], self.bits)
            if self._reduced(total, wide):
                raise Stuck("the result is not congruent to the right one")

    def _reduced(self, x: int, slots: _Slots) -> int:
        n = self.field.polynomial.bit_length() - 1
        while high := x >> n & slots.each((1 << 8 * slots.size - n) - 1):
            self.deadline.check()
            x ^= carryless(self.field.polynomial, high)
        return x

    @staticmethod
    def _run(
        nodes: list[Node],
        shapes: dict[Node, Shape],
        given: dict[Node, int],
        slots: _Slots,
        fast: int,
    ) -> dict[Node, int]:
        """A node is in slots if it depends on the operand `fast`, and else a single value."""
        values = dict(given)
        for node in nodes:
            op, (support, degrees) = node.op, shapes[node]
            if not node.args:
                values.setdefault(node, node.n)
                continue
            x = [values[each] for each in node.args]
            varies = [shapes[each].degrees[fast] > 0 for each in node.args]
            if op in ("low", "shift"):
                value = x[0] >> node.n if op == "shift" else x[0]
                value &= slots.each(support) if degrees[fast] else support
            elif op == "mul":
                value = x[0] << x[1].bit_length() - 1
            elif op == "clmul":
                bits = shapes[node.args[1]].support.bit_length()
                value = slots.product(x[0], x[1], bits) if all(varies) else carryless(*x)
            else:
                pairs = zip(x, varies, strict=True)
                u, v = (
                    each if own or not degrees[fast] else each * slots.ones for each, own in pairs
                )
                value = u & v if op == "and" else u | v if op == "or" else u ^ v << node.n
            values[node] = value
        return values
