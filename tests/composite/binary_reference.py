"""GF(2^n) from the definitions, sharing no code with the generator, and calls with answers."""

import random
from functools import cache
from itertools import combinations

from composite.programs import Call


def carryless(a, b):
    product = 0
    while b:
        product ^= a * (b & -b)
        b &= b - 1
    return product


def remainder(a, f):
    while a.bit_length() >= f.bit_length():
        a ^= f << a.bit_length() - f.bit_length()
    return a


def square(a, f):
    a, n = int(f"{a:b}", 4), f.bit_length() - 1
    if f.bit_count() > 5:
        return remainder(a, f)
    while a >> n:
        a ^= carryless(a >> n, f)
    return a


def conjugates(a, f):
    found = [a]
    for _ in range(f.bit_length() - 1):
        found.append(square(found[-1], f))
    return found


def gcd_and_cofactor(a, f):
    s, t = 1, 0
    while f:
        while a.bit_length() >= f.bit_length():
            shift = a.bit_length() - f.bit_length()
            a, s = a ^ f << shift, s ^ t << shift
        a, f, s, t = f, a, t, s
    return a, s


def is_irreducible(f):
    n, powers = f.bit_length() - 1, conjugates(2, f)
    proper = (d for d in range(1, n) if n % d == 0)
    return powers[n] == 2 and all(gcd_and_cofactor(powers[d] ^ 2, f)[0] == 1 for d in proper)


def polynomial(*exponents):
    return sum(1 << e for e in exponents)


@cache
def lowest_weight(n):
    middles = [(k,) for k in range(1, n // 2 + 1)]
    middles += sorted(combinations(range(min(n - 1, 24), 0, -1), 3))
    return next(f for f in (polynomial(n, *m, 0) for m in middles) if is_irreducible(f))


def dense(n):
    rng = random.Random(n)
    candidates = iter(lambda: rng.getrandbits(n) | polynomial(n, n - 1, 0), None)
    return next(f for f in candidates if f.bit_count() % 2 and is_irreducible(f))


def reverse(f):
    """Irreducible too, with its middle terms at the top, where folding is at its worst."""
    return int(f"{f:b}"[::-1], 2)


@cache
def calls(f, randoms=4):
    n, rng = f.bit_length() - 1, random.Random(f)
    ones = (1 << n) - 1
    values = [0, 1, 2, ones, 1 << n - 1, ones // 3, f & ones, ones >> n // 2]
    values += [rng.getrandbits(n) for _ in range(randoms)]

    def mul(a, b):
        return remainder(carryless(a, b), f)

    def inv(a):
        return remainder(gcd_and_cofactor(a, f)[1], f) if a else 0

    def trace(a):
        total = 0
        for conjugate in conjugates(a, f)[:n]:
            total ^= conjugate
        return total

    # By Newton's identities, the first i with Tr(x^i) = 1 gives the top term x^(n−1−i) of f'.
    d = 1 << next(i for i in range(n) if (n - i) % 2 and f >> n - i & 1)
    assert trace(d) == 1
    full = (1 << (n + 7) // 8 * 8) - 1
    found = [Call("load", remainder(full, f), full), Call("mul", mul(ones, ones), ones, ones)]
    for a in values:
        b, k, bit = rng.choice(values[1:]), rng.choice([2**32 - 1, rng.getrandbits(32)]), a & 1
        x, y = a, b
        for _ in range(3):
            x = mul(x, y)
            y = square(x, f) ^ x
        found += [
            Call("add", a ^ b, a, b),
            Call("sub", a ^ b, a, b),
            Call("neg", a, a),
            Call("mul", mul(a, b), a, b),
            Call("sqr", mul(a, a), a),
            Call("inv", inv(a), a),
            Call("chain", inv(y), a, b, 3),
            Call("mul_small", mul(a, k), a, k=k),
            Call("frobenius", square(square(a, f), f), a, k=n + 2),
            Call("select", b if bit else a, a, b, bit),
            Call("cswap", b ^ mul(a, a) if bit else a ^ mul(b, b), a, b, bit),
            Call("wide", mul(a, a ^ b), a, b, 3),
            Call("low", carryless(a, b) & ones, a, b),
            Call("sqrt", a, square(a, f)),
            Call("solve", a & ~1, square(a, f) ^ a ^ d * (b & 1)),
            Call("trace", b & 1, square(a, f) ^ a ^ d * (b & 1)),
        ]
    return found
