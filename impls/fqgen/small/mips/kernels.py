"""Extension fields on MIPS32, for p = 2^32 − c and for a shorter p with such a multiple."""

from dataclasses import replace

from fqgen.extension.word_ring import fold_form
from fqgen.kernel import Kernel
from fqgen.request import Extension, Machine
from fqgen.small.extension_kernel import inversions, with_assembly
from fqgen.small.mips import products
from fqgen.small.mips.accumulators import LARGEST_C
from fqgen.tagged_templates import render_tagged

_SHAPES = {"unrolled": products.MOST_UNROLLED, "looped": products.MOST_LOOPED}
_NEAR_PRIME_EXTRAS = frozenset(
    {"copy", "mul_small", "mul_base", "frobenius", "from_coefficients", "to_coefficients"}
)


def _kernel(field: Extension, machine: Machine, shape: str) -> Kernel:
    multiple, c = divmod(2**32, field.p)
    ring, extended = products.Ring(c, field.degree, field.w), machine.arch == "mips32-oef"

    def assembly(symbol: str, square: bool) -> str:
        return products.emit(symbol, ring, square, shape == "looped", extended)

    summary = f"MIPS assembly, {shape}{', with MADDH and SUBC' * extended}, modulo 2^32 − {c}"
    exact = with_assembly(field, machine, shape, summary, assembly, inversions(field)[""], multiple)
    if multiple == 1:
        return exact

    def emit(tag: str) -> str:
        return render_tagged(
            "small/mips/near_prime.c.j2",
            tag,
            exact=exact.emit(f"{tag}_exact"),
            multiple=multiple,
            n=multiple * field.p,
            m=field.degree,
        )

    return replace(exact, emit=emit, extras=exact.extras & _NEAR_PRIME_EXTRAS)


def kernels(field: Extension, machine: Machine) -> list[Kernel]:
    if not (0 < 2**32 % field.p <= LARGEST_C and field.p < 2**32 and fold_form(field.p)):
        return []
    return [
        _kernel(field, machine, shape) for shape, most in _SHAPES.items() if field.degree <= most
    ]
