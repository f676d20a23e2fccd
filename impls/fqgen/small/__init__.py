"""Kernels with assembly for the small processors. Each needs its own processor's compiler."""

from fqgen.kernel import Kernel
from fqgen.request import Extension, FieldSpec, Machine, Prime
from fqgen.small.arm import kernels as arm
from fqgen.small.avr import kernels as avr
from fqgen.small.mips import kernels as mips


def kernels(field: FieldSpec, machine: Machine) -> list[Kernel]:
    match machine.arch, field:
        case "avr", Prime(p):
            return avr.kernels(p, machine)
        case "arm7" | "thumb", Extension():
            return arm.kernels(field, machine)
        case "mips32" | "mips32-oef", Extension():
            return mips.kernels(field, machine)
    return []
