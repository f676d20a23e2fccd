"""Batches of 32-bit lanes, for primes under 2^31."""

from functools import partial

from fqgen.inversion import emit_inv
from fqgen.kernel import Kernel
from fqgen.tagged_templates import render_tagged


def packed(p: int, lanes: int, default: bool) -> Kernel:
    """Eight lanes fill an AVX2 register, and sixteen one of AVX-512."""
    return Kernel(
        f"packed-x{lanes}",
        f"{lanes} packed 32-bit lanes of {'AVX2' if lanes == 8 else 'AVX-512'}, Montgomery form",
        partial(_emit, p, lanes),
        lanes=lanes,
        mul_size=14,
        radix_bits=32,
        default=default,
    )


def _emit(p: int, lanes: int, tag: str) -> str:
    text = render_tagged(
        "limbs/packed.c.j2",
        tag,
        p=p,
        lanes=lanes,
        size=(p.bit_length() + 7) // 8,
        p_inverse=pow(p, -1, 2**32),
    )
    return f"{text}\n{emit_inv('fermat', tag, p)}"
