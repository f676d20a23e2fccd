"""A generator of a prime field's multiplicative group."""

from functools import cache
from itertools import count

TRIED_UP_TO = 2**20


@cache
def least_generator(p: int) -> tuple[int, bool]:
    """The least that is no q-th power for a factor q of p − 1 that trial division finds or leaves.

    Also whether those factors are all prime, as far as Fermat's test tells. If not, it fails to
    generate with a chance of about 1/q for each prime q in the last.
    """
    rest, factors = p - 1, []
    for q in (2, *range(3, TRIED_UP_TO, 2)):
        if q * q > rest:
            break
        if rest % q == 0:
            factors.append(q)
            while rest % q == 0:
                rest //= q
    whole = rest < TRIED_UP_TO**2 or all(pow(base, rest - 1, rest) == 1 for base in (2, 3, 5, 7))
    factors += [rest] * (rest > 1)
    return next(g for g in count(2) if all(pow(g, (p - 1) // q, p) != 1 for q in factors)), whole
