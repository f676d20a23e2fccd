"""What each operation is to compute, on the numbers that an element holds."""

from collections.abc import Sequence
from functools import cache

from fqprove.claim import Bound, Field, Function, Layout, Meaning
from fqprove.graph import carryless

# The elements that it is passed, in order, and whether a scalar follows them.
PARAMETERS: dict[Meaning, tuple[str, bool]] = {
    "add": ("rab", False), "sub": ("rab", False), "mul": ("rab", False),
    "neg": ("ra", False), "sqr": ("ra", False), "carry": ("ra", False),
    "mul_small": ("ra", True), "select": ("rab", True), "cswap": ("ab", True),
}  # fmt: skip

# The result's number, times the first item, is congruent to the sum of the terms. A term is a
# coefficient and the names of its factors: ("a", 1) is the second number of a, and SCALAR is k.
Factor = tuple[str, int]
Formula = tuple[int, list[tuple[int, tuple[Factor, ...]]]]
SCALAR: Factor = ("k", 0)


def operands(meaning: Meaning) -> str:
    return PARAMETERS[meaning][0].removeprefix("r")


def results(meaning: Meaning) -> str:
    return "ab" if meaning == "cswap" else "r"


def aliasings(function: Function) -> list[dict[str, str]]:
    """Each way to pass the arguments: the operand, or r, in whose place each one lies."""
    ways = {"ra": ("ra", "aa"), "ab": ("ab", "aa"), "rab": ("rab", "aab", "bab", "raa", "aaa")}
    names = PARAMETERS[function.meaning][0]
    allowed = ways[names] if function.may_alias else (names,)
    return [dict(zip(names, way, strict=True)) for way in allowed]


def describe_aliasing(places: dict[str, str]) -> str:
    same = [name for name, place in places.items() if list(places.values()).count(place) > 1]
    return " = ".join(same)


@cache
def _powers(field: Field) -> list[list[list[int]]]:
    """The top level's t^0 to t^(2m − 2), each as m elements of the field below."""
    p, below = field.p, Field(field.p, field.levels[:-1])
    modulus = [[c // p**i % p for i in range(below.degree)] for c in field.levels[-1]]
    zero = [0] * below.degree
    powers = [[[1, *zero[1:]]] + [zero] * (len(modulus) - 1)]
    while len(powers) < 2 * len(modulus) - 1:
        *low, top = powers[-1]
        pairs = zip([zero, *low], (_times(below, top, c) for c in modulus), strict=True)
        powers.append([[(u - v) % p for u, v in zip(x, y, strict=True)] for x, y in pairs])
    return powers


@cache
def _unit_product(field: Field, j: int, k: int) -> list[int]:
    """Of the elements whose only number is a 1, in place j and in place k."""
    if not field.levels:
        return [1]
    below = Field(field.p, field.levels[:-1])
    (m, j), (n, k) = divmod(j, below.degree), divmod(k, below.degree)
    unit = _unit_product(below, j, k)
    return [x for c in _powers(field)[m + n] for x in _times(below, unit, c)]


def _times(field: Field, x: list[int], y: list[int]) -> list[int]:
    places = range(field.degree)
    terms = [(x[j] * y[k], _unit_product(field, j, k)) for j in places if x[j] for k in places]
    return [sum(c * unit[i] for c, unit in terms) % field.p for i in places]


def formula(field: Field, factor: int, meaning: Meaning, result: str, i: int, bit: int) -> Formula:
    """For number i of the result. `bit` is that of `select` and `cswap`."""
    a, b = ("a", i), ("b", i)
    if meaning in ("mul", "sqr"):
        other, places, p = "a" if meaning == "sqr" else "b", range(field.degree), field.p
        found = ((_unit_product(field, j, k)[i], j, k) for j in places for k in places)
        return factor, [
            (c - p if 2 * c > p else c, (("a", j), (other, k))) for c, j, k in found if c
        ]
    if meaning in ("select", "cswap"):
        return 1, [(1, (b if bit ^ (result == "b") else a,))]
    linear: dict[str, list[tuple[int, tuple[Factor, ...]]]] = {
        "add": [(1, (a,)), (1, (b,))],
        "sub": [(1, (a,)), (-1, (b,))],
        "neg": [(-1, (a,))],
        "carry": [(1, (a,))],
        "mul_small": [(1, (a, SCALAR))],
    }
    return 1, linear[meaning]


def residue(field: Field, x: int) -> int:
    if not field.polynomial:
        return x % field.p
    length = field.polynomial.bit_length()
    while x.bit_length() >= length:
        x ^= field.polynomial << x.bit_length() - length
    return x


def holds(field: Field, wanted: Formula, result: int, numbers: dict[Factor, int]) -> bool:
    factor, terms = wanted
    total = carryless(result, factor) if field.polynomial else result * factor
    for c, names in terms:
        term = 1
        for name in names:
            term = carryless(term, numbers[name]) if field.polynomial else term * numbers[name]
        total = total ^ term if field.polynomial else total - c * term
    return not residue(field, total)


def number_of(layout: Layout, limbs: Sequence[int]) -> int:
    return sum(limb << weight for limb, weight in zip(limbs, layout.weights, strict=True))


def limits(layout: Layout, bound: Bound, magnitude: int) -> tuple[list[int], int]:
    """The most that each limb, and the number, may be."""

    def capped(most: int, limit: int | None) -> int:
        return (
            most if limit is None else min(most, (limit + bound.strict) * magnitude - bound.strict)
        )

    limb = capped((1 << layout.limb_bits) - 1, bound.limb)
    number = capped(number_of(layout, [limb] * len(layout.weights)), bound.number)
    return [min(limb, number >> weight) for weight in layout.weights], number


def within(
    field: Field, layout: Layout, bound: Bound, magnitude: int, limbs: Sequence[int]
) -> bool:
    number = number_of(layout, limbs)
    if field.polynomial:
        return bound.number is None or not number & ~bound.number
    most, largest = limits(layout, bound, magnitude)
    return number <= largest and all(x <= limit for x, limit in zip(limbs, most, strict=True))


def magnitude_given(function: Function, magnitudes: Sequence[int]) -> int:
    return sum(c * m for c, m in zip(function.gives, (1, *magnitudes), strict=False))
