"""Primality, and a quick search for a factor to show."""

import itertools
import math
from functools import cache

SMALL_PRIMES = tuple(n for n in range(2, 1000) if all(n % d for d in range(2, math.isqrt(n) + 1)))


@cache
def is_prime(n: int) -> bool:
    """The Baillie–PSW test: exact below 2^64, and no composite is known to pass it."""
    if n < 2:
        return False
    for prime in SMALL_PRIMES:
        if n % prime == 0:
            return n == prime
    return math.isqrt(n) ** 2 != n and _passes_miller_rabin(n) and _passes_lucas(n)


def _odd_part(n: int) -> tuple[int, int]:
    twos = (n & -n).bit_length() - 1
    return n >> twos, twos


def _passes_miller_rabin(n: int) -> bool:
    odd, twos = _odd_part(n - 1)
    x = pow(2, odd, n)
    if x == 1:
        return True
    for _ in range(twos):
        if x == n - 1:
            return True
        x = x * x % n
    return False


def _jacobi(a: int, n: int) -> int:
    sign = 1
    while a := a % n:
        a, twos = _odd_part(a)
        if (twos % 2 == 1 and n % 8 in (3, 5)) != (a % 4 == n % 4 == 3):
            sign = -sign
        a, n = n, a
    return sign if n == 1 else 0


def _passes_lucas(n: int) -> bool:
    """The extra strong test, with Q = 1 and the least P for which P² − 4 is no square mod n."""
    p = next(p for p in itertools.count(3) if _jacobi(p * p - 4, n) == -1)
    odd, twos = _odd_part(n + 1)
    v, following = 2, p  # V(k) and V(k+1).
    for bit in f"{odd:b}":
        middle = (v * following - p) % n
        v, following = (middle, (following**2 - 2) % n) if bit == "1" else ((v * v - 2) % n, middle)
    if v in (2, n - 2) and (2 * following - p * v) % n == 0:  # D·U(k) = 2V(k+1) − P·V(k).
        return True
    for _ in range(twos - 1):
        if v == 0:
            return True
        v = (v * v - 2) % n
    return False


def find_factor(n: int) -> int | None:
    """A proper factor of a composite, if trial division or a short run of Pollard's rho has one."""
    for prime in SMALL_PRIMES:
        if n % prime == 0:
            return prime
    if (root := math.isqrt(n)) ** 2 == n:
        return root
    steps = 400_000 // (8 + (n.bit_length() // 64) ** 2)  # About a tenth of a second.
    for constant in (1, 3):
        slow = fast = 2
        for _ in range(steps):
            slow = (slow * slow + constant) % n
            fast = (((fast * fast + constant) % n) ** 2 + constant) % n
            if (divisor := math.gcd(slow - fast, n)) == n:
                break
            if divisor > 1:
                return divisor
        else:
            break
    return None


def prime_divisors(n: int) -> list[int]:
    """Of a small number, such as a degree."""
    return [d for d in range(2, n + 1) if n % d == 0 and is_prime(d)]
