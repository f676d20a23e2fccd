"""Arithmetic in loops, for moduli too long to unroll. Loop bodies are word-level code."""

from collections.abc import Iterable, Iterator

from fqgen.backends.function import Function
from fqgen.c_templates import render
from fqgen.prime.element import emit_element
from fqgen.prime.representation import Representation
from fqgen.request import Machine
from fqgen.words.routine import Routine, Sign
from fqgen.words.values import single

ROW_SIZES = (4, 2, 1)
_STEP = ROW_SIZES[0]
_PLACES = {"r": "r[{}]", "t": "t[{}]", "a": "a[{}]", "b": "b[{}]", "c": "*carry", "f": "f"}


def emit_looped(form: Representation, machine: Machine, tag: str) -> str:
    fq = f"fq_{tag}"
    names = {"fq": fq, "word_bits": form.word_bits, "words": form.words}
    bodies = loop_bodies(fq, form.word_bits, sorted({_STEP, form.words % _STEP} - {0}))
    pieces = [body.emit(tag, machine) for body in bodies]
    pieces.append(render("prime/looped_rows.c.j2", step=_STEP, sizes=ROW_SIZES, **names))
    arithmetic = render(
        "prime/looped.c.j2",
        p=form.p,
        method=form.name,
        factor=pow(-form.p, -1, 1 << form.word_bits),
        pieces="\n".join(pieces),
        **names,
    )
    return emit_element(form, tag, arithmetic)


def loop_bodies(fq: str, bits: int, chain_sizes: Iterable[int]) -> Iterator[Function]:
    """Rows of each of ROW_SIZES, sums and differences of `chain_sizes`, and a square's diagonal."""
    word = f"uint{bits}_t"

    def row(size: int) -> Function:
        def program(code: Routine) -> None:
            t, a = (code.load(name, 2 ** (bits * size) - 1) for name in "ta")
            factor, carry = code.emit_load("f", 0), code.emit_load("c", 0)
            *low, top = code.emit_row_with_carry(t.words, a.words, factor, carry)
            code.store("t", code.number(low), size)
            code.emit_store("c", 0, top)

        parameters = f"{word} *t, const {word} *a, {word} f, {word} *carry"
        signature = f"FQ_INLINE void {fq}_row{size}({parameters})"
        return Function(f"carry:t = t + a*f + carry, on {size} words", signature, _PLACES, program)

    def chain(name: str, sign: Sign, size: int) -> Function:
        def program(code: Routine) -> None:
            a, b = (code.load(name, 2 ** (bits * size) - 1) for name in "ab")
            words, out = code.emit_chain(sign, a.words, b.words, "bit", code.emit_load("c", 0))
            code.store("r", code.number(words), size)
            code.emit_store("c", 0, out)

        parameters = f"{word} *r, const {word} *a, const {word} *b, {word} *carry"
        signature = f"FQ_INLINE void {fq}_{name}{size}({parameters})"
        comment = f"carry:r = a {sign} b {sign} carry, on {size} words"
        return Function(comment, signature, _PLACES, program)

    def diagonal(code: Routine) -> None:
        t, a = code.load("t", 2 ** (2 * bits) - 1), code.emit_load("a", 0)
        square = code.mul_add(code.load("c", 2), single(a), a)
        total = code.add(code.add(t, t), square)
        code.store("t", code.low_bits(total, 2 * bits), 2)
        code.emit_store("c", 0, total.word(2))

    yield from map(row, ROW_SIZES)
    for size in chain_sizes:
        yield chain("plus", "+", size)
        yield chain("minus", "-", size)
    signature = f"FQ_INLINE void {fq}_diagonal({word} *t, const {word} *a, {word} *carry)"
    yield Function("carry:t = 2t + a*a + carry, on 2 words", signature, _PLACES, diagonal)
