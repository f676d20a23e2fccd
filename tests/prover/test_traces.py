"""`gen --trace --prove`: a whole formula, compiled as one function."""

from dataclasses import replace

import pytest

from fqprove.prover import prove
from support.proving import traces
from support.proving.compilers import driver, require_x86
from support.running import fqbench

SWEEP = pytest.mark.sweep


def verdict(*words):
    done = fqbench("gen", *words, "--prove", "--tag", "k")
    print(lines := [line.split() for line in done.err.splitlines() if line.startswith("  trace_")])
    assert (done.code, "fq_k_trace_" in done.out) == (0, True), done.err
    return [line[1:3] for line in lines]


@pytest.mark.parametrize(
    ("unit", "feature", "bits"),
    [
        ("scalar", "adx", 1),
        pytest.param("avx2", "adx", 1, marks=SWEEP),
        pytest.param("ifma", "avx512ifma", 1, marks=SWEEP),
        pytest.param("scalar", "adx", 2, marks=SWEEP),
        pytest.param("ifma", "avx512ifma", 2, marks=SWEEP),
    ],
)
def test_steps_of_a_ladder(unit, feature, bits, tmp_path):
    require_x86("avx2", feature)
    chosen = ("--trace", traces.ladder(tmp_path, bits), "--variant", f"fused-{unit}")
    assert verdict(*chosen) == [["proved", "true"]]


@SWEEP
@pytest.mark.parametrize(
    ("field", "trace", "compiler"),
    [
        ("p256", "jacobian-dbl", "gcc"),
        ("bls12-381-base", "jacobian-add", "clang"),
        ("secp256k1", "projective-add", "gcc"),
        ("2^255-19", "edwards-add", "clang"),
        ("p521", "projective-dbl", "gcc"),
        ("babybear", "matrix3", "gcc"),
        ("p2w", "edwards-dbl", "aarch64"),
    ],
)
def test_formulas(field, trace, compiler):
    arch = ("--arch", "aarch64") * (compiler == "aarch64")
    found = verdict(field, "--trace", trace, "--cxx", driver(compiler), *arch)
    assert found == [["proved", "true"]]


def planted(folder, before="", after=""):
    """The claim for r = (a + b)^2·a, with statements around the real function."""
    (file := folder / "f.trace").write_text("input a, b\noutput r\nr = (a + b)^2 * a\n")
    own = f"""
static void own(fq_k_elt *r, const fq_k_elt *a, const fq_k_elt *b) {{
  fq_k_elt x = *a, y = *b;
  {before}; fq_k_trace_f(r, &x, &y); {after};
}}
#define fq_k_trace_f own
"""
    return traces.claim(file, field="p1w", rewrite=lambda text: text + own)


@pytest.mark.parametrize(
    ("before", "after", "found", "reason"),
    [
        ("", "", "proved", ""),
        ("y = x", "", "refuted", "gives output 1 = "),
        ('if (y.v[0] & 1) __asm__ volatile("nop")', "", "unknown", "it branches"),
        ("x.v[0] -= x.v[0] == 0x123456789abcdef", "", "unknown", ""),
        ("", "r->v[0] -= r->v[0] == 0x123456789abcdef", "unknown", "not shown"),
        ("", "(void)*(volatile const uint64_t *)b", "unknown", "input 2 after writing a result"),
    ],
)
def test_a_planted_fault_is_not_proved(before, after, found, reason, tmp_path):
    (finding,) = prove(planted(tmp_path, before, after))
    assert (finding.verdict, finding.constant_time is False) == (found, "nop" in before)
    assert reason in finding.reason


def test_the_claim_is_for_the_bound_and_the_circuit_that_it_names(tmp_path):
    claim = planted(tmp_path)
    (function,) = claim.functions
    (circuit,) = function.circuits
    other = replace(function, circuits=(replace(circuit, outputs=(circuit.outputs[0] - 1,)),))
    assert prove(replace(claim, functions=(other,)))[0].verdict == "refuted"
    assert prove(replace(claim, bound=replace(claim.bound, number=None)))[0].verdict != "proved"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--trace curve25519", "has a scalar of more than 2 bits"),
        ("p256 --trace batch-inv8", "which inverts"),
        ("bn254-fp2 --trace jacobian-dbl", "is not in a prime field"),
        ("babybear --trace poseidon2-16", "has more than 64 products"),
    ],
)
def test_a_trace_that_cannot_be_proved_is_refused(words, cause):
    done = fqbench("gen", *words.split(), "--prove", "--tag", "k")
    assert (done.code, done.out) == (2, "")
    assert cause in done.err
