"""Random tests that a right answer always passes, and a wrong one with odds under 2^-64.

Each trial compares the two sides of an identity at a random point. If the answer is wrong, their
difference is a nonzero polynomial, and one of degree d vanishes at no more than d/q of the points.
"""

import itertools
import math
import random
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fqbench.arrays.roots import root_of_unity
from fqbench.arrays.vectors import Array, Vectors
from fqbench.fields.model import Field, PrimeField
from fqbench.fields.reader import parse_field
from fqbench.oracle.meaning import arithmetic_of

SOUNDNESS_BITS = 64
_LEAST_GAIN = 7  # Bits for one trial of a polynomial product, or it moves to a larger field.


def trials(degree: int, points: int) -> int:
    """The fewest for which (degree/points)^trials is below 2^-64."""
    return next(k for k in itertools.count(1) if degree**k << SOUNDNESS_BITS < points**k)


@lru_cache(maxsize=64)
def _large_field(p: int) -> Vectors:
    """Of that characteristic, with enough points for one trial at any size."""
    return Vectors(parse_field(f"GF({p}^{math.ceil((SOUNDNESS_BITS + 24) / math.log2(p))})"))


def _elementwise(field: Field) -> tuple[Any, Any, Any, NDArray[Any]]:
    """The oracle's add, sub and mul for arrays of elements, and the array [1]."""
    arithmetic = arithmetic_of(field)
    if field.kind == "prime":  # Its formulas take arrays as they stand.
        one = np.ones(1, np.int64 if field.bits <= 31 else object)
        return arithmetic.add, arithmetic.sub, arithmetic.mul, one
    add, sub, mul = (
        np.frompyfunc(each, 2, 1) for each in (arithmetic.add, arithmetic.sub, arithmetic.mul)
    )
    return add, sub, mul, np.ones(1, object)


class Identities:
    """For one field and size. The points depend on `seed` alone, never on an answer."""

    def __init__(self, vectors: Vectors, size: int, seed: str) -> None:
        self._vectors, self._size, self._seed = vectors, size, seed

    def _points(self, field: Field, count: int, trial: int) -> list[int]:
        source = random.Random(f"{self._seed} {trial}")
        return [arithmetic_of(field).enter(source.randrange(field.order)) for _ in range(count)]

    def is_matrix_product(self, a: Array, b: Array, c: Array) -> bool:
        """Freivalds: a·(b·r) = c·r."""
        vectors, field = self._vectors, self._vectors.field
        points = (self._points(field, self._size, k) for k in range(trials(1, field.order)))
        return all(vectors.times(a, vectors.times(b, r)) == vectors.times(c, r) for r in points)

    def is_polynomial_product(self, a: Array, b: Array, c: Array) -> bool:
        """a(r)·b(r) = c(r)."""
        vectors, field = self._vectors, self._vectors.field
        if field.order < len(c) << _LEAST_GAIN:
            return self._is_product_in_small_field(a, b, c)
        for trial in range(trials(len(c), field.order)):
            (r,) = self._points(field, 1, trial)
            x, y, z = (vectors.value_at(each, r) for each in (a, b, c))
            if vectors.arithmetic.mul(x, y) != z:
                return False
        return True

    def _is_product_in_small_field(self, a: Array, b: Array, c: Array) -> bool:
        """Each coordinate is a polynomial over GF(p), so r may lie in any extension of that."""
        vectors, field = self._vectors, self._vectors.field
        p, powers = field.characteristic, range(field.degree)
        large, prime, small = _large_field(p), Vectors(PrimeField(p)), vectors.arithmetic
        (r,) = self._points(large.field, 1, 0)
        x, y, z = (
            [large.value_at(vectors.coordinate(each, u), r, prime) for u in powers]
            for each in (a, b, c)
        )
        pairs = list(itertools.product(powers, powers))
        products = [large.arithmetic.mul(x[u], y[v]) for u, v in pairs]
        units = [small.leave(small.mul(small.enter(p**u), small.enter(p**v))) for u, v in pairs]
        weights = ([large.arithmetic.enter(each // p**u % p) for each in units] for u in powers)
        return z == [large.sum_of_products(products, each) for each in weights]

    @cached_property
    def _transform_trials(self) -> list[tuple[list[int], Array]]:
        """Factors r_i, and the weights Π (1 + r_i·w^(j·2^i)) for each j."""
        vectors, n, field = self._vectors, self._size, self._vectors.field
        root, levels = root_of_unity(field, n), n.bit_length() - 1
        if root < field.characteristic:  # Then each coordinate is transformed by itself.
            field = PrimeField(field.characteristic)
        arithmetic, found = arithmetic_of(field), []
        add, sub, mul, one = _elementwise(field)
        powers, square = one, arithmetic.enter(root)
        while 2 * len(powers) < n:
            powers, square = np.concatenate([powers, mul(powers, square)]), arithmetic.sqr(square)
        for trial in range(trials(levels, field.order)):
            factors, weights = self._points(field, levels, trial), one
            for level in reversed(range(levels)):
                terms = mul(weights, mul(powers[:: 1 << level], factors[level]))
                weights = np.concatenate([add(weights, terms), sub(weights, terms)])
            entered = [vectors.arithmetic.enter(arithmetic.leave(each)) for each in factors]
            found.append((entered, vectors.widened(field, map(arithmetic.leave, weights.tolist()))))
        return found

    def is_transform(self, a: Array, c: Array) -> bool:
        """Weighs c[k] by the r_i that the bits of k pick. The degree is only log2 N."""
        return all(
            self._vectors.fold(c, factors) == self._vectors.dot(a, weights)
            for factors, weights in self._transform_trials
        )
