"""A library has one colour in every picture. Its variants and builds differ in shape."""

from collections import Counter
from collections.abc import Iterable
from itertools import cycle
from typing import NamedTuple

# Okabe and Ito's colours for colour-blind readers, then mid-tones that show on white and on black.
_SHIPPED = {
    "fq": "#1f7fd0", "gmp": "#d55e00", "flint": "#009e73", "ntl": "#cc79a7", "givaro": "#e69f00",
    "openssl": "#6cc3ee", "pari": "#8c8c8c", "libsodium": "#8f62d9", "blst": "#a6761d",
    "ark-ff": "#7fae1b", "plonky3": "#5f5fb8", "fiat-crypto": "#1fc2b8", "s2n-bignum": "#b5495b",
    "mpfq": "#b8b03a", "miracl": "#4f8078",
}  # fmt: skip
_OTHERS = ("#e7298a", "#3fbf3f", "#b04fe0", "#f2705f", "#6f8fb0", "#9c6b4e")
SHAPES = ("circle", "square", "plus", "star", "x", "asterisk")  # Triangles are for bounds.


class Ink(NamedTuple):
    colour: str
    shape: str = SHAPES[0]


def inks(names: Iterable[str]) -> dict[str, Ink]:
    """For libraries (`ntl`, `ntl@pr`) and contestants (`ntl/ZZ_p`)."""
    adapters = {name: name.partition("/")[0].partition("@")[0] for name in names}
    others = sorted(set(adapters.values()) - set(_SHIPPED))
    colours = _SHIPPED | dict(zip(others, cycle(_OTHERS)))
    found, seen = {}, Counter[tuple[str, bool]]()
    for name, adapter in adapters.items():
        kin = adapter, "/" in name
        found[name] = Ink(colours[adapter], SHAPES[seen[kin] % len(SHAPES)])
        seen[kin] += 1
    return found
