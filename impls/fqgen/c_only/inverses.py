"""The inversions whose time depends on the operand."""

from typing import Any

from fqgen.c_only.templates import frozen
from fqgen.fields.binary.base import BinaryField
from fqgen.fields.extension.quotient import Quotient
from fqgen.fields.layout import Layout
from fqgen.fields.prime.base import PrimeField
from fqgen.fields.prime.one_word import OneWord
from fqgen.fields.signatures import SIGNATURES
from fqgen.ir.builder import Builder
from fqgen.ir.functions import Callee, Definition, Foreign, Function
from fqgen.ir.places import Place, Storage
from fqgen.ir.types import Array, Word
from fqgen.ir.values import word_count

_UNROLLED_WORDS = 9
# Up to here the table holds every inverse. For a larger p it holds those of small odd numbers.
_WHOLE_TABLE = 2**16 + 1
_PARTIAL_TABLE = 2**14


def _on_words(template: str, p: int, word: Word, factor: int, **values: Any) -> Foreign:
    words = word_count(p, word.bits)
    parameters = [Storage("r", Array(word), "out"), Storage("a", Array(word), "in")]
    values |= {"p": p, "factor": factor, "p_inverse": pow(p, -1, 1 << word.bits)}
    values |= {"bits": p.bit_length(), "word_bits": word.bits, "words": words}
    unroll = word.bits == 64 and words <= _UNROLLED_WORDS
    return frozen(template, "inv_words", parameters, unroll=unroll, **values)


def divsteps(p: int, word: Word, factor: int) -> Foreign:
    return _on_words("divsteps", p, word, factor, variable=True, given="none")


def euclid(p: int, word: Word, factor: int) -> Foreign:
    if p > word.ones:
        return _on_words("euclid", p, word, factor)
    # The loop keeps u·v·2^k ≤ p·a, so it ends with k < 2·bits.
    scales = [factor * pow(2, word.bits - k, p) % p for k in range(2 * p.bit_length())]
    return _on_words("euclid_word", p, word, factor, scales=scales)


def on_elements(
    template: str, field: Layout, name: str, calls: str, more: dict[str, Definition], **values: Any
) -> Foreign:
    """The function of that name. The template has `elt`, `more`, and the functions in `calls`."""
    uses: dict[str, Definition] = {each: field.function(each) for each in calls.split()}
    signature = SIGNATURES[name]
    parameters, uses = field.parameters(signature.parameters), uses | more | {"elt": field.element}
    return frozen(template, f"{field.label}_{name}", parameters, uses, signature.doc, **values)


def _public(field: Layout, invert: Foreign) -> Function:
    """A template names its helpers after itself, so it keeps an internal name."""

    def program(code: Builder, r: Place, a: Place) -> None:
        code.call(invert, r, a)

    return field.define("inv", program, linkage="inline")


def blinded(field: PrimeField[Any], invert: Callee) -> dict[str, Callee]:
    """`inv_blinded`, which is blind/(a·blind), and an `inv` that draws the blind."""

    def program(code: Builder, r: Place, a: Place, blind: Place) -> None:
        field.call(code, "mul", t := field.local(code, "t"), a, blind)
        code.call(invert, t, t)
        field.call(code, "mul", r, t, blind)

    given = field.define("inv_blinded", program)
    sizes = {
        "word_bits": field.integer_word.bits,
        "words": field.integer_words,
        "size": field.byte_count,
    }
    calls = "from_bytes to_words from_words"
    return {
        "inv": on_elements("blinded", field, "inv", calls, {"given": given}, **sizes),
        "inv_blinded": given,
    }


def by_table(field: OneWord) -> Foreign:
    p, radix = field.p, field.radix
    if whole := p <= _WHOLE_TABLE:
        entries = [0, *(radix**2 * pow(x, -1, p) % p for x in range(1, p // 2 + 1))]
    else:
        entries = [radix * pow(x, -1, p) % p for x in range(1, _PARTIAL_TABLE, 2)]
    scales = [radix**3 * pow(2, -k, p) % p for k in range(2 * p.bit_length() + 1)]
    values = {
        "p": p,
        "table": entries,
        "whole": whole,
        "scales": scales,
        "word_bits": field.word.bits,
    }
    return on_elements("inverse_table", field, "inv", "" if whole else "mul", {}, **values)


def polynomial_euclid(field: Quotient[Any], invert: Callee) -> Function:
    base = field.base

    def constants(code: Builder, *places: Place) -> None:
        for place, value in zip(places, (0, 1, base.order - field.w), strict=True):
            base.set(code, place, value)

    uses: dict[str, Definition] = {name: base.function(name) for name in ("mul", "sub", "to_words")}
    uses |= {"coefficient": base.element, "invert": invert}
    uses["constants"] = base.helper(
        "constants", "0, 1 and -w", "zero:r one:r minus_w:r", constants, "inline"
    )
    sizes = {"m": field.degree, "word_bits": base.integer_word.bits, "words": base.integer_words}
    return _public(field, on_elements("polynomial_euclid", field, "inv", "", uses, **sizes))


def binary_euclid(field: BinaryField[Any]) -> Function:
    calls, sizes = "to_words from_words", {"n": field.n, "f": field.modulus.f}
    return _public(field, on_elements("binary_euclid", field, "inv", calls, {}, **sizes))
