"""Moves words between the lanes of vectors."""

from collections.abc import Sequence

from fqgen.ir.builder import Builder
from fqgen.ir.places import Place
from fqgen.ir.types import Word
from fqgen.ir.values import Value, Words

_CHEAP_BITS = 128  # Shuffles that stay within so many bits are the quick ones.


def _zipped(code: Builder, word: Word, vectors: Words) -> list[Value]:
    size, half = len(vectors), len(vectors) // 2
    pattern = [i - i % size + i % size // 2 + i % 2 * word.lanes for i in range(word.lanes)]
    return [
        code.shuffle(x, y, [lane + upper for lane in pattern])
        for x, y in zip(vectors[:half], vectors[half:], strict=True)
        for upper in (0, half)
    ]


def transposed(code: Builder, word: Word, vectors: Words) -> list[Value]:
    """Of m vectors, a power of 2, each square of m lanes is transposed."""
    rows, size, bit = list(vectors), _CHEAP_BITS // word.bits, 1
    while len(rows) >= size > bit:
        groups = (rows[at : at + size] for at in range(0, len(rows), size))
        rows, bit = [each for group in groups for each in _zipped(code, word, group)], 2 * bit
    while bit < len(rows):
        pattern = [lane + (word.lanes - bit) * bool(lane & bit) for lane in range(word.lanes)]
        for i in (i for i in range(len(rows)) if not i & bit):
            x, y = rows[i], rows[i + bit]
            rows[i] = code.shuffle(x, y, pattern)
            rows[i + bit] = code.shuffle(x, y, [lane + bit for lane in pattern])
        bit *= 2
    return rows


def _squares(word: Word, count: int) -> Sequence[int]:
    """Where squares of lanes begin in a row. The last may overlap the one before."""
    return [min(at, count - word.lanes) for at in range(0, count, word.lanes)]


def load_columns(
    code: Builder, word: Word, rows: Place, count: int, in_order: bool = True
) -> list[Value]:
    """A vector for each column of a matrix with `count` columns and a row for each lane.

    Unless `in_order`, the rows may be permuted, as store_columns expects them.
    """
    lanes = word.lanes
    if count >= lanes:
        found: dict[int, Value] = {}
        for at in _squares(word, count):
            square = [code.load(rows[i * count + at], lanes=lanes) for i in range(lanes)]
            found |= enumerate(transposed(code, word, square), at)
        return list(found.values())
    if count == 1 or (count.bit_count() == 1 and not in_order):
        loaded = [code.load(rows[i * lanes], lanes=lanes) for i in range(count)]
        return transposed(code, word, loaded)
    return [
        code.gather(word, [code.load(rows[i * count + column]) for i in range(lanes)])
        for column in range(count)
    ]


def store_columns(code: Builder, word: Word, rows: Place, columns: Words) -> None:
    lanes, count = word.lanes, len(columns)
    if count >= lanes:
        for at in _squares(word, count):
            for i, row in enumerate(transposed(code, word, columns[at : at + lanes])):
                code.store(rows[i * count + at], row)
    elif count.bit_count() == 1:
        for i, vector in enumerate(transposed(code, word, columns)):
            code.store(rows[i * lanes], vector)
    else:
        for i in range(lanes * count):
            code.store(rows[i], code.lane(columns[i % count], i // count))


def lane_sum(code: Builder, word: Word, x: Value) -> Value:
    """It wraps."""
    for bit in reversed(range(word.lanes.bit_length() - 1)):
        x += code.shuffle(x, x, [lane ^ 1 << bit for lane in range(word.lanes)])
    return code.lane(x, 0) if word.lanes > 1 else x
