"""The plan of a transform: the head of its modulus's row, and the twiddles of each direction.

The first table has the inverse's scale, and then W[k] for whole blocks. The second has, for each
square of lanes, the strips of its layers in turn.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from fqgen.arrays.moduli import HEAD
from fqgen.arrays.rings.ring import Ring
from fqgen.arrays.routines import Pointer, Room, at_least, least, power_of_two, routine, words_for
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.places import Place
from fqgen.ir.types import U64
from fqgen.ir.values import Index, Value

_RUN = 16  # Powers are found so many at a time, each from an earlier one.


class Plans:
    def __init__(self, ring: Ring[Any], adicity: int) -> None:
        self.ring, self.adicity = ring, adicity

    def _slots(self, n: Value) -> tuple[Index, Index]:
        lanes, width = self.ring.lanes, self.ring.width
        return (n // (2 * lanes) + self.ring.shortest + 1) * width, n // lanes * (
            (lanes - 1) * width
        )

    def size(self, code: Builder, n: Value) -> Index:
        tables = sum(words_for(self.ring.slot, count) for count in self._slots(n))
        return 2 * tables + words_for(U64, HEAD)

    def tables(self, code: Builder, plan: Place, n: Value, forward: bool) -> tuple[Place, Place]:
        room = Room(plan)
        room.take(U64, HEAD)
        found = [room.take(self.ring.slot, count) for count in self._slots(n) * (2 - forward)]
        return found[-2], found[-1]

    @cached_property
    def _powers(self) -> Function:
        @routine(self.ring.power, "r a first count m")
        def powers(code: Builder, r: Place, a: Place, first: Value, count: Value, m: Place) -> None:
            """r[i] = W[first + i], from the roots in a. count, a power of 2, divides first."""
            ring = self.ring.narrow().on(code, m)
            ring.set_power(r[0], "one")
            for bit in code.loop(code.apply("log2", first) + 1):
                with code.when(first >> bit & 1):
                    ring.multiply_powers(r[0], r[0], a[bit])
            for i in code.loop(count, 1):
                bit = code.apply("log2", i)
                ring.multiply_powers(r[i], r[i - power_of_two(code, bit)], a[bit])

        return powers

    def _fill(
        self,
        ring: Ring[Any],
        roots: Place,
        count: Value,
        m: Place,
        put: Callable[[Value, Place], None],
    ) -> None:
        code = ring.code
        run, found = least(code, count, _RUN), code.local("run", ring.power, _RUN)
        for first in code.loop(count, step=run):
            code.call(self._powers, found, roots, first, run, m)
            for i in code.loop(run):
                put(first + i, found[i])

    @cached_property
    def _direction(self) -> Function:
        lanes, width = self.ring.lanes, self.ring.width
        slots: Pointer = self.ring.slot, "both"

        @routine(self.ring.power, "blocks leaves r n m", blocks=slots, leaves=slots)
        def twiddles(
            code: Builder, blocks: Place, leaves: Place, r: Place, n: Value, m: Place
        ) -> None:
            """Both tables, from the root in r, which it overwrites."""
            ring = self.ring.narrow().on(code, m)
            roots = code.local("roots", ring.power, self.adicity)
            code.clear(roots)
            for bit in code.loop(self.adicity - 1, downwards=True):
                code.store(roots[bit], code.load(r[0]))
                ring.multiply_powers(r[0], r[0], r[0])
            wide = at_least(code, n, self.ring.shortest)
            self._fill(
                ring,
                roots,
                (n >> 1) >> wide * (lanes.bit_length() - 1),
                m,
                lambda k, power: ring.put_twiddle(blocks.onward((k + 1) * width), 1, power),
            )
            for layer in code.loop(wide * (lanes.bit_length() - 1)):
                parts = power_of_two(code, layer)

                def put(i: Value, power: Place, layer: Value = layer, parts: Value = parts) -> None:
                    k = i >> layer
                    strip = k // lanes * (lanes - 1) + parts - 1 + (i & parts - 1)
                    ring.put_twiddle(
                        leaves.onward(strip * (width * lanes) + k % lanes), lanes, power
                    )

                self._fill(ring, roots, n // lanes << layer, m, put)

        return twiddles

    @cached_property
    def function(self) -> Function:
        @routine(self.ring.element, "new_plan n m")
        def make_plan(code: Builder, plan: Place, n: Value, m: Place) -> None:
            ring, powers = self.ring.narrow().on(code, m), code.local("x", self.ring.power, 2)
            code.copy(plan, m, HEAD)
            for forward in (True, False):
                blocks, leaves = self.tables(code, plan, n, forward)
                ring.set_power(powers[0], "root" if forward else "coroot")
                code.call(self._direction, blocks, leaves, powers, n, m)
            ring.set_power(powers[0], "factor")
            ring.set_power(powers[1], "half")
            for _ in code.loop(code.apply("log2", n)):
                ring.multiply_powers(powers[0], powers[0], powers[1])
            ring.put_twiddle(blocks, 1, powers[0])

        return make_plan
