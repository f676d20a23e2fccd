"""The thresholds that a header has until they are measured."""

from fqgen.arrays.thresholds import NEVER, THRESHOLDS
from fqgen.arrays.units import Unit
from fqgen.fields.field import AnyField


def guesses(field: AnyField, unit: Unit) -> dict[str, int]:
    return dict.fromkeys(THRESHOLDS, NEVER) | {
        "karatsuba": 64,
        "transform": 64,
        "primes": 256,
        "kronecker": 8,
        "residues": 32,
        "flattened": 8,
        "strassen": 256,
    }
