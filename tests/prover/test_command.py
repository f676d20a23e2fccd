"""`fqbench prove` and `gen --prove`, as they are used."""

import hashlib
import subprocess
from pathlib import Path

import pytest

from fqbench.cli.commands import gen
from support import made_up
from support.proving import planted
from support.proving.compilers import driver, require_x86
from support.running import fqbench
from support.rust.tools import needs_cargo

OPERATIONS = ["add", "sub", "neg", "mul", "sqr", "mul_small", "select", "cswap"]
SWEEP = pytest.mark.sweep


def test_the_default_kernel_as_csv_and_as_a_table():
    done = fqbench("prove", "--field", "p2w", "--format", "csv")
    assert done.out.startswith("impl,field,operation,verdict,constant_time,seconds,")
    assert (done.code, [row["operation"] for row in done.rows]) == (0, OPERATIONS)
    row = done.rows[0]
    assert (row["impl"], row["verdict"], row["constant_time"]) == (
        "fq/montgomery",
        "proved",
        "true",
    )
    assert row["sha256"] == hashlib.sha256(Path(row["file"]).read_bytes()).hexdigest()
    table = fqbench("prove", "--field", "p2w", "--trace", "Mul-Small, mul").out
    assert all(each in table for each in (row["sha256"], row["compiler"], "-O2", "value < p"))
    assert table.endswith("\n2 proved\n")


@pytest.mark.parametrize(
    ("language", "compiler"),
    [
        ("asm", "gcc"),
        pytest.param("asm", "aarch64", marks=SWEEP),
        pytest.param("c", "gcc", marks=SWEEP),
        pytest.param("c", "clang", marks=SWEEP),
        pytest.param("c++", "gcc", marks=SWEEP),
        pytest.param("rust", "gcc", marks=[SWEEP, needs_cargo]),
    ],
)
def test_a_starter_is_proved_as_it_stands(language, compiler, tmp_path):
    fqbench("new-adapter", "mine", "--lang", language, "--dir", tmp_path)
    chosen = ("--adapters", tmp_path, "--impl", "mine", "--cxx", driver(compiler))
    done = fqbench("prove", *chosen, "--format", "csv")
    assert [(row["verdict"], row["reason"]) for row in done.rows] == [("proved", "")] * 3
    assert (done.code, done.rows[0]["bound"]) == (0, "4x64 bits, any limbs")


def test_calls_into_a_shared_library_are_followed(tmp_path):
    source, library = tmp_path / "same.c", tmp_path / "libsame.so"
    source.write_text("unsigned long same(unsigned long x) { return x; }")
    subprocess.run(["gcc", "-O2", "-shared", "-fPIC", source, "-o", library], check=True)
    chosen = planted.write(tmp_path, "uint64_t same(uint64_t); sum = same(sum)")
    manifest = chosen[1] / "adapter.toml"
    manifest.write_text(f'link_flags = ["{library}"]\n{manifest.read_text()}')
    (row,) = fqbench("prove", *chosen, "--trace", "add", "--format", "csv").rows
    assert row["verdict"] == "proved"
    assert row["libraries"] == f"libsame.so:{hashlib.sha256(library.read_bytes()).hexdigest()}"


def test_an_adapter_must_list_the_processor_of_a_cross_compiler(tmp_path):
    require_x86()
    chosen = planted.write(tmp_path)
    manifest = chosen[1] / "adapter.toml"
    manifest.write_text(manifest.read_text().partition("\n")[2])
    done = fqbench("prove", *chosen, "--cxx", driver("aarch64"))
    assert (done.code, "`arch` in its manifest does not list aarch64" in done.err) == (2, True)


def test_the_time_limit_gives_unknown():
    done = fqbench("prove", "--field", "p2w", "--trace", "mul", "--time-limit", "0.001")
    assert done.code == 1
    assert "the time limit of 0.001 s ran out" in done.out


def test_elements_that_are_not_limbs_are_unknown():
    done = fqbench("prove", "--impl", "gmp/mpz", "--field", "p2w", "--trace", "mul")
    assert (done.code, "what `load` writes is not" in done.out) == (1, True)


def test_code_that_does_not_compile_is_unknown(tmp_path):
    done = planted.prove(tmp_path, "no such statement")
    assert (done.code, {row["verdict"] for row in done.rows}) == (1, {"unknown"})
    assert "does not compile" in done.rows[0]["reason"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("prove --trace inv", "inv is not an operation that can be proved"),
        ("prove --trace sqrr", "did you mean sqr"),
        ("prove --impl fq/solinas --field p2w", "cannot run any of this"),
        ("prove --impl fq/montgomery --field p2w --trace carry", "none of these operations"),
        ("prove --add-to nowhere.jsonl", "nowhere.jsonl"),
        ("gen p2w --tag k --cxx g++", "are for --prove"),
        ("gen p2w --tag k --prove --target avr", "does not cover --target"),
    ],
)
def test_a_bad_request_is_refused(words, cause):
    done = fqbench(*words.split())
    assert (done.code, done.out) == (2, "")
    assert cause in done.err


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("{ limb_bit = 51 }", "did you mean limb_bits"),
        ("{ limb_bits = [26, 0] }", "from 1 to 64"),
        ('{ value_below = "2q" }', "value_below: "),
        ('{ limbs_below = "9^9^9^9" }', "limbs_below: "),
        ("51", "must be a table"),
    ],
)
def test_a_bad_representation_is_refused_with_its_line(table, cause, tmp_path):
    done = planted.prove(tmp_path, keys=f"representation = {table}")
    assert done.code == 2
    assert "adapter.toml:8" in done.err
    assert cause in done.err


def test_gen_proves_the_header_that_it_writes(tmp_path):
    words = ("gen", "2^127-1", "--variant", "pseudo-mersenne-lazy", "--prove", "--cflags=-O1")
    done = fqbench(*words, "-o", tmp_path / "m127.h")
    assert (done.code, done.out) == (0, "")
    assert all(each in done.err for each in ("add_lazy ", "carry ", "-O1", "\n11 proved\n"))
    assert "-march" not in done.err  # The flags that were given are all the flags.
    assert "fq_m127_mul" in (tmp_path / "m127.h").read_text()


@SWEEP
def test_gen_proves_portable_code_on_32_bit_words():
    done = fqbench("gen", "p2w", "--word-bits", "32", "--prove", "--tag", "k")
    assert (done.code, "4x32 bits" in done.err) == (0, True)


def test_gen_writes_no_header_that_is_not_proved(tmp_path, monkeypatch):
    def wrong(*arguments, wrap=gen.header.wrap):
        return wrap(*arguments) + "\n#define fq_bad_sub fq_bad_add\n"

    monkeypatch.setattr(gen.header, "wrap", wrong)
    done = fqbench("gen", "p1w", "--prove", "-o", tmp_path / "bad.h")
    assert (done.code, list(tmp_path.iterdir())) == (1, [])
    assert "1 refuted" in done.err


def test_reports_show_what_is_proved(tmp_path):
    file = tmp_path / "run.jsonl"
    made_up.write(file, made_up.results(made_up.timed("fq/montgomery", 50)))
    fqbench("prove", "--field", "p2w", "--trace", "mul", "--add-to", file)
    planted.prove(tmp_path, "sum ^= x > y", "--add-to", file)
    fqbench("report", file, "--format", "table", "-o", out := tmp_path / "report.txt")
    text = " ".join(out.read_text().split())
    assert all(each in text for each in ("Proofs", "proved", "called form", "is refuted: a ="))
    fqbench("report", file, "--format", "table", "--impl", "fq", "-o", out)
    only = out.read_text()
    assert ("proved" in only, "refuted" in only) == (True, False)
