"""A trace as the reader leaves it: blocks and `for` loops expanded, every name checked.

A register is a string. `T[3]` is an entry of table T, and `T[$1]` the entry picked by the second
index of the schedule step that is running. A trace does not depend on the field.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias, assert_never


@dataclass(frozen=True)
class Op:
    kind: str  # A name in the table of operations.
    target: str
    operands: tuple[str, ...]
    amount: int = 0
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Swap:
    """Exchanges each pair if that bit of the scalar is 1."""

    pairs: tuple[tuple[str, str], ...]
    scalar: str
    bit: int


@dataclass(frozen=True)
class Repeat:
    count: int
    body: tuple[Statement, ...]


@dataclass(frozen=True)
class Ladder:
    """For each bit of the scalar from `bits` − 1 down to 0: swap if 1, run the body, swap back."""

    scalar: str
    bits: int
    pairs: tuple[tuple[str, str], ...]
    body: tuple[Statement, ...]


@dataclass(frozen=True)
class Schedule:
    """Runs the steps into which a recoder turns the scalar. A step is (case, index, ...).

    Every step has `indices` indices. Cases and indices are below 256. Schedules do not nest.
    """

    scalar: str
    recoder: str
    indices: int
    cases: tuple[tuple[Statement, ...], ...]


@dataclass(frozen=True, eq=False)
class Function:
    """Compiled once, and called. Its registers are its own, and it never writes a parameter.

    Parameters and results come in groups, one for each name or range that the file has.
    """

    name: str
    parameter_groups: tuple[tuple[str, ...], ...]
    result_groups: tuple[tuple[str, ...], ...]
    body: tuple[Statement, ...]  # Operations, loops and calls of earlier functions.

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple(name for group in self.parameter_groups for name in group)

    @cached_property
    def results(self) -> tuple[str, ...]:
        return tuple(name for group in self.result_groups for name in group)

    @cached_property
    def digest(self) -> str:
        return _hashed((self.parameter_groups, self.result_groups, self.body))


@dataclass(frozen=True)
class Invoke:
    """Like an Op, it reads all its operands before it writes a target."""

    function: Function
    targets: tuple[str, ...]
    operands: tuple[str, ...]
    line: int = field(default=0, compare=False)


Statement: TypeAlias = Op | Swap | Repeat | Ladder | Schedule | Invoke


@dataclass(frozen=True)
class Input:
    name: str
    base: bool = False  # It lies in the prime field.
    keep_bits: int | None = None  # A user's value is cut to this many bits, then reduced.
    feed_only: bool = False  # Only `Trace.feed` reads it, so `eval` does not ask for it.
    group: str = ""  # "G1" or "G2": it and its neighbour are the affine x and y of a point there.


@dataclass(frozen=True)
class Claim:
    """What a trace says that it computes, on the pairing curve of its field."""

    what: Literal["pairing", "miller-loop", "final-exponentiation"]
    power: int = 1  # Of the reduced pairing; for a Miller loop, once it is exponentiated.


@dataclass(frozen=True)
class Scalar:
    """An integer input below 2^bits. The trace sees (value & ~clear) | force."""

    name: str
    bits: int
    clear: int = 0
    force: int = 0

    def clamp(self, value: int) -> int:
        return value & ~self.clear | self.force


@dataclass(frozen=True)
class Constant:
    """A read-only register worth value/divisor.

    With `integer`, `value` counts ones (so 2 is 0 in a binary field). Without it, |value| is an
    element's own integer, negated if `value` is negative.
    """

    name: str
    value: int
    integer: bool = False
    divisor: int = 1


@dataclass(frozen=True)
class Trace:
    """One round is `body`, then `feed`. The outputs are what `body` leaves in them.

    `feed` gives inputs their values for the next round, and writes no output. An input that
    neither part writes keeps its value. A trace that starts `afresh` has no feed.
    No other register carries a value from one round to the next.
    """

    name: str
    inputs: tuple[Input, ...]
    outputs: tuple[str, ...]
    body: tuple[Statement, ...]
    feed: tuple[Op, ...] = ()
    scalars: tuple[Scalar, ...] = ()
    constants: tuple[Constant, ...] = ()
    tables: tuple[tuple[str, int], ...] = ()  # Name and size of those with run-time indices.
    title: str = ""
    category: Literal["operation", "workload", "mix", "formula", "array"] = "formula"
    field: str | None = None  # The spelling of the field that it is written for, if any.
    source: str = ""  # What to give --trace to get it again, and the file that messages name.
    inferred: bool = False  # The file declared no inputs or outputs.
    claim: Claim | None = None
    # A file with `when` sections gives a trace for each field. They share the key `family`.
    versions: tuple[Trace, ...] = ()
    family: str = ""
    declared: tuple[str, ...] = ()  # Inputs and scalars, in the order of their lines.

    @property
    def given_order(self) -> list[int]:
        """Positions among the inputs and then the scalars, as declared. Inferred ones come last."""
        ranks = {name: at for at, name in enumerate(self.declared)}
        names = [*(each.name for each in self.inputs), *(each.name for each in self.scalars)]
        return sorted(range(len(names)), key=lambda at: ranks.get(names[at], len(ranks)))

    @property
    def own_fields(self) -> list[str]:
        """The spellings of the only fields that it is written for, if any."""
        return [each.field for each in self.versions or (self,) if each.field]

    @property
    def afresh(self) -> bool:
        """Whether each round starts from fresh operands, with nothing fed back."""
        return bool(self.scalars or self.claim) or any(each.group for each in self.inputs)

    @cached_property
    def digest(self) -> str:
        """Stands for the computation: comments, spacing and the file's name do not change it."""
        parts = (self.inputs, self.scalars, self.constants, self.outputs, self.body, self.feed)
        claim = (f"{self.claim.what} {self.claim.power:#x}",) if self.claim else ()
        return self.family or _hashed((*parts, *claim))


_Keyed: TypeAlias = "Statement | Input | Scalar | Constant | str | tuple[_Keyed, ...]"


def _hashed(part: _Keyed) -> str:
    return hashlib.sha256(_key_text(part).encode()).hexdigest()[:16]


def family_key(versions: Sequence[Trace]) -> str:
    return _hashed(tuple((each.field or "", each.digest) for each in versions))


def _key_text(part: _Keyed) -> str:
    """What a `trace_key` is the hash of. Results files store keys, so this text is a format.

    Its words stay whatever the classes and members are called. A new member that changes the
    computation must be written too, but only where it is not at its default.
    """
    match part:
        case str():
            return f"'{part}'"
        case tuple():
            return f"({', '.join(map(_key_text, part))}{',' * (len(part) == 1)})"
        case Op():
            return (
                f"Op(kind='{part.kind}', target='{part.target}', "
                f"operands={_key_text(part.operands)}, amount={part.amount})"
            )
        case Swap():
            return f"Swap(pairs={_key_text(part.pairs)}, scalar='{part.scalar}', bit={part.bit})"
        case Repeat():
            return f"Repeat(count={part.count}, body={_key_text(part.body)})"
        case Ladder():
            return (
                f"Ladder(scalar='{part.scalar}', bits={part.bits}, "
                f"pairs={_key_text(part.pairs)}, body={_key_text(part.body)})"
            )
        case Schedule():
            return (
                f"Schedule(scalar='{part.scalar}', recoder='{part.recoder}', "
                f"indices={part.indices}, cases={_key_text(part.cases)})"
            )
        case Invoke():
            return f"Invoke{_key_text((part.function.digest, part.targets, part.operands))}"
        case Input():
            group = f", group='{part.group}'" if part.group else ""
            return (
                f"Input(name='{part.name}', base={part.base}, keep_bits={part.keep_bits}, "
                f"feed_only={part.feed_only}{group})"
            )
        case Scalar():
            return (
                f"Scalar(name='{part.name}', bits={part.bits}, clear={part.clear}, "
                f"force={part.force})"
            )
        case Constant():
            return (
                f"Constant(name='{part.name}', value={part.value}, integer={part.integer}, "
                f"divisor={part.divisor})"
            )
    assert_never(part)


def walk_outside_functions(statements: Sequence[Statement]) -> Iterator[Statement]:
    """Every statement once, each before those inside it."""
    for statement in statements:
        yield statement
        if isinstance(statement, Repeat | Ladder):
            yield from walk_outside_functions(statement.body)
        elif isinstance(statement, Schedule):
            for case in statement.cases:
                yield from walk_outside_functions(case)


def functions_of(statements: Sequence[Statement]) -> list[Function]:
    """All that they call, directly or not; each after those that it calls."""
    found: dict[Function, None] = {}

    def search(body: Sequence[Statement]) -> None:
        for each in walk_outside_functions(body):
            if isinstance(each, Invoke) and each.function not in found:
                search(each.function.body)
                found[each.function] = None

    search(statements)
    return list(found)


def walk(statements: Sequence[Statement]) -> Iterator[Statement]:
    """Every statement once, and then those of each function that is called."""
    yield from walk_outside_functions(statements)
    for function in functions_of(statements):
        yield from walk_outside_functions(function.body)
