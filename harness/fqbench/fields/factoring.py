"""Polynomials over any finite field, and their factors.

A polynomial is a list of elements, constant first, with no zero on top.
"""

import itertools
import random
from collections.abc import Iterator
from typing import Protocol

from fqbench.fields.polynomials import Polynomial, trimmed


class Coefficients(Protocol):
    """A field's arithmetic, in a form where 0 is 0 and 1 is 1."""

    def add(self, a: int, b: int) -> int: ...
    def sub(self, a: int, b: int) -> int: ...
    def mul(self, a: int, b: int) -> int: ...
    def inv(self, a: int) -> int: ...
    def frobenius(self, a: int, amount: int) -> int: ...
    def enter(self, element: int) -> int: ...


class Polynomials:
    """Over a field of p^degree elements."""

    def __init__(self, field: Coefficients, p: int, degree: int) -> None:
        self._field, self._p, self._degree = field, p, degree

    def _accumulate(self, total: Polynomial, a: Polynomial, factor: int, shift: int = 0) -> None:
        add, mul = self._field.add, self._field.mul
        total += [0] * (shift + len(a) - len(total))
        for i, c in enumerate(a if factor else (), shift):
            if c:
                total[i] = add(total[i], factor if c == 1 else mul(c, factor))

    def add(self, a: Polynomial, b: Polynomial) -> Polynomial:
        return trimmed([self._field.add(*x) for x in itertools.zip_longest(a, b, fillvalue=0)])

    def sub(self, a: Polynomial, b: Polynomial) -> Polynomial:
        return trimmed([self._field.sub(*x) for x in itertools.zip_longest(a, b, fillvalue=0)])

    def multiply(self, a: Polynomial, b: Polynomial) -> Polynomial:
        total: Polynomial = []
        for shift, factor in enumerate(b):
            self._accumulate(total, a, factor, shift)
        return trimmed(total)

    def monic(self, a: Polynomial) -> Polynomial:
        return self.multiply(a, [self._field.inv(a[-1])])

    def remainder(self, a: Polynomial, f: Polynomial) -> Polynomial:
        """Modulo a monic f."""
        a, tail = list(a), f[:-1]
        while len(a) > len(tail):
            top = a.pop()
            self._accumulate(a, tail, self._field.sub(0, top), len(a) - len(tail))
        return trimmed(a)

    def _gcd(self, f: Polynomial, a: Polynomial) -> Polynomial:
        while a:
            a = self.monic(a)
            f, a = a, self.remainder(f, a)
        return f

    def _power(self, a: Polynomial, exponent: int, f: Polynomial) -> Polynomial:
        result = a
        for bit in f"{exponent:b}"[1:]:
            result = self.remainder(self.multiply(result, result), f)
            if bit == "1":
                result = self.remainder(self.multiply(result, a), f)
        return result

    def _conjugates(self, f: Polynomial) -> Iterator[Polynomial]:
        """t, t^p, t^(p²), ... modulo f."""
        conjugate, powers = [0, 1], [[1]]
        image = self._power(conjugate, self._p, f)
        for _ in f[2:]:
            powers.append(self.remainder(self.multiply(powers[-1], image), f))
        while True:
            yield conjugate
            total: Polynomial = []
            for c, power in zip(conjugate, powers, strict=False):
                self._accumulate(total, power, c if c < 2 else self._field.frobenius(c, 1))
            conjugate = trimmed(total)

    def find_factor(self, f: Polynomial) -> Polynomial | None:
        """An irreducible proper factor of a monic f, or None if f is irreducible. By Ben-Or."""
        powers = itertools.islice(self._conjugates(f), self._degree, None, self._degree)
        for d, power in zip(range(1, (len(f) + 1) // 2), powers, strict=False):
            if len(shared := self._gcd(f, self.sub(power, [0, 1]))) > 1:
                return self.split(shared, d)
        return None

    def split(self, f: Polynomial, d: int) -> Polynomial:
        """One factor of a product of distinct irreducible polynomials of degree d.

        The trace of a random element to GF(p) is a constant modulo each factor, and a gcd parts
        the factors by whether that constant is a square. With d = 1, multiples of t suffice.
        """
        rng, p, field, count = random.Random(0), self._p, self._field, self._degree * d
        conjugates = list(itertools.islice(self._conjugates(f), count)) if len(f) > d + 1 else []
        factor, powers = f, conjugates
        for attempt in itertools.count():
            if len(factor) == d + 1:
                break
            if d > 1:  # The traces of the multiples of t, ..., t^(2d−1) tell any two apart.
                exponent = attempt % (2 * d - 1) + 1
                powers = [self._power(each, exponent, factor) for each in conjugates]
            scale, trace = (
                field.enter(rng.randrange(p**self._degree)),
                [field.enter(rng.randrange(p))],
            )
            for power in powers:
                self._accumulate(trace, power, scale)
                scale = field.frobenius(scale, 1)
            test = self.remainder(trace, factor)
            if p > 2:
                test = self.sub(self._power(test, p // 2, factor), [1])
            if len(part := self._gcd(factor, test)) > 1:
                factor = part
        return factor
