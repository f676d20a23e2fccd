"""Kernels that learn the modulus at run time. Their text does not depend on p.

A sized kernel is unrolled for one count of words, as in mpFq. The generic one loops over any count
behind function pointers, as in the ZEN library. Elements are below p, and B stands for 2^64.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial

from fqgen.backends.function import Function, word_functions
from fqgen.inversion import emit_run_time_inverse
from fqgen.kernel import Kernel
from fqgen.prime.looped import ROW_SIZES, loop_bodies
from fqgen.prime.montgomery import divide_by_radix, interleaved_product
from fqgen.prime.variants import MOST_BITS_UNROLLED
from fqgen.request import Machine
from fqgen.tagged_templates import render_tagged
from fqgen.words.products import operand_scanning, square_by_rows
from fqgen.words.routine import Routine
from fqgen.words.values import ZERO, Number, single, word_count

_BITS = 64
_MOST_WORDS = 8192 // _BITS
_MOST_WORDS_INLINED = 6
_PLACES = {name: f"{name}->v[{{}}]" for name in "rab"} | {
    "p": "ctx->p[{}]",
    "reciprocal": "ctx->reciprocal[{}]",
    "factor": "ctx->factor",
}
_FORMS = {"montgomery": "Montgomery form", "classical": "classical residues with Barrett reduction"}


def run_time_kernels(p: int, machine: Machine) -> Iterator[Kernel]:
    words = word_count(p, _BITS)
    scopes = {"sized": f"any prime of {words} words", "generic": "any prime, by function pointers"}
    for scope, reach in scopes.items():
        sized = scope == "sized"
        if words > (MOST_BITS_UNROLLED // _BITS if sized else _MOST_WORDS):
            continue
        for form, summary in _FORMS.items():
            montgomery = form == "montgomery"
            yield Kernel(
                f"{scope}-{form}",
                f"{summary}, for {reach.replace(' 1 words', ' 1 word')}",
                partial(_emit, words if sized else 0, montgomery, machine),
                extras=frozenset({"copy"}),
                mul_size=9 * words**2 if sized and words <= _MOST_WORDS_INLINED else 5,
                radix_bits=_BITS * words if montgomery else 0,
                default=False,
                run_time_modulus=True,
            )


@cache
def _emit(words: int, montgomery: bool, machine: Machine, tag: str) -> str:
    """No `words` means the generic kernel."""
    fq = f"fq_{tag}"
    if words:
        functions = _sized(words, montgomery, fq)
    else:
        functions = loop_bodies(fq, _BITS, (1, ROW_SIZES[0]))
    capacity = words or _MOST_WORDS
    return render_tagged(
        "limbs/run_time.c.j2",
        tag,
        generic=not words,
        capacity=capacity,
        montgomery=montgomery,
        row_sizes=ROW_SIZES,
        word_functions=word_functions(tag, _BITS),
        functions="\n".join(function.emit(tag, machine) for function in functions),
        inversion=emit_run_time_inverse(f"{fq}_inv_words", capacity, _BITS, any_size=not words),
    )


def _sized(words: int, montgomery: bool, fq: str) -> Iterator[Function]:
    anything = 2 ** (_BITS * words) - 1

    def define(
        name: str, comment: str, operands: str, operation: Callable[..., Number]
    ) -> Function:
        def program(code: Routine) -> None:
            loaded = (code.load(each, anything) for each in f"p{operands}")
            code.store("r", operation(code, *loaded), words)

        parameters = "".join(f", const {fq}_elt *{each}" for each in operands)
        storage = "FQ_INLINE" if words <= _MOST_WORDS_INLINED else "FQ_STATIC"
        signature = f"{storage} void {fq}_{name}(const {fq}_ctx *ctx, {fq}_elt *r{parameters})"
        return Function(comment, signature, _PLACES, program)

    def add(code: Routine, p: Number, a: Number, b: Number) -> Number:
        return code.add_modulo(a, b, p)

    def sub(code: Routine, p: Number, a: Number, b: Number) -> Number:
        return code.subtract_modulo(a, b, p)

    def mul(code: Routine, p: Number, a: Number, b: Number) -> Number:
        if not montgomery:
            return _barrett(code, operand_scanning(code, a, b), p)
        factor = code.emit_load("factor", 0)
        return code.reduce_once(interleaved_product(code, a, b, p, factor), p)

    def sqr(code: Routine, p: Number, a: Number) -> Number:
        square = square_by_rows(code, a)
        if not montgomery:
            return _barrett(code, square, p)
        factor = code.emit_load("factor", 0)
        return code.reduce_once(divide_by_radix(code, square, p, factor), p)

    yield define("add", "r = a + b", "ab", add)
    yield define("sub", "r = a - b", "ab", sub)
    yield define("neg", "r = -a", "a", lambda code, p, a: sub(code, p, single(ZERO), a))
    yield define("mul", "r = a*b. One of them may be any words.", "ab", mul)
    yield define("sqr", "r = a*a", "a", sqr)


def _barrett(code: Routine, x: Number, p: Number) -> Number:
    """As B^(n−1) < p, q = ⌊x/B^(n−1)⌋·⌊B^2n/p⌋/B^(n+1) is at most 2 short of ⌊x/p⌋ for x < B^2n."""
    size = len(p) + 1
    reciprocal = code.load("reciprocal", 2 ** (_BITS * size) - 1)
    estimate = operand_scanning(code, reciprocal, code.shift_right(x, _BITS * (size - 2)))
    multiple = single(ZERO)
    for index, word in enumerate(estimate.words[size:]):
        multiple = code.mul_add_low(multiple, p, word, index, size)
    remainder = code.wrapping("-", x, multiple, size)
    once = code.emit_difference_or(remainder.padded(size), p.padded(size), remainder.padded(size))
    return code.reduce_once(code.number(once), p)
