"""Every kernel that there is for a field. Listing them writes no code."""

from difflib import get_close_matches
from importlib import import_module
from importlib.util import find_spec

from fqgen.kernel import Kernel
from fqgen.request import FieldSpec, Machine

# Each has kernels(field, machine), which lists its best first, and none for another family's field.
_FAMILIES = ("small", "prime", "limbs", "binary", "extension")


def candidates(field: FieldSpec, machine: Machine) -> list[Kernel]:
    """The first is the default: the best guess among the constant-time scalar kernels."""
    kernels: dict[str, Kernel] = {}
    for family in _FAMILIES:
        if find_spec(f"fqgen.{family}"):
            for kernel in import_module(f"fqgen.{family}").kernels(field, machine):
                kernels.setdefault(kernel.name, kernel)
    return sorted(
        kernels.values(),
        key=lambda k: (k.lanes > 1 or k.run_time_modulus, bool(k.variable_time), not k.default),
    )


def choose(field: FieldSpec, machine: Machine, variant: str | None = None) -> Kernel:
    """The kernel of that name, or the default. ValueError if there is none."""
    kernels = {kernel.name: kernel for kernel in candidates(field, machine)}
    if not kernels:
        raise ValueError("the generator has no kernel for this field")
    if variant is None:
        return next(iter(kernels.values()))
    if variant not in kernels:
        hint = "".join(f" (did you mean {n}?)" for n in get_close_matches(variant, kernels, 1))
        raise ValueError(
            f"no variant {variant!r} for this field{hint}; there are: {', '.join(kernels)}"
        )
    return kernels[variant]
