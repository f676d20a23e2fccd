"""Number-theoretic transforms of a power of 2, from natural to bit-reversed order and back.

Block k of a layer is a polynomial modulo x^2h − W[k]², and its butterflies split it into blocks 2k
and 2k + 1. W[k] is the product of the roots of order 2^(b+2) for each bit b of k, so a block has
one twiddle. A pass does two layers, and a span that fits the first cache is finished before the
next is begun. For the last layers, which lie within a vector, a square of lanes is transposed.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from fqgen.arrays.plans import Plans
from fqgen.arrays.rings.ring import Ring, Twiddle
from fqgen.arrays.routines import Program, at_least, greatest, least, power_of_two, routine
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.places import Place
from fqgen.ir.types import size_in_bytes
from fqgen.ir.values import Index, Value

_SPAN_BYTES = 1 << 14


def layers(
    ring: Ring[Any], xs: Sequence[Any], twiddle: Callable[[int, int], Twiddle | None], forward: bool
) -> list[Any]:
    """All the layers of one block. `twiddle(layer, j)` is that of its j-th part."""
    xs, twiddle = list(xs), cache(twiddle)
    depth = len(xs).bit_length() - 1
    for layer in range(depth) if forward else reversed(range(depth)):
        half = len(xs) >> layer + 1
        for i in (i for i in range(len(xs)) if not i & half):
            twice = forward and layer % 2 == 0 and i % half < half // 2
            operands = ring.lighten(xs[i]) if twice else xs[i], xs[i + half]
            butterfly = ring.forward if forward else ring.backward
            xs[i], xs[i + half] = butterfly(*operands, twiddle(layer, i // (2 * half)))
    return xs


@dataclass(frozen=True)
class _Passes:
    """The functions for one direction. Each takes the plan, and a table in it.

    A loop's body has `abreast` independent parts, and makes no store until all have loaded.
    """

    ring: Ring[Any]
    forward: bool

    def _routine(self, listed: str) -> Callable[[Program], Function]:
        ring = self.ring
        return routine(
            ring.element, f"{listed} plan w", ring.word, schedule=True, w=(ring.slot, "in")
        )

    @cache  # noqa: B019
    def outer(self, radix: int) -> Function:
        forward = self.forward

        @self._routine("r a n")
        def outer(code: Builder, r: Place, a: Place, n: Value, plan: Place, w: Place) -> None:
            """The layers of block 0, between elements and values."""
            ring, part = self.ring.on(code, plan), n // radix
            scale, quarter = ring.twiddle(w), ring.twiddle(w.onward(2 * ring.width))
            for i in code.loop(part, step=ring.abreast * ring.lanes):
                results: list[tuple[Value, Any]] = []
                for start in range(0, ring.abreast * ring.lanes, ring.lanes):
                    starts = [i + k * part + start for k in range(radix)]
                    places = map(a.onward, starts)
                    xs = [ring.read(each) if forward else ring.load(each, False) for each in places]
                    xs = layers(ring, xs, lambda _, j: quarter if j else None, forward)
                    results += zip(starts, xs, strict=True)
                for at, x in results:
                    if forward:
                        ring.store(r.onward(at), x, True)
                    else:
                        ring.write(r.onward(at), ring.times(x, scale))

        return outer

    def _twiddles(self, ring: Ring[Any], w: Place, k: Value) -> Callable[[int, int], Twiddle]:
        found = [ring.twiddle(w.onward((i + 1) * ring.width)) for i in (k, 2 * k, 2 * k + 1)]
        return lambda layer, j: found[layer + j]

    def _quarters(
        self,
        ring: Ring[Any],
        part: Index,
        blocks: Iterable[tuple[Place, Callable[[int, int], Twiddle]]],
    ) -> None:
        results: list[tuple[Place, Any]] = []
        for start, twiddle in blocks:
            places = [start.onward(j * part) for j in range(4)]
            xs = [ring.load(each, self.forward) for each in places]
            results += zip(places, layers(ring, xs, twiddle, self.forward), strict=True)
        for place, x in results:
            ring.store(place, x, self.forward)

    @cached_property
    def inner(self) -> Function:
        @self._routine("r size first count")
        def inner(
            code: Builder, r: Place, size: Value, first: Value, count: Value, plan: Place, w: Place
        ) -> None:
            """Two layers of `count` blocks of that size, which are numbered from `first`."""
            ring, part = self.ring.on(code, plan), size >> 2
            lanes, abreast = ring.lanes, range(ring.abreast)
            wide = at_least(code, part, ring.abreast * lanes)
            for block in code.loop(count * wide):
                twiddle = self._twiddles(ring, w, first + block)
                for i in code.loop(block * size + part, block * size, ring.abreast * lanes):
                    self._quarters(
                        ring, part, [(r.onward(i + k * lanes), twiddle) for k in abreast]
                    )
            for block in code.loop(
                count * (wide ^ 1) if ring.abreast > 1 else 0, step=ring.abreast
            ):
                starts = (r.onward(block * (4 * lanes) + k * 4 * lanes) for k in abreast)
                twiddles = (self._twiddles(ring, w, first + block + k) for k in abreast)
                self._quarters(ring, lanes, zip(starts, twiddles, strict=True))

        return inner

    def _square(self, ring: Ring[Any], a: Place, w: Place, ordered: bool) -> list[Any]:
        forward, lanes = self.forward, ring.lanes

        def twiddle(layer: int, j: int) -> Twiddle:
            return ring.twiddles(w.onward(((1 << layer) - 1 + j) * ring.width * lanes))

        places = (a.onward(k * lanes) for k in range(lanes))
        xs = [ring.read(at) if ordered and not forward else ring.load(at, forward) for at in places]
        xs = layers(ring, ring.transposed(xs) if ordered or forward else xs, twiddle, forward)
        if not ordered or not forward:
            xs = [ring.storable(x, forward) for x in xs]
        return ring.transposed(xs) if ordered or not forward else xs

    @cache  # noqa: B019
    def leaves(self, ordered: bool) -> Function:
        """Unless `ordered`, the transform's own side stays transposed and unreduced."""

        @self._routine("r a n")
        def leaves(code: Builder, r: Place, a: Place, n: Value, plan: Place, w: Place) -> None:
            """The layers within vectors."""
            ring, lanes = self.ring.on(code, plan), self.ring.lanes
            size, slots = lanes**2, (lanes - 1) * ring.width * lanes
            abreast = ring.abreast if lanes <= 4 else 1
            for square in code.loop(n // size, step=abreast):
                starts = (
                    (square * size + k * size, square * slots + k * slots) for k in range(abreast)
                )
                xs = [
                    x
                    for i, j in starts
                    for x in self._square(ring, a.onward(i), w.onward(j), ordered)
                ]
                for k, x in enumerate(xs):
                    if ordered and self.forward:
                        ring.write(r.onward(square * size + k * lanes), x)
                    else:
                        ring.store(r.onward(square * size + k * lanes), x, self.forward)

        return leaves


class Transforms:
    """For sizes up to 2^adicity. One that is too short for the ring is done in one lane, or by
    `narrow`: the same arithmetic in fewer lanes."""

    def __init__(
        self,
        ring: Ring[Any],
        adicity: int,
        plans: Plans | None = None,
        narrow: "Transforms | None" = None,
    ) -> None:
        self.ring, self.plans = ring, plans or Plans(ring, adicity)
        self.narrow = narrow
        if not narrow and ring.lanes > 1:
            self.narrow = Transforms(ring.narrow(), adicity, self.plans)
        self._passes = {forward: _Passes(ring, forward) for forward in (True, False)}
        fitting = _SPAN_BYTES // size_in_bytes(ring.element)
        self._span = max(1 << fitting.bit_length() - 1, ring.shortest)

    def plan(self, code: Builder, plan: Place, n: Value, row: Place) -> None:
        if not self.narrow or self.narrow.plans is self.plans:
            code.call(self.plans.function, plan, n, row)
            return
        with code.when(wide := at_least(code, n, self.ring.shortest)):
            code.call(self.plans.function, plan, n, row)
        with code.when(wide ^ 1):
            self.narrow.plan(code, plan, n, row)

    def plan_size(self, code: Builder, n: Value) -> Index:
        own = self.plans.size(code, n)
        if not self.narrow or self.narrow.plans is self.plans:
            return own
        return greatest(code, own, self.narrow.plan_size(code, n))

    def _middle(
        self, code: Builder, r: Place, a: Place, n: Value, plan: Place, forward: bool, ordered: bool
    ) -> None:
        """All but the outer pass."""
        ring, passes = self.ring, self._passes[forward]
        blocks, leaves = self.plans.tables(code, plan, n, forward)
        lane_bits, span = ring.lanes.bit_length() - 1, least(code, n, self._span)
        count = code.apply("log2", n) - (lane_bits + 1) >> 1

        def finish(at: Value) -> None:
            if ring.lanes > 1 or (ordered and ring.lazy):
                start = at // ring.lanes * ((ring.lanes - 1) * ring.width)
                source = r if forward else a
                arguments = r.onward(at), source.onward(at), span, plan, leaves.onward(start)
                code.call(passes.leaves(ordered), *arguments)
            elif not forward:
                with code.when(code.same(r, a) ^ 1):
                    code.copy(r.onward(at), a.onward(at), span)

        for at in code.loop(n, step=span):
            if not forward:
                finish(at)
            for level in code.loop(count, downwards=forward):
                bits = 2 * level + (lane_bits + 2)
                size = power_of_two(code, bits)
                length = greatest(code, size, span)
                start = at if forward else at + span - length
                with code.when(code.apply("equal", start & size - 1, 0)):
                    arguments = r.onward(start), size, start >> bits, length >> bits, plan, blocks
                    code.call(passes.inner, *arguments)
            if forward:
                finish(at)

    def _outer(
        self, code: Builder, r: Place, a: Place, n: Value, plan: Place, forward: bool
    ) -> None:
        blocks, _ = self.plans.tables(code, plan, n, forward)
        odd = code.apply("log2", n // self.ring.lanes) & 1
        for radix, wanted in ((2, odd), (4, odd ^ 1)):
            with code.when(wanted):
                code.call(self._passes[forward].outer(radix), r, a, n, plan, blocks)

    @cache  # noqa: B019
    def function(self, forward: bool, ordered: bool = True) -> Function:
        @routine(self.ring.element, "r a n plan")
        def transform(code: Builder, r: Place, a: Place, n: Value, plan: Place) -> None:
            wide = at_least(code, n, self.ring.shortest)
            with code.when(wide ^ 1):
                if self.narrow:
                    code.call(self.narrow.function(forward, ordered), r, a, n, plan)
                else:
                    code.store(r[0], code.load(a[0]))
            with code.when(wide):
                if forward:
                    self._outer(code, r, a, n, plan, forward)
                self._middle(code, r, a, n, plan, forward, ordered)
                if not forward:
                    self._outer(code, r, r, n, plan, forward)

        return transform

    @cached_property
    def _pointwise(self) -> Function:
        @routine(self.ring.element, "r a n plan", self.ring.word)
        def pointwise(code: Builder, r: Place, a: Place, n: Value, plan: Place) -> None:
            ring, whole = self.ring.on(code, plan), n - n % self.ring.lanes
            for i in code.loop(whole, step=ring.lanes):
                x, y = (ring.load(each.onward(i), True) for each in (r, a))
                ring.store(r.onward(i), ring.product(x, y), False)
            if self.narrow:
                with code.when(n - whole):
                    code.call(self.narrow._pointwise, r, a, n, plan)

        return pointwise

    def convolve(self, code: Builder, x: Place, y: Place, n: Value, plan: Place) -> None:
        """x becomes the cyclic product of both, times the plan's factor over the ring's radix."""
        for each in (x, y):
            code.call(self.function(True, False), each, each, n, plan)
        code.call(self._pointwise, x, y, n, plan)
        code.call(self.function(False, False), x, x, n, plan)
