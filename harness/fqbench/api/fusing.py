"""The trace compiler's ways with a trace, by the names that they have as variants."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fqbench.compile.fused import formula_of
from fqbench.contract.model import Bound, Variant
from fqbench.fields.model import Field
from fqbench.traces.model import Trace
from fqcore.machine import Machine
from fqcore.operations import MEMBERS
from fqcore.program import Formula
from fqgen.families.parts import Recorded
from fqgen.fuse.designs import USUAL, Design, units
from fqgen.kernel import Kernel

_ALWAYS = {"add", "sub", "neg", "mul", "sqr", "inv", "cswap"}
_NAME = re.compile("fused(?:-(.+?))??(?:-s([0-9]{1,3})-w([0-9]{1,3}))?")
_SEEDS, _WINDOWS = (0, 1, 2), (0, 16, 48, 200)


def operations_of(kernel: Kernel) -> frozenset[str]:
    return frozenset(_ALWAYS | (kernel.extras & MEMBERS.keys()))


def bounds_of(kernel: Kernel) -> dict[str, Bound]:
    return {name: Bound(*bound) for name, bound in kernel.bounds.items()}


def formula_for(trace: Trace, field: Field, kernel: Kernel) -> Formula:
    """It raises Unsupported."""
    members = Variant(
        "", "", operations_of(kernel), bounds=bounds_of(kernel), wide_terms=kernel.wide_terms
    )
    return formula_of(trace, field, members)


@dataclass(frozen=True)
class Way:
    name: str
    kernel: Kernel
    design: Design = USUAL
    default: bool = False


def usual_kernel(kernels: Sequence[Kernel]) -> Kernel:
    """The default, in its form with lazy carries if it has one."""
    return next((x for x in kernels if x.name == f"{kernels[0].name}-lazy"), kernels[0])


def ways(kernels: Sequence[Kernel], machine: Machine) -> Iterator[Way]:
    usual = usual_kernel(kernels)
    if isinstance(usual, Recorded):
        yield Way("fused", usual, default=True)
        yield from (Way(f"fused-{unit}", usual, Design(unit)) for unit in units(machine))
    for kernel in kernels:
        if kernel.lanes > 1:
            yield Way(f"fused-{kernel.name}", kernel, default=kernel.default)


def trials(kernel: Kernel, machine: Machine) -> Iterator[Way]:
    """What --tune measures. A seed matters only in vector lanes."""
    yield Way("fused", kernel)
    for unit in units(machine):
        for seed in _SEEDS[: 1 if unit == "scalar" else None]:
            for window in _WINDOWS if not seed else _WINDOWS[1::2]:
                yield Way(f"fused-{unit}-s{seed}-w{window}", kernel, Design(unit, seed, window))


def way_named(name: str, kernels: Sequence[Kernel], machine: Machine) -> Way | None:
    """fused[-UNIT or -KERNEL][-sSEED-wWINDOW]"""
    if not (found := _NAME.fullmatch(name)):
        return None
    what, numbers = found[1] or "", [int(each) for each in found.groups()[1:] if each]
    if what in ("", *units(machine)):
        return Way(name, usual_kernel(kernels), Design(what, *numbers))
    named = (each for each in kernels if each.name == what and isinstance(each, Recorded))
    return next((Way(name, kernel, Design("", *numbers)) for kernel in named), None)
