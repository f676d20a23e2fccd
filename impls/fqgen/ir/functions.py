"""Functions, and the module that a kernel is."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from fqgen.ir.ops import Op, walk
from fqgen.ir.places import Place, Storage
from fqgen.ir.types import Array, Record, Type
from fqgen.ir.values import Value

# Always inlined; left to the compiler; never inlined.
Linkage: TypeAlias = Literal["inline", "static", "called"]


@dataclass(frozen=True, eq=False)
class Function:
    """Pointers to records of one type may alias. A `cold` one is not worth assembly."""

    name: str
    doc: str
    parameters: tuple[Storage, ...]
    body: tuple[Op, ...]
    results: tuple[Value, ...] = ()
    linkage: Linkage = "inline"
    cold: bool = False
    registers: int = 0  # If any, the vector operations of its loops are scheduled for so many.
    whole: bool = False  # Compilers spill too much in it, so it is made one routine if it can be.
    # (need, routine), the best first: whole routines of machine/native that can replace the body.
    routines: tuple[tuple[str, Any], ...] = ()


@dataclass(frozen=True, eq=False)
class Foreign:
    """A function, or several, that is not recorded: a frozen template, or scheduled assembly.

    `text(name, **spelt)` writes it, given its own name and that of each thing in `uses`.
    """

    name: str
    doc: str
    parameters: tuple[Storage, ...]
    text: Callable[..., str]
    uses: Mapping[str, "Definition"] = field(default_factory=dict)
    results: tuple[Value, ...] = ()
    variable_time: bool = False


@dataclass(frozen=True, eq=False)
class Itself:
    """What a function calls in order to recurse."""

    parameters: tuple[Storage, ...]
    name: str = "itself"
    results: tuple[Value, ...] = ()


Callee: TypeAlias = Function | Foreign
Definition: TypeAlias = Function | Foreign | Record | Storage


@dataclass(frozen=True)
class Module:
    """What a kernel defines: `exports` under their public names, and all that those use.

    A kernel with several modules takes the first whose `condition` the user's compiler meets.
    """

    exports: Mapping[str, Definition]
    constants: Mapping[str, int]
    replaced: Mapping[Definition, Definition] = field(default_factory=dict)
    condition: str = ""
    first: Sequence[Definition] = ()  # These are printed before all else.
    settings: Mapping[str, int] = field(default_factory=dict)  # Constants that a build may change.


def _records(kind: Type | None) -> Iterator[Record]:
    while isinstance(kind, Array):
        kind = kind.item
    if isinstance(kind, Record):
        yield kind


def needs(definition: Definition) -> Iterator[Definition]:
    """What it names directly."""
    if isinstance(definition, Record):
        for member in definition.members.values():
            yield from _records(member)
    elif isinstance(definition, Foreign | Function):
        for parameter in definition.parameters:
            yield from _records(parameter.type)
        if isinstance(definition, Foreign):
            yield from definition.uses.values()
        else:
            yield from _named_by(definition.body)


def _named_by(body: Sequence[Op]) -> Iterator[Definition]:
    for op in walk(body):
        if op.name in ("call", "require") and not isinstance(op.detail[0], Itself):
            yield op.detail[0]
        for place in op.operands:
            if isinstance(place, Place):
                for kind in (place.storage.type, *place.path):
                    yield from _records(kind) if isinstance(kind, Array | Record) else ()
                if place.storage.role == "table":
                    yield place.storage


def reached(
    roots: Sequence[Definition], actual: Callable[[Definition], Definition] = lambda each: each
) -> list[Definition]:
    """The roots and all that they need, each after what it needs. `actual` gives its final form."""
    found: dict[Definition, None] = {}

    def visit(definition: Definition) -> None:
        if definition not in found:
            for other in dict.fromkeys(needs(actual(definition))):
                visit(other)
            found[definition] = None

    for root in roots:
        visit(root)
    return list(found)
