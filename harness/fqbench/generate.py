"""The generator's kernels for a field of the harness."""

from fqbench.errors import InputError
from fqbench.fields.model import BinaryField, ExtensionField, Field, PrimeField
from fqgen import catalog
from fqgen.kernel import Kernel
from fqgen.request import Binary, Extension, FieldSpec, Machine, Prime


def field_spec(field: Field) -> FieldSpec | None:
    """The field in the generator's terms, if it has any for it."""
    if isinstance(field, PrimeField):
        return Prime(field.p)
    if isinstance(field, BinaryField):
        return Binary(field.polynomial)
    if isinstance(field, ExtensionField) and field.binomial:
        return Extension(field.characteristic, field.degree, field.binomial)
    return None


def kernels_for(field: Field, machine: Machine) -> tuple[FieldSpec, list[Kernel]]:
    spec = field_spec(field)
    if spec and (kernels := catalog.candidates(spec, machine)):
        return spec, kernels
    raise InputError(
        f"the generator has no kernel for {field.name}; it covers odd primes, binary fields, and "
        "extensions by t^m - w (m up to 16 over one word, m = 2 or 3 over larger primes)"
    )
