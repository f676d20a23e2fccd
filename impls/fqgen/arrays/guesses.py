"""The thresholds that a header has until `--tune` measures them.

They follow the crossovers on one AVX2 core, by the kind of field and the size of its elements.
"""

from fqgen.arrays.thresholds import NEVER, THRESHOLDS
from fqgen.arrays.units import Unit
from fqgen.fields.extension.quotient import Quotient
from fqgen.fields.field import AnyField
from fqgen.fields.prime.base import PrimeField
from fqgen.fields.prime.saturated import MOST_BITS_UNROLLED


def _for_prime(bits: int, vectors: bool) -> dict[str, int]:
    if bits > MOST_BITS_UNROLLED:
        return {"karatsuba": 2, "primes": 14, "winograd": 6, "residues": 8}
    if bits > 64 and vectors:
        found = {"karatsuba": 33, "primes": 100 if bits < 400 else 48}
        return found | {"residues": 32 if bits > 160 else 80, "strassen": 512}
    if bits > 64:
        return {"karatsuba": 9, "transform": 48, "primes": 96, "winograd": 16, "strassen": 64}
    if bits <= 31:
        return {"karatsuba": 65, "toom": 257, "transform": 56, "primes": 400, "strassen": 128}
    return {"karatsuba": 48, "transform": 56, "primes": 100, "strassen": 128}


def _for_extension(field: Quotient[object]) -> dict[str, int]:
    small = field.characteristic.bit_length() <= 64
    kronecker = 128 if not small else 4 if field.degree > 2 else 8
    found = {"karatsuba": 7 if field.degree <= 4 else 2, "toom": 48, "kronecker": kronecker}
    return found | {"winograd": 8, "flattened": 2 if small else 48, "strassen": 256}


def guesses(field: AnyField, unit: Unit) -> dict[str, int]:
    if isinstance(field, PrimeField):
        found = _for_prime(field.p.bit_length(), bool(unit.bits))
    elif isinstance(field, Quotient):
        found = _for_extension(field)
    else:
        found = {"karatsuba": 12 if field.mul_size < 40 else 3, "winograd": 8, "strassen": 64}
    return dict.fromkeys(THRESHOLDS, NEVER) | found
