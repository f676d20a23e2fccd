"""A trace fitted to one variant: calls of its members on numbered slots, ready to print."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

# Elements in memory and in local variables, then unreduced values likewise; prepared factors; and
# elements that a procedure reaches through a pointer that it was given.
Space: TypeAlias = Literal["s", "v", "w", "u", "f", "p"]

# Instructions. A fused function of more is called, so its operands belong in memory. For a shorter
# one that would cost the most, so it is inlined.
FUSED_INLINE_LIMIT = 400


class Unsupported(Exception):
    """The variant cannot run the trace; the message says what it lacks."""


@dataclass(frozen=True)
class Slot:
    space: Space
    index: int
    step: int | None = None  # Add this index of the running schedule step.
    pointer: int = 0  # Which of a procedure's, in the space "p".


@dataclass(frozen=True)
class Call:
    """fqb_MEMBER(ctx, target, operands..., amount)."""

    member: str
    target: Slot
    operands: tuple[Slot, ...]
    amount: int | None = None
    outlined: bool = False  # Through a function that is not inlined.

    @property
    def pinned(self) -> bool:
        """Whether the result is then made opaque."""
        return self.member not in ("copy", "fix")


@dataclass(frozen=True)
class Touch:
    """Makes the compiler forget what the slot holds."""

    slot: Slot


@dataclass(frozen=True)
class Exchange:
    """Swaps the pairs if that bit of the scalar at `offset` in the tape is set."""

    pairs: tuple[tuple[Slot, Slot], ...]
    offset: int
    bit: int


@dataclass(frozen=True)
class Loop:
    count: int
    body: tuple[Action, ...]


@dataclass(frozen=True)
class LadderLoop:
    """Before each pass, swaps if the bit differs from the one before; at the end, if it is set."""

    pairs: tuple[tuple[Slot, Slot], ...]
    offset: int
    bits: int
    body: tuple[Action, ...]


@dataclass(frozen=True)
class Switch:
    """At `offset` the tape has two 32-bit offsets, between which lie steps of `width` bytes."""

    offset: int
    width: int
    cases: tuple[tuple[Action, ...], ...]


@dataclass(frozen=True)
class Procedure:
    """A trace's function, for one way in which its arguments and targets lie and overlap."""

    pointers: int
    body: tuple[Action, ...]

    @property
    def locals(self) -> list[Slot]:
        calls = (each for each in walk_actions(self.body) if isinstance(each, Call))
        return list(dict.fromkeys(each.target for each in calls if each.target.space in "vu"))


@dataclass(frozen=True)
class Enter:
    """Calls one of the program's procedures, with the addresses of these slots."""

    procedure: int
    pointers: tuple[Slot, ...]


@dataclass(frozen=True)
class Fused:
    """fqb_fused(ctx, targets..., operands..., the scalars at those offsets in the tape...)."""

    targets: tuple[Slot, ...]
    operands: tuple[Slot, ...]
    offsets: tuple[int, ...]


Action: TypeAlias = Call | Touch | Exchange | Loop | LadderLoop | Switch | Enter | Fused


@dataclass(frozen=True)
class Program:
    """An epoch copies a start from the pool to `inputs`, runs the rounds and leaves `results`.

    Memory slots begin with the constants, and factor i is constant i, prepared. `inputs` and
    `results` list one chain after another; a chain's results are the trace's outputs, then the
    inputs that a round changes. The last three forms are for array tasks, and have no actions.
    """

    form: Literal["inline", "called", "whole", "fused", "routine", "loop", "called loop"]
    inputs: tuple[Slot, ...]
    results: tuple[Slot, ...]
    round: tuple[Action, ...] = ()
    two_rounds: tuple[Action, ...] = ()  # If any, the main loop; `round` then runs an odd last one.
    sizes: tuple[int, int, int, int] = (0, 0, 0, 0)  # Of the spaces s, v, w and u.
    constants: int = 0
    chains: int = 1
    link: Slot | None = None  # The next epoch must wait for this value.
    procedures: tuple[Procedure, ...] = ()  # Each after those that it enters.
    # These do not change the code, so fields that differ only here share it.
    constant_values: tuple[int, ...] = field(default=(), compare=False)
    members: frozenset[str] = field(default=frozenset(), compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)

    @property
    def loops(self) -> bool:
        return self.form in ("loop", "called loop")

    @property
    def actions(self) -> Iterator[Action]:
        """All that is printed."""
        bodies = (action for each in self.procedures for action in each.body)
        return walk_actions((*self.round, *self.two_rounds, *bodies))


@dataclass(frozen=True)
class ScalarInput:
    """Actions name it by `offset`. They see (value & ~clear) | force."""

    name: str
    offset: int
    bits: int
    clear: int
    force: int


@dataclass(frozen=True)
class Formula:
    """A trace's body alone, for a compiler. Slots are in memory, and begin with the constants."""

    name: str
    inputs: tuple[tuple[str, Slot], ...]
    outputs: tuple[tuple[str, Slot], ...]
    scalars: tuple[ScalarInput, ...]
    constants: tuple[int, ...]
    body: tuple[Action, ...]
    procedures: tuple[Procedure, ...]
    order: tuple[int, ...]  # Of its parameters: positions among the inputs and then the scalars.
    cut: tuple[tuple[str, int], ...] = ()  # The inputs of whose bytes only so many bits count.


def walk_actions(actions: Sequence[Action]) -> Iterator[Action]:
    for action in actions:
        yield action
        if isinstance(action, Loop | LadderLoop):
            yield from walk_actions(action.body)
        elif isinstance(action, Switch):
            for case in action.cases:
                yield from walk_actions(case)
