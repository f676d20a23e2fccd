"""Prime fields on saturated words, under each compiler and back end."""

import csv
import platform
import tomllib
from pathlib import Path

import pytest

from fqbench.fields.model import PrimeField
from fqbench.fields.reader import parse_field
from fqgen import header
from fqgen.request import Machine, Prime
from support.kernels import primes
from support.kernels.builds import ADX, QUICKLY, X86, needs_adx, output_of
from support.kernels.cases import case, saturated
from support.kernels.exercises import script_for
from support.kernels.rig import check, check_scripts, source_for
from support.kernels.script import Script

VECTORS = Path(__file__).parents[3] / "datasets" / "vectors"
CURVE25519 = 2**255 - 19


def arithmetic(numbers, machine=X86):
    return [each.arithmetic() for each in saturated(numbers, machine) if not each.kernel.focus]


def one_of_each(machine=X86):
    """Every representation and product, and the sizes at which registers run out."""
    chosen = [
        (primes.below(2**64 - 2**40), "montgomery"),
        (2**127 - 735, "pseudo-mersenne-karatsuba"),
        (2**127 - 1, "barrett"),  # Its rows are all shifts.
        (2**130 - 5, "pseudo-mersenne-lazy"),
        (primes.P192, "solinas"),
        (primes.SECP256K1_ORDER, "montgomery"),
        (primes.BN254, "montgomery-redundant"),
        (primes.P256, "montgomery"),
        (CURVE25519, "pseudo-mersenne"),
        (CURVE25519, "pseudo-mersenne-lazy"),
        (primes.above(3**100), "barrett-karatsuba"),
        (primes.above(3**40), "montgomery-prescaled"),
        (primes.above(3**101), "montgomery-redundant-columns"),
        (primes.below(2**384 - 3**241), "montgomery"),
        (primes.below(2**576 - 3**362), "montgomery"),
        (primes.above(3**420), "montgomery"),
    ]
    return [case(p, name, machine).arithmetic() for p, name in chosen]


@needs_adx
@pytest.mark.parametrize(
    "build",
    [
        "gcc -O2",
        pytest.param(f"{QUICKLY} -DFQ_VERIFY", marks=pytest.mark.smoke),
        pytest.param("/usr/bin/gcc -O2 -fno-omit-frame-pointer -fPIC", marks=pytest.mark.sweep),
        pytest.param("clang -O2 -fno-omit-frame-pointer", marks=pytest.mark.sweep),
        "clang -O0",
    ],
)
def test_x86_assembly(build, tmp_path):
    check(one_of_each(), f"{build} -std=c99 {ADX}", tmp_path)


@pytest.mark.skipif(
    platform.machine() != "x86_64", reason="this processor lacks the x86-64 instructions"
)
@pytest.mark.parametrize(
    "build",
    [
        "gcc -O1",
        pytest.param("/usr/bin/gcc -O2 -fno-omit-frame-pointer", marks=pytest.mark.sweep),
        pytest.param("clang -O2", marks=pytest.mark.sweep),
        pytest.param("gcc -O0", marks=pytest.mark.sweep),
    ],
)
def test_x86_assembly_without_adx(build, tmp_path):
    check(one_of_each(), f"{build} -std=c99", tmp_path)


def test_clang_compiles_it_under_the_address_sanitizer():
    source, _ = source_for([script_for(case(primes.above(3**240), "montgomery").arithmetic(), 0)])
    output_of(source, f"clang -fsanitize=address {ADX}", "-S", "-o-")


@pytest.mark.parametrize("word_bits", [pytest.param(8, marks=pytest.mark.sweep), 64])
def test_loops_at_each_position_of_the_top_bit(word_bits, tmp_path):
    machine = X86 if word_bits == 64 else Machine("portable", 8)
    top = 640 if word_bits == 64 else 264
    numbers = [primes.below(2**bits) for bits in range(top - 3, top + 2)]
    cases = [c for c in arithmetic(numbers, machine) if c.kernel.name != "montgomery"]
    assert {c.kernel.name for c in cases} == {"barrett", "pseudo-mersenne"}
    check(cases, f"{QUICKLY} -DFQ_VERIFY -fsanitize=address", tmp_path, rounds=2)


def test_aarch64_assembly(tmp_path):
    cases = one_of_each(Machine("aarch64"))
    assert "umulh" in cases[0].kernel.emit("t")
    native = platform.machine() == "aarch64"
    check(cases, "gcc -std=c99 -O1" if native else "aarch64-plain -O1", tmp_path)


@pytest.mark.parametrize("word_bits", [pytest.param(8, marks=pytest.mark.sweep), 32, 64])
def test_portable_c(word_bits, tmp_path):
    numbers = [3, 2**32 - 5, primes.GOLDILOCKS, primes.above(3**420)]
    numbers += [primes.above(2**64), 2**127 - 735] if word_bits > 8 else []
    cases = arithmetic(numbers, Machine("portable", word_bits))
    check(cases, f"{QUICKLY} -DFQ_VERIFY -DFQ_NO_INT128", tmp_path, rounds=2)


@needs_adx
@pytest.mark.parametrize(
    "words",
    [1, 2, pytest.param(3, marks=pytest.mark.sweep), pytest.param(4, marks=pytest.mark.sweep)],
)
def test_primes_around_a_word_boundary(words, tmp_path):
    cases = arithmetic(primes.around_boundary(words))
    cases = [c for c in cases if c.kernel.name in ("montgomery", "pseudo-mersenne")]
    check(cases, f"{QUICKLY} -DFQ_VERIFY {ADX}", tmp_path, rounds=2)


@pytest.mark.parametrize(
    "flags",
    [pytest.param(ADX, marks=needs_adx), pytest.param("-DFQ_PORTABLE", marks=pytest.mark.sweep)],
)
def test_hard_cases(flags, tmp_path):
    scripts = {}
    for hard in tomllib.loads((VECTORS / "hard-cases.toml").read_text())["case"]:
        field, name = parse_field(hard["field"]), hard["trace"]
        operands = [int(hard[key], 0) for key in "xy" if key in hard]
        for subject in saturated([field.p]) if isinstance(field, PrimeField) else ():
            if name in subject.functions:
                script = scripts.setdefault(subject, Script(subject))
                for register, number in enumerate(operands):
                    script.load(register, number)
                script.call(name, 2, *range(len(operands)))
                script.check(2, int(hard["z"], 0))
    assert len(scripts) > 20
    check_scripts(scripts.values(), f"{QUICKLY} -DFQ_VERIFY {flags}", tmp_path)


def x25519(script, scalar, u):
    """RFC 7748's ladder. It returns the register of the result."""
    x1, x2, z2, x3, z3, a, b, c, d, e = range(10)
    add, sub = ("add_lazy", "sub_lazy") if script.case.kernel.bounds else ("add", "sub")
    for register, value in ((x1, u), (x2, 1), (z2, 0), (x3, u), (z3, 1)):
        script.load(register, value)
    step = [
        (add, a, x2, z2), (sub, b, x2, z2), (add, c, x3, z3), (sub, d, x3, z3),
        ("mul", d, d, a), ("mul", c, c, b), ("sqr", a, a), ("sqr", b, b),
        (add, x3, d, c), ("sqr", x3, x3), (sub, z3, d, c), ("sqr", z3, z3),
        ("mul", z3, z3, x1), ("mul", x2, a, b), (sub, e, a, b), ("mul_small", z2, e, 121665),
        (add, z2, z2, a), ("mul", z2, z2, e),
    ]  # fmt: skip
    for index in reversed(range(-1, 255)):
        swap = (scalar << 1 >> index + 1 ^ scalar >> index + 1) & 1
        script.call("cswap", x2, x3, swap)
        script.call("cswap", z2, z3, swap)
        for call in step if index >= 0 else ():
            script.call(*call)
    script.call("inv", z2, z2)
    script.call("mul", x2, x2, z2)
    return x2


@pytest.mark.parametrize("word_bits", [8, 32, 64])
def test_x25519_on_portable_c(word_bits, tmp_path):
    machine = Machine("portable", word_bits)
    names = ["pseudo-mersenne-lazy"] + ["pseudo-mersenne", "montgomery"] * (word_bits > 8)
    scripts = [Script(case(CURVE25519, name, machine).own()) for name in names]
    lines = (VECTORS / "curve25519.csv").read_text().splitlines()
    for row in csv.DictReader(line for line in lines if not line.startswith("#")):
        k, u, x = (int.from_bytes(bytes.fromhex(row[key][6:]), "little") for key in "kux")
        for script in scripts:
            script.check(x25519(script, k % 2**254 // 8 * 8 + 2**254, u % 2**255), x)
    check_scripts(scripts, f"{QUICKLY} -DFQ_VERIFY", tmp_path)


def test_the_checking_build_catches_a_broken_invariant(tmp_path):
    script = Script(case(2**61 - 1, "montgomery").only("sqr"))
    script.hold(0, script.case.limit + 1)
    script.call("sqr", 0, 0)
    check_scripts([script], QUICKLY, tmp_path)
    with pytest.raises(AssertionError, match=r"Assertion .* failed"):
        check_scripts([script], f"{QUICKLY} -DFQ_VERIFY", tmp_path)


@needs_adx
def test_results_are_not_packed_into_vectors():
    """gcc would gather a result's words in a vector register to store them, which adds latency."""
    text = header.generate(Prime(CURVE25519), "t", "pseudo-mersenne", X86)
    caller = "void f(fq_t_elt *x) { fq_t_mul(x, x + 1, x + 2); fq_t_add(x + 3, x, x + 1); }"
    listing = output_of(text + caller, f"gcc -O3 -mavx2 {ADX}", "-S", "-o-")
    assert "mulx" in listing
    assert "mm" not in listing.partition("\nf:")[2].partition(".size")[0]
