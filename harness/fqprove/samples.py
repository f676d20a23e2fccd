"""Operands within a bound: random ones, and those on which carries go wrong."""

import random

from fqprove.claim import Bound, Field, Layout
from fqprove.meanings import limits, number_of


def _edge(draw: random.Random, most: int) -> int:
    if draw.random() < 0.7:
        return draw.choice((0, 0, most, most, most, min(1, most), most - min(1, most)))
    power = 1 << draw.randrange(most.bit_length() + 1)
    return min(most, max(0, draw.choice((power, power - 1, most - power, draw.randint(0, most)))))


def scalar(draw: random.Random, most: int, edgy: bool) -> int:
    return _edge(draw, most) if edgy else draw.randint(0, most)


class Sampler:
    def __init__(
        self, field: Field, layout: Layout, bound: Bound, draw: random.Random | None = None
    ) -> None:
        self.field, self.layout, self.bound = field, layout, bound
        self.random = draw or random.Random(0)

    def _spread(self, number: int, most: list[int]) -> list[int]:
        limbs = []
        for weight, limit in zip(reversed(self.layout.weights), reversed(most), strict=True):
            limbs.append(min(limit, number >> weight))
            number -= limbs[-1] << weight
        return limbs[::-1]

    def limbs(self, magnitude: int, edgy: bool) -> list[int]:
        draw, order = self.random, self.field.order
        most, largest = limits(self.layout, self.bound, magnitude)
        if self.field.polynomial:
            ones, mask = (1 << self.layout.limb_bits) - 1, self.bound.number or -1
            limbs = [_edge(draw, ones) if edgy else draw.randint(0, ones) for _ in most]
            return [x & mask >> at for x, at in zip(limbs, self.layout.weights, strict=True)]
        if edgy and draw.random() < 0.3:
            near = draw.choice((0, largest, largest, order, 2 * order, order // 2))
            step = draw.choice((0, 0, 1, 2, draw.getrandbits(6), _edge(draw, largest)))
            return self._spread(min(largest, max(0, near + draw.choice((step, -step)))), most)
        limbs = [_edge(draw, each) if edgy else draw.randint(0, each) for each in most]
        if (number := number_of(self.layout, limbs)) > largest:
            return self._spread(number % (largest + 1), most)
        return limbs

    def element(self, magnitude: int, edgy: bool) -> list[list[list[int]]]:
        lanes, numbers = range(self.layout.lanes), range(self.field.degree)
        return [[self.limbs(magnitude, edgy) for _ in numbers] for _ in lanes]
