"""Elements side by side in the lanes of limbs, with the bounds of each limb in each lane.

Sums and differences wrap, and add no bias. One constant, added before a product or a carry, makes
every limb positive and removes what the lane holds in excess of its element.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from fqgen.fuse.estimates import needed
from fqgen.fuse.limbs import Limbs, Overflow, Radix
from fqgen.ir.builder import Builder
from fqgen.ir.types import Word
from fqgen.ir.values import Value, Words

_WIDEST = 2**63  # Of the range of a sum's limb.
_LIMB_BITS = {32: (28, 26, 25, 24), 52: (51, 48)}
_MOST_LIMBS = 20


@dataclass(frozen=True)
class Lane:
    low: tuple[int, ...]
    high: tuple[int, ...]
    excess: int = 0


@dataclass(frozen=True)
class Vector:
    """With one of `lanes`, that describes them all."""

    limbs: tuple[Value, ...]
    lanes: tuple[Lane, ...]


class Vectors:
    def __init__(self, code: Builder, radix: Radix, lanes: int) -> None:
        self.code, self.radix, self.lanes = code, radix, lanes
        self.limbs = Limbs(code, radix)

    def of(self, limbs: Words) -> Vector:
        lane = Lane((0,) * len(limbs), tuple(each.max for each in limbs))
        return Vector(tuple(limbs), (lane,) * self.lanes)

    def _by_lane(self, values: Sequence[int]) -> Value:
        if len(set(values)) == 1:
            return self.code.value(values[0])
        return self.code.gather(self.code.word, values)

    def constant(self, values: Sequence[int]) -> Vector:
        digits = [tuple(self.radix.digits(value % self.radix.p)) for value in values]
        limbs = tuple(map(self._by_lane, zip(*digits, strict=True)))
        return Vector(limbs, tuple(Lane(each, each) for each in digits))

    def shuffle(self, x: Vector, y: Vector, pattern: Sequence[int]) -> Vector:
        def limb(u: Value, v: Value) -> Value:
            if u.constant and v.constant:
                return self._by_lane([(u, v)[each // self.lanes].max for each in pattern])
            return self.code.shuffle(u, v, pattern)

        lanes = tuple((*x.lanes, *y.lanes)[each] for each in pattern)
        limbs = map(limb, x.limbs, y.limbs)
        return Vector(tuple(limbs), lanes)

    def sum(self, x: Vector, y: Vector, minus: Sequence[bool]) -> Vector:
        """With mixed signs y's bits are flipped, which subtracts 1 too many from each limb."""
        code, mixed, lanes = self.code, len(set(minus)) > 1, []
        for a, b, negative in zip(x.lanes, y.lanes, minus, strict=True):
            if negative:
                excess = -b.excess - mixed * self.radix.join([1] * self.radix.count)
                low, high = (tuple(-n - mixed for n in end) for end in (b.high, b.low))
                b = Lane(low, high, excess)
            low, high = (
                tuple(map(int.__add__, *two)) for two in ((a.low, b.low), (a.high, b.high))
            )
            if max(high) - min(0, *low) >= _WIDEST:
                raise Overflow
            lanes.append(Lane(low, high, a.excess + b.excess))
        flips = self._by_lane([code.word.ones * (mixed and each) for each in minus])
        name, terms = "sub" if all(minus) else "add", (code.apply("xor", v, flips) for v in y.limbs)
        limbs = (code.apply(name, u, v) for u, v in zip(x.limbs, terms, strict=True))
        return Vector(tuple(limbs), tuple(lanes))

    def settled(self, x: Vector) -> Vector:
        """Its limbs are not negative, and spell the element."""
        radix, offsets, lanes = self.radix, [], []
        for lane in x.lanes:
            floor = [max(0, -each) for each in lane.low]
            rest = radix.digits(-(radix.join(floor) + lane.excess) % radix.p)
            offsets.append(offset := list(map(int.__add__, floor, rest)))
            low, high = (tuple(map(int.__add__, end, offset)) for end in (lane.low, lane.high))
            lanes.append(Lane(low, high))
        limbs = (
            self.code.apply("add", limb, self._by_lane([each[i] for each in offsets])).at_most(
                max(lane.high[i] for lane in lanes)
            )
            for i, limb in enumerate(x.limbs)
        )
        return Vector(tuple(limbs), tuple(lanes))

    def carried(self, x: Vector) -> Vector:
        x = self.settled(x)
        limbs = tuple(self.limbs.carried(x.limbs))
        return x if limbs == x.limbs else self.of(limbs)

    def product(self, x: Vector, y: Vector) -> Vector:
        """It carries as few of its factors as it must."""
        x, y = self.settled(x), self.settled(y)
        for first, second in ((False, False), (False, True), (True, False), (True, True)):
            if x == y and first != second:
                continue
            u, v = self.carried(x) if first else x, self.carried(y) if second else y
            try:
                return self.of(self.limbs.product(u.limbs, v.limbs))
            except Overflow:
                continue
        raise Overflow

    def select(self, x: Vector, y: Vector, mask: Value) -> Vector:
        code, x, y = self.code, self.settled(x), self.settled(y)

        def limb(u: Value, v: Value) -> Value:
            change = code.apply("xor", *sorted((u, v), key=lambda each: each.id or 0)) & mask
            return (u ^ change).at_most(max(u.max, v.max))

        lanes = (
            replace(a, low=tuple(map(min, a.low, b.low)), high=tuple(map(max, a.high, b.high)))
            for a, b in zip(x.lanes, y.lanes, strict=True)
        )
        return Vector(tuple(map(limb, x.limbs, y.limbs)), tuple(lanes))


@cache
def radix_for(p: int, multiplier: int) -> Radix | None:
    """The one with the shortest product of a sum and a difference, if the prime has any."""
    k, costs = p.bit_length(), {}
    for count in sorted({-(-k // bits) for bits in _LIMB_BITS[multiplier]}):
        for bits in sorted({-(-k // count) * count} | ({k} if multiplier == 32 else set())):
            radix, code = Radix(p, count, bits, multiplier), Builder(Word(64, 4))
            if not (1 < count <= _MOST_LIMBS and radix.folds):
                continue
            vectors = Vectors(code, radix, 1)
            x, y = (
                vectors.of([code.variable(code.word, radix.loose(i)) for i in range(count)])
                for _ in range(2)
            )
            try:
                factors = (vectors.sum(x, y, [minus]) for minus in (False, True))
                result = vectors.carried(vectors.product(*factors))
            except Overflow:
                continue
            costs[radix] = len(needed(code.ops, result.limbs))
    return min(costs, key=costs.__getitem__, default=None)
