"""Seeded towers, and their arithmetic straight from the definition."""

import random

from fqbench.fields.factoring import Polynomials
from fqbench.fields.model import PrimeField, TowerField, digits, from_digits
from fqbench.fields.reader import parse_field
from fqbench.fields.tower_ring import TowerRing


def seeded_field(p, degrees, seed=0):
    """Every step's polynomial is dense and random. One step gives an extension field."""
    rng, levels = random.Random(f"{p} {degrees} {seed}"), ()
    for degree in degrees:
        ring = TowerRing(p, levels)
        while True:
            lower = tuple(rng.randrange(ring.order) for _ in range(degree))
            if not Polynomials(ring, p, ring.degree).find_factor([*lower, 1]):
                break
        levels += (lower,)
    return parse_field(TowerField(PrimeField(p), levels).canonical)


def plain_sum(p, a, b, sign=1):
    if not (a or b):
        return 0
    return (a + sign * b) % p + p * plain_sum(p, a // p, b // p, sign)


def plain_product(p, levels, a, b):
    if not levels:
        return a * b % p
    *lower, top = levels
    q, d = p, len(top)
    for level in lower:
        q **= len(level)
    c = [0] * (2 * d - 1)
    for i, x in enumerate(digits(a, q, d)):
        for j, y in enumerate(digits(b, q, d)):
            c[i + j] = plain_sum(p, c[i + j], plain_product(p, lower, x, y))
    while len(c) > d:
        high = c.pop()
        for i, each in enumerate(top, len(c) - d):
            c[i] = plain_sum(p, c[i], plain_product(p, lower, high, each), -1)
    return from_digits(c, q)
