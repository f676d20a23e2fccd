"""Constants, signs, other encodings and wiping: what a header adds to a kernel's arithmetic."""

from collections.abc import Callable
from functools import partial

from fqgen.algorithms.comparison import all_nought, each_lane, lane_bits
from fqgen.arith.digits import read_bytes
from fqgen.fields.binary.base import BinaryField
from fqgen.fields.field import AnyField
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.places import Place, table
from fqgen.ir.types import INT, U8, U64
from fqgen.ir.values import Index, Value, Words, split, word_count


def _coordinates(field: AnyField) -> tuple[str, int, int]:
    """The quickest encoding, how many parts it has, and the bytes of each."""
    if "to_coefficients" not in field.offers:
        return "bytes", 1, field.byte_count
    return "coefficients", field.total, field.constants["COEFFICIENT_BYTES"] // field.total


def _shortened(field: AnyField, code: Builder, k: Value) -> Value:
    """k modulo p, or the field's polynomial, where that has fewer than 8 bytes."""
    binary = isinstance(field, BinaryField)
    modulus = field.modulus.f if isinstance(field, BinaryField) else field.characteristic
    if (bits := modulus.bit_length()) - binary > 56:
        return k
    with code.using(U64):
        rest = code.cell("rest", k)
        for i in code.loop(65 - bits, downwards=True):
            x, step = code.load(rest), code.apply("shl", modulus, i)
            if binary:
                code.store(rest, x ^ step & code.apply("mask", x >> i + (bits - 1) & 1))
            else:
                code.store(rest, *code.words("difference_or", 1, [x], [step], [x]))
        return code.load(rest)


def _set_u64(field: AnyField, code: Builder, r: Place, k: Value) -> None:
    (encoding, count, size), k = _coordinates(field), _shortened(field, code, k)
    code.clear(data := code.local("bytes", U8, count * size * field.lanes))
    for lane in each_lane(field, code):
        for i in range(min(8, size)):
            code.store(data[lane * count * size + i], code.convert(k >> 8 * i, U8))
    field.call(code, f"from_{encoding}", r, data)


def _is_odd(field: AnyField, code: Builder, a: Place) -> Words:
    encoding, count, size = _coordinates(field)
    data = code.local("bytes", U8, count * size * field.lanes)
    field.call(code, f"to_{encoding}", data, a)

    def bit_of(lane: Index) -> Value:
        if count == 1:
            return code.load(data[lane * size]) & 1
        sign = code.cell("sign", 0, U8)
        for i in code.loop(count, downwards=True):
            part = data.onward((lane * count + i) * size)
            low = code.load(part[0])
            code.store(sign, low & 1 | all_nought(code, part, size, low) & code.load(sign))
        return code.load(sign, 1)

    return [code.convert(lane_bits(field, code, bit_of), INT)]


def _cneg(field: AnyField, code: Builder, r: Place, a: Place, bit: Value) -> None:
    field.call(code, "neg", negated := field.local(code, "negated"), a)
    field.call(code, "select", r, a, negated, bit)


def _from_bytes_checked(field: AnyField, code: Builder, r: Place, source: Place) -> Words:
    word, size = field.integer_word.scalar, field.byte_count
    count = word_count(256**size - 1, word.bits)
    most = table("largest", word, split(field.order - 1, word.bits, count))

    def bit_of(lane: Index) -> Value:
        words = read_bytes(code, source.onward(lane * size), size, word)
        borrow = code.cell("borrow", 0, word)
        with code.using(word):
            for i in code.loop(count):
                x, y = code.load(most[i]), code.load(words[i])
                code.store(borrow, code.chain("-", [x], [y], "bit", code.load(borrow, 1))[1])
        return code.load(borrow, 1)

    valid = lane_bits(field, code, bit_of) ^ 2**field.lanes - 1
    field.call(code, "from_bytes", r, source)
    field.call(code, "select", r, field.local(code, "zero", 0), r, valid)
    return [code.convert(valid, INT)]


def _reverse(field: AnyField, code: Builder, target: Place, source: Place) -> None:
    size = field.byte_count
    for lane in each_lane(field, code):
        for i in code.loop(size):
            code.store(target[lane * size + i], code.load(source[lane * size + (size - 1 - i)]))


def _from_bytes_be(field: AnyField, code: Builder, r: Place, source: Place) -> None:
    _reverse(field, code, data := code.local("little", U8, field.byte_count * field.lanes), source)
    field.call(code, "from_bytes", r, data)


def _to_bytes_be(field: AnyField, code: Builder, target: Place, a: Place) -> None:
    data = code.local("little", U8, field.byte_count * field.lanes)
    field.call(code, "to_bytes", data, a)
    _reverse(field, code, target, data)


def _wipe(_: AnyField, code: Builder, a: Place) -> None:
    code.clear(a)
    code.effect("forget", a)


_PROGRAMS: dict[str, Callable[..., Words | None]] = {
    "zero": lambda field, code, r: field.set(code, r, 0),
    "one": lambda field, code, r: field.set(code, r, 1),
    "set_u64": _set_u64,
    "is_odd": _is_odd,
    "cneg": _cneg,
    "from_bytes_checked": _from_bytes_checked,
    "from_bytes_be": _from_bytes_be,
    "to_bytes_be": _to_bytes_be,
    "wipe": _wipe,
}


def conversions(field: AnyField) -> dict[str, Function]:
    if isinstance(field, BinaryField):
        docs = {
            "set_u64": "r = the polynomial whose bits are those of k",
            "is_odd": "The constant term of a.",
            "from_bytes_checked": "1, or 0 with r = 0 if a bit beyond the degree is set.",
        }
    elif field.order > field.characteristic:
        docs = {
            "is_odd": "The low bit of the first nonzero coordinate: sgn0 of RFC 9380.",
            "from_bytes_checked": "1, or 0 with r = 0 for an integer of the field's size or more.",
        }
    else:
        docs = {}
    return {
        name: field.define(name, partial(program, field), docs.get(name, ""))
        for name, program in _PROGRAMS.items()
    }
