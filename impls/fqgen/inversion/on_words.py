"""Inversions that work on canonical saturated words and need nothing from a kernel."""

from fqgen.c_templates import render

_UNROLLED_WORDS = 9


def word_count(p: int, word_bits: int) -> int:
    return -(-p.bit_length() // word_bits)


def emit_word_inverse(method: str, name: str, p: int, word_bits: int = 64, factor: int = 1) -> str:
    """Defines `NAME(r, a)`: r = factor/a mod p, on little-endian words below p. r may be a."""
    words = word_count(p, word_bits)
    values = {
        "name": name,
        "p": p,
        "factor": factor % p,
        "bits": p.bit_length(),
        "word_bits": word_bits,
        "words": words,
        "unroll": word_bits == 64 and words <= _UNROLLED_WORDS,
    }
    if method in ("divsteps", "divsteps-vt"):
        return render(
            "inversion/divsteps.c.j2", variable=method == "divsteps-vt", given="none", **values
        )
    if method != "euclid":
        raise ValueError(f"{method} is not an inversion on words")
    p_inverse = pow(p, -1, 1 << word_bits)
    if words > 1:
        return render("inversion/euclid.c.j2", p_inverse=p_inverse, **values)
    # The loop keeps u·v·2^k ≤ p·a, so it ends with k < 2·bits.
    scales = [factor * pow(2, word_bits - k, p) % p for k in range(2 * p.bit_length())]
    return render("inversion/euclid_word.c.j2", p_inverse=p_inverse, scales=scales, **values)


def emit_run_time_inverse(
    name: str, words: int, word_bits: int = 64, any_size: bool = False
) -> str:
    """Defines `NAME(r, a, p, factor)`, constant-time divsteps for any odd prime of `words` words.

    With `any_size`, `words` is the most it takes, and a fifth argument says how many there are.
    """
    return render(
        "inversion/divsteps.c.j2",
        name=name,
        variable=False,
        given="size" if any_size else "modulus",
        bits=words * word_bits,
        word_bits=word_bits,
        words=words,
        unroll=word_bits == 64 and words <= _UNROLLED_WORDS and not any_size,
    )
