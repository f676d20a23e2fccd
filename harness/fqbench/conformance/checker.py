"""Checks contestants in fields, and returns what is wrong with them."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from fqbench.conformance.awkward import Awkward, Rows
from fqbench.conformance.battery import Trial, battery
from fqbench.conformance.execution import Attempt, Miss, run_attempts
from fqbench.conformance.shrinking import shrink
from fqbench.contract.model import Contestant
from fqbench.fields.model import Field
from fqbench.oracle import DivisionByZero, Oracle, misfit
from fqbench.oracle.curves import with_points
from fqbench.targets.base import Target
from fqbench.traces.model import Trace
from fqbench.traces.operands import Operands
from fqbench.traces.reader import load_trace

_WORKLOAD_ROWS = 200
_PAIRING_ROWS = 12


@dataclass(frozen=True)
class Verdict:
    """`misses` holds one for each member that fails. `answers` counts the outputs compared."""

    contestant: Contestant
    field: Field
    answers: int
    misses: tuple[Miss, ...]


def member_of(miss: Miss) -> str:
    """The member to blame: the last that was called."""
    if miss.status == "build-failed":
        return ""
    if not miss.attempt.cases:
        return "run"
    return miss.attempt.cases[miss.observation.case if miss.observation else 0][-1].member


def can_check(contestant: Contestant, field: Field) -> bool:
    workload = contestant.variant.workload
    if contestant.variant.arrays_only:
        return False
    return not workload or misfit(load_trace(workload), field) is None


def _workload_rows(name: str, field: Field, seed: int) -> Rows:
    trace, rng = load_trace(name), random.Random(seed)
    rows, count = [], _PAIRING_ROWS if trace.claim else _WORKLOAD_ROWS
    for elements in Awkward(field, 0, seed).mixed(len(trace.inputs), count):
        pairs = zip(trace.inputs, elements, strict=True)
        scalars = [
            rng.choice(
                (0, 1, (1 << each.bits) - 1, *(rng.getrandbits(each.bits) for _ in range(5)))
            )
            for each in trace.scalars
        ]
        inputs = [value % field.characteristic if each.base else value for each, value in pairs]
        rows.append((*with_points(trace, field, inputs, rng), *scalars))
    return tuple(_with_an_answer(trace, field, rows) if trace.claim else rows)


def _with_an_answer(
    trace: Trace, field: Field, rows: Sequence[tuple[int, ...]]
) -> Iterator[tuple[int, ...]]:
    oracle = Oracle(trace, field)
    for row in rows:
        with suppress(DivisionByZero):
            oracle.outputs(Operands(row))
            yield row


def _trials(contestant: Contestant, field: Field, seed: int) -> list[Trial]:
    if workload := contestant.variant.workload:
        return [Trial(0, (), _workload_rows(workload, field, seed))]
    return battery(contestant.variant, field, seed)


class Checker:
    """A member that fails in many fields is shrunk only in the first."""

    def __init__(self, target: Target, seed: int = 0) -> None:
        self._target, self._seed = target, seed
        self._shrunk: set[tuple[str, str, str]] = set()

    def check(self, contestants: Sequence[Contestant], field: Field) -> list[Verdict]:
        """They are built and run side by side."""
        trials = [_trials(each, field, self._seed) for each in contestants]
        attempts = [
            [Attempt(contestant, field, trial.cases, trial.rows) for trial in own]
            for contestant, own in zip(contestants, trials, strict=True)
        ]
        misses = iter(run_attempts([each for own in attempts for each in own], self._target))
        verdicts = []
        for contestant, own, tried in zip(contestants, trials, attempts, strict=True):
            staged = [(trial.stage, miss) for trial, miss in zip(own, misses, strict=False) if miss]
            first = min((stage for stage, _ in staged), default=0)
            found = self._distinct([miss for stage, miss in staged if stage == first])
            answers = sum(len(each.rows) * len(each.translation.observations) for each in tried)
            verdicts.append(Verdict(contestant, field, answers, tuple(found)))
        return verdicts

    def _distinct(self, misses: Sequence[Miss]) -> Iterator[Miss]:
        seen: set[str] = set()
        for miss in misses:
            member = member_of(miss)
            if member in seen:
                continue
            key = (miss.attempt.contestant.name, miss.status, member)
            small = miss if key in self._shrunk else shrink(miss, self._target)
            if member_of(small) == member:
                self._shrunk.add(key)
            if member_of(small) not in seen:
                yield small
            seen.add(member_of(small))
