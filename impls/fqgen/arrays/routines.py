"""What array routines share: their parameters, their scratch space, and the choice of a method."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from fqgen.arrays.units import registers_for
from fqgen.ir.builder import Builder, define
from fqgen.ir.functions import Function, Linkage
from fqgen.ir.places import Place, Role, Storage, public
from fqgen.ir.types import SIZE, U64, Array, Type, Word, size_in_bytes
from fqgen.ir.values import Index, Value, Words

Program: TypeAlias = Callable[..., Words | None]
Sizes: TypeAlias = Callable[..., Index]  # (code, sizes...) -> words of 64 bits
Condition: TypeAlias = Callable[..., Value]  # (code, sizes...) -> 0 or 1
Pointer: TypeAlias = tuple[Type, Role]

_ELEMENTS: dict[str, Role] = {"r": "both", "a": "in", "b": "in", "s": "in"}
_WORDS: dict[str, Role] = {"scratch": "both", "new_plan": "both", "plan": "in", "m": "in"}


def parameters(element: Type, listed: str, **others: Pointer) -> list[Storage]:
    """A parameter's name tells its kind. Any that is in no table is a public size."""
    arrays = {name: (element, role) for name, role in _ELEMENTS.items()}
    arrays |= {name: (U64, role) for name, role in _WORDS.items()} | others
    return [
        Storage(name, Array(arrays[name][0]), arrays[name][1])
        if name in arrays
        else public(name, SIZE)
        for name in listed.split()
    ]


def routine(
    element: Type,
    listed: str,
    word: Word = U64,
    linkage: Linkage = "called",
    schedule: bool = False,
    **others: Pointer,
) -> Callable[[Program], Function]:
    """Records the function that it decorates, under that one's name and docstring."""

    def record(program: Program) -> Function:
        doc = " ".join((program.__doc__ or "").split())
        given = parameters(element, listed, **others)
        function = define(program.__name__, doc, word, given, program, linkage)
        return replace(function, registers=registers_for(word) * schedule)

    return record


def words_for(kind: Type, count: Index) -> Index:
    """In whole cache lines, so that what follows is aligned as well as what went before."""
    return (count * size_in_bytes(kind) + 63 >> 6) << 3


class Room:
    """Hands out the parts of a scratch space or a plan in turn."""

    def __init__(self, words: Place) -> None:
        self.rest = words

    def take(self, kind: Type, count: Index) -> Place:
        taken, self.rest = self.rest.viewed(kind), self.rest.onward(words_for(kind, count))
        return taken


def least(code: Builder, first: Index, *others: Index) -> Value:
    found = code.value(first)
    for other in others:
        found = found if found == other else code.apply("min", found, other)
    return found


def greatest(code: Builder, x: Index, y: Index) -> Value:
    return x + y - least(code, x, y)


def at_least(code: Builder, x: Index, y: Index) -> Value:
    return code.apply("less", x, y) ^ 1


def power_of_two(code: Builder, exponent: Value) -> Value:
    with code.using(SIZE):
        return code.apply("shl", 1, exponent)


def in_groups(
    code: Builder, start: Index, count: Value, step: int, group: int
) -> Iterator[list[Value]]:
    """Loops over range(start, start + count, step): `group` at a time, and then singly."""
    grouped = count - count % (step * group)
    for i in code.loop(start + grouped, start, step * group):
        yield [i + k * step for k in range(group)]
    if group > 1:
        yield from ([i] for i in code.loop(start + count, start + grouped, step))


@dataclass(frozen=True)
class Method:
    """One way to do a job. `plan(new_plan, n)` fills what `run` is then given as `plan`."""

    run: Function
    scratch: Sizes
    plan: Function | None = None
    plan_size: Sizes = lambda *_: 0


Choices: TypeAlias = Sequence[tuple[Condition, Method]]


def chosen(code: Builder, choices: Choices, *sizes: Value) -> Iterator[tuple[Value, Method]]:
    """Each method, with 1 if it is the first whose condition holds, else 0."""
    undecided = code.value(1)
    for condition, method in choices:
        holds = undecided & condition(code, *sizes)
        undecided ^= holds
        yield holds, method


def always(code: Builder, *_: Value) -> Value:
    return code.value(1)
