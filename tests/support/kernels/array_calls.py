"""The fields that array functions are tried in, and the calls that each gets."""

from fqgen.arrays.thresholds import THRESHOLDS
from fqgen.request import Binary, Extension, Prime
from support.kernels.arrays import ELEMENTWISE, Call

FILLS = ("random", "largest", "extremes")
BABYBEAR, GOLDILOCKS, NTT50 = 2**31 - 2**27 + 1, 2**64 - 2**32 + 1, 63 * 2**44 + 1
BLS = 0x73EDA753299D7D483339D80809A1D80553BDA402FFFE5BFEFFFFFFFF00000001
FIELDS = {
    "babybear": Prime(BABYBEAR),
    "ntt50": Prime(NTT50),
    "goldilocks": Prime(GOLDILOCKS),
    "bls": Prime(BLS),
    "mersenne31": Prime(2**31 - 1),
    "mersenne61": Prime(2**61 - 1),
    "mersenne127": Prime(2**127 - 1),
    "p25519": Prime(2**255 - 19),
    "p256": Prime(2**256 - 2**224 + 2**192 + 2**96 - 1),
    "p521": Prime(2**521 - 1),
    "m607": Prime(2**607 - 1),
    "p640": Prime(2**640 - 305),
    "three": Prime(3),
    "seventeen": Prime(17),
    "p12289": Prime(12289),
    "babybear4": Extension(BABYBEAR, 4, 11),
    "babybear5": Extension(BABYBEAR, 5, 2),
    "cm31": Extension(2**31 - 1, 2, 2**31 - 2),
    "goldilocks2": Extension(GOLDILOCKS, 2, 7),
    "p127-2": Extension(2**127 - 1, 2, 2**127 - 2),
    "oef17": Extension(239, 17, 2),
    "seven3": Extension(7, 3, 2),
    "gf128": Binary(2**128 + 0x87),
    "gf163": Binary(2**163 + 0xC9),
    "gf8": Binary(0x11B),
}


def calls(program, thorough):
    long = thorough and isinstance(program.spec, Prime)  # Python is slow in the others.

    def sized(function, sizes, **more):
        return [
            Call(function, n, fill, **more)
            for i, n in enumerate(sizes)
            for fill in (FILLS if thorough else FILLS[i % 2 :][:1])
        ]

    def around(*sizes):
        return [n + k for n in sizes for k in (-1, 0, 1) if n + k > 0]

    found = sized("dot", [0, 1, 7, 37, 131, 1031, *around(*[512, 4096, 2**16] * long)])
    for function in (*ELEMENTWISE, "inv_array"):
        found += sized(function, [0, 1, 16, 83, *[2, 3, 64, 131] * thorough])
    found += [Call(function, 35, in_place=True) for function in ELEMENTWISE]
    if program.ntt_bits:
        sizes = [1 << k for k in range(min(program.ntt_bits, 14 if long else 9) + 1)]
        for function in ("ntt", "intt"):
            found += sized(function, sizes) + sized(function, sizes[-2:], in_place=True)
    sizes = {
        "polymul": [
            0,
            1,
            2,
            3,
            4,
            5,
            7,
            16,
            17,
            37,
            131,
            *[6, 8, 9, 32, 33, 64, 128, 129, 257] * thorough,
        ],
        "matmul": [0, 1, 2, 3, 8, 12, 19, *[4, 5, 16, 17, 34] * thorough],
    }
    for task in sizes:
        found += sized(task, sizes[task], only={})
    for name in program.methods:
        task = THRESHOLDS[name].task
        found += sized(task, sizes[task], only={name: 1})
        own = program.settings[f"{name.upper()}_FROM"]
        found += sized(
            task, around(own) if long and own <= {"polymul": 1024, "matmul": 64}[task] else []
        )
    return found
