"""A kernel whose public functions can be linked to. Each passes its arguments to a static one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from fqcore.machine import Machine
from fqgen.ir.functions import Callee, Definition, Foreign, Module
from fqgen.ir.types import SIZE, Record
from fqgen.ir.values import Value
from fqgen.printers.c.module import merged, pieces
from fqgen.printers.c.names import Names, internal
from fqgen.printers.c.spelling import prototype

SWITCH = "FQ_DECLARATIONS_ONLY"
# The linker must see the reference even where it drops unused sections.
_KEPT = """\
#if defined(__has_attribute) && !defined(FQ_KEPT)
#if __has_attribute(retain) && defined(__ELF__) && defined(__linux__)
#define FQ_KEPT __attribute__((used, retain))
#elif __has_attribute(used)
#define FQ_KEPT __attribute__((used))
#endif
#endif
"""
_CUT = "/* The types end here. */"


def types_of(module: Module) -> dict[str, Record]:
    return {name: each for name, each in module.exports.items() if isinstance(each, Record)}


def _forwarding(callee: Callee, names: Names) -> Foreign:
    assert len(callee.results) <= 1

    def text(name: str, own: str) -> str:
        call = f"{own}({', '.join(each.name for each in callee.parameters)})"
        return f"{prototype(callee, name, names)} {{ {'return ' * bool(callee.results)}{call}; }}"

    return Foreign(
        callee.name, callee.doc, callee.parameters, text, {"own": callee}, callee.results
    )


def _size(record: Record) -> Foreign:
    def text(name: str, kind: str) -> str:
        return f"size_t {name}(void) {{ return sizeof({kind}); }}"

    doc = "For callers in other languages."
    return Foreign("size", doc, (), text, {"kind": record}, (Value(SIZE.ones, 0, SIZE),))


def linkable(module: Module, tag: str) -> Module:
    types = types_of(module)
    names, exports = Names(tag, types), dict[str, Definition](types)
    for name, each in module.exports.items():
        if name not in types:
            assert isinstance(each, Callee)
            exports[name] = _forwarding(each, names)
    return replace(module, exports=exports | {f"sizeof_{k}": _size(x) for k, x in types.items()})


def _agreements(types: str, tag: str) -> Iterator[str]:
    """Where a macro changes a type, only files that agree on it will link."""
    macros = dict.fromkeys(re.findall(r"(?m)^#if(?:def | defined\()(FQ_\w+)", types))
    yield from [_KEPT] * bool(macros)
    for macro in macros:
        yes, no = (internal(tag, f"built_{word}_{macro}") for word in ("with", "without"))
        name = internal(tag, f"BUILT_{macro}", "FQ")
        yield (
            f"#ifdef {macro}\n#define {name} {yes}\n#else\n#define {name} {no}\n#endif\n"
            f"extern const char {name};\n#ifndef {SWITCH}\nconst char {name} = 0;\n"
            f"#elif defined(FQ_KEPT)\n"
            f"FQ_KEPT static const char *const {internal(tag, f'needs_{macro}')} = &{name};\n"
            "#endif\n"
        )


def declarations(modules: Sequence[Module], machine: Machine, tag: str) -> str:
    """For modules that are `linkable`: the types and prototypes, and then the code."""
    cut = Foreign("cut", "", (), lambda _: _CUT)
    heads, tails = [], []
    for module in modules:
        ordered = replace(module, first=(*types_of(module).values(), cut, *module.first))
        rest = pieces(ordered, machine, tag)
        heads.append(list(takewhile(lambda piece: piece != _CUT, rest)))
        tails.append(list(rest))
    types, names = merged(modules, heads), Names(tag, modules[0].exports)
    functions = (each for each in modules[0].exports.values() if isinstance(each, Foreign))
    return "\n".join(
        [
            types,
            '#ifdef __cplusplus\nextern "C" {\n#endif',
            *(f"{prototype(each, names(each), names)};" for each in functions),
            *_agreements(types, tag),
            "#ifdef __cplusplus\n}\n#endif\n",
            f"#ifndef {SWITCH}\n",
            merged(modules, tails),
            f"#endif /* {SWITCH} */\n",
        ]
    )
