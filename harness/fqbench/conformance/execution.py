"""Runs cases on a contestant, and compares each output with the oracle's."""

import dataclasses
import functools
from collections.abc import Sequence
from dataclasses import dataclass

from fqbench.conformance.awkward import Rows
from fqbench.conformance.cases import Case
from fqbench.conformance.translation import Observation, Translation, translate
from fqbench.contract.model import Contestant
from fqbench.fields.model import Field
from fqbench.targets.base import Target
from fqbench.traces.model import Trace
from fqbench.traces.operands import Operands
from fqbench.traces.reader import load_trace
from fqbench.verify.evaluate import Evaluation, Request, evaluate, right_answers
from fqcore.records import Failure


@dataclass(frozen=True)
class Attempt:
    """Cases on rows of operands. For a variant that computes a whole workload, there is no case."""

    contestant: Contestant
    field: Field
    cases: tuple[Case, ...]
    rows: Rows
    every_call: bool = False

    @functools.cached_property
    def translation(self) -> Translation:
        variant = self.contestant.variant
        if not variant.workload:
            return translate(self.cases, variant.bounds, self.every_call)
        trace = load_trace(variant.workload)
        return Translation(trace, tuple(Observation(0, 0, name) for name in trace.outputs))

    @property
    def names(self) -> list[str]:
        """Those of the values in a row."""
        trace = self.translation.trace
        return [each.name for each in trace.inputs] + [each.name for each in trace.scalars]


@dataclass(frozen=True)
class Miss:
    """The first row of an attempt that went wrong: a failure to run, or else a wrong output."""

    attempt: Attempt
    row: int
    failure: Failure | None = None
    observation: Observation | None = None
    got: int = 0
    expected: int = 0

    @property
    def status(self) -> str:
        return self.failure.status if self.failure else "wrong"

    @property
    def values(self) -> dict[str, int]:
        return dict(zip(self.attempt.names, self.attempt.rows[self.row], strict=True))


@functools.lru_cache(maxsize=128)
def _reference(
    trace: Trace, field: Field, rows: Rows
) -> tuple[list[Operands], list[tuple[int, ...]]]:
    split = len(trace.inputs)
    operands = [Operands(row[:split], row[split:]) for row in rows]
    return operands, right_answers(trace, field, operands)


def expected_outputs(attempt: Attempt) -> list[tuple[int, ...]]:
    return _reference(attempt.translation.trace, attempt.field, attempt.rows)[1]


def run_attempts(attempts: Sequence[Attempt], target: Target) -> list[Miss | None]:
    requests, answers = [], []
    for each in attempts:
        operands, right = _reference(each.translation.trace, each.field, each.rows)
        unbounded = dataclasses.replace(each.contestant.variant, bounds={})
        contestant = dataclasses.replace(each.contestant, variant=unbounded)
        requests.append(Request(contestant, each.field, each.translation.trace, operands))
        answers.append(right)
    return [
        _first_miss(attempt, evaluation, right)
        for attempt, evaluation, right in zip(
            attempts, evaluate(requests, target), answers, strict=True
        )
    ]


def _first_miss(
    attempt: Attempt, evaluation: Evaluation, answers: Sequence[tuple[int, ...]]
) -> Miss | None:
    outputs, failure = evaluation.outputs, evaluation.failure
    for row, (got, right) in enumerate(zip(outputs, answers, strict=failure is None)):
        if not evaluation.agrees(got, right):
            place = next((i for i, value in enumerate(got) if value != right[i]), 0)
            observation = attempt.translation.observations[place]
            return Miss(attempt, row, None, observation, got[place], right[place])
    return Miss(attempt, min(len(outputs), len(answers) - 1), failure) if failure else None
