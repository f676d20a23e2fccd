"""Prime-field kernels on other limbs: unsaturated, in vector lanes, or for a run-time modulus."""

from fqgen.kernel import Kernel
from fqgen.request import FieldSpec, Machine


def kernels(field: FieldSpec, machine: Machine) -> list[Kernel]:
    return []
