"""Comparisons of elements, in constant time."""

from collections.abc import Callable, Iterator

from fqgen.algorithms.canonical import Canonical
from fqgen.fields.field import AnyField
from fqgen.fields.layout import Layout
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Function
from fqgen.ir.places import Place
from fqgen.ir.types import INT, U8, UNSIGNED, Word
from fqgen.ir.values import Index, Value, Words


def is_nought(code: Builder, x: Value) -> Value:
    """1 if a word is 0, else 0, in its type."""
    assert isinstance(x.type, Word)
    either = code.apply("hide", x | code.apply("hide", 0 - x))
    return either >> x.type.bits - 1 ^ 1


def all_nought(code: Builder, words: Place, count: int, first: Value) -> Value:
    """Whether `first` and the words from the second on are all 0."""
    assert isinstance(first.type, Word)
    found = code.cell("found", first, first.type)
    for i in code.loop(count, start=1):
        code.store(found, code.load(found) | code.load(words[i]))
    return is_nought(code, code.load(found))


def each_lane(field: Layout, code: Builder) -> Iterator[Index]:
    return code.each(field.lanes, field.lanes == 1)


def lane_bits(field: Layout, code: Builder, bit_of: Callable[[Index], Value]) -> Value:
    """An unsigned whose bit i is that of lane i."""
    if field.lanes == 1:
        return code.convert(bit_of(0), UNSIGNED)
    bits = code.cell("bits", 0, UNSIGNED)
    for lane in code.loop(field.lanes):
        code.store(bits, code.load(bits) | code.convert(bit_of(lane), UNSIGNED) << lane)
    return code.load(bits, 2**field.lanes - 1)


def equals_bit(field: Layout) -> Function:
    def program(code: Builder, a: Place, bit: Value) -> Words:
        field.call(code, "to_integer", words := field.integer(code), a)
        first = code.load(words[0]) ^ code.convert(bit, field.integer_word)
        return [code.convert(all_nought(code, words, field.integer_words, first), UNSIGNED)]

    return field.helper("equals", "1 if a is the element `bit`, else 0.", "a bit", program)


def comparisons(field: AnyField) -> dict[str, Function]:
    """`is_zero` and `equal`."""

    def vanishes(code: Builder, a: Place) -> Words:
        form = Canonical(field)
        words = form.words(code, a)
        return [code.convert(all_nought(code, words, form.size, code.load(words[0])), INT)]

    def vanishing_lanes(code: Builder, a: Place) -> Words:
        size = field.byte_count
        field.call(code, "to_bytes", data := code.local("bytes", U8, size * field.lanes), a)

        def bit_of(lane: Index) -> Value:
            own = data.onward(lane * size)
            return all_nought(code, own, size, code.load(own[0]))

        return [code.convert(lane_bits(field, code, bit_of), INT)]

    is_zero = field.define("is_zero", vanishes if field.lanes == 1 else vanishing_lanes)

    def equal(code: Builder, a: Place, b: Place) -> Words:
        field.call(code, "sub", difference := field.local(code, "difference"), a, b)
        return code.call(is_zero, difference)

    return {"is_zero": is_zero, "equal": field.define("equal", equal)}
