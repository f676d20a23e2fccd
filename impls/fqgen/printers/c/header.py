"""What surrounds a kernel's declarations in a header: the interface, and the guard."""

import hashlib
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from textwrap import wrap

from fqgen.ir.functions import Foreign, Function, Module
from fqgen.ir.types import Record
from fqgen.printers.c.names import Names, constant, internal
from fqgen.printers.c.spelling import prototype

# The public names that end in another: batch_inv of the tag k is spelt as inv of k_batch.
_COMPOUNDS = (
    "add_wide",
    "batch_inv",
    "from_bytes",
    "mul_wide",
    "sqr_wide",
    "to_bytes",
)
# How many arguments each such ending takes. `wide` is a type.
_ARGUMENTS = {"inv": 2, "bytes": 1, "wide": 0}
_WIDTH = 97


def prelude() -> str:
    """The includes and macros that every kernel may use. It can be repeated in one file."""
    return Path(__file__).with_name("prelude.h").read_text(encoding="utf-8")


def check_tag(tag: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9]+(_[A-Za-z0-9]+)*", tag):
        raise ValueError(f"the tag {tag!r} must be letters and digits, with single _ between them")


def interface(module: Module, tag: str) -> Iterator[str]:
    """The lines of a comment that lists all that is public."""
    names = Names(tag, module.exports)
    yield from (
        f"#define {constant(tag, name)} {value}" for name, value in module.constants.items()
    )
    if module.settings:
        yield "The sizes from which each method is used. Define them first to change them:"
        yield from (f"    {constant(tag, name)}" for name in module.settings)
    for each in module.exports.values():
        if isinstance(each, Record):
            yield f"typedef struct {{...}} {names(each)};"
        elif isinstance(each, Function | Foreign):
            head = f"{prototype(each, names(each), names)};"
            if len(line := f"{head}  {each.doc}") <= _WIDTH:
                yield line
            else:
                yield from wrap(head, _WIDTH, subsequent_indent=" " * 8)
                yield from wrap(each.doc, _WIDTH, initial_indent=" " * 4, subsequent_indent=" " * 4)


def _shared_names(tag: str, exports: Collection[str]) -> Iterator[str]:
    if any(name in exports for name in _COMPOUNDS):
        yield "/* A header with another tag may spell these names too. */"
    for name in (name for name in _COMPOUNDS if name in exports):
        yield f"#ifndef fq_{tag}_{name}\n#define fq_{tag}_{name} {internal(tag, name)}\n#endif"
    shorter, _, stem = tag.rpartition("_")
    for ending, count in _ARGUMENTS.items():
        name = f"{stem}_{ending}"
        if not (shorter and ending in exports and name in _COMPOUNDS):
            continue
        both, other = f"fq_{shorter}_{name}", internal(shorter, name)
        yield f"#undef {both}"
        if count:
            choice = f"FQ_FOURTH(__VA_ARGS__, {other}, {both if count == 2 else other}, {both}, 0)"
            yield f"/* With an argument more than ours takes, it is {name} of the tag {shorter}. */"
            yield f"#define {both}(...) \\\n  {choice}(__VA_ARGS__)"
        else:
            yield f"/* It is our type, and with arguments it is {name} of the tag {shorter}. */"
            yield f"#define {both}(...) {other}(__VA_ARGS__)"


def _ambiguous(module: Module, tag: str) -> Iterator[tuple[str, str, str]]:
    """The macros that nothing could tell from another tag's: a name, its macro, and its meaning
    unless the code defines it. is_zero of the tag k takes as many arguments as zero of k_is."""
    for name in module.constants:
        yield name, constant(tag, name), ""
    for name in ("is_zero", "zero") if tag.endswith("_is") else ("is_zero",):
        if name in module.exports:
            yield name, f"fq_{tag}_{name}", internal(tag, name)


def guarded(code: str, module: Module, tag: str) -> str:
    """One tag never stands for two headers, and a macro that two tags spell alike for neither."""
    guard, fingerprint = internal(tag, "H", "FQ"), hashlib.sha256(code.encode()).hexdigest()[:15]
    before, after = [], []
    for name, macro, meaning in _ambiguous(module, tag):
        shared = internal(tag, f"SHARES_{name}", "FQ")
        before.append(f"#ifdef {macro}\n#undef {macro}\n#define {shared}\n#endif")
        before += [f"#define {macro} {meaning}"] if meaning else []
        poisoned = f"#define {macro} {meaning or macro}_is_defined_by_two_headers"
        after.append(f"#ifdef {shared}\n#undef {macro}\n{poisoned}\n#endif")
    error = f"a different header with the tag {tag} is already included: give each its own --tag"
    lines = [f"#ifndef {guard}", f"#define {guard} 0x{fingerprint} /* A hash of the code. */", ""]
    lines += [*_shared_names(tag, module.exports), *before, "", code, *after, ""]
    lines += [f"#elif {guard} != 0x{fingerprint}", f'#error "{error}"', f"#endif /* {guard} */", ""]
    return "\n".join(lines)
