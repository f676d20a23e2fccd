"""A Rust module, as its user meets it."""

import re
from pathlib import Path

import pytest

from fqgen import rust
from fqgen.request import Prime
from generator.export.fields import FIELDS, printable
from support.kernels.builds import X86, attempt, run
from support.kernels.primes import BLS12_381
from support.kernels.rust import compiler
from support.running import fqbench

LINTS = ("-Dwarnings", "-Wclippy::pedantic", "-Wmissing-docs", "-Wmissing-debug-implementations")


def lint(path, *flags, tool="clippy-driver"):
    words = ("--edition=2024", "--crate-type=lib", "--emit=metadata", *LINTS, *flags)
    done = attempt(compiler(tool), *words, path.name, cwd=path.parent)
    assert not done.returncode and not done.stderr, done.stderr[:6000].decode()


@pytest.mark.parametrize(
    "edition", ["2015", *(pytest.param(x, marks=pytest.mark.sweep) for x in ("2021", "2024"))]
)
def test_the_operators_in_a_program_of_any_edition(edition, tmp_path):
    assert fqbench("gen", "2^255-19", "-o", tmp_path / "field.rs").code == 0
    source = Path(__file__).with_name("user.rs").read_text(encoding="utf-8")
    (tmp_path / "user.rs").write_text(f"{source}mod field;\n", encoding="utf-8")
    run(compiler(), f"--edition={edition}", "-Dwarnings", "user.rs", cwd=tmp_path)
    p = 2**255 - 19
    c = ((12 * -5 * pow(7, -1, p) - 1 + 5) * 7 - pow(5, -1, p)) * pow(5, -1, p) % p
    assert run(tmp_path / "user").stdout.decode().split() == [
        *(f"{value:#066x}" for value in (c, 12, 35)),
        *(f"Wide({35:#066x})", "false", "true", "true", str(c % 256)),
    ]


@pytest.mark.parametrize("field", ["2^127-1"])
def test_a_module_is_a_crate_that_is_clean_under_clippy(field, tmp_path):
    assert fqbench("gen", field, "--arch", "all", "-o", tmp_path / "f.rs").code == 0
    lint(tmp_path / "f.rs", "-Ctarget-cpu=native")


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("tool", "flag"),
    [
        ("clippy-driver", "-Ctarget-cpu=native"),
        ("clippy-driver", "-Ctarget-cpu=x86-64"),
        ("clippy-driver", "--cfg=fq_portable"),
        ("oldest-clippy-driver", "--target=aarch64-unknown-linux-gnu"),
    ],
)
@pytest.mark.parametrize("field", FIELDS)
def test_every_variant_is_clean_under_clippy(field, tool, flag, tmp_path):
    text = "//! A crate.\n#![no_std]\n"
    for index, each in enumerate(printable(field)):
        (tmp_path / f"f{index}.rs").write_text(rust.wrap(each.kernel, each.field), encoding="utf-8")
        text += f"pub mod f{index};\n"
    (tmp_path / "lib.rs").write_text(text)
    lint(tmp_path / "lib.rs", flag, tool=tool)


@pytest.mark.parametrize(
    ("p", "variant"), [(BLS12_381, "barrett"), (2**448 - 2**224 - 1, "montgomery")]
)
def test_assembly_leaves_the_stack_frame_and_base_pointers_alone(p, variant):
    statements = re.findall(r"(?s)asm!\((.*?)att_syntax", rust.generate(Prime(p), variant, X86))
    assert (
        max(len(re.findall(r"(?:in|out)\(", each.rpartition("asm!")[2])) for each in statements)
        == 13
    )


def test_the_command_stays_a_comment():
    text = rust.generate(Prime(7), command="fqbench gen 7 -o 'a\r\nfn b() {} \u202e.rs'")
    assert "//   fqbench gen 7 -o 'a fn b() {} \\u202e.rs'\n" in text


def test_the_list_has_just_the_variants_that_can_be_rust():
    def listed(*words):
        lines = fqbench("gen", "251", "--list", *words).out.splitlines()
        return [line.split()[0] for line in lines]

    every, printed = listed(), listed("--lang", "rust")
    assert printed[0] == every[0] and len(printed) < len(every)
    for name in set(every) - set(printed):
        done = fqbench("gen", "251", "--lang", "rust", "--variant", name)
        cause = "modulus at run time" if name.startswith(("sized", "generic")) else "variable-time"
        assert done.code == 2 and cause in done.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("251 --lang c -o f.rs", "give -o f.h"),
        ("251 --lang rust -o f.h", "give -o f.rs"),
        ("251 --lang rust -o f.go", "give -o f.rs"),
        ("251 --traits ff -o f.h", "add --lang rust"),
        ("251 --extern -o f.rs", "--extern is only for C"),
        ("251 --arrays -o f.rs", "--arrays is only for C"),
        ("251 --prove -o f.rs", "--prove is only for C"),
        ("251 --target avr -o f.rs", "--word-bits 32"),
        ("251 --variant arrays -o f.rs", "array functions"),
        ("GF(2^8) --traits ff -o f.rs", "needs a prime field"),
        ("251 --arch all --variant packed-x8 --traits ff -o f.rs", "one lane"),
    ],
)
def test_what_cannot_be_written_is_refused_with_the_cause(words, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = fqbench("gen", *words.split())
    assert done.code == 2 and cause in done.err
    assert not list(tmp_path.iterdir())
