"""The elements at which field arithmetic tends to break."""

import functools
from collections.abc import Iterator

from fqbench.fields.model import BinaryField, Field, VectorField


def edge_elements(field: Field, radix_bits: int = 0) -> list[int]:
    """Distinct canonical elements, the plainest first, starting with 0 and 1.

    With `radix_bits`, every other one is an edge value once multiplied by 2^radix_bits, which is
    how an implementation in Montgomery form holds it. Their number stops growing at 1,024 bits.
    """
    return list(_edge_elements(field, radix_bits))


@functools.lru_cache(maxsize=64)
def _edge_elements(field: Field, radix_bits: int) -> tuple[int, ...]:
    if isinstance(field, BinaryField):
        found = [value for value in _polynomials(field) if 0 <= value < field.order]
    elif isinstance(field, VectorField):
        found = list(_vectors(field, _edge_elements(field.base, radix_bits)))
    else:
        p = field.characteristic
        found = [value % p for value in _residues(p)]
        if radix_bits and p > 2:
            inverse = pow(2, -radix_bits, p)
            held = [value * inverse % p for value in found]
            found = found[:2] + [value for pair in zip(found, held, strict=True) for value in pair]
    return tuple(dict.fromkeys(found))


def _boundaries(bits: int) -> list[int]:
    """Where words end: every 64 bits, of which at most 16, and the ends of half words."""
    whole = list(range(64, bits, 64))
    if len(whole) > 16:
        whole = whole[:8] + whole[-8:]
    return whole + [end for end in (32, (bits - 1) // 64 * 64 + 32) if end < bits]


def _residues(p: int) -> Iterator[int]:
    bits = p.bit_length()
    full = 1 << -(-bits // 64) * 64
    top = 1 << bits - 1
    yield from (0, 1, p - 1, 2, p - 2, p // 2, p // 2 + 1, top - 1, top, 3, p - 3)
    # A sum with p − 1 lands on the first value that overflows the bits, or the words, of p.
    for limit in (2 * top, full):
        yield from (limit - 1, limit, limit + 1, -limit, limit // 2 - 1, limit // 2)
    yield from (full // 3 % top, full // 3 * 2 % top, p // 3, p - p // 3)
    for end in _boundaries(bits):
        low = (1 << end) - 1
        yield from (low, low + 1, p - low - 1, (top - 1) & ~low)
        yield from ((p & ~low) - 1, p & ~low, p & low)  # Equal to p on one side of the boundary.


def _polynomials(field: BinaryField) -> Iterator[int]:
    ones, top = field.order - 1, field.order >> 1
    tail = field.polynomial & ones
    yield from (0, 1, ones, 2, top, 3, top | 1, tail, field.polynomial >> 1, ones ^ tail)
    yield from (ones // 3, ones ^ ones // 3, 1 << field.degree // 2, ones >> 1)
    # A windowed product by a word loses what the word's top three bits shift out.
    yield sum(7 << end - 3 for end in range(64, field.degree + 64, 64)) & ones
    for end in _boundaries(field.degree):
        low = (1 << end) - 1
        yield from (low, low + 1, 1 << end - 1, ones ^ low)


def _vectors(field: VectorField, coefficients: tuple[int, ...]) -> Iterator[int]:
    p = field.characteristic
    everywhere = (field.order - 1) // (p - 1)
    top = field.order // p
    yield from (0, 1, field.order - 1, p % field.order, top)
    for value in coefficients:
        yield value * everywhere  # Every column sum of a product is as large as it gets.
    for value in coefficients[:8]:
        yield from (value, value * top, value * (everywhere - 1))
    yield sum((p - 1) * p**power for power in range(0, field.degree, 2))
    q = p
    for level in field.levels[:-1]:  # A tower's subfields, and what has no part in them.
        q **= len(level)
        yield from (q, q - 1, q + 1, field.order - q, (q - 1) * (field.order // q))
