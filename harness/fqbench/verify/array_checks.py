"""Holds a cell of an array task to the oracle."""

import shlex
from collections.abc import Sequence

from fqbench.arrays.judge import Judge
from fqbench.arrays.operands import Arrays
from fqbench.targets.base import Outcome
from fqbench.targets.tasks import Task
from fqcore.records import Cell, Failure


def first_failure(
    task: Task, judge: Judge, rows: Sequence[Arrays], outcome: Outcome
) -> Failure | None:
    faults = filter(None, map(judge.fault, rows, map(task.outward, outcome.results)))
    return next((Failure("wrong", fault) for fault in faults), outcome.failure)


def check_command(cell: Cell) -> str:
    """The cell's own command as a `check`, whose rows include those of a benchmark."""
    words = shlex.split(cell.repeat)[2:]
    for option in {"--mode", "--timer"}.intersection(words):
        del words[words.index(option) : words.index(option) + 2]
    return shlex.join(["fqbench", "check", *words])
