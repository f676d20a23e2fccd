"""s2n-bignum has two forms of each product.

On x86-64 the first needs BMI2 and ADX, and `_alt` runs anywhere. On AArch64 `_alt` is for cores
with a fast multiplier. Every form that the CPU can run takes part.
"""

from collections.abc import Callable

from fqbench.adapters.model import Variant
from fqbench.fields.model import Field, PrimeField
from fqgen.request import Machine

_P25519 = 2**255 - 19
# The suffix of a prime's routines, and what comes before `mul`, `sqr` and `inv`.
_PRIMES = {
    _P25519: ("p25519", ""),
    2**256 - 2**224 + 2**192 + 2**96 - 1: ("p256", "mont"),
    2**384 - 2**128 - 2**96 + 2**32 - 1: ("p384", "mont"),
    2**521 - 1: ("p521", ""),
    2**256 - 2**32 - 977: ("p256k1", ""),
    2**256 - 2**224 - 2**96 + 2**64 - 1: ("sm2", "mont"),
}


def _field_variant(field: PrimeField, alt: str, x86: bool) -> Variant:
    suffix, form = _PRIMES[field.p]
    routines = {name: f"{name}_{suffix}" for name in ("add", "sub", "neg")}
    routines |= {name: f"{form}{name}_{suffix}{alt}" for name in ("mul", "sqr")}
    routines["mul_small"] = f"cmul_{suffix}{alt if x86 else ''}"
    if suffix != "p256k1":
        routines["inv"] = f"{form}inv_{suffix}"
    radix_bits = 64 * field.words if form else 0
    square = pow(4, radix_bits, field.p)
    words = ", ".join(hex(square >> 64 * i & 2**64 - 1) for i in range(field.words))
    lines = [f"#define S2N_{name.upper()} bignum_{each}" for name, each in routines.items()]
    lines += [f"#define S2N_WORDS {field.words}", f"#define S2N_RADIX_SQUARED {words}"]
    operations = frozenset({*routines, "cswap"})
    return Variant(
        name=f"field{alt}",
        source="\n".join([*lines, '#include "field.h"\n']),
        operations=operations,
        summary=f"bignum_{routines['mul']} and its kin",
        constant_time=operations,
        called=True,
        radix_bits=radix_bits,
    )


def _x25519_variant(alt: str) -> Variant:
    routine = f"curve25519_x25519_byte{alt}"
    return Variant(
        name=f"X25519{alt}",
        source=f'#define S2N_X25519 {routine}\n#include "x25519.h"\n',
        operations=frozenset(),
        summary=f"X25519 whole, through {routine}, which aws-lc's X25519 calls",
        constant_time=frozenset({"curve25519"}),
        called=True,
        workload="curve25519",
    )


def variants(field: Field, machine: Machine, wanted: Callable[[str, bool], bool]) -> list[Variant]:
    x86 = machine.arch == "x86_64"
    if not isinstance(field, PrimeField) or field.p not in _PRIMES:
        return []
    forms = ["_alt"] if x86 and not {"bmi2", "adx"} <= machine.features else ["", "_alt"]
    offered = [_field_variant(field, alt, x86) for alt in forms]
    offered += [_x25519_variant(alt) for alt in forms if field.p == _P25519]
    return [each for each in offered if wanted(each.name, True)]
