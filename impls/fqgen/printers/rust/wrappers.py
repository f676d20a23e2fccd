"""A safe function for each export, from the roles of its parameters.

Outputs are returned, before any result. A field's own function is a method, whose `self` is its
first input if that is an element or an unreduced value. Any other function stands free.
"""

import textwrap
from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from fqgen.ir.functions import Function, Module
from fqgen.ir.places import Storage
from fqgen.ir.types import INT, Array, Record, Type
from fqgen.ir.values import Value
from fqgen.printers.rust.spelling import INLINE, Names, comment, tuple_of, variable

# Where C's words do not fit.
_DOCS = {
    "batch_inv": "r[i] = 1/a[i], and 0 for 0, with one inversion.",
    "pow": "self^e, for little-endian bytes. 0^0 is 1. The time depends only on e's length.",
    "from_bytes_checked": "The element and true, or 0 and false if the bytes are not canonical.",
    "is_zero": "Whether it is 0.",
    "equal": "Whether it is b.",
    "self_test": "Whether the arithmetic gives its known answers.",
}
_ROOT_DOC = "One of its roots and true, or 0 and false if it is not a square."


@dataclass
class _Wrapper:
    module: Module
    name: str
    function: Function
    of_field: bool
    owner: str | None = None  # The type whose method it is.
    listed: list[str] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    returned: list[tuple[str, str]] = field(default_factory=list)
    slices: list[str] = field(default_factory=list)
    taken: set[str] = field(default_factory=lambda: {"kernel", "result"})

    def __post_init__(self) -> None:
        self.names, parameters = Names(self.module.exports), self.function.parameters
        first = next((each for each in parameters if each.role != "out"), None)
        receiver = first if first and isinstance(first.type, Record) else None
        if not self.of_field or not parameters:
            receiver = None
        else:
            self.owner = self.names.type(receiver.type) if receiver else "Elt"
        self.counted = any(each.name == "count" and each.role == "value" for each in parameters)
        for each in parameters:
            self.taken.add(name := "self" if each is receiver else variable(each.name, self.taken))
            (self._by_value if each.role == "value" else self._by_pointer)(each, name)

    def _type(self, kind: Type) -> str:
        if isinstance(kind, Array) and kind.count is None:
            assert self.of_field or self.counted, f"{self.name} has an array of no known length"
            size = "COEFFICIENT_BYTES" if self.name.endswith("coefficients") else "BYTES"
            size += " * LANES" * ("LANES" in self.module.constants)
            return f"[{self._type(kind.item)}{'' if self.counted else f'; {size}'}]"
        name = self.names.type(kind)
        return "Self" if name == self.owner else name

    def _by_value(self, each: Storage, name: str) -> None:
        if each.name == "count" and self.slices:
            first, *others = self.slices
            self.statements += [f"assert_eq!({first}.len(), {other}.len());" for other in others]
            self.arguments.append(f"{first}.len()")
        else:
            self.listed.append(f"{name}: {'bool' if each.max == 1 else self._type(each.type)}")
            self.arguments.append(f"{name}.into()" if each.max == 1 else name)

    def _by_pointer(self, each: Storage, name: str) -> None:
        kind, written = self._type(each.type), each.role != "in"
        if isinstance(each.type, Array):
            cast = ".cast()" * isinstance(each.type.item, Record)
            self.arguments.append(f"{name}.as_{'mut_' * written}ptr(){cast}")
            self.slices += [name] * (each.type.count is None and self.counted)
        else:
            self.arguments.append(f"&raw {'mut' if written else 'const'} {name}.0")
        if each.role == "out" and name not in self.slices:
            self.statements.append(f"let mut {name}: {kind} = unsafe {{ core::mem::zeroed() }};")
            self.returned.append((name, kind))
        else:
            reference = "&mut " if written else "&"
            self.listed.append(
                f"{reference}self" if name == "self" else f"{name}: {reference}{kind}"
            )

    def _result(self, result: Value, text: str) -> tuple[str, str]:
        if result.max == 1:
            return f"{text} != 0", "bool"
        assert result.type
        if result.type == INT and result.max >> 31:
            return f"i32::from_ne_bytes({text}.to_ne_bytes())", "i32"
        return text, self._type(result.type)

    def _doc(self) -> str:
        function = self.function
        root = self.name == "sqrt" and function.results
        masks = "LANES" in self.module.constants and function.parameters
        doc = _ROOT_DOC if root else function.doc if masks else _DOCS.get(self.name, function.doc)
        text = comment(doc or f"`{self.name}`", "///")
        if len(self.slices) > 1:
            text += "///\n/// # Panics\n/// If the slices differ in length.\n"
        return text

    def text(self) -> str:
        results = self.function.results
        call = f"unsafe {{ kernel::{self.names(self.function)}({', '.join(self.arguments)}) }};"
        returned = self.returned + [
            self._result(each, "result" if len(results) == 1 else f"result.{i}")
            for i, each in enumerate(results)
        ]
        lines = [*self.statements, f"{'let result = ' * bool(results)}{call}"]
        head = f"pub fn {self.name}({', '.join(self.listed)})"
        if returned:
            whole = tuple_of([value for value, _ in returned])
            lines = [*self.statements, call[:-1]] if whole == "result" else [*lines, whole]
            head = f"#[must_use]\n{head} -> {tuple_of([kind for _, kind in returned])}"
        if not self.owner and self.function.parameters:
            lints = (
                "many_single_char_names",
                "similar_names",
                "too_many_arguments",
                "type_complexity",
            )
            listed = "".join(f",\n    clippy::{lint}" for lint in lints)
            head = f"#[allow(\n    non_snake_case{listed}\n)]\n{head}"
        inline = INLINE if self.function.linkage == "inline" else "#[inline]"
        body = "".join(f"    {line}\n" for line in lines)
        return f"{self._doc()}{inline}\n{head} {{\n{body}}}\n"


def wrappers(module: Module, of_field: Container[str]) -> Iterator[str]:
    """The public types with their methods, and then the free functions.

    `of_field` has the names of a field's own functions.
    """
    names = Names(module.exports)
    made = [
        _Wrapper(module, name, each, name in of_field)
        for name, each in module.exports.items()
        if isinstance(each, Function)
    ]
    for name, record in module.exports.items():
        if isinstance(record, Record):
            kind = names(record)
            doc = record.doc if name != "elt" else "An element. In what follows, a is `self`."
            head = f"#[derive(Clone, Copy)]\n#[repr(transparent)]\npub struct {kind}"
            yield f"{comment(doc, '///')}{head}(kernel::{kind});\n"
            methods = "\n".join(each.text() for each in made if each.owner == kind)
            yield f"impl {kind} {{\n{textwrap.indent(methods, '    ')}}}\n"
    yield from (each.text() for each in made if not each.owner)
