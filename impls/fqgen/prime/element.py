"""The element type and its conversions, around a representation's arithmetic."""

from fqgen.backends.function import word_functions
from fqgen.c_templates import render
from fqgen.prime.representation import Representation
from fqgen.words.values import word_count


def emit_element(form: Representation, tag: str, arithmetic: str, wide_limit: int = 0) -> str:
    """`arithmetic` defines the operations, `to_words` and `absorb`."""
    invariants = {form.p - 1: "v < p", 2 * form.p - 1: "v < 2p", form.capacity - 1: "none"}
    return render(
        "prime/element.c.j2",
        fq=f"fq_{tag}",
        FQ=f"FQ_{tag.upper()}",
        word_bits=form.word_bits,
        words=form.words,
        wide_words=word_count(wide_limit, form.word_bits),
        bytes=word_count(form.p, 8),
        limit=form.limit,
        invariant=invariants.get(form.limit, f"v <= {form.limit:#x}"),
        radix_bits=form.radix_bits,
        radix_squared=pow(4, form.radix_bits, form.p),
        word_functions=word_functions(tag, form.word_bits),
        arithmetic=arithmetic,
    )
