"""Runs traces on given operands, untimed and unchecked."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fqbench.adapters.roster import Roster
from fqbench.compile.fit import fit
from fqbench.contract.model import Contestant
from fqbench.fields.model import Field
from fqbench.oracle import DivisionByZero, Oracle
from fqbench.oracle.claims import hold_to_claim
from fqbench.oracle.curves import stray_point
from fqbench.plan.planner import entrants, require_named, takes_part
from fqbench.syntax.errors import InputError
from fqbench.targets.base import Target
from fqbench.targets.host import Host
from fqbench.targets.tasks import Task, build_and_run
from fqbench.traces.model import Trace
from fqbench.traces.operands import Operands
from fqbench.traces.versions import version_for
from fqcore.program import Unsupported
from fqcore.records import Failure


@dataclass(frozen=True)
class Request:
    contestant: Contestant
    field: Field
    trace: Trace
    rows: Sequence[Operands]
    rounds: int = 1
    mode: str = "latency"


@dataclass(frozen=True)
class Evaluation:
    """The outputs of each row; after a crash or a time-out, of the rows before the fatal one.

    A value that was not stored in canonical form comes as the field's order or more.
    """

    outputs: list[tuple[int, ...]]
    failure: Failure | None = None
    faults: Sequence[str | None] = ()  # For an array task, what is wrong in each row.
    agrees: Callable[[tuple[int, ...], tuple[int, ...]], bool] = operator.eq  # With the oracle's.


def right_answers(
    trace: Trace, field: Field, rows: Sequence[Operands], rounds: int = 1, table: object = None
) -> list[tuple[int, ...]]:
    """The oracle's outputs. A division by zero is bad input, and is reported with its row."""
    oracle, answers = Oracle(trace, field), []
    hold_to_claim(trace, field)
    for number, row in enumerate(rows, 1):
        where = f"row {number}{f' of {table}' if table else ''}"
        if cause := stray_point(trace, field, row.elements):
            raise InputError(f"{cause}, in {where}")
        try:
            answers.append(oracle.advance(row, rounds)[1] if rounds > 1 else oracle.outputs(row))
        except DivisionByZero as error:
            raise DivisionByZero(f"{error.cause} for {where}", error.file, error.line) from None
    return answers


def evaluate(requests: Sequence[Request], target: Target | None = None) -> list[Evaluation]:
    target = target or Host()
    answers: dict[int, Evaluation] = {}
    numbers, work = [], []
    for number, each in enumerate(requests):
        try:
            program = fit(each.trace, each.field, each.contestant.variant, each.mode, target.inline)
        except Unsupported as lack:
            answers[number] = Evaluation([], Failure("unsupported", str(lack)))
            continue
        task = Task(each.contestant, each.field, version_for(each.trace, each.field), program)
        starts = task.starts(each.rows)
        numbers.append(number)
        work.append((task, task.evaluation(starts, [each.rounds] * len(starts))))
    for built in build_and_run(target, work):
        for position, outcome in zip(built.positions, built.outcomes, strict=True):
            task, number = work[position][0], numbers[position]
            rows = [row for data in outcome.results for row in task.results(data)]
            outputs = [row[: len(task.trace.outputs)] for row in rows[: len(requests[number].rows)]]
            answers[number] = Evaluation(outputs, outcome.failure, agrees=task.agrees)
    return [answers[number] for number in range(len(requests))]


def evaluate_everywhere(
    roster: Roster,
    named: Sequence[str],
    target: Target,
    trace: Trace,
    field: Field,
    rows: Sequence[Operands],
    rounds: int = 1,
    mode: str = "latency",
) -> dict[str, Evaluation]:
    """By contestant. Each of the `named` implementations must be able to run."""
    version = version_for(trace, field)
    contestants = [
        each
        for each in (
            *entrants(roster, field, target),
            *entrants(roster, field, target, (), version),
        )
        if each.impl in named or not takes_part(each, trace)
    ]
    answers = evaluate([Request(x, field, trace, rows, rounds, mode) for x in contestants], target)
    lacks = [
        (contestant.impl, failure.message if failure and failure.status == "unsupported" else "")
        for contestant, failure in zip(contestants, (x.failure for x in answers), strict=True)
    ]
    require_named(named, lacks + roster.declined(field, target.machine, version))
    return {each.name: answer for each, answer in zip(contestants, answers, strict=True)}
