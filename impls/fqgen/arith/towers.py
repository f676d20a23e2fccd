"""Constants of a tower of extensions, as tuples of their coordinates over GF(p) or the integers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import TypeAlias

Coordinates: TypeAlias = tuple[int, ...]


@dataclass(frozen=True)
class Constants:
    """`tails` has, from the bottom, the w_i of t^m = Σ w_i·t^i, as integers of the field below.

    If `lifted`, nothing is reduced: the w_i count with their coordinates nearest to 0.
    """

    p: int
    tails: tuple[tuple[int, ...], ...] = ()
    lifted: bool = False

    @cached_property
    def degree(self) -> int:
        return prod(map(len, self.tails))

    @cached_property
    def below(self) -> "Constants":
        return Constants(self.p, self.tails[:-1], self.lifted)

    def coordinates(self, value: int) -> Coordinates:
        found, p = [], self.p
        for _ in range(self.degree):
            value, digit = divmod(value, p)
            found.append(digit - p * (self.lifted and 2 * digit > p))
        return tuple(found)

    def integer(self, x: Coordinates) -> int:
        return sum(digit % self.p * self.p**i for i, digit in enumerate(x))

    def unit(self, index: int) -> Coordinates:
        return tuple(int(i == index) for i in range(self.degree))

    def _settled(self, x: Sequence[int]) -> Coordinates:
        return tuple(x) if self.lifted else tuple(each % self.p for each in x)

    @cached_property
    def _tail(self) -> list[tuple[int, Coordinates]]:
        return [(i, self.below.coordinates(w)) for i, w in enumerate(self.tails[-1]) if w]

    def mul(self, x: Coordinates, y: Coordinates) -> Coordinates:
        if not self.tails:
            return self._settled([x[0] * y[0]])
        below, degree = self.below, len(self.tails[-1])
        size = below.degree
        total = [0] * (size * (2 * degree - 1))

        def parts(z: Coordinates) -> list[tuple[int, Coordinates]]:
            return [(i, part) for i in range(degree) if any(part := z[i * size : i * size + size])]

        def add(at: int, u: Coordinates, others: Sequence[tuple[int, Coordinates]]) -> None:
            for j, v in others:
                if size == 1:
                    total[at + j] += u[0] * v[0]
                else:
                    for k, each in enumerate(below.mul(u, v), (at + j) * size):
                        total[k] += each

        factors = parts(y)
        for i, u in parts(x):
            add(i, u, factors)
        for i in reversed(range(degree - 1)):
            add(i, self._settled(total[(i + degree) * size : (i + degree + 1) * size]), self._tail)
        return self._settled(total[: self.degree])

    def power(self, x: Coordinates, exponent: int) -> Coordinates:
        result = self.unit(0)
        for digit in f"{exponent:b}":
            result = self.mul(result, result)
            result = self.mul(result, x) if digit == "1" else result
        return result

    @cached_property
    def _frobenius(self) -> list[Coordinates]:
        if not self.tails:
            return [(1,)]
        size = self.below.degree
        lower = [(*image, *[0] * (self.degree - size)) for image in self.below._frobenius]
        step, found = self.power(self.unit(size), self.p), list(lower)
        while len(found) < self.degree:
            found.append(self.mul(found[-size], step))
        return found

    def frobenius(self, k: int) -> list[Coordinates]:
        """The image of each unit under x → x^(p^k), for k of 1 or more."""
        images = once = self._frobenius
        for _ in range(k - 1):
            images = [
                self._settled(
                    [
                        sum(c * row[j] for c, row in zip(x, once, strict=True))
                        for j in range(self.degree)
                    ]
                )
                for x in images
            ]
        return images
