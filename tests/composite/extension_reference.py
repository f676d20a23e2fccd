"""GF(p)[t]/(t^m − w) from the definitions, and calls with their answers."""

import random
from functools import cache

from composite.programs import Call
from fqgen.request import Extension


def binomial(p, m, w=None):
    """The field with that w or the least one; None if the binomial is reducible."""
    primes = [r for r in range(2, m + 1) if m % r == 0 and all(r % s for s in range(2, r))]
    if any((p - 1) % r for r in primes) or (m % 4 == 0 and p % 4 != 1):
        return None
    for candidate in [w % p] if w else range(2, p):
        if all(pow(candidate, (p - 1) // r, p) != 1 for r in primes):
            return Extension(p, m, candidate)
    return None


@cache
def calls(field, randoms=4):
    p, m, w = field.p, field.degree, field.w
    q, rng = p**m, random.Random(p + m)
    one = [1] + [0] * (m - 1)

    def number(a):
        return sum(c % p * p**i for i, c in enumerate(a))

    def mul(a, b):
        c = [0] * (2 * m)
        for i, x in enumerate(a):
            for j, y in enumerate(b):
                c[i + j] += x * y
        return [(c[i] + w * c[i + m]) % p for i in range(m)]

    def power(a, e):
        result = one
        for bit in f"{e:b}":
            result = mul(result, result)
            result = mul(result, a) if bit == "1" else result
        return result

    def inv(a):
        """Solves a·x = 1 as a linear system."""
        if not any(a):
            return a
        rows = [[a[i - j] * (w if j > i else 1) % p for j in range(m)] + [one[i]] for i in range(m)]
        for i in range(m):
            pivot = rows.pop(next(k for k in range(i, m) if rows[k][i]))
            scale = pow(pivot[i], -1, p)
            pivot = [x * scale % p for x in pivot]
            rows = [[(x - r[i] * y) % p for x, y in zip(r, pivot, strict=True)] for r in rows]
            rows.insert(i, pivot)
        return [row[m] for row in rows]

    def combine(a, b, factor):
        return [(x + factor * y) % p for x, y in zip(a, b, strict=True)]

    # Coefficients that are held as p − 1 fill every column to its bound, and ones held as 1 do so
    # for the terms that are negated.
    held = [s * pow(2, -bits, p) % p for bits in (0, 32, 64) for s in (1, -1)]
    values = [[0] * m, one, one[::-1], *([c] * m for c in held)]
    values += [[rng.choice([0, *held]) for _ in range(m)]]
    values += [[rng.randrange(p) for _ in range(m)] for _ in range(randoms)]
    full = 256 ** size(field) - 1
    found = [Call("load", full % q, full), Call("load", 0, q)]
    conjugate = values[-1]
    for k in range(m + 2 if p.bit_length() * m**3 < 300_000 else 3):
        found.append(Call("frobenius", number(conjugate), number(values[-1]), k=k))
        conjugate = power(conjugate, p)
    for a in values:
        b, k, bit = rng.choice(values), rng.choice([2**32 - 1, 3, p % 2**32]), rng.getrandbits(1)
        x, y, square = a, b, mul(a, a)
        for _ in range(3):
            x = mul(x, y)
            y = combine(mul(x, x), x, -1)
        answers = [
            ("add", combine(a, b, 1), b, 0),
            ("sub", combine(a, b, -1), b, 0),
            ("neg", [-c for c in a], b, 0),
            ("mul", mul(a, b), b, 0),
            ("mul", square, a, 0),
            ("sqr", square, b, 0),
            ("inv", inv(a), b, 0),
            ("chain", inv(y), b, 3),
            ("mul_small", [c * k for c in a], b, k),
            ("mul_base", [c * b[0] for c in a], b[:1], 0),
            ("coefficients", a, b, 0),
            ("select", b if bit else a, b, bit),
            ("cswap", combine(b, square, -1) if bit else combine(a, mul(b, b), -1), b, bit),
            ("wide", combine(square, mul(a, b), 40), b, 40),
        ]
        found += [Call(op, number(r), number(a), number(second), n) for op, r, second, n in answers]
    return found


def size(field):
    return ((field.p**field.degree - 1).bit_length() + 7) // 8
