"""Every kernel that there is for a field. Listing them writes no code."""

from collections.abc import Mapping
from difflib import get_close_matches

from fqgen.families import arrays, binary, extension, lanes, limbs, saturated, small, towers
from fqgen.kernel import Kernel
from fqgen.request import FieldSpec, Machine

# Each has kernels(field, machine), which lists its best first, and none for another family's field.
_FAMILIES = (small, saturated, limbs, binary, towers, extension, lanes)


def candidates(field: FieldSpec, machine: Machine) -> list[Kernel]:
    """The first is the default: the best guess among the constant-time scalar kernels."""
    kernels: dict[str, Kernel] = {}
    for family in _FAMILIES:
        for kernel in family.kernels(field, machine):
            kernels.setdefault(kernel.name, kernel)
    return sorted(
        kernels.values(),
        key=lambda k: (k.lanes > 1 or k.run_time_modulus, bool(k.variable_time), not k.default),
    )


def with_arrays(
    field: FieldSpec, machine: Machine, thresholds: Mapping[str, int] | None = None
) -> list[Kernel]:
    """The kernels that have array functions too. The first is the default."""
    return arrays.kernels(field, machine, thresholds or {})


def find(field: FieldSpec, machine: Machine, variant: str) -> Kernel | None:
    """A candidate, or a combination of methods that is not among them."""
    kernels = (*candidates(field, machine), *saturated.combinations(field, machine))
    return next((kernel for kernel in kernels if kernel.name == variant), None)


def choose(field: FieldSpec, machine: Machine, variant: str | None = None) -> Kernel:
    """The kernel of that name, or the default. ValueError if there is none."""
    kernels = candidates(field, machine)
    if not kernels:
        raise ValueError("the generator has no kernel for this field")
    if variant is None:
        return kernels[0]
    named = (each for each in with_arrays(field, machine) if each.name == variant)
    if kernel := next(named, None) or find(field, machine, variant):
        return kernel
    listed = [kernel.name for kernel in kernels]
    known = listed + [kernel.name for kernel in saturated.combinations(field, machine)]
    hint = "".join(f" (did you mean {name}?)" for name in get_close_matches(variant, known, 1))
    raise ValueError(f"no variant {variant!r} for this field{hint}; there are: {', '.join(listed)}")
