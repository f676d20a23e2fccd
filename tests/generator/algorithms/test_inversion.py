"""Every inversion on words, on each path that a compiler can take, and the blinded one."""

import random

import pytest

from fqgen.request import Machine
from support.kernels.builds import X86
from support.kernels.cases import case
from support.kernels.exercises import script_for
from support.kernels.primes import above, below
from support.kernels.rig import check_scripts
from support.kernels.script import Script

# Divsteps, in constant and in variable time, and Euclid. Each also restores Montgomery's factor.
VARIANTS = ("montgomery", "montgomery-divsteps-vt", "montgomery-euclid")
PRIMES = [3, 251, 2**31 - 1, below(2**60), 2**64 - 59, 2**64 + 13, 2**255 - 19]


def cases(primes, word_sizes):
    machines = [X86 if bits == 64 else Machine("portable", bits) for bits in word_sizes]
    return [case(p, name, m).only("inv") for name in VARIANTS for p in primes for m in machines]


def operands(p, rng, count):
    if p < 300:
        return range(p)
    powers = [1 << rng.randrange(p.bit_length()) for _ in range(count // 4)]
    edges = [0, 1, 2, p - 1, p - 2, p // 2, p // 2 + 1, 1 << (p.bit_length() - 1)]
    shaped = [value % p for power in powers for value in (power, power - 1, -power)]
    return edges + shaped + [rng.randrange(p) for _ in range(count)]


def scripts_for(chosen, count=200):
    """The operands are the words that an element holds, which are what the algorithm meets."""
    scripts, rng = list(map(Script, chosen)), random.Random(1)
    for script in scripts:
        for held in operands(script.field.p, rng, count):
            script.hold(0, held)
            script.call("inv", 0, 0)
            script.check_held(0)
    return scripts


@pytest.mark.parametrize("build", ["native", "portable -O1", "no-int128 -O1"])
def test_64_bit_words(build, tmp_path):
    check_scripts(scripts_for(cases(PRIMES, [64])), build, tmp_path)


@pytest.mark.smoke
def test_narrow_words(tmp_path):
    check_scripts(
        scripts_for(cases([251, 2**32 - 5, 2**127 - 1], [8, 32])), "unoptimised", tmp_path
    )


@pytest.mark.sweep
def test_the_largest_size(tmp_path):
    # Odd and free of small factors is enough here: an operand that shares a factor would raise.
    modulus = (2**4423 - 1) * (2**3217 - 1) * (2**521 - 1) * (2**31 - 1)
    assert modulus.bit_length() == 8192
    check_scripts(scripts_for(cases([modulus], [8, 64]), 3), "native", tmp_path)


@pytest.mark.parametrize("build", ["c++ -fno-omit-frame-pointer", "native-clang", "clang++"])
def test_other_compilers(build, tmp_path):
    any_size = script_for(case(2**127 - 1, "generic-montgomery").only("inv"), rounds=1)
    check_scripts([*scripts_for(cases([251, 2**127 - 1], [8, 64]), 8), any_size], build, tmp_path)


@pytest.mark.smoke
@pytest.mark.parametrize("fill", [0, 0xA5])
def test_blinding_with_the_callers_generator(fill, tmp_path):
    """The generator prints a mark, so the script sees that each `inv` draws once."""
    hook = "#include <stdio.h>\n"
    hook += f"#define FQ_RANDOM(bytes, count) (putchar('!'), memset(bytes, {fill}, count))\n"
    subject = case(2**127 - 735, "pseudo-mersenne-euclid-blinded", Machine("portable"))
    script = Script(subject.only("inv", "inv_blinded"))
    script.load(1, 12345)
    for a in operands(subject.field.p, random.Random(4), 4):
        script.load(0, a)
        script.call("inv_blinded", 2, 0, 1)
        script.check(2)
        script.call("inv", 0, 0)
        script.expect(b"!", what="a draw")
        script.check(0)
    check_scripts([script], "unoptimised", tmp_path, before=hook)


@pytest.mark.sweep
@pytest.mark.parametrize("build", ["native", "sanitized"])
@pytest.mark.parametrize("word_bits", [8, 32, 64])
def test_sizes_around_every_limb_and_word_boundary(build, word_bits, tmp_path):
    rng = random.Random(word_bits)
    limb_bits = {8: 14, 32: 30, 64: 60}[word_bits]
    sizes = {k * size + d for k in (1, 2, 4, 9) for size in (limb_bits, word_bits) for d in (0, 1)}
    primes = [
        rng.choice(
            [below(2**bits), above(rng.randrange(2 ** (bits - 1), 2**bits - 2 ** (bits - 2)))]
        )
        for bits in sorted(sizes)
    ]
    check_scripts(scripts_for(cases(primes, [word_bits]), 1000), build, tmp_path)
