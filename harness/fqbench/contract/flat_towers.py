"""A tower as one extension of its prime field, for a library that has no towers.

The flat polynomial is as sparse as can be found, since libraries reduce faster by such. The
isomorphism is linear over GF(p), and is applied to the bytes on their way to and from a unit.
"""

import dataclasses
import itertools
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache, reduce

from fqbench.contract.model import Variant
from fqbench.fields.factoring import Polynomials
from fqbench.fields.model import ExtensionField, Field, PrimeField, digits, from_digits, step_text
from fqbench.fields.polynomials import has_binomial, sparse_modulus
from fqbench.fields.reader import parse_field
from fqbench.oracle.meaning import arithmetic_of


class _LinearMap:
    """From the integers of one field to those of another, given the images of the p^i."""

    def __init__(self, p: int, images: Sequence[int]) -> None:
        self._p, self._n = p, len(images)
        self._rows = [digits(each, p, self._n) for each in images]
        self._width = (self._n * p * p).bit_length()
        self._packed = [from_digits(row, 1 << self._width) for row in self._rows]

    def __call__(self, element: int) -> int:
        p, n, width = self._p, self._n, self._width
        total = sum(c * row for c, row in zip(digits(element, p, n), self._packed, strict=True))
        return from_digits([(total >> width * i & (1 << width) - 1) % p for i in range(n)], p)

    def inverse(self) -> "_LinearMap | None":
        """By Gauss and Jordan."""
        p, n = self._p, self._n
        rows = [row + digits(p**i, p, n) for i, row in enumerate(self._rows)]
        for k in range(n):
            if (pivot := next((i for i in range(k, n) if rows[i][k]), None)) is None:
                return None
            scale = pow(rows[pivot][k], -1, p)
            rows[pivot], rows[k] = rows[k], [c * scale % p for c in rows[pivot]]
            for i, row in enumerate(rows):
                if i != k and (factor := row[k]):
                    rows[i] = [(x - factor * y) % p for x, y in zip(row, rows[k], strict=True)]
        return _LinearMap(p, [from_digits(row[n:], p) for row in rows])


def _by_top_generator(tower: Field) -> tuple[tuple[int, ...], _LinearMap | None]:
    """The top generator's minimal polynomial and the map to its powers, if it has full degree."""
    p, n, arithmetic = tower.characteristic, tower.degree, arithmetic_of(tower)
    generator = p ** (n // len(tower.levels[-1]))
    *powers, last = itertools.accumulate([generator] * n, arithmetic.mul, initial=1)
    inward = _LinearMap(p, powers).inverse()
    return tuple(digits(inward(arithmetic.neg(last)), p, n)) if inward else (), inward


def _embedding(tower: Field, flat: Field) -> _LinearMap:
    """Level by level, the generator goes to a root of its polynomial in the flat field."""
    p, arithmetic, images = tower.characteristic, arithmetic_of(flat), [1]
    polynomials = Polynomials(arithmetic, p, flat.degree)
    for level in tower.levels:
        weights = (map(arithmetic.enter, digits(c, p, len(images))) for c in level)
        f = [reduce(arithmetic.add, map(arithmetic.mul, each, images)) for each in weights]
        root = arithmetic.neg(polynomials.split([*f, 1], 1)[0])
        powers = itertools.accumulate([root] * (len(level) - 1), arithmetic.mul, initial=1)
        images = [arithmetic.mul(each, power) for power in powers for each in images]
    return _LinearMap(p, list(map(arithmetic.leave, images)))


class FlatTower:
    """`field` is the flat one."""

    def __init__(self, tower: Field) -> None:
        self._tower, p, n = tower, tower.characteristic, tower.degree
        self._known: _LinearMap | None = None
        if p == 2:
            self.field = parse_field(f"GF(2^{n})")
            return
        modulus, inward = _by_top_generator(tower)
        if inward and sum(map(bool, modulus)) <= (1 if has_binomial(p, n) else 2):
            self._known = inward
        else:
            modulus = sparse_modulus(p, n)
        self.field = ExtensionField(PrimeField(p), modulus)

    @cached_property
    def _inward(self) -> _LinearMap:
        return self._known or _embedding(self._tower, self.field)

    @cached_property
    def _outward(self) -> _LinearMap:
        inverse = self._inward.inverse()
        assert inverse, "a homomorphism between fields of one size has an inverse"
        return inverse

    def inward(self, data: bytes) -> bytes:
        """Elements of the tower, as those of the flat field."""
        return _converted(data, self._tower, self._inward, self.field)

    def outward(self, data: bytes) -> bytes:
        """The reverse. What is not canonical stays so."""
        return _converted(data, self.field, self._outward, self._tower)


@lru_cache(maxsize=32)  # Contestants take the same operands, and give the same answers.
def _converted(data: bytes, source: Field, linear: _LinearMap, target: Field) -> bytes:
    size, parts = 8 * source.words, []
    for part in (data[at : at + size] for at in range(0, len(data), size)):
        if (element := source.decode(part)) < source.order:
            part = target.encode(linear(element))
        parts.append(part.ljust(8 * target.words, b"\xff"))
    return b"".join(parts)


@cache
def flat_tower(tower: Field) -> FlatTower:
    return FlatTower(tower)


def flattened(variant: Variant, tower: Field) -> Variant:
    """A variant of the flat field, as one of the tower."""
    # In characteristic 2 a small factor is an element's bits, and those depend on the basis.
    lost = {"mul_small"} if tower.characteristic == 2 else set()
    return dataclasses.replace(variant, flat=True, operations=variant.operations - lost)


def basis_notes(variant: Variant, field: Field) -> tuple[str, ...]:
    if not variant.flat:
        return ()
    p = field.characteristic
    modulus = step_text(p, flat_tower(field).field.levels, "x" if p == 2 else "t")
    return (f"it computes in the flat field modulo {modulus}; the change of basis is not timed",)
