"""The optimal ate pairing by its definition: affine lines over GF(p¹²), and one long power.

It shares no formula with the traces. It has no tower, twist, sparse product or chain.
"""

from collections.abc import Sequence
from functools import cache

from fqbench.oracle.curves import Curve, add, slope
from fqbench.oracle.extension import ExtensionArithmetic

# A trace holds a value as six elements of Fp2, which are the coefficients of these powers of w.
POWERS_OF_W = (0, 2, 4, 1, 3, 5)


class PlainPairing:
    """Values are in the working form of `field`, which is GF(p)[w]/((w⁶ − k)² + 1)."""

    def __init__(self, curve: Curve) -> None:
        self._curve, p, k = curve, curve.p, curve.k
        self.field = ExtensionArithmetic(p, (k * k + 1, *[0] * 5, -2 * k % p, *[0] * 5))

    def _embedded(self, element: int, power_of_w: int = 0) -> int:
        """a + b·i is a − k·b + b·w⁶."""
        p, field = self._curve.p, self.field
        b, a = divmod(element, p)
        w = field.enter(p ** abs(power_of_w))
        value = field.enter((a - self._curve.k * b) % p + b * p**6)
        return field.mul(value, w if power_of_w >= 0 else field.inv(w))

    def value(self, coefficients: Sequence[int]) -> int:
        total = 0
        for element, power in zip(coefficients, POWERS_OF_W, strict=True):
            total = self.field.add(total, self._embedded(element, power))
        return total

    def miller(self, p: Sequence[int], q: Sequence[int]) -> int:
        """Without the vertical lines, which the final exponentiation sends to 1."""
        field, curve = self.field, self._curve
        base = (self._embedded(q[0], 2 * curve.twist), self._embedded(q[1], 3 * curve.twist))
        f, total = 1, base

        def step(other: tuple[int, int]) -> None:
            nonlocal f, total
            rise = field.mul(slope(field, total, other), field.sub(p[0], total[0]))
            f = field.mul(f, field.sub(field.sub(p[1], total[1]), rise))
            following = add(field, total, other)
            assert following
            total = following

        for bit in f"{abs(curve.loop):b}"[1:]:
            f = field.sqr(f)
            step(total)
            if bit == "1":
                step(base)
        if (curve.loop - curve.p) % curve.r:  # On a BN curve, loop + p − p² + p³ = 0 (mod r).
            step((field.frobenius(base[0], 1), field.frobenius(base[1], 1)))
            step((field.frobenius(base[0], 2), field.neg(field.frobenius(base[1], 2))))
        return f if curve.loop > 0 else field.inv(f)

    def reduced(self, f: int) -> int:
        """f^((p¹² − 1)/r). The exponent is (p⁶ − 1)(p² + 1)·(p⁴ − p² + 1)/r."""
        field, p = self.field, self._curve.p
        conjugate = field.frobenius(field.frobenius(field.frobenius(f, 2), 2), 2)
        f = field.mul(conjugate, field.inv0(f))
        f = field.mul(field.frobenius(f, 2), f)
        return field.power(f, (p**4 - p**2 + 1) // self._curve.r)


@cache
def plain_pairing(curve: Curve) -> PlainPairing:
    return PlainPairing(curve)
