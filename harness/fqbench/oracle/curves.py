"""The pairing curves y² = x³ + b, and the points of their groups G1 and G2."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeAlias

from fqbench.fields.model import Field
from fqbench.fields.reader import parse_field
from fqbench.oracle.arithmetic import Arithmetic
from fqbench.oracle.extension import ExtensionArithmetic
from fqbench.traces.model import Trace

Point: TypeAlias = tuple[int, int] | None  # Affine, in a working form; None is the neutral one.

_MULTIPLIER_BITS = 64  # Enough for coordinates that look random.


def slope(field: Arithmetic, a: tuple[int, int], b: tuple[int, int]) -> int:
    """Of the line through two points, or of the tangent at one."""
    if a != b:
        return field.mul(field.sub(b[1], a[1]), field.inv(field.sub(b[0], a[0])))
    return field.mul(field.mul(field.sqr(a[0]), 3), field.inv(field.add(a[1], a[1])))


def add(field: Arithmetic, a: Point, b: Point) -> Point:
    if a is None or b is None:
        return a or b
    if a == (b[0], field.neg(b[1])):
        return None
    steep = slope(field, a, b)
    x = field.sub(field.sqr(steep), field.add(a[0], b[0]))
    return x, field.sub(field.mul(steep, field.sub(a[0], x)), a[1])


def multiple(field: Arithmetic, point: Point, k: int) -> Point:
    total = None
    for bit in f"{k:b}":
        total = add(field, total, total)
        if bit == "1":
            total = add(field, total, point)
    return total


@dataclass(frozen=True)
class Curve:
    """G1 lies on the curve over GF(p), and G2 on its twist over GF(p)[i]/(i² + 1).

    With w⁶ = ξ, the point (x, y) of the twist is (x·w^(2·twist), y·w^(3·twist)) on the curve.
    """

    name: str
    p: int
    r: int  # The order of both groups.
    b: int
    k: int  # ξ = k + i.
    twist: int  # 1 or -1.
    loop: int  # The length of the optimal ate pairing's loop, with its sign.
    g1: tuple[int, int]
    g2: tuple[tuple[int, int], tuple[int, int]]

    @cached_property
    def fp2(self) -> ExtensionArithmetic:
        return ExtensionArithmetic(self.p, (1, 0))

    def generator(self, group: str) -> tuple[int, int]:
        x, y = self.g1 if group == "G1" else (c0 + c1 * self.p for c0, c1 in self.g2)
        return x, y

    def times(self, point: Sequence[int], k: int) -> tuple[int, ...]:
        """On elements' own integers. The neutral point has no coordinates."""
        x, y = map(self.fp2.enter, point)
        return tuple(map(self.fp2.leave, multiple(self.fp2, (x, y), k) or ()))

    def fault(self, group: str, point: Sequence[int]) -> str | None:
        fp2, b = self.fp2, self.b
        if group == "G2":
            xi = fp2.enter(self.k + self.p)
            b = fp2.mul(b, fp2.inv(xi) if self.twist == 1 else xi)
        x, y = map(fp2.enter, point)
        if fp2.sqr(y) != fp2.add(fp2.power(x, 3), b):
            return f"is not on {'the twist of ' * (group == 'G2')}{self.name}"
        return f"is on the curve, but outside {group}" if self.times(point, self.r) else None


def _bn254() -> Curve:
    z = 4965661367192848881
    r = 36 * z**4 + 36 * z**3 + 18 * z**2 + 6 * z + 1
    x = (
        0x1800DEEF121F1E76426A00665E5C4479674322D4F75EDADD46DEBD5CD992F6ED,
        0x198E9393920D483A7260BFB731FB5D25F1AA493335A9E71297E485B7AEF312C2,
    )
    y = (
        0x12C85EA5DB8C6DEB4AAB71808DCB408FE3D1E7690C43D37B4CE6CC0166FA7DAA,
        0x090689D0585FF075EC9E99AD690C3395BC4B313370B38EF355ACDADCD122975B,
    )
    return Curve("BN254", r + 6 * z**2, r, 3, 9, 1, 6 * z + 2, (1, 2), (x, y))


def _bls12_381() -> Curve:
    z = -0xD201000000010000
    r = z**4 - z**2 + 1
    g1 = (
        0x17F1D3A73197D7942695638C4FA9AC0FC3688C4F9774B905A14E3A3F171BAC586C55E83FF97A1AEFFB3AF00ADB22C6BB,
        0x08B3F481E3AAA0F1A09E30ED741D8AE4FCF5E095D5D00AF600DB18CB2C04B3EDD03CC744A2888AE40CAA232946C5E7E1,
    )
    x = (
        0x024AA2B2F08F0A91260805272DC51051C6E47AD4FA403B02B4510B647AE3D1770BAC0326A805BBEFD48056C8C121BDB8,
        0x13E02B6052719F607DACD3A088274F65596BD0D09920B61AB5DA61BBDC7F5049334CF11213945D57E5AC7D055D042B7E,
    )
    y = (
        0x0CE5D527727D6E118CC9CDC6DA2E351AADFD9BAA8CBDD3A76D429A695160D12C923AC9CC3BACA289E193548608B82801,
        0x0606C4A02EA734CC32ACD2B02BC28B99CB3E287E85A763AF267492AB572E99AB3F370D275CEC1DA1AAA9075FF05F79BE,
    )
    return Curve("BLS12-381", (z - 1) ** 2 * r // 3 + z, r, 4, 1, -1, z, g1, (x, y))


_CURVES = {"bn254-fp2": _bn254(), "bls12-381-fp2": _bls12_381()}
FIELD_NAMES = tuple(_CURVES)


@cache
def curve_over(field: Field) -> Curve | None:
    return next((curve for name, curve in _CURVES.items() if parse_field(name) == field), None)


def _points(trace: Trace, field: Field) -> Iterator[tuple[Curve, str, slice]]:
    """For each point among the inputs, its group and where it lies."""
    for place in [place for place, each in enumerate(trace.inputs) if each.group][::2]:
        curve = curve_over(field)
        assert curve
        yield curve, trace.inputs[place].group, slice(place, place + 2)


def with_points(
    trace: Trace, field: Field, elements: Sequence[int], source: random.Random
) -> tuple[int, ...]:
    """The inputs, with a random multiple of its group's generator in the place of each point."""
    drawn = list(elements)
    for curve, group, where in _points(trace, field):
        drawn[where] = curve.times(
            curve.generator(group), source.randrange(1, 1 << _MULTIPLIER_BITS)
        )
    return tuple(drawn)


def stray_point(trace: Trace, field: Field, elements: Sequence[int]) -> str | None:
    """What is wrong with the first point that is not in its group."""
    for curve, group, where in _points(trace, field):
        if fault := curve.fault(group, elements[where]):
            return f"the point ({', '.join(each.name for each in trace.inputs[where])}) {fault}"
    return None
