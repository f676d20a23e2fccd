"""Powers in an extension by way of Frobenius.

With the exponent in base p, a^e is the product of a's conjugates to the powers of its digits. They
share their squarings, so there are only as many as p has bits.
"""

from functools import cache
from typing import Any

from fqgen.algorithms.powers import fixed_power, look_up, power, small_powers
from fqgen.arith.digits import read_bytes
from fqgen.fields.extension.quotient import Quotient
from fqgen.fields.prime.saturated import MOST_BITS_UNROLLED
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.places import Place, table
from fqgen.ir.types import U8, UNSIGNED
from fqgen.ir.values import NOTHING, Value, single, split, word_count


def _pays(field: Quotient[Any]) -> bool:
    """Digits must span several windows, and words a division."""
    return 8 < field.characteristic.bit_length() <= MOST_BITS_UNROLLED and field.word.bits == 64


@cache
def _by_digits(field: Quotient[Any]) -> Function:
    size, windows = field.prime.integer_words, word_count(field.characteristic, 4)

    def program(code: Builder, r: Place, a: Place, digits: Place) -> None:
        powers, t = small_powers(code, field, a), field.local(code, "t", 1)
        factor, part = field.local(code, "factor"), field.local(code, "part")
        for i in code.loop(windows, downwards=True):
            count = code.apply("less", i, 2) + field.total
            for j in code.loop(count, downwards=True):
                digit = code.convert(code.load(digits[j * size + i // 16]) >> i % 16 * 4, UNSIGNED)
                look_up(code, field, factor, powers, digit & 15)
                with code.when(first := code.apply("equal", j + 1, count)):
                    code.store(part, code.load(factor))
                with code.when(first ^ 1):
                    field.call(code, "frobenius", part, part, 1)
                    field.call(code, "product", part, part, factor)
            for _ in code.loop(4):
                field.call(code, "square", t, t)
            field.call(code, "product", t, t, part)
        code.store(r, code.load(t))

    doc = "A power by one digit for each coordinate, and one more that is below 256."
    return field.helper("power_by_digits", doc, "r a digits:words", program)


def _divide(code: Builder, words: Place, count: int, p: int, digit: Place) -> None:
    """The words become their quotient by p. Barrett's estimate of each is at most 1 short."""
    size, s, modulus = code.size(p), p.bit_length() - 2, code.constant(p)
    e = p.bit_length() + 65
    code.store_number(digit, NOTHING, size)
    for i in code.loop(count, downwards=True):
        x = code.number([code.load(words[i]), *code.load_number(digit, p - 1).words])
        estimate = code.multiply(code.constant(2**e // p), code.shift_right(x, s))
        quotient = code.shift_right(estimate, e - s).word(0)
        rest = code.difference(x, code.multiply(modulus, single(quotient)), 2 * p - 1)
        _, below = code.with_carry("-", rest, modulus, len(rest))
        code.store(words[i], quotient + below + 1)
        code.store_number(digit, code.reduce_once(rest, modulus), size)


def conjugate_power(field: Quotient[Any]) -> Function:
    """`pow`. An exponent that is far shorter than an element, or longer, is taken bit by bit."""
    plain, size, length = power(field), field.prime.integer_words, field.byte_count
    if not _pays(field):
        return plain

    def program(code: Builder, r: Place, a: Place, e: Place, count: Value) -> None:
        suits = code.apply("less", length // 2, count) & code.apply("less", count, length + 1)
        with code.when(suits ^ 1):
            code.call(plain, r, a, e, count)
        with code.when(suits):
            code.clear(padded := code.local("padded", U8, length))
            code.copy(padded, e, count)
            words = read_bytes(code, padded, length, field.word)
            digits = code.local("digits", field.word, (field.total + 1) * size)
            for j in code.loop(field.total + 1):
                _divide(
                    code, words, field.integer_words, field.characteristic, digits.onward(j * size)
                )
            code.call(_by_digits(field), r, a, digits)

    return field.define("pow", program)


def fixed_conjugate_power(field: Quotient[Any], name: str, exponent: int) -> Function:
    """For an exponent below the field's size."""
    if not _pays(field):
        return fixed_power(field, name, exponent, quick=False)
    p, size = field.characteristic, field.prime.integer_words
    words = [word for j in range(field.total + 1) for word in split(exponent // p**j % p, 64, size)]

    def program(code: Builder, r: Place, a: Place) -> None:
        code.call(_by_digits(field), r, a, table("exponent", field.word, words))

    return field.helper(name, "A fixed power.", "r a", program)
