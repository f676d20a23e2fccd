"""The generator's kernels for a field of the harness."""

from fqbench.fields.model import BinaryField, ExtensionField, Field, PrimeField
from fqbench.fields.tower_ring import TowerRing
from fqbench.syntax.errors import InputError
from fqcore.machine import Machine
from fqgen import catalog
from fqgen.kernel import Kernel
from fqgen.request import Binary, Extension, FieldSpec, Prime, Tower


def field_spec(field: Field) -> FieldSpec | None:
    """The field in the generator's terms, if it has any for it."""
    if isinstance(field, PrimeField):
        return Prime(field.p)
    if isinstance(field, BinaryField):
        return Binary(field.polynomial)
    p = field.characteristic
    if isinstance(field, ExtensionField) and field.binomial:
        return Extension(p, field.degree, field.binomial)
    if p == 2:
        return None
    levels = ((TowerRing(p, field.levels[:k]), level) for k, level in enumerate(field.levels))
    return Tower(p, tuple(tuple(below.sub(0, c) for c in level) for below, level in levels))


def kernels_for(field: Field, machine: Machine) -> tuple[FieldSpec, list[Kernel]]:
    spec = field_spec(field)
    if spec and (kernels := catalog.candidates(spec, machine)):
        return spec, kernels
    raise InputError(
        f"the generator has no kernel for {field.name}: it covers odd primes, their extensions "
        "and towers, and binary fields that are given by one polynomial"
    )
