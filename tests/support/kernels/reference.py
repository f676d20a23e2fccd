"""Each kind of field in plain Python, with the operands that are awkward in it.

The arithmetic is that of the harness's oracle, which shares no code with the generator. No other
module of the rig imports the harness.

An *element* is in the oracle's working form. Its *number* is the integer that `to_bytes` writes.
`enter` and `leave` go between the two, and `element` also takes any integer that `from_bytes` does.
"""

import random
from functools import cache, cached_property, lru_cache

from fqbench.fields.binary_polynomials import is_irreducible, remainder
from fqbench.oracle.arithmetic import PrimeArithmetic
from fqbench.oracle.binary import BinaryArithmetic
from fqbench.oracle.extension import ExtensionArithmetic
from fqbench.oracle.tower import TowerArithmetic
from fqgen.request import Binary, Extension, Prime, Tower
from support.kernels.primes import awkward

__all__ = ["is_irreducible", "reference"]


class Reference:
    """A kind of field adds the oracle's operations and `operands(top, word_bits, rng, count)`:
    numbers up to `top`, first the edges and then some `count` seeded ones."""

    def __init__(self, p, degree):
        self.p, self.degree, self.order = p, degree, p**degree
        self.size = ((self.order - 1).bit_length() + 7) // 8
        # A field's variants meet the same operands.
        self.inv, self.power = cache(self.inv), cache(self.power)

    def element(self, number):
        return self.enter(number % self.order)

    def small(self, k):
        """What `mul_small` multiplies by."""
        return self.enter(k % self.p)

    def legendre(self, a):
        return {0: 0, 1: 1}.get(self.power(a, self.order // 2), -1)

    @cached_property
    def non_square(self):
        """Its number, in odd characteristic."""
        rng = random.Random(self.order)
        numbers = iter(lambda: rng.randrange(self.order), None)
        return next(n for n in numbers if self.legendre(self.enter(n)) < 0)


class PrimeReference(Reference, PrimeArithmetic):
    def __init__(self, field):
        PrimeArithmetic.__init__(self, field.p)
        Reference.__init__(self, field.p, 1)

    def operands(self, top, word_bits, rng, count):
        return awkward(top, self.p, word_bits, rng, count)


class BinaryReference(Reference, BinaryArithmetic):
    def __init__(self, field):
        BinaryArithmetic.__init__(self, field.polynomial)
        Reference.__init__(self, 2, field.polynomial.bit_length() - 1)
        self.polynomial = field.polynomial
        self.frobenius_amounts = (0, 1, self.degree + 2)

    def element(self, number):
        return self.enter(remainder(number, self.polynomial))

    small = element

    @cached_property
    def least_of_trace_one(self):
        return next(filter(self.trace, (self.enter(1 << i) for i in range(self.degree))))

    def operands(self, top, word_bits, rng, count):
        n, ones = self.degree, self.order - 1
        edges = [0, 1, 2, ones, 1 << n - 1, ones // 3, self.polynomial & ones, ones >> n // 2, top]
        return edges + [rng.getrandbits(n) for _ in range(count)]


class VectorReference(Reference):
    def __init__(self, p, m):
        Reference.__init__(self, p, m)
        self.frobenius_amounts = range(m + 2) if m <= 32 else (0, 1, 5, m)
        self.coefficient_size = (p.bit_length() + 63) // 64 * 8

    def constant_term(self, a):
        return self.enter(self.leave(a) % self.p)

    def coefficient_bytes(self, a, padding=b"\0"):
        number, used = self.leave(a), (self.p.bit_length() + 7) // 8
        digits = (number // self.p**i % self.p for i in range(self.degree))
        return b"".join(
            c.to_bytes(used, "little").ljust(self.coefficient_size, padding) for c in digits
        )

    def from_coefficient_bytes(self, data):
        used = (self.p.bit_length() + 7) // 8
        parts = (data[i : i + used] for i in range(0, len(data), self.coefficient_size))
        return self.enter(self._number(int.from_bytes(part, "little") for part in parts))

    def _number(self, coefficients):
        return sum(c * self.p**i for i, c in enumerate(coefficients))

    def operands(self, top, word_bits, rng, count):
        p, m = self.p, self.degree
        # Coefficients that are held as p − 1 fill every column to its bound, and ones held as 1 do
        # so for the terms that are negated.
        held = [s * pow(2, -bits, p) % p for bits in (0, 32, 64) for s in (1, -1)]
        edges = [0, 1, p ** (m - 1), self.order, top, *(self._number([c] * m) for c in held)]
        edges.append(self._number(rng.choice([0, *held]) for _ in range(m)))
        return edges + [rng.randrange(self.order) for _ in range(count)]


class ExtensionReference(VectorReference, ExtensionArithmetic):
    def __init__(self, field):
        ExtensionArithmetic.__init__(self, field.p, tuple(-w % field.p for w in field.tails[0]))
        VectorReference.__init__(self, field.p, field.degree)
        self.generator = self.enter(field.p)


class TowerReference(VectorReference, TowerArithmetic):
    def __init__(self, field):
        levels = ()
        for tail in field.tails:
            below = TowerArithmetic(field.p, levels)
            levels += (tuple(map(below.neg, tail)),)
        TowerArithmetic.__init__(self, field.p, levels)
        VectorReference.__init__(self, field.p, field.degree)
        self.generator = below.order


KINDS = {Prime: PrimeReference, Binary: BinaryReference, Extension: ExtensionReference}


@lru_cache(64)
def reference(field):
    if isinstance(field, Tower):
        return (TowerReference if len(field.tails) > 1 else ExtensionReference)(field)
    return KINDS[type(field)](field)
