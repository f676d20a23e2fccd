"""A Rust module behind the functions of a header, so that the rig can try it as it tries C.

Only the module's public, safe functions are called. The library has no `std`.
"""

import os
from functools import cache
from pathlib import Path

import pytest

from fqbench.build.rustc import NoRustError, find_rust
from fqgen import rust
from support.kernels.builds import run
from support.kernels.script import REGISTERS

# Of `./just rust-targets`: the oldest Rust that a module needs, with other processors' libraries.
OLDEST = Path(os.environ.get("FQBENCH_OLDEST_RUST") or Path(__file__).parents[3] / ".tools-rust")
_ROOT = """\
#![no_std]
#[panic_handler]
fn stop(_: &core::panic::PanicInfo) -> ! {
    unsafe { core::ptr::write_volatile(1 as *mut u8, 0) };
    loop {}
}
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}
"""
# A signature's letter -> its type in C and in Rust, and the argument that x gives.
_LETTERS = {
    "r": ("@elt *", "*mut Elt", None),
    "W": ("@wide *", "*mut Wide", None),
    "o": ("uint8_t *", "*mut u8", None),
    "a": ("const @elt *", "*const Elt", "&{x}.read_unaligned()"),
    "w": ("const @wide *", "*const Wide", "&{x}.read_unaligned()"),
    "x": ("@elt *", "*mut Elt", "&mut held_{x}"),
    "i": ("const uint8_t *", "*const u8", "&*{x}.cast()"),
    "k": ("uint32_t", "u32", "{x}"),
    "n": ("uint32_t", "u32", "{x}"),
    "m": ("uint32_t", "u32", "{x}"),
    "K": ("uint64_t", "u64", "{x}"),
    "R": ("@elt *", "*mut Held", None),
    "A": ("const @elt *", "*const Held", None),
}
_SPECIAL = {
    "pow": "let e = core::slice::from_raw_parts(x2, x3 as usize);"
    "x0.write_unaligned(Elt::pow(&x1.read_unaligned(), e));",
    "batch_inv": f"""let (count, mut a) = (x2 as usize, [Elt::ZERO; {REGISTERS}]);
    let mut r = a;
    for i in 0..count {{ a[i] = x1.add(i).cast::<Elt>().read_unaligned(); }}
    if core::ptr::eq(x0, x1) {{
        r = a;
        Elt::batch_inv_in_place(&mut r[..count]);
    }} else {{
        Elt::batch_inv(&mut r[..count], &a[..count]);
    }}
    for i in 0..count {{ x0.add(i).cast::<Elt>().write_unaligned(r[i]); }}""",
}


@cache
def compiler(name="rustc"):
    """rustc or clippy-driver. With oldest- before it, that of OLDEST."""
    if name.startswith("oldest-"):
        path = OLDEST / "bin" / name.removeprefix("oldest-")
        return str(path) if path.exists() else pytest.skip("needs ./just rust-targets")
    try:
        return str(Path(find_rust().rustc).with_name(name))
    except NoRustError as error:
        pytest.skip(str(error))


@cache
def bare_flags(triple, folder):
    """For oldest-rustc. It compiles `core` from source. gcc's run-time library does the rest."""
    rustc, libraries = compiler("oldest-rustc"), folder / f"sysroot/lib/rustlib/{triple}/lib"
    builtins = "#![feature(compiler_builtins)]\n#![compiler_builtins]\n#![no_std]\n"
    (folder / "builtins.rs").write_text(builtins)
    flags = [f"--target={triple}", f"--sysroot={folder / 'sysroot'}", "-Crelocation-model=static"]
    usual = ["--edition=2021", "--crate-type=rlib", "-O", "-Cpanic=abort", f"--out-dir={libraries}"]
    for name, source in (
        ("core", OLDEST / "lib/rustlib/src/rust/library/core/src/lib.rs"),
        ("compiler_builtins", folder / "builtins.rs"),
    ):
        unstable = os.environ | {"RUSTC_BOOTSTRAP": "1"}
        run(rustc, *flags, *usual, f"--crate-name={name}", source, env=unstable)
    return " ".join(flags)


def _body(row, lanes):
    letters = row.signature.lstrip("=")
    named = [(letter, f"x{i}") for i, letter in enumerate(letters)]
    arguments = [
        f"{x} != 0" if letter == "m" and lanes == 1 else _LETTERS[letter][2].format(x=x)
        for letter, x in named
        if _LETTERS[letter][2]
    ]
    read = [letter for letter in letters if letter in "aw"]
    owner = "Wide::" if read[:1] == ["w"] else "Elt::" if letters else ""
    outputs = [x for letter, x in named if letter in "rWo"]
    results = [f"out_{x}" for x in outputs] + ["answer"] * (row.signature[0] == "=")
    updated = [x for letter, x in named if letter == "x"]
    lines = [f"let mut held_{x} = {x}.read_unaligned();" for x in updated]
    lines.append(f"let ({', '.join(results)}) = {owner}{row.name}({', '.join(arguments)});")
    lines += [f"{x}.write_unaligned(held_{x});" for x in updated]
    lines += [f"core::ptr::write_unaligned({x}.cast(), out_{x});" for x in outputs]
    return "\n".join([*lines, "answer as i32" * (row.signature[0] == "=")])


def _bridge(case, tag):
    """C's declarations, and the Rust that defines them."""
    lanes = case.kernel.lanes
    room = case.held_size if case.representation else 32 * lanes * (case.size + 8)
    c = [
        f"typedef struct {{ uint8_t bytes[{size}]; }} @{name};"
        for name, size in (("elt", room), ("wide", 4 * room + 64))
    ]
    c += [f"#define FQ_{tag.upper()}_{name} {value}" for name, value in case.macros.items()]
    own = [
        f"type Held = [u8; {room}];",
        "const _: () = assert!(size_of::<Elt>() <= size_of::<Held>());",
    ]
    own += [f"const _: () = assert!({name} == {value});" for name, value in case.macros.items()]
    for row in (row for row in case.rows.values() if not row.body):
        kinds = [_LETTERS[letter] for letter in row.signature.lstrip("=")]
        answers = row.signature[0] == "="
        listed = ", ".join(kind[0] for kind in kinds) or "void"
        c.append(f"{'int' if answers else 'void'} @{row.name}({listed});")
        listed = ", ".join(f"x{i}: {kind[1]}" for i, kind in enumerate(kinds))
        body = _SPECIAL.get(row.name) or _body(row, lanes)
        head = f'#[unsafe(no_mangle)]\nunsafe extern "C" fn @{row.name}({listed})'
        own.append(f"{head}{' -> i32' * answers} {{ unsafe {{\n{body}\n}} }}")
    return ("\n".join([*each, ""]).replace("@", f"fq_{tag}_") for each in (c, own))


class Library:
    """`build` is a compiler's name and its flags. `edit` changes each module's text."""

    def __init__(self, build, folder, edit=lambda text: text):
        self.build, self.folder, self.edit = build, folder, edit
        self.root = _ROOT

    def declarations(self, case, tag):
        """Adds a module, and gives what stands in for its header."""
        c, own = _bridge(case, tag)
        text = self.edit(rust.wrap(case.kernel, case.field))
        (self.folder / f"{tag}.rs").write_text(text, encoding="utf-8")
        self.root += f"mod {tag};\n#[allow(unused_parens, unused_unsafe, dead_code)]\n"
        self.root += f"mod calls_{tag} {{\nuse crate::{tag}::*;\n{own}}}\n"
        return f"#include <stddef.h>\n#include <stdint.h>\n{c}"

    def compile(self):
        """What to link. It must compile without a warning."""
        name, *flags = self.build.split()
        (self.folder / "lib.rs").write_text(self.root, encoding="utf-8")
        usual = "--edition=2024 --crate-type=staticlib -Cpanic=abort -Ccodegen-units=1 -Dwarnings"
        run(compiler(name), *usual.split(), *flags, "lib.rs", "-olib.a", cwd=self.folder)
        return [self.folder / "lib.a", "-Wl,--gc-sections"]
