"""The roots of unity of a transform."""

from functools import lru_cache

from fqbench.fields.model import Field
from fqbench.oracle.meaning import arithmetic_of


@lru_cache(maxsize=256)
def least_non_square(field: Field) -> int:
    """By the elements' integers. The characteristic is odd."""
    arithmetic, half = arithmetic_of(field), field.order // 2
    # Every element of a subfield is a square in an extension of even degree.
    first, degree = 2, 1
    for level in field.levels:
        first = first if len(level) % 2 else field.characteristic**degree
        degree *= len(level)
    candidates = range(first, field.order)
    return next(x for x in candidates if arithmetic.power(arithmetic.enter(x), half) != 1)


@lru_cache(maxsize=1024)
def root_of_unity(field: Field, n: int) -> int:
    """g^((q−1)/n) for the least non-square g. Its order is n, a power of 2 that divides q−1."""
    if n == 1:
        return 1
    arithmetic = arithmetic_of(field)
    g = arithmetic.enter(least_non_square(field))
    return arithmetic.leave(arithmetic.power(g, (field.order - 1) // n))


def root_exponent(field: Field, n: int, other: int) -> int | None:
    """The e for which `other` is root_of_unity^e, or None if its order is not n."""
    if other >= field.order:
        return None
    arithmetic = arithmetic_of(field)
    step, rest = arithmetic.inv(arithmetic.enter(root_of_unity(field, n))), arithmetic.enter(other)
    exponent = 0
    for bit in range(n.bit_length() - 1):
        if arithmetic.power(rest, n >> bit + 1) != 1:
            exponent, rest = exponent | 1 << bit, arithmetic.mul(rest, step)
        step = arithmetic.sqr(step)
    return exponent if rest == 1 and (exponent & 1 or n == 1) else None
