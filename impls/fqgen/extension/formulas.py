"""Formulas in GF(p)[t]/(t^m − w), over any way of computing in GF(p).

An element is the list of its coefficients, constant first. A subfield of degree d is
GF(p)[u]/(u^d − w) with u = t^(m/d), so its elements are shorter lists with the same w.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from fqgen.extension.ring import Ring, Term, Value

_T = TypeVar("_T")
Element = Sequence[Value]


def columns(w: int, *products: tuple[int, int, Element, Element]) -> list[list[Term]]:
    """The terms of each coefficient in the sum of sign·t^shift·a·b over (sign, shift, a, b)."""
    degree = len(products[0][2])
    result: list[list[Term]] = [[] for _ in range(degree)]
    for sign, shift, a, b in products:
        for i, x in enumerate(a):
            for j, y in enumerate(b):
                wraps, place = divmod(i + j + shift, degree)
                result[place].append((sign * w**wraps, x, y))
    return result


def scan(ring: Ring, w: int, *products: tuple[int, int, Element, Element]) -> list[Value]:
    """Product scanning: one reduction per coefficient. In a square, x·y and y·x are one term."""
    return [ring.dot(terms) for terms in columns(w, *products)]


def convolve(
    a: Sequence[_T],
    b: Sequence[_T],
    add: Callable[[_T, _T], _T],
    sub: Callable[[_T, _T], _T],
    mul: Callable[[_T, _T], _T],
) -> list[_T]:
    """The 2m − 1 coefficients of a·b, by Karatsuba."""
    size = len(a)
    result: dict[int, _T] = {}

    def accumulate(offset: int, values: Sequence[_T]) -> None:
        for place, value in enumerate(values, offset):
            result[place] = add(result[place], value) if place in result else value

    if size <= 3:
        diagonal = [mul(x, y) for x, y in zip(a, b, strict=True)]
        for i in range(size):
            accumulate(2 * i, [diagonal[i]])
            for j in range(i):
                both = mul(add(a[i], a[j]), add(b[i], b[j]))
                accumulate(i + j, [sub(sub(both, diagonal[i]), diagonal[j])])
    else:
        half = (size + 1) // 2
        a_sum, b_sum = (
            [add(x[i], x[i + half]) if i + half < size else x[i] for i in range(half)]
            for x in (a, b)
        )
        low = convolve(a[:half], b[:half], add, sub, mul)
        high = convolve(a[half:], b[half:], add, sub, mul)
        middle = convolve(a_sum, b_sum, add, sub, mul)[: size - 1]  # The rest cancels.
        for part in (low, high):
            middle[: len(part)] = [sub(x, y) for x, y in zip(middle, part, strict=False)]
        for offset, part in ((0, low), (half, middle), (2 * half, high)):
            accumulate(offset, part)
    return [result[place] for place in range(2 * size - 1)]


def karatsuba(ring: Ring, w: int, a: Element, b: Element) -> list[Value]:
    """With every intermediate value reduced."""
    c = convolve(a, b, ring.add, ring.sub, ring.mul)
    wrapped = [ring.add_multiple(x, y, w) for x, y in zip(c, c[len(a) :], strict=False)]
    return [*wrapped, c[len(a) - 1]]


def complex_square(ring: Ring, w: int, a: Element) -> list[Value]:
    """Degree 2 in two products: x² + w·y² = (x + y)(x + w·y) − (1 + w)·x·y."""
    x, y = a
    cross = ring.mul(x, y)
    both = ring.mul(ring.add(x, y), ring.add_multiple(x, y, w))
    return [ring.add_multiple(both, cross, -1 - w), ring.add(cross, cross)]


def frobenius(ring: Ring, w: int, a: Element, k: int) -> list[Value]:
    """t^(i·p^k) = w^(i·p^k div m)·t^(i·p^k mod m): a permutation and a constant for each."""
    p, degree = ring.p, len(a)
    power = pow(p, k, degree * (p - 1))
    images = {}
    for i, x in enumerate(a):
        wraps, place = divmod(i * power, degree)
        images[place] = ring.scale(x, pow(w, wraps, p))
    return [images[place] for place in range(degree)]


def tower_steps(degree: int) -> list[int] | None:
    """The degrees of the steps down to GF(p), if each is 2 or 3."""
    steps = []
    for step in (2, 3):
        while degree % step == 0:
            steps.append(step)
            degree //= step
    return steps if degree == 1 else None


def tower_inverse(ring: Ring, w: int, a: Element, steps: Sequence[int]) -> list[Value]:
    """1/a is the product of a's other conjugates, over its norm in the subfield."""
    if not steps:
        return [ring.invert(a[0])]
    parts = [a[i :: steps[0]] for i in range(steps[0])]
    adjugate: list[tuple[int, Element]]
    if steps[0] == 2:
        even, odd = parts
        adjugate = [(1, even), (-1, odd)]
        norm = scan(ring, w, (1, 0, even, even), (-1, 1, odd, odd))
    else:
        x, y, z = parts
        c0 = scan(ring, w, (1, 0, x, x), (-1, 1, y, z))
        c1 = scan(ring, w, (1, 1, z, z), (-1, 0, x, y))
        c2 = scan(ring, w, (1, 0, y, y), (-1, 0, x, z))
        adjugate = [(1, c0), (1, c1), (1, c2)]
        norm = scan(ring, w, (1, 0, x, c0), (1, 1, z, c1), (1, 1, y, c2))
    inverse = tower_inverse(ring, w, norm, steps[1:])
    scaled = [scan(ring, w, (sign, 0, part, inverse)) for sign, part in adjugate]
    return [value for group in zip(*scaled, strict=True) for value in group]
