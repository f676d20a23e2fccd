"""What an exported file says of itself, in any language."""

from collections.abc import Sequence
from itertools import product
from math import prod

from fqgen.kernel import Kernel
from fqgen.request import Binary, FieldSpec, Prime, Tower

LICENCE = "This file is yours to use for any purpose, with no conditions and no warranty."
_CONSTANT_TIME = "The running time is independent of elements, if that of multiply instructions is."
_LANES = (
    "An element holds {} independent ones, whose bytes lie in a row. A bit, given or returned, is "
    "a mask whose bit i is for lane i."
)
_LAZY = (
    "An element has magnitude 1, unless a lazy function gave it more. Only a function that names "
    "a magnitude accepts more than 1."
)


def opening(kernel: Kernel, field: FieldSpec) -> list[str]:
    leaky = ", ".join(sorted(kernel.variable_time))
    return [
        f"Arithmetic in {_describe(field)}.",
        f"Variant {kernel.name}: {kernel.summary.rstrip('.')}.",
        f"NOT constant-time: {leaky}." if leaky else _CONSTANT_TIME,
        *[_LANES.format(kernel.lanes)] * (kernel.lanes > 1),
        *[_LAZY] * ("carry" in kernel.extras),
    ]


def _describe(field: FieldSpec) -> str:
    if isinstance(field, Prime):
        return f"GF(p), p = {field.p:#x}"
    if isinstance(field, Binary):
        powers = [i for i in range(field.polynomial.bit_length()) if field.polynomial >> i & 1]
        terms = ({0: "1", 1: "x"}.get(i, f"x^{i}") for i in reversed(powers))
        return f"GF(2)[x]/({' + '.join(terms)})"
    if isinstance(field, Tower):
        steps = (
            f"t{k + 1}^{len(tail)} = {_polynomial(field, k, tail)}"
            for k, tail in enumerate(field.tails)
        )
        return f"an extension of GF(p), p = {field.p:#x}, by {', then '.join(steps)}"
    return f"GF(p)[t]/(t^{field.degree} - {field.w}), p = {field.p:#x}"


def _polynomial(field: Tower, level: int, coefficients: Sequence[int]) -> str:
    """In t1 to t(level + 1), with each number as near to 0 as it can be."""
    p, text = field.p, ""
    degrees = [len(tail) for tail in field.tails[: level + 1]]
    below = prod(degrees[:-1])
    digits = (each // p**i % p for each in coefficients for i in range(below))
    for digit, powers in zip(digits, product(*map(range, reversed(degrees))), strict=True):
        factors = [f"t{k}" + f"^{e}" * (e > 1) for k, e in enumerate(reversed(powers), 1) if e]
        if size := min(digit, p - digit):
            number = [str(size) if size < 10**6 else hex(size)] * (size > 1 or not factors)
            text += f" {'+' if size == digit else '-'} {'*'.join(number + factors)}"
    return text[3:] if text[1] == "+" else f"-{text[3:]}"
