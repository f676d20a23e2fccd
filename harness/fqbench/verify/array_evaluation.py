"""Runs an array task on given operands, untimed, and judges each answer."""

from collections.abc import Sequence

from fqbench.adapters.roster import Roster
from fqbench.arrays.calls import fit_array, stands_back
from fqbench.arrays.judge import Judge
from fqbench.arrays.operands import given
from fqbench.fields.model import Field
from fqbench.oracle import DivisionByZero
from fqbench.plan.planner import entrants, require_named
from fqbench.targets.base import Target
from fqbench.targets.tasks import build_and_run
from fqbench.traces.array_tasks import ArrayTask
from fqbench.traces.operands import Operands
from fqbench.verify.evaluate import Evaluation
from fqcore.program import Unsupported
from fqcore.records import Failure


def require_meaning(task: ArrayTask, rows: Sequence[Operands], table: object = None) -> None:
    for number, row in enumerate(rows if task.kind.name == "batch-inv" else (), 1):
        if 0 in row.elements:
            cause = f"division by zero: a[{row.elements.index(0)}] is 0 in row {number}"
            raise DivisionByZero(cause, table)


def evaluate_arrays(
    roster: Roster,
    named: Sequence[str],
    target: Target,
    task: ArrayTask,
    field: Field,
    rows: Sequence[Operands],
) -> dict[str, Evaluation]:
    """By contestant, in natural order. Each of the `named` implementations must be able to run."""
    judge, arrays = Judge(task, field), [given(field, row.elements) for row in rows]
    rivals = entrants(roster, field, target)
    calls, lacks = [], roster.declined(field, target.machine)
    for each in rivals:
        try:
            if each.impl in named or not stands_back(each, task, rivals):
                calls.append(fit_array(task, field, each, each.impl in named, target.inline))
        except Unsupported as lack:
            lacks.append((each.impl, str(lack)))
    require_named(named, [(call.contestant.impl, "") for call in calls] + lacks)
    answers = dict.fromkeys((call.contestant.name for call in calls), Evaluation([]))
    for built in build_and_run(target, [(call, call.evaluation_of(arrays)) for call in calls]):
        for position, outcome in zip(built.positions, built.outcomes, strict=True):
            outputs, failure = [], outcome.failure
            stored = list(map(calls[position].outward, outcome.results))
            for data in stored:
                if isinstance(c := judge.answer(data), str):
                    failure = Failure("wrong", c)
                    break
                outputs.append(tuple(judge.vectors.integers(c)))
            faults = list(map(judge.fault, arrays, stored[: len(outputs)]))
            answers[calls[position].contestant.name] = Evaluation(outputs, failure, faults)
    return answers
