"""Kernels with assembly for the small processors."""

from fqgen.kernel import Kernel
from fqgen.request import FieldSpec, Machine


def kernels(field: FieldSpec, machine: Machine) -> list[Kernel]:
    return []
