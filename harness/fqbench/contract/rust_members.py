"""The adapter contract in Rust (docs/reference/rust.md), and the source of a Rust variant."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from fqbench.contract import members
from fqbench.contract.model import Variant
from fqbench.fields.model import Field
from fqcore.operations import MEMBERS

# `Clone` and `load` do the work of these.
NEEDLESS = frozenset({"init", "init_wide", "copy"})


@dataclass(frozen=True)
class Signature:
    """An associated function of `Ctx`. A parameter is a name and a type."""

    parameters: tuple[tuple[str, str], ...]
    result: str = "()"

    def declaration(self, name: str) -> str:
        parts = ("&self" if n == "self" else f"{n}: {kind}" for n, kind in self.parameters)
        return f"pub fn {name}({', '.join(parts)}) -> {self.result}".removesuffix(" -> ()")


_SELF = ("self", "&Ctx")
_SETUP = {"setup": Signature((("field", "&fqb::Field"),), "Ctx")}
_WORKLOAD = {
    "prepare": Signature((_SELF, ("inputs", "&[u8]"), ("scalars", "&[u8]")), "Call"),
    "run": Signature((_SELF, ("outputs", "&mut [u8]"), ("call", "&mut Call"))),
}
_IN_PLACE_WORKLOAD = {
    "prepare": _WORKLOAD["prepare"],
    "step": Signature((_SELF, ("call", "&mut Call"))),
    "finish": Signature((_SELF, ("results", "&mut [u8]"), ("call", "&Call"))),
}
_CALL = ("call", "&mut Arrays")
_ARRAYS = {
    "arrays_prepare": Signature((_SELF, ("task", "&fqb::Task")), "Arrays"),
    "arrays_load": Signature((_SELF, _CALL, ("a", "&[u8]"), ("b", "&[u8]"), ("s", "&[u8]"))),
    "arrays_run": Signature((_SELF, _CALL)),
    "arrays_store": Signature((_SELF, _CALL, ("c", "&mut [u8]"))),
}
_OWN_ROOT = {"arrays_root": Signature((_SELF, _CALL, ("w", "&mut [u8]")))}
_REQUIRED = {
    "load": Signature((_SELF, ("bytes", "&[u8]")), "Elt"),
    "store": Signature((_SELF, ("bytes", "&mut [u8]"), ("a", "&Elt"))),
}
_FIX = {"fix": Signature((_SELF, ("b", "&Elt")), "Fixed")}
IN_PLACE = {
    "pin": Signature((_SELF, ("r", "&mut Elt"))),
    "pin_wide": Signature((_SELF, ("w", "&mut Wide"))),
    "cswap": Signature((_SELF, ("a", "&mut Elt"), ("b", "&mut Elt"), ("bit", "u32"))),
}


def places(member: str) -> list[tuple[str, str]]:
    """The name and type of an operation's destination, then of its operands."""
    return [(each.name, each.type.title()) for each in members.places(MEMBERS[member])]


def takes_amount(member: str) -> bool:
    return MEMBERS[member].number is not None


def may_alias(kind: str) -> bool:
    return kind != "Fixed"


def _operation(member: str, called: bool) -> Signature:
    """Returning a result costs a copy where C or assembly wrote it, so `called` takes a place."""
    amount = [("k", "u32")] * takes_amount(member)
    if called:
        cells = ((n, f"&Cell<{t}>" if may_alias(t) else f"&{t}") for n, t in places(member))
        return Signature((_SELF, *cells, *amount))
    (_, result), *operands = places(member)
    return Signature((_SELF, *((n, f"&{kind}") for n, kind in operands), *amount), result)


def functions(variant: Variant) -> dict[str, Signature]:
    """Those that the variant must define."""
    if variant.workload:
        return _SETUP | (_IN_PLACE_WORKLOAD if variant.in_place else _WORKLOAD)
    if variant.arrays_only:
        return _SETUP | _ARRAYS | (_OWN_ROOT if variant.routines[0].own_root else {})
    listed = sorted(variant.operations - NEEDLESS)
    own = {name: IN_PLACE.get(name) or _operation(name, variant.called) for name in listed}
    return _SETUP | _REQUIRED | (_FIX if "mul_fixed" in own else {}) | own


def types(variant: Variant) -> dict[str, str]:
    """Those that the variant must define, each with the trait that it needs."""
    if variant.workload:
        return {"Ctx": "Sized", "Call": "Clone" if variant.in_place else "Sized"}
    if variant.arrays_only:
        return {"Ctx": "Sized", "Arrays": "Sized"}
    wide = {"Wide": "Copy"} if variant.operations & members.WIDE else {}
    fixed = {"Fixed": "Sized"} if "mul_fixed" in variant.operations else {}
    element = "Copy" if "pin" in variant.operations else "Clone"
    return {"Ctx": "Sized", "Elt": element, **wide, **fixed}


def string_literal(text: object) -> str:
    plain = r"[^\w /.+-]"
    return '"' + re.sub(plain, lambda found: f"\\u{{{ord(found[0]):x}}}", str(text)) + '"'


def module_source(file: str, items: Iterable[str] = ()) -> str:
    """A Variant.source that takes its members from a file, which sees `items` in `super`."""
    return "\n".join([*items, f"#[path = {string_literal(file)}] mod file;", "pub use file::*;\n"])


def manifest_source(
    header: str, defines: Iterable[tuple[str, str]], field: Field, specialize: Collection[str]
) -> str:
    """The source of a [[variant]] table."""
    items = [f"macro_rules! {name} {{ () => {{ {value} }}; }}" for name, value in defines]
    sizes = {"words": field.coefficient_words, "degree": field.degree}
    arrays = {}
    if "field" in specialize:
        sizes["bits"] = field.coefficient_bits
        arrays["PRIME"] = field.characteristic.to_bytes(8 * field.coefficient_words, "little")
        if field.levels:
            arrays["MODULUS"] = field.modulus_bytes
    for name, size in sizes.items():
        if name in specialize or "field" in specialize:
            items.append(f"const FQB_{name.upper()}: usize = {size};")
    for name, data in arrays.items():
        words = [int.from_bytes(data[at : at + 8], "little") for at in range(0, len(data), 8)]
        items.append(f"const FQB_{name}_WORDS: [u64; {len(words)}] = {words};")
    return module_source(header, items)
