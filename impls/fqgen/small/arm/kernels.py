"""Extension fields on the ARM7TDMI, with each of the base inversions."""

from fqgen.extension.word_ring import fold_form
from fqgen.kernel import Kernel
from fqgen.request import Extension, Machine
from fqgen.small.arm import products
from fqgen.small.extension_kernel import inversions, with_assembly


def kernels(field: Extension, machine: Machine) -> list[Kernel]:
    if not (fold_form(field.p) and products.supports(field)):
        return []

    def assembly(symbol: str, square: bool) -> str:
        return products.emit(symbol, field, square)

    # Thumb has no long multiply or multiply-add, so changing state for a product pays.
    summary = "products in ARM assembly" + ", called from Thumb" * (machine.arch == "thumb")
    return [
        with_assembly(field, machine, f"assembly{suffix}", summary, assembly, inversion)
        for suffix, inversion in inversions(field).items()
    ]
