"""The rings and the multipliers, interpreted on the values at which their bounds are tight."""

import random
from fractions import Fraction
from itertools import product

import pytest

from fqbench.fields.primes import is_prime
from fqgen.arrays.moduli import Primes
from fqgen.arrays.residues import ADICITY, PRIMES, Residues
from fqgen.arrays.rings.floating import MOST, Floating
from fqgen.arrays.rings.shoup import Shoup, Shoup52
from fqgen.arrays.routines import routine
from fqgen.arrays.sums.multipliers import Fused
from fqgen.arrays.sums.targets import RESIDUE
from fqgen.arrays.transforms import layers
from fqgen.fields.prime.montgomery import Montgomery
from fqgen.ir.interpreter import run
from fqgen.ir.ops import bits_of, real
from fqgen.ir.types import U32, U64

LARGEST = next(p for p in range(MOST, 0, -2) if is_prime(p))
RINGS = [
    (Floating, U64, LARGEST),
    (Floating, U64, 2**31 + 11),
    (Shoup52, U64, LARGEST),
    (Shoup, U64, 2**63 - 25),
    (Shoup, U64, 2**62 - 57),
    (Shoup, U32, 2**31 - 1),
    (Shoup, U32, 2**30 - 35),
    (Shoup, U32, 2**30 + 3),
]


def two_layers(ring, forward):
    @routine(ring.slot, "r a m", ring.word, a=(U64, "in"))
    def block(code, r, a, m):
        bound, slots = ring.on(code, m), code.local("slots", ring.slot, 3 * ring.width)
        with code.using(U64):
            for k in range(3):
                bound.put_twiddle(slots.onward(k * ring.width), 1, a[k])
        xs = [bound.load(r.onward(k), forward) for k in range(4)]
        xs = layers(
            bound, xs, lambda s, j: bound.twiddle(slots.onward((s + j) * ring.width)), forward
        )
        for k, x in enumerate(xs):
            bound.store(r.onward(k), x, forward)

    return block


def by_definition(xs, ws, forward):
    (a, b, c, d), (u, v, w) = xs, ws
    if forward:
        a, b, c, d = a + u * c, b + u * d, a - u * c, b - u * d
        return a + v * b, a - v * b, c + w * d, c - w * d
    a, b, c, d = a + b, v * (a - b), c + d, w * (c - d)
    return a + c, b + d, u * (a - c), u * (b - d)


@pytest.mark.parametrize("forward", [True, False])
@pytest.mark.parametrize(("kind", "word", "p"), RINGS)
def test_two_layers_keep_the_bound_of_memory(kind, word, p, forward):
    ring, rng = kind(RESIDUE, word, Primes(p, p)), random.Random(p)
    block, top = two_layers(ring, forward), -(-ring.limit(forward) * p // 1) - 1
    floats = kind is Floating
    for ends in list(product((top, -top if floats else 0), repeat=4)) * 6:
        xs = [end - rng.randrange(1000) * (1 if end > 0 else -1) for end in ends]
        ws = [
            rng.choice((p // 2 - k, p // 2 + k, p - k)) for k in rng.choices(range(1, 1 << 20), k=3)
        ]
        memory = [bits_of(x) if floats else x for x in xs]
        run(block, memory, [-(w << 64) % p for w in ws], ring.row(p))
        got = [Fraction(real(x)) if floats else x for x in memory]
        assert max(map(abs, got)) <= top
        assert [x % p for x in got] == [x % p for x in by_definition(xs, ws, forward)]


@pytest.mark.parametrize("radix", [50, 51])
def test_a_chain_of_fused_products_is_exact(radix):
    """Also where each product is rounded by half a unit, and the same way."""
    fused, top = Fused(radix), 2**radix - 1
    low, high = fused.parts(top**2)

    @routine(U64, "r a b")
    def chain(code, r, a, b):
        factors = ([fused.factor(code, x) for x in code.load_words(v, fused.chain)] for v in (a, b))
        code.store_words(r, fused.add(code, [code.value(0)] * 2, list(zip(*factors, strict=True))))

    half = 2 ** (radix - 1)
    for x, y in product((0, 1, 3, half - 1, half, half + 1, top - 2, top), repeat=2):
        run(chain, columns := [None, None], [x] * fused.chain, [y] * fused.chain)
        lost, rounded = columns[0] - low.bias, columns[1] - high.bias
        assert lost + (rounded << radix) == fused.chain * x * y
        assert -low.below * fused.chain <= lost <= low.above * fused.chain
        assert 0 <= rounded <= high.above * fused.chain


def test_there_are_primes_enough_for_the_largest_field():
    residues = Residues(Montgomery(2**8192 - 2439, U64), 2**22)
    assert residues.most >= 2**22
    for p, root in list(residues.primes.items())[::16]:
        assert is_prime(p) and PRIMES.least <= p <= PRIMES.most
        assert pow(root, 1 << ADICITY - 1, p) == p - 1
