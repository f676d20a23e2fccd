"""The planner's choices, and each operation on the largest limbs that its bounds allow."""

import operator
import random
import struct

import pytest

from fqgen.limbs import arithmetic
from fqgen.limbs.plans import Folded, plan
from fqgen.limbs.unsaturated import unsaturated
from generator.primes import BN254, NAMED, SECP256K1, seeded
from inversion.native import PRELUDE, exports, function, load, memory

KINDS = ("WIDE", "NARROW", "SIXTEEN", "DOUBLE", "AVX2", "IFMA")
FORMULAS = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "sqr": lambda a: a * a,
    "mul_small": lambda a: a * (2**32 - 1),
    "carry": lambda a: a,
}


@pytest.mark.parametrize(
    ("p", "kind", "shape"),
    [
        (2**255 - 19, "WIDE", (5, 51)),
        (2**255 - 19, "IFMA", (5, 51)),
        (2**255 - 19, "AVX2", (10, 26)),
        (2**255 - 19, "SIXTEEN", (16, 16)),
        (2**130 - 5, "NARROW", (5, 26)),
        (SECP256K1, "WIDE", (5, 52)),
    ],
)
def test_the_rule_finds_the_usual_limbs(p, kind, shape):
    chosen = plan(p, getattr(arithmetic, kind))
    assert isinstance(chosen, Folded)
    assert (chosen.limbs.count, chosen.limbs.radix) == shape


def test_every_size_has_a_plan():
    for bits in [*range(2, 70), *range(70, 600, 13), 2048, 8191, 8192]:
        for kind in KINDS:
            for modulus in (2**bits - 1, 2**bits - 2**bits // 3 | 1):
                limbs = plan(modulus, getattr(arithmetic, kind)).limbs
                assert limbs.count * limbs.radix >= bits


def extreme(p, chosen, magnitude, rng):
    """Limbs at the very limit of a magnitude, or a mix of those, zeros and random ones."""
    limbs, folded = chosen.limbs, isinstance(chosen, Folded)
    most = magnitude * (limbs.loose if folded else limbs.base - 1)
    choices = rng.choice([[most], [0], [0, most], [0, most, rng.randint(0, most)]])
    digits = [rng.choice(choices) for _ in range(limbs.count)]
    if not folded:
        room = 2 * p * magnitude - 1
        for i in range(limbs.count):
            digits[i] = min(digits[i], room >> limbs.radix * i)
            room -= digits[i] << limbs.radix * i
    return digits


def check(cases, folder, build, rounds):
    kernels = [unsaturated("name", "limbs", p, chosen) for p, chosen in cases]
    source, tables = PRELUDE, []
    for i, kernel in enumerate(kernels):
        valid = {"add": ((1, 1), (1,)), "sub": ((1, 1), (1,)), "mul": ((1, 1), (1,))}
        table = {(name, name): bound for name, bound in valid.items()}
        for name, bound in kernel.bounds.items():
            table[name, f"{name}_lazy" if f"{name}_lazy" in kernel.extras else name] = bound
        if kernel.bounds:
            table["carry", "carry"] = (sum(kernel.bounds["add"][0]),), (1,)
        source += kernel.emit(f"t{i}") + exports(*(f"fq_t{i}_{symbol}" for _, symbol in table))
        tables.append(table)
    library, rng = load(source, folder, build), random.Random(3)
    for i, ((p, chosen), table) in enumerate(zip(cases, tables, strict=True)):
        for (name, symbol), bound in table.items():
            for _ in range(rounds):
                check_call(p, chosen, name, function(library, f"fq_t{i}_{symbol}"), bound, rng)


def check_call(p, chosen, name, call, bound, rng):
    accepts, gives = bound
    limbs, folded = chosen.limbs, isinstance(chosen, Folded)
    lanes = limbs.arithmetic.lanes
    layout = struct.Struct(
        f"{limbs.count * lanes}{'d' if limbs.arithmetic.kind == 'double' else 'Q'}"
    )
    operands = [[extreme(p, chosen, m, rng) for _ in range(lanes)] for m in accepts]
    result, *buffers = (memory(layout.size) for _ in range(1 + len(operands)))
    for buffer, operand in zip(buffers, operands, strict=True):
        layout.pack_into(buffer, 0, *(d for digits in zip(*operand, strict=True) for d in digits))
    call(result, *buffers, *([-1] if name == "mul_small" else []))

    def value(digits):
        return sum(int(digit) << limbs.radix * i for i, digit in enumerate(digits))

    scale = 1 if folded else pow(limbs.base, -limbs.count, p)
    magnitude = sum(map(operator.mul, gives, (1, *accepts)))
    for lane in range(lanes):
        digits, given = layout.unpack(result)[lane::lanes], [each[lane] for each in operands]
        expected = FORMULAS[name](*(value(each) * scale for each in given))
        assert (value(digits) * scale - expected) % p == 0, (p, chosen, name, given)
        assert (
            0
            <= min(digits)
            <= max(digits)
            <= magnitude * (limbs.loose if folded else limbs.base - 1)
        )
        assert folded or value(digits) < 2 * p * magnitude


def every_kind(primes):
    return [(p, plan(p, getattr(arithmetic, kind))) for p in primes for kind in KINDS]


def test_extreme_limbs(tmp_path):
    cases = every_kind([2**127 - 735, 2**255 - 19, SECP256K1, BN254])
    check(cases, tmp_path, "unoptimised", rounds=20)


@pytest.mark.sweep
@pytest.mark.parametrize("build", ["unoptimised", "sanitized"])
@pytest.mark.parametrize("group", [NAMED, seeded(20, seed=6)], ids=["named", "seeded"])
def test_extreme_limbs_of_many_primes(group, build, tmp_path):
    check(every_kind(group), tmp_path, build, rounds=30)
