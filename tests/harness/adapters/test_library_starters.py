"""new-adapter --library"""

import subprocess
import tomllib

import pytest

from support.running import fqbench
from support.rust.tools import needs_cargo

# A library for one prime, and the edit that makes the example call it.
HEADER = "void toy_mul(unsigned long *r, unsigned long a, unsigned long b);\n"
SOURCE = """void toy_mul(unsigned long *r, unsigned long a, unsigned long b) {
  *r = (unsigned __int128)a * b % ((1ul << 61) - 1);
}"""
CALL = """unsigned long toy;
  toy_mul(&toy, mpz_get_ui(a->value), mpz_get_ui(b->value));
  mpz_set_ui(ctx->product, toy);"""


def evaluate(folder, *words):
    (folder / "in.csv").write_text(f"x,y\n{2**60},6\n")
    own = ("--adapters", folder / "mine", "--impl", "mine")
    return fqbench("eval", "mul", "--field", "2^61-1", "--inputs", folder / "in.csv", *own, *words)


def answer(done):
    assert done.code == 0, done.err
    return int(list(done.rows[0].values())[-1], 16)


def written(folder, *words, file="adapter.toml"):
    done = fqbench("new-adapter", "mine", "--dir", folder, *words)
    assert done.code == 0, done.err
    return done, tomllib.loads((folder / "mine" / file).read_text())


@pytest.mark.parametrize(
    "language", ["c", "c++", pytest.param("rust", marks=[needs_cargo, pytest.mark.sweep])]
)
def test_the_example_works_as_it_is(tmp_path, language):
    done, _ = written(tmp_path, "--lang", language, "--library")
    if "cannot be built yet" in done.err:
        pytest.skip("needs GMP")
    assert answer(evaluate(tmp_path)) == 3


def test_another_library_is_linked_and_gets_no_figure_until_it_is_called(tmp_path):
    prefix = tmp_path / 'my "prefix" é'
    for name, text in (("include/toy.h", HEADER), ("lib/toy.c", SOURCE)):
        (prefix / name).parent.mkdir(parents=True)
        (prefix / name).write_text(text)
    command = ["gcc", "-shared", "-fPIC", "toy.c", "-o", "libtoy.so"]
    subprocess.run(command, cwd=prefix / "lib", check=True)
    done, _ = written(tmp_path, "--lang", "c", "--library", prefix)
    assert not done.err and "Make it call yours" in done.out
    manifest, members = tmp_path / "mine/adapter.toml", tmp_path / "mine/members.h"
    done = evaluate(tmp_path)
    assert done.code == 1 and "by those of toy, and delete its first line" in done.err

    text = members.read_text().replace("mpz_mul(ctx->product, a->value, b->value);", CALL)
    members.write_text("#include <toy.h>\n" + text.partition("\n")[2])
    manifest.write_text(manifest.read_text().replace('["toy"]', '["toy", "gmp"]'))
    assert answer(evaluate(tmp_path)) == 3

    moved = prefix.rename(tmp_path / "on another machine")
    assert f"there is no folder {prefix}" in evaluate(tmp_path).err
    assert answer(evaluate(tmp_path, "--lib", f"mine@pr={moved}")) == 3

    manifest.write_text(manifest.read_text().replace('language = "c"', 'language = "c++"'))
    assert 'within extern "C"' in evaluate(tmp_path, "--lib", f"mine@pr={moved}").err


def test_a_prefix_with_another_c_library_names_the_compiler_to_use(tmp_path):
    (tmp_path / "include").mkdir()
    (tmp_path / "include/stdio.h").write_text("#error of another system\n")
    done = fqbench("list", "impls", "--impl", "gmp", "--lib", f"gmp@system={tmp_path}")
    assert done.code == 2 and f"--cxx {tmp_path}/bin/g++" in done.err


@pytest.mark.parametrize("text", ["nosuch", "libnosuch", " libnosuch.so.3", "nosuch.pc"])
def test_a_name_has_several_spellings_and_a_missing_library_is_told(tmp_path, text):
    done, manifest = written(tmp_path, "--library", text)
    assert manifest["libraries"] == ["nosuch"]
    assert "cannot be built yet" in done.err and "nosuch" in done.err


@pytest.mark.parametrize(
    ("text", "version"), [("ff", "*"), ("ff@0.13", "0.13"), ('ff = "0.13"', "0.13"), ("./x", None)]
)
def test_a_crate_becomes_a_dependency(tmp_path, monkeypatch, text, version):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "x").mkdir()
    (tmp_path / "x/Cargo.toml").write_text('[package]\nname = "ff"\n')
    _, cargo = written(tmp_path, "--lang", "rust", "--library", text, file="Cargo.toml")
    assert cargo == {"dependencies": {"ff": version or {"path": str(tmp_path / "x")}}}
    assert (tmp_path / "mine/members.rs").read_text().startswith("compile_error!")


@pytest.mark.parametrize(
    ("language", "text", "cause"),
    [
        ("asm", "gmp", "goes with --lang c"),
        ("c", 'a"\nb', "needs a name such as"),
        ("c", "./none", "no such file"),
        ("c", "./two", "holds 2 libraries; name one"),
        ("c", "./", "holds no lib*.so"),
        ("rust", "./two", "needs a Cargo.toml"),
        ("rust", "a b", "needs a crate such as"),
    ],
)
def test_a_bad_library_writes_nothing(tmp_path, monkeypatch, language, text, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "two").mkdir()
    for name in ("liba.a", "liba.so", "libb.so.1"):
        (tmp_path / "two" / name).touch()
    done = fqbench("new-adapter", "mine", "--lang", language, "--library", text)
    assert done.code == 2 and cause in done.err
    assert not (tmp_path / "mine").exists()
