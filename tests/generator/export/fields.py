"""A field of each shape, for the sweeps."""

from fqbench.fields.reader import parse_field
from fqbench.generate import field_spec
from fqgen import rust
from fqgen.request import Binary, Extension, Machine
from support.kernels.builds import ALL, WORD32
from support.kernels.cases import variants
from support.kernels.polynomials import AES, binomial, dense, polynomial
from support.kernels.primes import BN254, GOLDILOCKS, P256, above


def named(text):
    return field_spec(parse_field(text))


FIELDS = {
    "babybear": (named("babybear"), ALL),
    "mersenne31": (2**31 - 1, ALL),
    "goldilocks": (GOLDILOCKS, ALL),
    "2^130-5": (2**130 - 5, ALL),
    "p256": (P256, ALL),
    "bls12-381": (named("bls12-381-base"), ALL),
    "2^521-1": (2**521 - 1, ALL),
    "looped": (above(2**640), ALL),
    "aes": (Binary(AES), ALL),
    "binary163": (Binary(2**163 + 0xC9), ALL),
    "binary-dense": (Binary(dense(70)), ALL),
    "binary-looped": (Binary(polynomial(580, 237, 0)), ALL),
    "oef": (Extension(2**32 - 5, 5, 2), ALL),
    "babybear4": (named("babybear4"), ALL),
    "extension-looped": (binomial(13, 18), ALL),
    "bn254-fp2": (Extension(BN254, 2, BN254 - 1), ALL),
    "qm31": (named("qm31"), ALL),
    "bn254-fp6": (named("bn254-fp6"), ALL),
    "words32": (2**127 - 1, WORD32),
    "binary32": (Binary(2**71 + 2**6 + 1), WORD32),
    "extension32": (Extension(2**32 - 5, 2, 2), WORD32),
    "words8": (2**31 - 1, Machine("portable", 8)),
}


def printable(name):
    """The default with all its functions, and the others with their own."""
    field, machine = FIELDS[name]
    first, *others = variants([field], machine)
    others = [
        (x if x.kernel.lanes > 1 else x.own()).focused()
        for x in others
        if rust.can_print(x.kernel, x.field)
    ]
    return [each.as_shipped() for each in (first, *others)]
