"""The bounds to try where none is declared, and how a bound is told."""

from collections.abc import Iterator
from itertools import pairwise

from fqprove.claim import Bound, Field, Layout
from fqprove.meanings import limits


def candidates(field: Field, layout: Layout) -> Iterator[Bound]:
    """The widest first. The last admits only reduced elements."""
    yield Bound()
    if field.polynomial:
        spare = (layout.factor & -layout.factor).bit_length() - 1
        words = -(-(field.order - 1).bit_length() // 64)
        yield Bound(number=2 ** (64 * words) - 1)
        yield Bound(number=field.order - 1 << spare * (layout.factor.bit_count() == 1))
        return
    steps = [high - low for low, high in pairwise(layout.weights)]
    limb = None
    if steps and max(steps) < layout.limb_bits:
        yield Bound(limb=2 ** (max(steps) + 1) - 1)
        yield Bound(limb=17 << max(steps) >> 4, strict=False)
        yield Bound(limb := 2 ** max(steps) - 1)
    if 2 * field.p <= limits(layout, Bound(limb), 1)[1]:
        yield Bound(limb, 2 * field.p - 1)
    yield Bound(limb, field.p - 1)


def _limit(most: int, p: int) -> str:
    if (most + 1) % p == 0:
        return f"< {'' if most < p else (most + 1) // p}p"
    if (most + 1).bit_count() == 1:
        return f"< 2^{most.bit_length()}"
    if most.bit_count() <= 2:
        return "<= " + " + ".join(f"2^{i}" for i in range(most.bit_length())[::-1] if most >> i & 1)
    return f"<= {most:#x}"


def describe(field: Field, layout: Layout, bound: Bound) -> str:
    weights, parts = layout.weights, []
    steps = {high - low for low, high in pairwise(weights)} or {layout.limb_bits}
    if field.polynomial and bound.number:
        lowest = (bound.number & -bound.number).bit_length() - 1
        parts.append(f"bits {lowest} to {bound.number.bit_length() - 1}")
    elif bound.number is not None:
        parts.append(f"value {_limit(bound.number, field.p)}")
    if bound.limb is not None:
        parts.append(f"limbs {_limit(bound.limb, field.p)}")
    shape = f"{len(weights)}x{'/'.join(map(str, sorted(steps, reverse=True)))} bits"
    return f"{shape}, {' and '.join(parts) or 'any limbs'}"
