"""Answers for a Python caller: every one agrees with the oracle, or an exception says which not."""

from collections.abc import Sequence
from pathlib import Path

from fqbench.adapters.roster import Roster
from fqbench.fields.model import Field
from fqbench.targets.host import Host
from fqbench.traces.array_tasks import ArrayTask
from fqbench.traces.model import Trace
from fqbench.traces.operands import Operands
from fqbench.verify.array_evaluation import evaluate_arrays, require_meaning
from fqbench.verify.evaluate import evaluate_everywhere, right_answers


class ImplementationError(Exception):
    """An implementation gave a wrong answer, crashed, timed out or did not build."""


def checked_answers(
    trace: Trace,
    field: Field,
    rows: Sequence[Operands],
    impls: Sequence[str] = (),
    adapters: Sequence[str | Path] = (),
) -> dict[str, list[tuple[int, ...]]]:
    """The outputs of each row, for each implementation that can run the trace."""
    if isinstance(trace, ArrayTask):
        require_meaning(trace, rows)
        found = evaluate_arrays(Roster(impls, adapters), impls, Host(), trace, field, rows)
        expected = []
    else:
        expected = right_answers(trace, field, rows)
        found = evaluate_everywhere(Roster(impls, adapters), impls, Host(), trace, field, rows)
    answers = {}
    for name, answer in found.items():
        if failure := answer.failure:
            if failure.status == "unsupported":
                continue
            raise ImplementationError(f"{name}: {failure.status}: {failure.message}")
        for number, fault in enumerate(answer.faults, 1):
            if fault:
                raise ImplementationError(f"{name}: in row {number}, {fault}")
        for number, (got, right) in enumerate(zip(answer.outputs, expected, strict=False), 1):
            if not answer.agrees(got, right):
                shown = [", ".join(map(hex, values)) for values in (got, right)]
                raise ImplementationError(f"{name}: row {number} is {shown[0]}, not {shown[1]}")
        answers[name] = answer.outputs
    return answers
