"""Straight runs of operations, the control flow around them, and which registers each needs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from fqbench.traces.model import Invoke, Ladder, Repeat, Schedule, Swap


@dataclass(frozen=True)
class Line:
    """One call of a member of the variant, on named registers."""

    member: str
    target: str
    operands: tuple[str, ...]
    amount: int | None = None


@dataclass(frozen=True, eq=False)
class Run:
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Control:
    """A statement of the trace that is not an operation, with its own bodies replaced."""

    statement: Swap | Repeat | Ladder | Schedule | Invoke
    bodies: tuple[Flow, ...] = ()

    @property
    def swapped(self) -> set[str]:
        pairs = self.statement.pairs if isinstance(self.statement, Swap | Ladder) else ()
        return {name for pair in pairs for name in pair}

    @property
    def passes(self) -> int:
        """How often each body runs; for a schedule, a guess."""
        if isinstance(self.statement, Repeat):
            return self.statement.count
        return self.statement.bits if isinstance(self.statement, Ladder) else 100


Flow: TypeAlias = tuple[Run | Control, ...]


def join(parts: Sequence[Line | Control]) -> Flow:
    flow: list[Run | Control] = []
    lines: list[Line] = []
    for part in (*parts, None):
        if isinstance(part, Line):
            lines.append(part)
            continue
        if lines:
            flow.append(Run(tuple(lines)))
            lines = []
        if part:
            flow.append(part)
    return tuple(flow)


def runs(flow: Flow, passes: int = 1) -> Iterator[tuple[Run, int]]:
    """Each run, and how often it is executed."""
    for part in flow:
        if isinstance(part, Run):
            yield part, passes
        else:
            for body in part.bodies:
                yield from runs(body, passes * part.passes)


def written(flow: Flow) -> set[str]:
    names: set[str] = set()
    for part in flow:
        if isinstance(part, Run):
            names.update(line.target for line in part.lines)
        else:
            names.update(part.swapped, *map(written, part.bodies))
            if isinstance(part.statement, Invoke):
                names.update(part.statement.targets)
    return names


def needed(flow: Flow) -> set[str]:
    """The registers that may be read before they are written."""
    names: set[str] = set()
    for part in reversed(flow):
        step_back(part, names)
    return names


def step_back(part: Run | Control, live: set[str]) -> None:
    """Turns the registers live after `part` into those live before it."""
    if isinstance(part, Control):
        if isinstance(part.statement, Invoke):
            live.difference_update(part.statement.targets)
            live.update(part.statement.operands)
        live.update(part.swapped, *map(needed, part.bodies))
        return
    for line in reversed(part.lines):
        live.discard(line.target)
        live.update(line.operands)


def invariants(flow: Flow) -> set[str]:
    """The registers that some loop reads and leaves alone, `flow` itself being a loop."""
    names = needed(flow) - written(flow)
    for part in flow:
        if isinstance(part, Control):
            inner = set[str]().union(*map(invariants, part.bodies))
            shared = written((part,)) if isinstance(part.statement, Schedule) else part.swapped
            names |= inner - shared
    return names
