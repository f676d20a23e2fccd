"""A header with array functions, as users write, tune and compile it."""

import re

import pytest

from fqbench.api.thresholds import crossover
from fqgen import header
from fqgen.arrays.thresholds import AT_SIZE, NEVER, THRESHOLDS, trial_name, trial_thresholds
from support.kernels.array_calls import FIELDS, calls
from support.kernels.arrays import Program
from support.kernels.builds import ARM, STRICT, X86, compile_program, output_of, run, tool
from support.running import ROOT, fqbench

PEDANTIC = f"{STRICT} -Wconversion -Wsign-conversion".split()


def test_the_documented_example_runs_beside_another_header(tmp_path):
    assert fqbench("gen", "babybear", "--arrays", "-o", tmp_path / "bb.h").code == 0
    (tmp_path / "other.h").write_text(header.generate(FIELDS["ntt50"], "bb_2", "arrays-avx2", X86))
    (example,) = re.findall(
        r"```c\n(.*?)```", (ROOT / "docs/reference/generator-arrays.md").read_text(), re.S
    )
    main = """
    int main(void) {
      fq_bb_elt a[100], r[199];
      fq_bb_2_elt x[64] = {{{0}}};
      uint8_t bytes[FQ_BB_BYTES] = {3};
      for (int i = 0; i < 100; i++) fq_bb_from_bytes(&a[i], bytes);
      if (square(r, a, 100)) return 1;
      fq_bb_to_bytes(bytes, &r[99]);
      fq_bb_2_mul_array(x, x, x, 64);
      return bytes[0] + 256 * bytes[1] != 900;
    }"""
    run(*compile_program(f'#include "other.h"\n{example}{main}', "unoptimised", tmp_path))
    assert not re.search(r"\b(malloc|calloc|alloca|free)\(", (tmp_path / "bb.h").read_text())


def everything(text):
    """The header, with every function in use."""
    names = set(re.findall(r"^ \* \w+ (fq_k_\w+)\(", text, re.M))
    pointers = ", ".join(f"(void (*)(void)){name}" for name in sorted(names))
    return f"{text}\nvoid (*all[])(void) = {{{pointers}}};\n"


@pytest.mark.parametrize(
    ("name", "build"),
    [
        ("ntt50", "clang -xc++ -O0"),
        *(
            pytest.param(name, build, marks=pytest.mark.sweep)
            for name in ("babybear", "ntt50", "goldilocks", "bls", "mersenne61", "babybear4")
            for build in ("gcc -std=c99 -O2", "system-gcc -masm=intel", "clang -std=c99 -O2")
        ),
    ],
)
def test_avx512_assembles_with_its_own_multiplier(name, build, tmp_path):
    source = everything(header.generate(FIELDS[name], "k", "arrays", X86))
    output_of(source, f"{build} -march=icelake-server", *PEDANTIC, "-c", "-o", tmp_path / "k.o")
    listing = run("objdump", "-d", tmp_path / "k.o").stdout.decode()
    assert "zmm" in listing
    assert ("vpmadd52" in listing) == ("babybear" not in name)


@pytest.mark.sweep
@pytest.mark.parametrize(("name", "instruction"), [("babybear", "umull"), ("ntt50", "fmla")])
def test_neon_is_chosen_and_used(name, instruction):
    source = everything(header.generate(FIELDS[name], "k", "arrays", ARM))
    assert re.search(rf"{instruction}\s+v\d+\.2d", output_of(source, "aarch64-plain", "-S", "-o-"))


@pytest.mark.sweep
@pytest.mark.parametrize("build", ["c++", "native-clang", "system-gcc", "native -O3 -ffast-math"])
@pytest.mark.parametrize("name", ["babybear", "ntt50", "goldilocks", "bls", "babybear4", "gf128"])
def test_other_compilers_agree(name, build, tmp_path):
    program = Program(FIELDS[name], "arrays", build, tmp_path)
    assert program.wrong(calls(program, thorough=False)) == []


@pytest.mark.sweep
@pytest.mark.parametrize("variant", ["arrays", "arrays-portable"])
@pytest.mark.parametrize("build", ["gcc -O2", "clang -O2 -gdwarf-4"])
@pytest.mark.parametrize(
    "name", ["babybear", "ntt50", "goldilocks", "mersenne61", "p256", "p640", "babybear4", "gf128"]
)
def test_no_branch_or_address_depends_on_an_element(name, build, variant, tmp_path):
    valgrind = [tool("valgrind"), "-q", "--error-exitcode=9"]
    flags = ["-DSECRETS", "-mavx2", "-mfma", "-mpclmul", "-mbmi2", "-madx"]
    program = Program(FIELDS[name], variant, build, tmp_path, *flags)
    assert program.wrong(calls(program, thorough=False), valgrind) == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--arrays --variant montgomery", "--variant is one of arrays, arrays-"),
        ("--arrays --word-bits 32", "needs 64-bit words"),
        ("--arrays --tune dot:64", "dot:64 has none"),
        ("--arrays --tune curve25519", "curve25519 has none"),
        ("--tune polymul:64", "add --arrays"),
        ("--tune", "needs a trace"),
    ],
)
def test_refusals(words, message):
    done = fqbench("gen", "GF(2^128)", "--tag", "k", *words.split())
    assert done.code == 2 and message in done.err


def test_a_crossover_is_where_most_is_gained():
    assert crossover({8: 1.4, 16: 1.1, 32: 0.9, 64: 0.8}) == 32
    assert crossover({8: 1.4, 16: 0.95, 32: 1.2, 64: 0.8, 128: 1.01, 256: 0.7}) == 64
    assert crossover({8: 1.4, 16: 0.99}) is None
    assert crossover({}) is None


def test_a_trial_is_named_by_its_thresholds():
    chosen = {"karatsuba": 24, "transform": AT_SIZE}
    assert trial_thresholds(trial_name(chosen)) == dict.fromkeys(THRESHOLDS, NEVER) | chosen
    assert trial_thresholds(trial_name(chosen).replace("24", "-O0")) is None


@pytest.mark.sweep
def test_tuning_writes_what_it_measured():
    done = fqbench("gen", "GF(2^128)", "--tag", "k", "--arrays", "--tune", "polymul:64")
    assert done.code == 0, done.err
    verdict = re.search(r"\* +polymul, Karatsuba: (from (\d+)|no gain|not measured)", done.out)
    written = int(re.search(r"#define FQ_K_KARATSUBA_FROM (\d+)", done.out)[1])
    assert written == int(verdict[2]) if verdict[2] else written >= 12
