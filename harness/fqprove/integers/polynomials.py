"""Polynomials with integer coefficients in numbered unknowns. None is changed once it is made."""

import heapq
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeAlias

Monomial: TypeAlias = tuple[int, ...]  # Unknowns, the latest first.
Polynomial: TypeAlias = Mapping[Monomial, int]
Range: TypeAlias = tuple[int, int]
# An unknown is a polynomial in other unknowns, divided by 2 to this power.
Rule: TypeAlias = tuple[Polynomial, int]


def constant(n: int) -> Polynomial:
    return {(): n} if n else {}


def unknown(number: int) -> Polynomial:
    return {(number,): 1}


def plus(x: Polynomial, y: Polynomial, factor: int = 1) -> Polynomial:
    """x + factor·y"""
    total = dict(x)
    for monomial, c in y.items():
        if c := total.get(monomial, 0) + factor * c:
            total[monomial] = c
        else:
            total.pop(monomial, None)
    return total


def combination(terms: Iterable[tuple[int, Polynomial]]) -> Polynomial:
    total: dict[Monomial, int] = {}
    for factor, x in terms:
        for monomial, c in x.items():
            total[monomial] = total.get(monomial, 0) + factor * c
    return {monomial: c for monomial, c in total.items() if c}


def _merged(u: Monomial, v: Monomial) -> Monomial:
    return tuple(sorted(u + v, reverse=True)) if u and v else u or v


def times(x: Polynomial, y: Polynomial) -> Polynomial:
    return combination((c, {_merged(u, v): d for v, d in y.items()}) for u, c in x.items())


def product_range(x: Range, y: Range) -> Range:
    ends = (x[0] * y[0], x[0] * y[1], x[1] * y[0], x[1] * y[1])
    return min(ends), max(ends)


def monomial_range(monomial: Monomial, boxes: Sequence[Range]) -> Range:
    if not monomial:
        return 1, 1
    found = boxes[monomial[0]]
    for each in monomial[1:]:
        found = product_range(found, boxes[each])
    return found


def box_range(x: Polynomial, boxes: Sequence[Range]) -> Range:
    """With each unknown anywhere in its own range."""
    lo = hi = 0
    for monomial, c in x.items():
        least, most = monomial_range(monomial, boxes)
        lo, hi = (lo + c * least, hi + c * most) if c > 0 else (lo + c * most, hi + c * least)
    return lo, hi


def rewrite(
    x: Polynomial,
    rules: Mapping[int, Rule],
    in_products: bool,
    check: Callable[[], None],
    modulus: int = 0,
) -> Rule:
    """x in unknowns that have no rule. The latest go first, so that most terms cancel early.

    With a modulus, the result is only congruent to x, and no rule may divide.
    """
    done: dict[Monomial, int] = {}
    waiting: dict[int, dict[Monomial, int]] = {}
    order: list[int] = []

    def add(terms: Polynomial, factor: int, rest: Monomial) -> None:
        for monomial, c in terms.items():
            monomial, pile = _merged(monomial, rest) if rest else monomial, done
            if in_products or len(monomial) == 1:
                for each in monomial:
                    if each in rules:
                        if each not in waiting:
                            waiting[each] = {}
                            heapq.heappush(order, -each)
                        pile = waiting[each]
                        break
            pile[monomial] = pile.get(monomial, 0) + factor * c

    add(x, 1, ())
    scale = 0
    while order:
        check()
        latest = -heapq.heappop(order)
        terms, shift = rules[latest]
        pile = waiting[latest]
        while pile:
            monomial, c = pile.popitem()
            if not (c := c % modulus if modulus else c):
                continue
            if c & (1 << shift) - 1:
                more = shift + 256
                scale, c = scale + more, c << more
                for other in (done, *waiting.values()):
                    for key in other:
                        other[key] <<= more
            at = monomial.index(latest)
            add(terms, c >> shift, monomial[:at] + monomial[at + 1 :])
        del waiting[latest]
    if modulus:
        return {monomial: c % modulus for monomial, c in done.items() if c % modulus}, 0
    spare = min([scale, *(trailing_zeros(c) for c in done.values() if c)])
    return {monomial: c >> spare for monomial, c in done.items() if c}, scale - spare


def trailing_zeros(n: int) -> int:
    return (n & -n).bit_length() - 1
