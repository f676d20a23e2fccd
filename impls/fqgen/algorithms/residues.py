"""The roots of unity whose order is a power of 2, in a field of odd characteristic."""

from dataclasses import dataclass
from functools import cache
from itertools import count

from fqgen.arith.towers import Constants


@dataclass(frozen=True)
class TwoPart:
    """The group's order is odd·2^adicity, and `root` is the least non-square to the power `odd`."""

    odd: int
    adicity: int
    root: int


@dataclass(frozen=True)
class Roots:
    """A root of order 2^adicity, and its inverse."""

    adicity: int
    root: int
    coroot: int


def _jacobi(a: int, n: int) -> int:
    sign = 1
    while a := a % n:
        while a % 2 == 0:
            a //= 2
            sign *= -1 if n % 8 in (3, 5) else 1
        sign *= -1 if a % 4 == n % 4 == 3 else 1
        a, n = n, a
    return sign if n == 1 else 0


def power(field: Constants, element: int, exponent: int) -> int:
    """In the least level that has the element."""
    if not field.tails:
        return pow(element, exponent, field.p)
    if element < (order := field.p**field.below.degree):
        return power(field.below, element, exponent % (order - 1))
    return field.integer(field.power(field.coordinates(element), exponent))


@cache
def _non_square(field: Constants) -> int:
    """The least. Only a level of odd degree leaves any in the one below."""
    p = field.p
    if not field.tails:
        return next(z for z in count(2) if _jacobi(z, p) == -1)
    if len(field.tails[-1]) % 2:
        return _non_square(field.below)
    first: int = p**field.below.degree
    return next(z for z in count(first) if power(field, z, p**field.degree // 2) != 1)


@cache
def two_part(field: Constants) -> TwoPart:
    order = field.p**field.degree - 1
    adicity = (order & -order).bit_length() - 1
    odd = order >> adicity
    return TwoPart(
        odd, adicity, power(field, _non_square(field), odd) if adicity > 1 else field.p - 1
    )


def roots_of_unity(field: Constants, most: int) -> Roots:
    """The power of the two-part's root whose adicity is at most `most`."""
    whole = two_part(field)
    adicity = min(whole.adicity, most)
    root = power(field, whole.root, 1 << whole.adicity - adicity)
    return Roots(adicity, root, power(field, root, (1 << adicity) - 1))
