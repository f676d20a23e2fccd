"""Irreducibility over GF(p), p odd. A polynomial is a list, constant first, with no zero on top."""

import itertools
import random
from functools import cache
from typing import TypeAlias

from fqbench.fields.primes import prime_divisors

Polynomial: TypeAlias = list[int]


def trimmed(a: Polynomial) -> Polynomial:
    while a and not a[-1]:
        a.pop()
    return a


def add(a: Polynomial, b: Polynomial, p: int, sign: int = 1) -> Polynomial:
    return trimmed([(x + sign * y) % p for x, y in itertools.zip_longest(a, b, fillvalue=0)])


def multiply(a: Polynomial, b: Polynomial, p: int) -> Polynomial:
    """By Kronecker substitution: one product of integers whose slots cannot overflow."""
    size = (min(len(a), len(b)) * p * p + p).bit_length() // 8 + 1
    x, y = (
        int.from_bytes(b"".join(c.to_bytes(size, "little") for c in each), "little")
        for each in (a, b)
    )
    data = (x * y).to_bytes(size * (len(a) + len(b)), "little")
    slots = (data[start : start + size] for start in range(0, len(data), size))
    return trimmed([int.from_bytes(slot, "little") % p for slot in slots])


def monic(a: Polynomial, p: int) -> Polynomial:
    scale = pow(a[-1], -1, p)
    return [c * scale % p for c in a]


def remainder(a: Polynomial, f: Polynomial, p: int) -> Polynomial:
    """Modulo a monic f."""
    a, m = list(a), len(f) - 1
    tail = [(i, c) for i, c in enumerate(f[:m]) if c]
    while len(a) > m:
        if top := a.pop() % p:
            shift = len(a) - m
            for i, c in tail:
                a[shift + i] -= top * c
    return trimmed([c % p for c in a])


def gcd(f: Polynomial, a: Polynomial, p: int) -> Polynomial:
    while a:
        a = monic(a, p)
        f, a = a, remainder(f, a, p)
    return f


def power(a: Polynomial, exponent: int, f: Polynomial, p: int) -> Polynomial:
    result = a
    for bit in f"{exponent:b}"[1:]:
        result = remainder(multiply(result, result, p), f, p)
        if bit == "1":
            result = remainder(multiply(result, a, p), f, p)
    return result


def _smallest_factors(f: Polynomial, p: int) -> tuple[Polynomial, int] | None:
    """Ben-Or: the product of f's irreducible factors of the least degree d, and d."""
    last, frobenius, product = (len(f) - 1) // 2, [0, 1], [1]
    untested: dict[int, Polynomial] = {}  # t^(p^d) − t, by d.
    for d in range(1, last + 1):
        frobenius = power(frobenius, p, f, p)
        untested[d] = add(frobenius, [0, 1], p, -1)
        product = remainder(multiply(product, untested[d], p), f, p)
        if len(untested) ** 2 >= d or d == last:  # A gcd costs many products, so one serves √d.
            if len(shared := gcd(f, product, p)) > 1:
                parts = ((gcd(shared, each, p), degree) for degree, each in untested.items())
                return next(part for part in parts if len(part[0]) > 1)
            untested, product = {}, [1]
    return None


def find_factor(f: Polynomial, p: int) -> Polynomial | None:
    """An irreducible proper factor of a monic f, or None if f is irreducible."""
    m = len(f) - 1
    if not any(f[1:m]) and _is_irreducible_binomial(p, m, -f[0] % p):
        return None
    if (found := _smallest_factors(f, p)) is None:
        return None
    g, d = found
    rng = random.Random(0)
    while len(g) - 1 > d:  # Cantor and Zassenhaus.
        a = trimmed([rng.randrange(p) for _ in g[1:]])
        part = gcd(g, add(power(a, (p**d - 1) // 2, g, p), [1], p, -1), p)
        if len(part) > 1:
            g = part
    return g


def has_binomial(p: int, m: int) -> bool:
    return all(p % q == 1 for q in prime_divisors(m)) and (m % 4 != 0 or p % 4 == 1)


def _is_irreducible_binomial(p: int, m: int, w: int) -> bool:
    """Exactly if w is no q-th power for any prime q in m, and 4 | m implies 4 | p − 1."""
    return has_binomial(p, m) and all(pow(w, (p - 1) // q, p) > 1 for q in prime_divisors(m))


@cache
def default_modulus(p: int, m: int) -> tuple[int, ...]:
    """The m lower coefficients of t^m − w with the least w.

    Where no binomial is irreducible: of the irreducible polynomials whose largest coefficient is
    least, the first in the order of their integers.
    """
    if has_binomial(p, m):
        w = next(w for w in range(2, p) if _is_irreducible_binomial(p, m, w))
        return (p - w, *[0] * (m - 1))
    for height in range(1, p):
        for digits in itertools.product(range(height + 1), repeat=m):
            lower = digits[::-1]
            if lower[0] and height in lower and _smallest_factors([*lower, 1], p) is None:
                return lower
    raise AssertionError("every degree has an irreducible polynomial")


@cache
def sparse_modulus(p: int, m: int) -> tuple[int, ...]:
    """The m lower coefficients of an irreducible polynomial with few terms, and small ones."""
    if has_binomial(p, m):
        return default_modulus(p, m)
    small = dict.fromkeys(sign * c % p for c in range(1, min(p, 100)) for sign in (1, -1))
    for terms in range(1, m):
        for *middle, constant in itertools.product(small, repeat=terms + 1):
            for places in itertools.combinations(range(1, m), terms):
                known = dict(zip(places, middle, strict=True))
                lower = (constant, *(known.get(i, 0) for i in range(1, m)))
                if _smallest_factors([*lower, 1], p) is None:
                    return lower
    raise AssertionError("every degree has an irreducible polynomial")
