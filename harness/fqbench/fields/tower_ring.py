"""Arithmetic in a tower, on the elements' own integers.

A product is one product of integers, by Kronecker substitution in every variable at once. Each
monomial of that product then stands for a fixed element, so reducing is a linear map.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

from fqbench.fields.model import digits, from_digits


class TowerRing:
    """`levels` is as in TowerField. With none, this is GF(p)."""

    def __init__(self, p: int, levels: Sequence[Sequence[int]]) -> None:
        self._p = p
        self.degree: int = 1
        self._places, self._monomials = [0], [1]  # Each digit's slot; each slot's element.
        if levels:
            self._below, self._modulus = TowerRing(p, levels[:-1]), levels[-1]
            self._extend(self._below, len(self._modulus))
        self.order: int = p**self.degree
        # A slot holds a sum of products of two digits: at most one for each monomial.
        self._size = (len(self._monomials) * p * p).bit_length() // 8 + 1
        self._images = list(map(self._packed, self._monomials))

    def _extend(self, below: "TowerRing", d: int) -> None:
        q, stride = below.order, len(below._monomials)
        self.degree = below.degree * d
        self._places = [k * stride + place for k in range(d) for place in below._places]
        self._monomials = [each * q**k for k in range(d) for each in below._monomials]
        for _ in range((d - 1) * stride):  # t times the monomial one stride back.
            *lower, top = digits(self._monomials[-stride], q, d)
            pairs = zip((0, *lower), self._modulus, strict=True)
            self._monomials.append(
                from_digits([below.sub(x, below.mul(top, c)) for x, c in pairs], q)
            )

    def _digits(self, a: int) -> list[int]:
        return digits(a, self._p, self.degree)

    def _packed(self, a: int, places: Iterable[int] = ()) -> int:
        pairs = zip(self._digits(a), places or range(self.degree), strict=True)
        return sum(c << 8 * self._size * place for c, place in pairs if c)

    def _slots(self, packed: int, count: int) -> list[int]:
        size, p = self._size, self._p
        data = packed.to_bytes(size * count, "little")
        starts = range(0, len(data), size)
        return [int.from_bytes(data[at : at + size], "little") % p for at in starts]

    def _combination(self, weights: Sequence[int], images: Sequence[int]) -> int:
        total = sum(c * image for c, image in zip(weights, images, strict=True) if c)
        return from_digits(self._slots(total, self.degree), self._p)

    def enter(self, element: int) -> int:
        return element

    def add(self, a: int, b: int) -> int:
        pairs = zip(self._digits(a), self._digits(b), strict=True)
        return from_digits([(x + y) % self._p for x, y in pairs], self._p)

    def sub(self, a: int, b: int) -> int:
        pairs = zip(self._digits(a), self._digits(b), strict=True)
        return from_digits([(x - y) % self._p for x, y in pairs], self._p)

    def mul(self, a: int, b: int) -> int:
        if (least := min(a, b)) < self._p:
            return from_digits([c * least % self._p for c in self._digits(max(a, b))], self._p)
        product = self._packed(a, self._places) * self._packed(b, self._places)
        return self._combination(self._slots(product, len(self._images)), self._images)

    def power(self, a: int, exponent: int) -> int:
        result = 1
        for bit in f"{exponent:b}":
            result = self.mul(result, result)
            if bit == "1":
                result = self.mul(result, a)
        return result

    def inv(self, a: int) -> int:
        """Euclid over the field below, keeping r = s·a and u = v·a modulo the top polynomial."""
        if not a:
            raise ZeroDivisionError
        if a < self._p:
            return pow(a, -1, self._p)
        below, q, d = self._below, self._below.order, len(self._modulus)

        def less(xs: list[int], factor: int, ys: list[int]) -> list[int]:
            return [below.sub(x, below.mul(factor, y)) for x, y in zip(xs, ys, strict=False)]

        r, s, u, v = [*self._modulus, 1], [0] * d, digits(a, q, d), digits(1, q, d)
        while True:
            while not u[-1]:
                u.pop()
            scale = below.inv(u[-1])
            if len(u) == 1:
                return from_digits([below.mul(c, scale) for c in v], q)
            while (shift := len(r) - len(u)) >= 0:
                factor = below.mul(r.pop(), scale)
                r[shift:], s[shift:] = less(r[shift:], factor, u), less(s[shift:], factor, v)
            r, s, u, v = u, v, r, s

    @cached_property
    def _conjugates(self) -> list[int]:
        """The p-th power of each digit's element, packed."""
        below, powers = self._below, [1]
        image = self.power(below.order, self._p)
        for _ in self._modulus[1:]:
            powers.append(self.mul(powers[-1], image))
        lower = [below.frobenius(self._p**i, 1) for i in range(below.degree)]
        return [self._packed(self.mul(each, power)) for power in powers for each in lower]

    def frobenius(self, a: int, amount: int) -> int:
        """a^(p^amount). The map is linear over GF(p)."""
        for _ in range(amount % self.degree):
            a = self._combination(self._digits(a), self._conjugates)
        return a
