"""A kernel's modules as C declarations."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from fqcore.machine import Machine
from fqgen.ir.functions import Definition, Foreign, Function, Module, reached
from fqgen.ir.ops import walk
from fqgen.ir.passes import check_secrecy
from fqgen.ir.types import Array, Record, Type, Word
from fqgen.machine.back_ends import lowered
from fqgen.printers.c.body import body
from fqgen.printers.c.expressions import Expressions
from fqgen.printers.c.names import Names, constant
from fqgen.printers.c.spelling import (
    alternatives,
    comment,
    declaration,
    initializer,
    prototype,
    type_name,
)
from fqgen.printers.c.vectors import vector_type


def declarations(modules: Sequence[Module], machine: Machine, tag: str) -> str:
    return merged(modules, [list(pieces(module, machine, tag)) for module in modules])


def merged(modules: Sequence[Module], texts: Sequence[list[str]]) -> str:
    """What the modules spell alike stands once."""
    *tuned, whole = texts
    for module, text in reversed(list(zip(modules, tuned, strict=False))):
        whole = _either(f"FQ_{module.condition.upper()}", text, whole)
    return "\n".join(whole)


def _either(need: str, first: list[str], second: list[str]) -> list[str]:
    """What is under a condition becomes one piece, so that a later merge cannot split it."""
    merged = []
    for kind, i, j, k, m in SequenceMatcher(None, first, second, autojunk=False).get_opcodes():
        if kind == "equal":
            merged += first[i:j]
        else:
            pieces = [f"#ifdef {need}\n", *first[i:j], "#else\n", *second[k:m], "#endif\n"]
            merged.append("\n".join(pieces))
    return merged


def _types(definition: Definition) -> Iterator[Type | None]:
    if isinstance(definition, Record):
        yield from definition.members.values()
    elif isinstance(definition, Function):
        yield from (parameter.type for parameter in definition.parameters)
        yield from (result.type for op in walk(definition.body) for result in op.results)


def pieces(module: Module, machine: Machine, tag: str) -> Iterator[str]:
    names = Names(tag, module.exports)
    expressions = Expressions(names)
    written: set[str | Word] = set()

    def actual(definition: Definition) -> Definition:
        return module.replaced.get(definition, definition)

    yield "".join(f"#define {constant(tag, k)} {value}\n" for k, value in module.constants.items())
    for key, value in module.settings.items():
        yield f"#ifndef {constant(tag, key)}\n#define {constant(tag, key)} {value}\n#endif\n"
    for original in reached([*module.first, *module.exports.values()], actual):
        definition, name = actual(original), names(original)
        forms: Sequence[tuple[str, Definition]] = [("", definition)]
        if isinstance(definition, Function):
            check_secrecy(definition)
            forms = list(lowered(definition, machine))
        for kind in _types(forms[-1][1]):
            while isinstance(kind, Array):
                kind = kind.item
            if isinstance(kind, Word) and kind.lanes > 1 and kind not in written:
                written.add(kind)
                yield vector_type(kind, type_name(kind, names))
        if isinstance(definition, Function):
            bodies = [
                (need, body(f, name, expressions)) for need, f in forms if isinstance(f, Function)
            ]
            yield from (text for key, text in expressions.helpers.items() if key not in written)
            written.update(expressions.helpers)
            head = f"FQ_{definition.linkage.upper()} {prototype(definition, name, names)}"
            yield f"{comment(definition.doc)}{head} {{\n{alternatives(bodies)}\n}}\n"
        elif isinstance(definition, Foreign):
            yield definition.text(name, **{k: names(each) for k, each in definition.uses.items()})
        elif isinstance(definition, Record):
            members = (declaration(kind, k, names) for k, kind in definition.members.items())
            listed = "".join(f"  {member};\n" for member in members)
            yield f"{comment(definition.doc)}typedef struct {{\n{listed}}} {name};\n"
        else:
            assert isinstance(definition.type, Array)
            contents = initializer(definition.contents, definition.type.item)
            yield f"static const {declaration(definition.type, name, names)} = {contents};\n"
