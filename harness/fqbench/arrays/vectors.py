"""Exact linear algebra on long arrays of elements, held as the bytes in which they travel.

An element is a sum of small digits times fixed elements: 16 bits of a coefficient, or one bit in a
binary field. A sum of products is then a product of integer matrices, which is exact in doubles
while every sum stays below 2^53. Only the few elements that result meet the oracle's arithmetic.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fqbench.fields.model import Field
from fqbench.oracle.meaning import arithmetic_of

Array: TypeAlias = NDArray[np.uint64]  # A row of words for each element.

_DIGIT_BITS = 16
_MOST_TERMS = 1 << 20  # In one sum of doubles, each below 2^32.
_MOST_TABLE = 1 << 25  # Doubles.


def _sums_by_table(matrix: Array, images: Array, length: int, bits: int) -> Array:
    """For each row, the XOR of the images of the bits that are set: a look-up for each byte."""
    span, words = -(-bits // 8), images.shape[1]
    padded = np.pad(images.reshape(length, bits, words), ((0, 0), (0, -bits % 8), (0, 0)))
    tables = np.zeros((length * span, 1, words), np.uint64)
    for image in padded.reshape(-1, 8, 1, words).swapaxes(0, 1):
        tables = np.concatenate([tables, tables ^ image], axis=1)
    columns = np.ascontiguousarray(matrix).view(np.uint8)[:, :span].reshape(-1, length * span).T
    sums = np.zeros((columns.shape[1], words), np.uint64)
    for table, column in zip(tables, columns, strict=True):
        sums ^= table.take(column, axis=0)
    return sums


class Vectors:
    """A lone element is in the working form of `arithmetic`, unless it is called an integer."""

    def __init__(self, field: Field) -> None:
        self.field, self.arithmetic = field, arithmetic_of(field)
        self._binary = field.kind == "binary"
        self._coefficients = field.words // field.coefficient_words
        self._span = -(-field.coefficient_bits // (1 if self._binary else _DIGIT_BITS))
        self._width = self._coefficients * self._span

    def array(self, data: bytes) -> Array:
        return np.frombuffer(data, "<u8").reshape(-1, self.field.words)

    def from_integers(self, integers: Iterable[int]) -> Array:
        if self.field.words == 1:
            return np.fromiter(integers, "<u8")[:, None]
        return self.array(b"".join(map(self.field.encode, integers)))

    def widened(self, subfield: Field, integers: Iterable[int]) -> Array:
        """Of elements of this field, or of its prime field."""
        narrow = Vectors(subfield).from_integers(integers)
        return np.pad(narrow, ((0, 0), (0, self.field.words - subfield.words)))

    def integers(self, array: Array) -> list[int]:
        if self.field.words == 1:
            return list(array[:, 0].tolist())
        data, size = array.tobytes(), 8 * self.field.words
        return [self.field.decode(data[at : at + size]) for at in range(0, len(data), size)]

    def elements(self, array: Array) -> list[int]:
        return list(map(self.arithmetic.enter, self.integers(array)))

    def _reduced(self, coefficients: Array) -> NDArray[np.bool_]:
        most = (self.field.order if self._binary else self.field.characteristic) - 1
        within = np.ones(len(coefficients), bool)
        for place, words in enumerate(coefficients.T):
            limit = np.uint64(most >> 64 * place & (1 << 64) - 1)
            within = (words < limit) | (words == limit) & within
        return within

    def canonical(self, array: Array) -> NDArray[np.bool_]:
        reduced = self._reduced(array.reshape(-1, self.field.coefficient_words))
        return np.asarray(reduced.reshape(len(array), -1).all(axis=1))

    def random(self, count: int, source: np.random.Generator) -> Array:
        words = self.field.coefficient_words
        drawn = np.empty((count * self._coefficients, words), np.uint64)
        wanted = np.arange(len(drawn))
        while len(wanted):
            fresh = source.integers(0, 1 << 64, (len(wanted), words), np.uint64)
            fresh[:, -1] >>= np.uint64(-self.field.coefficient_bits % 64)
            drawn[wanted] = fresh
            wanted = wanted[~self._reduced(fresh)]
        return drawn.reshape(count, self.field.words)

    @cached_property
    def _basis(self) -> list[int]:
        """The integer of the element that each digit counts."""
        if self._binary:
            return [1 << bit for bit in range(self._span)]
        p, places = self.field.characteristic, range(self._span)
        return [p**u << _DIGIT_BITS * j for u in range(self._coefficients) for j in places]

    def _digits(self, array: Array) -> NDArray[np.floating]:
        words = np.ascontiguousarray(array)
        if self._binary:
            bits = np.unpackbits(words.view(np.uint8), axis=1, count=self._span, bitorder="little")
            return bits.astype(np.float32)  # Exact to 2^24.
        digits = words.view("<u2").reshape(len(array), self._coefficients, -1)[:, :, : self._span]
        return digits.astype(np.float64).reshape(len(array), self._width)

    def _joined(self, sums: NDArray[np.int64]) -> list[int]:
        """The element of each row of digits, which may be of any size."""
        if self._binary:
            packed = np.packbits((sums & 1).astype(np.uint8), axis=1, bitorder="little")
            return [self.arithmetic.enter(int.from_bytes(x.tobytes(), "little")) for x in packed]
        p = self.field.characteristic
        digits = sums.astype(object).reshape(len(sums), self._coefficients, self._span)
        places = np.array([1 << _DIGIT_BITS * j for j in range(self._span)], object)
        powers = np.array([p**u for u in range(self._coefficients)], object)
        return list(map(self.arithmetic.enter, digits @ places % p @ powers))

    def sum_of_products(self, xs: Iterable[int], ys: Iterable[int]) -> int:
        return reduce(self.arithmetic.add, map(self.arithmetic.mul, xs, ys), 0)

    def dot(self, a: Array, b: Array) -> int:
        if len(a) <= self._width or self._width**2 > _MOST_TABLE:
            return self.sum_of_products(self.elements(a), self.elements(b))
        sums, step = np.zeros((self._width, self._width), np.int64), _MOST_TERMS // self._width
        for at in range(0, len(a), step):
            part = self._digits(a[at : at + step]).T @ self._digits(b[at : at + step])
            sums += part.astype(np.int64)
        return self.sum_of_products(map(self.arithmetic.enter, self._basis), self._joined(sums))

    def times(
        self, matrix: Array, vector: Sequence[int], home: "Vectors | None" = None
    ) -> list[int]:
        """The matrix is stored row by row. With a `home`, its entries are of that prime field."""
        home, arithmetic, length = home or self, self.arithmetic, len(vector)
        terms = length * home._width
        rows = range(0, len(matrix), length)
        if len(rows) <= home._width or terms > _MOST_TERMS or terms * self._width > _MOST_TABLE:
            entries = (map(arithmetic.enter, home.integers(matrix[i : i + length])) for i in rows)
            return [self.sum_of_products(row, vector) for row in entries]
        basis = list(map(arithmetic.enter, home._basis))
        products = (arithmetic.leave(arithmetic.mul(x, e)) for x in vector for e in basis)
        images = self.from_integers(products)
        if self._binary:
            return self.elements(_sums_by_table(matrix, images, length, home._width))
        table = self._digits(images)
        step, found = length * (_MOST_TERMS // terms), []
        for at in range(0, len(matrix), step):
            sums = home._digits(matrix[at : at + step]).reshape(-1, terms) @ table
            found += self._joined(sums.astype(np.int64))
        return found

    def _subset_products(self, factors: Sequence[int]) -> list[int]:
        products = [1]
        for factor in factors:
            products += [self.arithmetic.mul(each, factor) for each in products]
        return products

    def fold(self, array: Array, factors: Sequence[int], home: "Vectors | None" = None) -> int:
        """The sum of each array[k] times the factors that the bits of k pick."""
        low = max(0, len(factors) - (home or self)._width.bit_length() + 1) // 2
        whole = len(array) >> low << low
        inner = self._subset_products(factors[:low])
        sums = self.times(array[:whole], inner, home)
        if whole < len(array):
            sums += self.times(array[whole:], inner[: len(array) - whole], home)
        return self.sum_of_products(sums, self._subset_products(factors[low:]))

    def value_at(self, polynomial: Array, point: int, home: "Vectors | None" = None) -> int:
        squares = [point]
        while 1 << len(squares) < len(polynomial):
            squares.append(self.arithmetic.sqr(squares[-1]))
        return self.fold(polynomial, squares, home)

    def coordinate(self, array: Array, power: int) -> Array:
        """Each element's coefficient of that power, as an array of the prime field."""
        if self._binary:
            return array[:, power // 64, None] >> np.uint64(power % 64) & np.uint64(1)
        words = self.field.coefficient_words
        return array[:, power * words : (power + 1) * words]
