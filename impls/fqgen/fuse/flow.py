"""The straight runs of a formula: how often each is executed, and which slots outlive it."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeAlias

from fqcore.program import (
    Action,
    Call,
    Enter,
    Exchange,
    Formula,
    LadderLoop,
    Loop,
    Slot,
    Touch,
    walk_actions,
)

Run: TypeAlias = tuple[Call, ...]
Step: TypeAlias = Run | Exchange | Loop | LadderLoop | Enter


def steps(actions: Sequence[Action]) -> Iterator[Step]:
    kept = (each for each in actions if not isinstance(each, Touch))
    for straight, group in itertools.groupby(kept, lambda each: isinstance(each, Call)):
        if straight:
            yield tuple(each for each in group if isinstance(each, Call))
        else:
            for each in group:
                assert isinstance(each, Exchange | Loop | LadderLoop | Enter)
                yield each


def passes(loop: Loop | LadderLoop) -> int:
    return loop.count if isinstance(loop, Loop) else loop.bits


def swapped(step: Step) -> list[Slot]:
    pairs = step.pairs if isinstance(step, Exchange | LadderLoop) else ()
    return [slot for pair in pairs for slot in pair]


class Flow:
    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.extents = cache(self._extents)

    def _extents(self, procedure: int) -> list[int]:
        """How many elements it reaches through each of its pointers."""
        found = [0] * self.formula.procedures[procedure].pointers
        for slot in self.slots(self.formula.procedures[procedure].body):
            if slot.space == "p":
                found[slot.pointer] = max(found[slot.pointer], slot.index + 1)
        return found

    def spans(self, call: Enter) -> list[list[Slot]]:
        """The caller's slots behind each pointer."""
        pairs = zip(call.pointers, self.extents(call.procedure), strict=True)
        return [[replace(x, index=x.index + k) for k in range(count)] for x, count in pairs]

    def slots(self, actions: Sequence[Action]) -> Iterator[Slot]:
        for each in walk_actions(actions):
            if isinstance(each, Call):
                yield from (each.target, *each.operands)
            elif isinstance(each, Enter):
                yield from itertools.chain(*self.spans(each))
            elif isinstance(each, Exchange | LadderLoop):
                yield from swapped(each)

    def only_read(self) -> set[Slot]:
        """The inputs that the formula neither changes nor gives back."""
        found = {slot for _, slot in self.formula.inputs} - {x for _, x in self.formula.outputs}
        for each in walk_actions(self.formula.body):
            if isinstance(each, Call):
                found.discard(each.target)
            elif isinstance(each, Enter):
                found.difference_update(*self.spans(each))
            elif isinstance(each, Exchange | LadderLoop):
                found.difference_update(swapped(each))
        return found

    def live_before(self, step: Step, after: frozenset[Slot]) -> frozenset[Slot]:
        live = {*after, *swapped(step)}
        if isinstance(step, tuple):
            for call in reversed(step):
                live.discard(call.target)
                live.update(call.operands)
        elif isinstance(step, Enter):
            live.update(*self.spans(step))
        elif isinstance(step, Loop | LadderLoop):
            needed = frozenset[Slot]()
            for each in reversed(list(steps(step.body))):
                needed = self.live_before(each, needed)
            live |= needed
        return frozenset(live)

    def runs(self) -> list[tuple[Run, int]]:
        """Each as it is written, with how often it is executed."""
        found: list[tuple[Run, int]] = []
        entered = Counter[int]()

        def count(actions: Sequence[Action], times: int) -> None:
            for step in steps(actions):
                if isinstance(step, tuple):
                    found.append((step, times))
                elif isinstance(step, Enter):
                    entered[step.procedure] += times
                elif isinstance(step, Loop | LadderLoop):
                    count(step.body, times * passes(step))

        count(self.formula.body, 1)
        for number, procedure in reversed(list(enumerate(self.formula.procedures))):
            count(procedure.body, entered[number])
        return found
