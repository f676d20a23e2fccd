"""The table of these kernels. Only likely winners are marked `default`."""

from collections.abc import Iterator

from fqgen.kernel import Kernel
from fqgen.limbs import arithmetic
from fqgen.limbs.packed import packed
from fqgen.limbs.plans import Folded, plan
from fqgen.limbs.run_time import run_time_kernels
from fqgen.limbs.unsaturated import unsaturated
from fqgen.prime.variants import MOST_BITS_UNROLLED
from fqgen.request import FieldSpec, Machine, Prime


def kernels(field: FieldSpec, machine: Machine) -> list[Kernel]:
    if not isinstance(field, Prime) or field.p == 2 or machine.word_bits < 32:
        return []
    found = list(_scalar(field.p, machine))
    if machine.word_bits == 64:
        found += [*_batches(field.p, machine), *run_time_kernels(field.p, machine)]
    return found


def _scalar(p: int, machine: Machine) -> Iterator[Kernel]:
    wide = machine.word_bits == 64
    native = plan(p, arithmetic.WIDE if wide else arithmetic.NARROW)
    # Carry-free sums repay the extra products only where the reduction is a fold.
    likely = wide and isinstance(native, Folded) and 128 < p.bit_length() <= MOST_BITS_UNROLLED
    yield unsaturated("unsaturated", "limbs", p, native, likely)
    yield unsaturated("limbs16", "limbs", p, plan(p, arithmetic.SIXTEEN))
    if wide:
        yield unsaturated("doubles", "limbs in double precision", p, plan(p, arithmetic.DOUBLE))


def _batches(p: int, machine: Machine) -> Iterator[Kernel]:
    """A machine lists those that it has instructions for; the portable machine lists them all."""

    def has(feature: str) -> bool:
        return feature in machine.features

    def listed(feature: str) -> bool:
        return has(feature) or machine.arch == "portable"

    small = p < 2**31
    if small and listed("avx512f"):
        yield packed(p, 16, default=has("avx512f"))
    if small and listed("avx2"):
        yield packed(p, 8, default=has("avx2") and not has("avx512f"))
    suited = not small and p.bit_length() <= MOST_BITS_UNROLLED
    if listed("avx512ifma"):
        likely = suited and has("avx512ifma")
        what = "limbs in 8 lanes of AVX-512 IFMA"
        yield unsaturated("ifma-x8", what, p, plan(p, arithmetic.IFMA), likely)
    if listed("avx2"):
        chosen = plan(p, arithmetic.AVX2)
        likely = suited and has("avx2") and not has("avx512ifma") and isinstance(chosen, Folded)
        yield unsaturated("avx2-x4", "limbs in 4 lanes of AVX2", p, chosen, likely)
