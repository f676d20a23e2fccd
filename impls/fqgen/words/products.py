"""Full products of two numbers."""

from collections.abc import Callable
from dataclasses import dataclass

from fqgen.words.routine import Routine
from fqgen.words.values import ZERO, Number, Word, single


def operand_scanning(code: Routine, a: Number, b: Number) -> Number:
    """Row by row: adds a·b_i·B^i for each i."""
    total = single(ZERO)
    for index, word in enumerate(b.words):
        total = code.mul_add(total, a, word, index, bound=a.max * b.max)
    return total


def square_by_rows(code: Routine, a: Number) -> Number:
    """Takes each a_i·a_j with i < j once, doubles their sum, and adds the a_i²."""
    if len(a) < 2:
        return operand_scanning(code, a, a)
    cross = single(ZERO)
    for index, word in enumerate(a.words):
        above = code.number(a.words[index + 1 :])
        cross = code.mul_add(cross, above, word, 2 * index + 1, bound=a.max**2 // 2)
    return code.emit_add_squares(cross, a)


def _columns(code: Routine, pairs: list[list[tuple[Word, Word]]]) -> list[Word]:
    words, column = [], single(ZERO)
    for factors in pairs:
        for x, y in factors:
            column = code.mul_add(column, single(x), y)
        words.append(column.word(0))
        column = code.shift_right(column, code.word_bits)
    return [*words, *column.words]


def product_scanning(code: Routine, a: Number, b: Number) -> Number:
    """Column by column: sums the a_i·b_j with equal i + j in a three-word accumulator."""
    pairs = [
        [(word, b.word(k - i)) for i, word in enumerate(a.words)]
        for k in range(len(a) + len(b) - 1)
    ]
    return code.number(_columns(code, pairs), a.max * b.max)


def square_by_columns(code: Routine, a: Number) -> Number:
    if len(a) < 2:
        return operand_scanning(code, a, a)
    pairs = [
        [(word, a.word(k - i)) for i, word in enumerate(a.words) if 2 * i < k]
        for k in range(2 * len(a) - 2)
    ]
    return code.emit_add_squares(code.number(_columns(code, pairs), a.max**2 // 2), a)


def _halves(code: Routine, x: Number, size: int) -> tuple[Number, Number]:
    return code.low_bits(x, size * code.word_bits), code.shift_right(x, size * code.word_bits)


def _flip(code: Routine, x: Number, mask: Word, size: int) -> Number:
    return code.number([code.operation("^", word, mask) for word in x.padded(size)])


def _distance(code: Routine, x: Number, y: Number, size: int) -> tuple[Number, Word]:
    """|x − y|, and a mask for x < y. To negate is to flip the bits and add 1."""
    difference, negative = code.with_carry("-", x, y, size)
    one = single(code.operation("&", negative, Word(1)))
    return code.wrapping("+", _flip(code, difference, negative, size), one, size), negative


def _join(code: Routine, low: Number, middle: Number, high: Number, half: int, most: int) -> Number:
    outer = code.number([*low.padded(2 * half), *high.words])
    return code.add(outer, code.shift_left(middle, half * code.word_bits), bound=most)


def karatsuba(code: Routine, a: Number, b: Number) -> Number:
    """a0·b1 + a1·b0 = a0·b0 + a1·b1 − (a0 − a1)(b0 − b1), down to halves of under 6 words."""
    if min(len(a), len(b)) < 2:
        return operand_scanning(code, a, b)
    half = (max(len(a), len(b)) + 1) // 2
    inner = karatsuba if half >= 6 else operand_scanning
    (a0, a1), (b0, b1) = _halves(code, a, half), _halves(code, b, half)
    (da, a_sign), (db, b_sign) = _distance(code, a0, a1, half), _distance(code, b0, b1, half)
    low, high, product = inner(code, a0, b0), inner(code, a1, b1), inner(code, da, db)
    # Equal signs subtract the product: add its complement and 1, in a width that the result fits.
    same = code.operation("^", code.operation("^", a_sign, b_sign), Word(code.ones))
    most = a0.max * b1.max + a1.max * b0.max
    size = code.size(most)
    middle = code.wrapping("+", code.add(low, high), _flip(code, product, same, size), size)
    middle = code.wrapping("+", middle, single(code.operation("&", same, Word(1))), size)
    return _join(code, low, code.number(middle.words, most), high, half, a.max * b.max)


def square_by_karatsuba(code: Routine, a: Number) -> Number:
    """2·a0·a1 = a0² + a1² − (a0 − a1)²."""
    if len(a) < 2:
        return operand_scanning(code, a, a)
    half = (len(a) + 1) // 2
    inner = square_by_karatsuba if half >= 6 else square_by_rows
    a0, a1 = _halves(code, a, half)
    distance, _ = _distance(code, a0, a1, half)
    low, high = inner(code, a0), inner(code, a1)
    middle = code.difference(code.add(low, high), inner(code, distance), 2 * a0.max * a1.max)
    return _join(code, low, middle, high, half, a.max**2)


@dataclass(frozen=True)
class Product:
    summary: str
    multiply: Callable[[Routine, Number, Number], Number]
    square: Callable[[Routine, Number], Number]


ROWS = Product("operand scanning", operand_scanning, square_by_rows)
COLUMNS = Product("product scanning", product_scanning, square_by_columns)
KARATSUBA = Product("subtractive Karatsuba", karatsuba, square_by_karatsuba)
