"""Irreducibility over GF(2). Bit i of an integer is the coefficient of x^i."""

import random
from collections.abc import Callable, Iterator
from functools import cache

from fqbench.fields.primes import prime_divisors

_X = 0b10
_SIEVE_DEGREE = 12  # Most reducible polynomials have a factor this small.


def remainder(a: int, f: int) -> int:
    size = f.bit_length()
    while (shift := a.bit_length() - size) >= 0:
        a ^= f << shift
    return a


def gcd(a: int, b: int) -> int:
    while b:
        a, b = b, remainder(a, b)
    return a


def exponents(f: int) -> list[int]:
    return [i for i, bit in enumerate(reversed(f"{f:b}")) if bit == "1"]


def _squarer(f: int) -> Callable[[int], int]:
    """Squaring modulo f. Reading binary digits in base 4 spreads them, which is the square."""
    *tail, n = exponents(f)
    low = (1 << n) - 1

    def by_folding(a: int) -> int:
        a = int(f"{a:b}", 4)
        while high := a >> n:
            a &= low
            for exponent in tail:
                a ^= high << exponent
        return a

    if len(tail) * n // (n - max(tail, default=0)) < n // 8 + 16:
        return by_folding

    # A square is linear in a, so a dense modulus gets a table of x^(2i).
    squares = [1]
    for _ in range(n - 1):
        squares.append(remainder(squares[-1] << 2, f))

    def by_table(a: int) -> int:
        result = 0
        for i in exponents(a):
            result ^= squares[i]
        return result

    return by_table


def _shared_factor(f: int) -> tuple[int, int] | None:
    """(g, d), where g > 1 is the part of f that divides x^(2^d) − x, for some d < deg f.

    It looks at small d and at those of Rabin's test. (f, 0) stands for a reducible f whose factors
    all escaped them, and None for an irreducible one.
    """
    n, square, power = f.bit_length() - 1, _squarer(f), _X
    checkpoints = {n // q for q in prime_divisors(n)}
    for d in range(1, n):
        power = square(power)
        if (d <= _SIEVE_DEGREE or d in checkpoints) and (g := gcd(f, power ^ _X)) > 1:
            return g, d
    return None if square(power) == _X else (f, 0)


@cache
def is_irreducible(f: int) -> bool:
    return _shared_factor(f) is None


def find_factor(f: int) -> int | None:
    """An irreducible factor of a reducible f, of the least degree, unless that would take long."""
    n, square, power = f.bit_length() - 1, _squarer(f), _X
    for d in range(1, min(n // 2, 2_000_000 // n) + 1):
        power = square(power)
        if (g := gcd(f, power ^ _X)) > 1:
            return _split(g, d)
    return None


def _split(g: int, d: int) -> int:
    """One factor of a product of distinct irreducibles of degree d. Traces are 0 or 1 in each."""
    rng = random.Random(0)
    while g.bit_length() - 1 > d:
        square, trace = _squarer(g), 0
        a = rng.getrandbits(g.bit_length() - 1)
        for _ in range(d):
            trace, a = trace ^ a, square(a)
        if 1 < (part := gcd(g, trace)) != g:
            g = part
    return g


def _sparse_polynomials(n: int) -> Iterator[int]:
    ends = 1 << n | 1
    if n % 8:  # Swan: no trinomial of degree 8k is irreducible.
        yield from (ends | 1 << k for k in range(1, n // 2 + 1))
    for a in range(3, n):
        for b in range(2, a):
            yield from (ends | 1 << a | 1 << b | 1 << c for c in range(1, b))


@cache
def lowest_weight_polynomial(n: int) -> int:
    """x^n + x^k + 1 with the least k; else x^n + x^a + x^b + x^c + 1 with the least a, b, c."""
    return next(f for f in _sparse_polynomials(n) if _shared_factor(f) is None)
