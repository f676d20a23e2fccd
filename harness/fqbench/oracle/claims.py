"""Holds a trace to its `computes` line, and a library's own pairing to its conventions."""

import random
from collections.abc import Sequence
from functools import lru_cache

from fqbench.fields.model import Field
from fqbench.oracle.curves import Curve, curve_over, with_points
from fqbench.oracle.interpreter import Oracle
from fqbench.oracle.pairing import POWERS_OF_W, plain_pairing
from fqbench.syntax.errors import InputError
from fqbench.traces.model import Claim, Trace
from fqbench.traces.operands import Operands


def _curve(field: Field) -> Curve:
    curve = curve_over(field)
    assert curve
    return curve


@lru_cache(maxsize=256)
def _comparable(claim: Claim, curve: Curve, outputs: tuple[int, ...]) -> int:
    """Miller values mean nothing until they are exponentiated."""
    plain = plain_pairing(curve)
    value = plain.value(outputs)
    return plain.reduced(value) if claim.what == "miller-loop" else value


def same_pairing(
    claim: Claim, field: Field, ours: Sequence[int], theirs: Sequence[int], power: int
) -> bool:
    """Whether `theirs` is to that power of the reduced pairing what `ours` is to the claim's."""
    curve = _curve(field)
    if max(theirs) >= field.order:
        return False
    exponent = power * pow(claim.power, -1, curve.r) % curve.r
    if exponent == 1 and tuple(ours) == tuple(theirs):
        return True
    expected = plain_pairing(curve).field.power(_comparable(claim, curve, tuple(ours)), exponent)
    return _comparable(claim, curve, tuple(theirs)) == expected


def disagreement(claim: Claim, power: int) -> str:
    after = ", once exponentiated," if claim.what == "miller-loop" else ""
    return f"its value{after} is not the power {power} of the reduced pairing"


def _require_shape(trace: Trace, claim: Claim, curve: Curve) -> None:
    of_points = claim.what != "final-exponentiation"
    wanted = ["G1", "G1", "G2", "G2"] if of_points else [""] * len(POWERS_OF_W)
    groups = [each.group for each in trace.inputs]
    if groups != wanted or trace.scalars or len(trace.outputs) != len(POWERS_OF_W):
        takes = "a point in G1 and then one in G2" if of_points else "six inputs"
        raise InputError(f"a {claim.what} takes {takes}, and has six outputs", trace.source)
    if claim.power % curve.r == 0:
        raise InputError("that power of a pairing is always 1", trace.source)


@lru_cache(maxsize=32)
def hold_to_claim(trace: Trace, field: Field) -> None:
    """On random operands, the trace must agree with the plain definition, and be bilinear."""
    if not (claim := trace.claim):
        return
    oracle, curve, source = Oracle(trace, field), _curve(field), random.Random(trace.digest)
    _require_shape(trace, claim, curve)
    plain = plain_pairing(curve)

    def computed(inputs: tuple[int, ...]) -> int:
        return _comparable(claim, curve, oracle.outputs(Operands(inputs)))

    row = with_points(trace, field, [source.randrange(field.order) for _ in trace.inputs], source)
    of_points = claim.what != "final-exponentiation"
    reduced = plain.reduced(plain.miller(row[:2], row[2:]) if of_points else plain.value(row))
    value = computed(row)
    if value != plain.field.power(reduced, claim.power % curve.r):
        cause = f"it says that it computes a {claim.what}, but {disagreement(claim, claim.power)}"
        raise InputError(cause, trace.source)
    if of_points:
        a, b = (source.randrange(2, 1 << 32) for _ in "ab")
        scaled = computed((*curve.times(row[:2], a), *curve.times(row[2:], b)))
        if value == 1 or scaled != plain.field.power(value, a * b):
            raise InputError(f"its {claim.what} is degenerate or not bilinear", trace.source)
