"""What an exported file says of itself, in any language."""

from fqgen.kernel import Kernel
from fqgen.request import Binary, FieldSpec, Prime, Tower

LICENCE = "This file is yours to use for any purpose, with no conditions and no warranty."
_CONSTANT_TIME = "The running time is independent of elements, if that of the multiplier is."


def opening(kernel: Kernel, field: FieldSpec) -> list[str]:
    leaky = ", ".join(sorted(kernel.variable_time))
    return [
        f"Arithmetic in {_describe(field)}.",
        f"Variant {kernel.name}: {kernel.summary.rstrip('.')}.",
        f"NOT constant-time: {leaky}." if leaky else _CONSTANT_TIME,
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
            f"t{k}^{len(tail)} = " + " + ".join(f"{w:#x}*t{k}^{i}" for i, w in enumerate(tail) if w)
            for k, tail in enumerate(field.tails, 1)
        )
        meaning = "a coefficient is the sum of c_i*q^i for its own c_i in the q elements below"
        return f"an extension of GF(p), p = {field.p:#x}, by {', and '.join(steps)}; {meaning}"
    return f"GF(p)[t]/(t^{field.degree} - {field.w}), p = {field.p:#x}"
