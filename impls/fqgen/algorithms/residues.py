"""The roots of unity whose order is a power of 2, in a field of odd characteristic."""

from dataclasses import dataclass
from itertools import count

from fqgen.request import Extension, Prime


@dataclass(frozen=True)
class TwoPart:
    """The group's order is odd·2^adicity, and `root` is the least non-square to the power `odd`."""

    odd: int
    adicity: int
    root: int


def two_part(field: Prime | Extension) -> TwoPart:
    p = field.p
    order = (p**field.degree if isinstance(field, Extension) else p) - 1
    adicity = (order & -order).bit_length() - 1
    odd = order >> adicity
    if adicity == 1:
        return TwoPart(odd, 1, p - 1)
    if isinstance(field, Prime):
        non_square = next(z for z in count(2) if _jacobi(z, p) == -1)
        return TwoPart(odd, adicity, pow(non_square, odd, p))
    roots = (_power(field, z, odd) for z in count(2 if field.degree % 2 else p))
    root = next(z for z in roots if _power(field, z, 1 << (adicity - 1)) == p - 1)
    return TwoPart(odd, adicity, root)


@dataclass(frozen=True)
class Roots:
    """A root of order 2^adicity, and its inverse."""

    adicity: int
    root: int
    coroot: int


def roots_of_unity(field: Prime | Extension, most: int) -> Roots:
    """The power of the two-part's root whose adicity is at most `most`."""
    whole = two_part(field)
    adicity = min(whole.adicity, most)

    def power(element: int, exponent: int) -> int:
        if isinstance(field, Prime):
            return pow(element, exponent, field.p)
        return _power(field, element, exponent)

    root = power(whole.root, 1 << whole.adicity - adicity)
    return Roots(adicity, root, power(root, (1 << adicity) - 1))


def _jacobi(a: int, n: int) -> int:
    sign = 1
    while a := a % n:
        while a % 2 == 0:
            a //= 2
            sign *= -1 if n % 8 in (3, 5) else 1
        sign *= -1 if a % 4 == n % 4 == 3 else 1
        a, n = n, a
    return sign if n == 1 else 0


def _power(field: Extension, element: int, exponent: int) -> int:
    """An element is the integer sum of c_i·p^i."""
    p, degree = field.p, field.degree

    def multiply(a: list[int], b: list[int]) -> list[int]:
        wrapped = [field.w * c for c in b[1:]] + b
        return [
            sum(c * wrapped[degree - 1 + k - i] for i, c in enumerate(a)) % p for k in range(degree)
        ]

    result = base = [element // p**i % p for i in range(degree)]
    for digit in f"{exponent:b}"[1:]:
        result = multiply(result, result)
        if digit == "1":
            result = multiply(result, base)
    return sum(c * p**i for i, c in enumerate(result))
