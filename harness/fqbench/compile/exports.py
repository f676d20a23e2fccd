"""Prints a unit that exports each member as a function of its own, for the prover."""

import struct
from collections.abc import Iterable
from pathlib import Path

from fqbench.compile.rust_source import runtime_module, rust_members_source
from fqbench.contract.model import Variant

# Of an fqb_field: its five numbers, then the words of `prime`, `modulus` and `levels`.
FieldParts = tuple[tuple[int, ...], bytes, bytes, bytes]

# The elements that each takes, and whether a number follows them.
_PARAMETERS = {
    "add": ("rab", False), "sub": ("rab", False), "mul": ("rab", False),
    "neg": ("ra", False), "sqr": ("ra", False), "carry": ("ra", False),
    "mul_small": ("ra", True), "select": ("rab", True), "cswap": ("ab", True),
}  # fmt: skip


def _parameters(member: str) -> tuple[str, bool]:
    return _PARAMETERS[member.removesuffix("_lazy")]


def _arrays(field: FieldParts) -> dict[str, list[int]]:
    words = ([x for (x,) in struct.iter_unpack("<Q", data)] or [0] for data in field[1:])
    return dict(zip(("prime", "modulus", "levels"), words, strict=True))


def _c(variant: Variant, field: FieldParts, members: Iterable[str]) -> list[str]:
    arrays = {f"fqb_own_{name}": words for name, words in _arrays(field).items()}
    lines = ['#include "unit.h"', variant.source]
    lines += ["#define FQB_UNIT_HAS_INIT"] * ("init" in variant.operations)
    for name, words in arrays.items():
        lines.append(f"static const uint64_t {name}[] = {{{', '.join(map(hex, words))}}};")
    parts = ", ".join([*map(str, field[0]), *arrays])
    lines += [f"static const fqb_field fqb_own_field = {{{parts}}};", '#include "unit_exports.h"']
    for member in members:
        names, scalar = _parameters(member)
        parameters = ", ".join([f"fqb_elt *{x}" for x in names] + ["uint64_t k"] * scalar)
        arguments = ", ".join([*names] + ["(uint32_t)k"] * scalar)
        call = f"fqb_{member}(ctx, {arguments});"
        line = f"FQB_EXPORT void prove_{member}(fqb_ctx *ctx, {parameters}) {{ {call} }}"
        lines += ["#ifdef FQB_HAS_SELECT", line, "#endif"] if member == "select" else [line]
    return lines


def _rust(variant: Variant, folder: Path, field: FieldParts, members: Iterable[str]) -> list[str]:
    lines = [
        *rust_members_source(variant, folder),
        f"const SIZES: [u32; 5] = {list(field[0])};",
        *(f"static {name.upper()}: [u64; {len(x)}] = {x};" for name, x in _arrays(field).items()),
        runtime_module("exports"),
    ]
    for member in (each for each in members if each != "select"):
        names, scalar = _parameters(member)
        parameters = ", ".join([f"{x}: *mut Elt" for x in names] + ["k: u64"] * scalar)
        arguments = ", ".join([*names] + ["k as u32"] * scalar)
        head = f'unsafe extern "C" fn prove_{member}(ctx: &Ctx, {parameters})'
        lines.append(f"#[unsafe(no_mangle)] {head} {{ fqb_{member}(ctx, {arguments}) }}")
    return lines


def exports_source(
    variant: Variant, folder: Path, field: FieldParts, members: Iterable[str]
) -> str:
    """`select` is left out unless the variant's source defines FQB_HAS_SELECT."""
    rust = variant.language == "rust"
    lines = _rust(variant, folder, field, members) if rust else _c(variant, field, members)
    return "\n".join([*lines, ""])
