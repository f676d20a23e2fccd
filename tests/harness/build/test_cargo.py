"""A Rust adapter is rebuilt when it must be, and a mistake in it gets one sentence."""

import os
import shutil
import tomllib

import pytest

from fqbench.adapters.starter import write_starter
from fqbench.build import cargo
from fqbench.build.cargo_package import unit_manifest
from support.running import fqbench, start
from support.rust.tools import ADAPTERS, needs_cargo


@pytest.fixture
def mine(tmp_path):
    folder = tmp_path / 'a "b" é' / "mine"
    shutil.copytree(ADAPTERS / "words", folder)
    return folder


def edit(file, old, new):
    """Keeps the time stamp, as restoring a backup does."""
    status, text = file.stat(), file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def words(folder, variant="lazy", field="2^32-5", trace="mul"):
    inputs = folder.parent / "in.csv"
    inputs.write_text("x,y\n3,5\n")
    selection = ("--adapters", folder, "--impl", f"mine/{variant}")
    return ("eval", trace, "--field", field, "--inputs", inputs, *selection)


def product(*arguments):
    done = fqbench(*words(*arguments))
    assert done.rows, done.err
    return int(done.rows[0]["z"], 16)


@needs_cargo
def test_a_rust_that_is_too_old_for_the_adapter_is_named(mine):
    (mine / "Cargo.toml").write_text('[package]\nname = "mine"\nrust-version = "1.1000.1"\n')
    done = fqbench(*words(mine))
    assert done.code == 2
    assert "is too old; install Rust 1.1000 or later" in done.err


@needs_cargo
def test_only_an_edit_rebuilds(mine, monkeypatch):
    assert product(mine) == 15
    with monkeypatch.context() as patch:
        patch.setattr(cargo, "run_tool", None)
        (mine / "notes.txt").write_text("no source")
        assert product(mine) == 15
    edit(mine / "word.rs", "field.prime()[0]", "11")
    assert product(mine) == 4


@needs_cargo
@pytest.mark.sweep
def test_an_edit_to_a_local_crate_rebuilds(tmp_path):
    write_starter("mine", "rust", tmp_path)
    arguments = (tmp_path / "mine", "saturated", "2^255-19")
    assert product(*arguments) == 15
    edit(tmp_path / "mine/src/lib.rs", "a[i] as u128 * b[j] as u128", "a[i] as u128 * a[j] as u128")
    assert product(*arguments) == 9
    assert not {"target", "Cargo.lock"} & set(os.listdir(tmp_path / "mine"))


@needs_cargo
def test_runs_at_once_each_get_their_own_unit(mine):
    runs = [start(*words(mine, trace=trace)) for trace in ("mul", "add")]
    assert [run.communicate()[0].split(",")[-1].strip() for run in runs] == ["0xf", "0x8"]


@needs_cargo
def test_c_sources_are_linked(mine):
    (mine / "my_mul.c").write_text("long my_mul(long a, long b) { return a * b; }")
    edit(mine / "called.rs", "a.get() * b.get()", "unsafe { my_mul(a.get(), b.get()) }")
    declaration = 'unsafe extern "C" { fn my_mul(a: u64, b: u64) -> u64; }\npub type Elt'
    edit(mine / "called.rs", "pub type Elt", declaration)
    assert "my_mul is used but defined nowhere" in fqbench(*words(mine, "called")).err
    edit(mine / "adapter.toml", 'language = "rust"', 'language = "rust"\nsources = ["my_mul.c"]')
    assert product(mine, "called") == 15


MISTAKES = [
    ("pub fn sub(", "pub fn subb(", "Ctx::sub is not defined; is subb meant to be it?"),
    (
        "pub fn sub(",
        "fn minus(",
        "Ctx::sub is not defined; write pub fn sub(&self, a: &Elt, b: &Elt) -> Elt in impl Ctx, "
        "or take sub out of operations",
    ),
    ("pub fn carry(", "fn carry(", "Ctx::carry must be pub"),
    (
        "k: u32",
        "k: u64",
        "Ctx::mul_small has the wrong signature; "
        "it must be pub fn mul_small(&self, a: &Elt, k: u32) -> Elt",
    ),
    ("pub type Wide", "type Wide", "the type Wide is not defined, or is not pub"),
    ("u + v", "u + x", "lazy.rs:{line}: cannot find value `x` in this scope"),
]


@needs_cargo
@pytest.mark.parametrize(("old", "new", "sentence"), MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_gets_a_sentence(mine, old, new, sentence):
    line = (mine / "lazy.rs").read_text().partition(old)[0].count("\n") + 1
    edit(mine / "lazy.rs", old, new)
    done = fqbench(*words(mine))
    (message,) = done.err.splitlines()
    assert done.code == 1
    assert message.startswith("mine/lazy: build-failed: ")
    assert sentence.format(line=line) in message


@needs_cargo
def test_pin_needs_plain_data(mine):
    edit(mine / "adapter.toml", '"u128" }\noperations = [', '"u128" }\noperations = ["pin", ')
    assert "the type Elt must be Copy, since the variant has pin" in (
        fqbench(*words(mine, "boxed")).err
    )


@needs_cargo
@pytest.mark.parametrize(
    ("text", "cause"),
    [("[dependencies", "is not valid TOML"), ('[dependencies]\nx.path = "gone"', "gone")],
)
def test_a_bad_cargo_toml_gets_a_sentence(mine, text, cause):
    (mine / "Cargo.toml").write_text(text)
    (message,) = fqbench(*words(mine)).err.splitlines()
    assert cause in message


@needs_cargo
def test_a_panic_is_a_crash_with_its_place(mine):
    edit(mine / "word.rs", "Kind::Prime", "Kind::Binary")
    message = fqbench(*words(mine)).err
    assert "crashed" in message
    assert "word.rs:" in message


def test_without_cargo_one_line_says_how_to_get_it(mine, monkeypatch):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda x, **k: None if x == "cargo" else which(x, **k))
    done = fqbench(*words(mine))
    (message,) = done.err.splitlines()
    assert done.code == 2
    assert "there is no cargo; install Rust" in message


def test_paths_in_cargo_toml_keep_their_meaning(mine):
    text = '[target."cfg(unix)".dependencies]\nx = { path = "../x", features = ["a"] }\n'
    (mine / "Cargo.toml").write_text(text + '[patch.crates-io]\ny.path = "y"')
    made = tomllib.loads(unit_manifest("unit", mine))
    moved = {"path": str(mine.parent / "x"), "features": ["a"]}
    assert made["target"]["cfg(unix)"]["dependencies"] == {"x": moved}
    assert made["patch"]["crates-io"]["y"] == {"path": str(mine / "y")}
