"""C's types, constants and declarations."""

from collections.abc import Iterable, Sequence
from textwrap import fill

from fqgen.ir.functions import Callee
from fqgen.ir.places import Storage
from fqgen.ir.types import Array, Record, Type, Word
from fqgen.printers.c.names import Names

_KINDS = {
    "double": "double",
    "size": "size_t",
    "unsigned": "unsigned",
    "int": "int",
    "void": "void",
}


def short(word: Word) -> str:
    """For the names of its helpers."""
    if word.kind != "exact":
        return word.kind
    return f"u{word.bits}x{word.lanes}" if word.lanes > 1 else f"u{word.bits}"


def type_name(kind: Word | Record, names: Names) -> str:
    if isinstance(kind, Record):
        return names(kind)
    if kind.lanes > 1:
        return names.unique(kind, short(kind))
    return _KINDS.get(kind.kind, f"uint{kind.bits}_t")


def declaration(kind: Type, name: str, names: Names) -> str:
    if isinstance(kind, Array):
        return declaration(kind.item, f"{name}[{kind.count}]", names)
    return f"{type_name(kind, names)} {name}"


def _parameter(each: Storage, names: Names) -> str:
    if each.role == "value":
        return declaration(each.type, each.name, names)
    kind = each.type.item if isinstance(each.type, Array) else each.type
    pointer = f"(*{each.name})" if isinstance(kind, Array) else f"*{each.name}"
    return "const " * (each.role == "in") + declaration(kind, pointer, names)


def prototype(function: Callee, name: str, names: Names) -> str:
    """The first result is returned, and the others go through pointers."""
    kinds = [each.type for each in function.results if each.type]
    listed = [declaration(kind, f"*out{i}", names) for i, kind in enumerate(kinds[1:], 1)]
    listed += [_parameter(each, names) for each in function.parameters]
    head = declaration(kinds[0], name, names) if kinds else f"void {name}"
    return f"{head}({', '.join(listed) or 'void'})"


def literal(value: int, word: Type | None = None) -> str:
    if isinstance(word, Word) and word.kind in ("double", "size", "int"):
        return str(value)
    return f"{value}u" if value < 1000 else f"{value:#x}u"


def initializer(values: Iterable[int], word: Type | None = None) -> str:
    """A braced list, wrapped if it is long."""
    text = ", ".join(literal(value, word) for value in values)
    if len(text) <= 48:
        return f"{{{text}}}"
    return "{\n" + fill(text, 100, initial_indent=" " * 4, subsequent_indent=" " * 4) + "}"


def comment(text: str) -> str:
    return fill(f"/* {text}", 97, subsequent_indent=" * ") + " */\n" if text else ""


def alternatives(texts: Sequence[tuple[str, str]]) -> str:
    """(need, text), the best first; the last needs nothing. Equal texts take the weaker need."""
    needs = {text: need for need, text in texts}
    if len(needs) == 1:
        return texts[-1][1]
    lines: list[str] = []
    for text, need in needs.items():
        directive = "#elif" if lines else "#if"
        lines += [f"{directive} defined(FQ_{need.upper()})" if need else "#else", text]
    return "\n".join([*lines, "#endif"])
