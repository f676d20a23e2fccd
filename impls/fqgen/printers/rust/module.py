"""A kernel's modules as the private `mod kernel`."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from fqcore.machine import Machine
from fqgen.ir.functions import Definition, Function, Module, reached
from fqgen.ir.ops import Op, walk
from fqgen.ir.passes import check_secrecy, without_dead_code
from fqgen.ir.places import Storage
from fqgen.ir.types import Array, Record, Type, Word
from fqgen.machine.back_ends import lowered
from fqgen.printers.rust.body import function_item
from fqgen.printers.rust.expressions import Expressions
from fqgen.printers.rust.needs import CFG, alternatives
from fqgen.printers.rust.spelling import Names, array, comment
from fqgen.printers.rust.vectors import vector_type

# What unrolled arithmetic on raw pointers cannot avoid.
_ALLOWED = """unsafe_op_in_unsafe_fn, unused_assignments, non_snake_case,
clippy::assign_op_pattern, clippy::collapsible_if,
clippy::cast_lossless, clippy::cast_possible_truncation, clippy::cast_possible_wrap,
clippy::cast_precision_loss, clippy::cast_ptr_alignment, clippy::cast_sign_loss,
clippy::let_and_return, clippy::many_single_char_names, clippy::needless_range_loop,
clippy::similar_names, clippy::too_many_arguments, clippy::too_many_lines,
clippy::type_complexity, clippy::unreadable_literal, clippy::useless_transmute"""


def _unchecked(function: Function) -> Function:
    """Without the assertions that C has under FQ_VERIFY."""

    def kept(ops: Sequence[Op]) -> tuple[Op, ...]:
        others = (op for op in ops if op.name not in ("check", "require"))
        return tuple(replace(op, body=kept(op.body)) if op.body else op for op in others)

    return without_dead_code(replace(function, body=kept(function.body)))


def word_of(kind: Type) -> Word:
    """That which it is made of."""
    while not isinstance(kind, Word):
        kind = kind.item if isinstance(kind, Array) else next(iter(kind.members.values()))
    return kind


def _items(
    module: Module, machine: Machine, elements: Mapping[str, Sequence[int]]
) -> Iterator[str]:
    names, public = Names(module.exports), set(module.exports.values())
    expressions = Expressions(names)
    words: dict[Word, None] = {}

    @cache
    def actual(definition: Definition) -> Definition:
        definition = module.replaced.get(definition, definition)
        return _unchecked(definition) if isinstance(definition, Function) else definition

    for original in reached([*module.exports.values()], actual):
        definition, name = actual(original), names(original)
        if isinstance(definition, Function):
            check_secrecy(definition)
            forms = [
                (CFG[need], _unchecked(f))
                for need, f in lowered(definition, machine, by_pointer=True)
            ]
            words |= dict.fromkeys(op.word for _, f in forms for op in walk(f.body))
            items = [
                (need, function_item(f, name, original in public, expressions)) for need, f in forms
            ]
            yield comment(definition.doc) + "".join(alternatives(items))
        elif isinstance(definition, Record):
            words[word_of(definition)] = None
            members = (f"    {k}: {names.type(kind)},\n" for k, kind in definition.members.items())
            head = f"#[derive(Clone, Copy)]\n#[repr(C)]\npub(super) struct {name}"
            yield f"{comment(definition.doc)}{head} {{\n{''.join(members)}}}\n"
        else:
            assert isinstance(definition, Storage), f"{definition.name} is C"
            contents = array(definition.contents, word_of(definition.type))
            yield f"static {name}: {names.type(definition.type)} = {contents};\n"
    element = module.exports["elt"]
    assert isinstance(element, Record)
    word = word_of(element).scalar
    for name, held in elements.items():
        kinds = f"{names.type(Array(word, len(held)))}, Elt"
        value = f"unsafe {{ core::mem::transmute::<{kinds}>({array(held, word)}) }}"
        yield f"pub(super) const ELT_{name}: Elt = {value};\n"
    yield from (vector_type(each) for each in words if each.lanes > 1)
    yield from expressions.helpers.values()


def kernel(
    modules: Sequence[Module], machine: Machine, elements: Sequence[Mapping[str, Sequence[int]]]
) -> str:
    """`elements` has, for each module, the words of the constants that it is to define."""
    head = f"#[rustfmt::skip]\n#[allow(\n{textwrap.indent(_ALLOWED, '    ')}\n)]\nmod kernel"
    found = []
    for module, constants in zip(modules, elements, strict=True):
        items = textwrap.indent("\n".join(_items(module, machine, constants)), "    ")
        found.append((CFG[module.condition], f"{head} {{\n{items}}}\n"))
    return "\n".join(alternatives(found))
