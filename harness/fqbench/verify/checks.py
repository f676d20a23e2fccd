"""No figure without a right answer: checks before timing, and of what the timed code leaves."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakKeyDictionary

from fqbench.arrays.calls import ArrayCall
from fqbench.arrays.operands import Arrays
from fqbench.build.units import Unit
from fqbench.oracle import DivisionByZero
from fqbench.oracle.claims import disagreement
from fqbench.plan.array_streams import ArrayStream
from fqbench.plan.planner import Entry
from fqbench.plan.streams import Check, Stream
from fqbench.targets.base import Job, Outcome, Target
from fqbench.targets.tasks import Task
from fqbench.traces.operands import Operands, write_operands
from fqbench.verify.array_checks import check_command, first_failure
from fqcore.records import Failure

_MOST_REPLAYED = 2**17  # Operations.


@dataclass(frozen=True, eq=False)
class Ready:
    """A cell whose unit is built."""

    entry: Entry
    task: Task
    target: Target
    unit: Unit
    binary: Path


@dataclass(frozen=True)
class Verification:
    """A job, and for each of its starts the rows with their right results, or its arrays."""

    job: Job
    checks: Sequence[Sequence[Check]]
    arrays: Sequence[Arrays] = ()


# Most contestants of a stream take the same bytes.
_VERIFICATIONS: WeakKeyDictionary[Stream, dict[object, Verification]] = WeakKeyDictionary()


def _verification(task: Task, by_rounds: Mapping[int, Sequence[Check]]) -> Verification:
    starts, checks = [], []
    rounds: list[int] = []
    for count, found in by_rounds.items():
        starts += task.starts([row for row, _ in found])
        checks += task.grouped(found)
        rounds += [count] * (len(starts) - len(rounds))
    return Verification(task.evaluation(starts, rounds), checks)


def verification(task: Task, stream: Stream, target: Target) -> Verification:
    if isinstance(task, ArrayCall) and isinstance(stream, ArrayStream):
        rows = stream.arrays(task.contestant.variant.radix_bits)
        return Verification(task.evaluation_of(rows), (), rows)
    # An even number of rounds goes through the unrolled loop, an odd one through its tail.
    counts = (1, 2) if task.program.two_rounds else (1,)
    radix_bits, operations = task.contestant.variant.radix_bits, target.oracle_operations
    key = (counts, radix_bits, operations, task.layout)
    if not (shared := _VERIFICATIONS.setdefault(stream, {}).get(key)):
        checks = {n: stream.checks(radix_bits, n, operations) for n in counts}
        shared = _VERIFICATIONS[stream][key] = _verification(task, checks)
    return Verification(task.evaluation(shared.job.starts, shared.job.rounds), shared.checks)


def random_verification(ready: Ready) -> Verification:
    stream = ready.entry.stream
    rounds = 2 if ready.task.program.two_rounds else 1  # The main loop, not its tail.
    rows = map(stream.row, range(stream.rows_worth(ready.target.oracle_operations // rounds)))
    return _verification(ready.task, {rounds: stream.answered(rows, rounds)})


def _reproduce(ready: Ready, row: Operands, rounds: int) -> str:
    """The cell's own command, turned into an `eval` of this row."""
    words = shlex.split(ready.entry.cell.repeat)[2:]
    for option in ("--mode", "--timer", "--seed"):
        if option in words and (option, ready.task.program.chains > 1) != ("--mode", True):
            del words[words.index(option) : words.index(option) + 2]
    trace = words.index("--trace")
    words = [words[trace + 1], *words[:trace], *words[trace + 2 :], "--inputs", "/dev/stdin"]
    words += ["--rounds", str(rounds)] * (rounds > 1)
    table = write_operands(ready.task.trace, [row]).split()
    return f"printf '%s\\n' {shlex.join(table)} | fqbench eval {shlex.join(words)}"


def _operands_text(ready: Ready, row: Operands) -> str:
    trace = ready.task.trace
    names = [each.name for each in trace.inputs] + [each.name for each in trace.scalars]
    pairs = [f"{name} = {v:#x}" for name, v in zip(names, row.elements + row.scalars, strict=True)]
    return ", ".join(pairs[:8]) + (", ..." if len(pairs) > 8 else "")


def _wrong(ready: Ready, check: Check, got: Sequence[int], rounds: int) -> Failure:
    (row, expected), trace = check, ready.task.trace
    variant = ready.task.contestant.variant
    if variant.workload and trace.claim:
        message = f"{disagreement(trace.claim, variant.power)}, for {_operands_text(ready, row)}"
        return Failure("wrong", message, _reproduce(ready, row, rounds))
    names = [
        *trace.outputs,
        *(f"the next {trace.inputs[i].name}" for i in ready.entry.stream.changing),
    ]
    name, value, right = next(x for x in zip(names, got, expected, strict=True) if x[1] != x[2])
    shown = f"{value:#x}" if value < ready.task.field.order else f"unreduced ({value:#x})"
    after = f" after {rounds} rounds" if rounds > 1 else ""
    message = f"{name} is {shown}{after}, not {right:#x}, for {_operands_text(ready, row)}"
    return Failure("wrong", message, _reproduce(ready, row, rounds))


def judge(ready: Ready, wanted: Verification, outcome: Outcome) -> Failure | None:
    if isinstance(stream := ready.entry.stream, ArrayStream):
        failure = first_failure(ready.task, stream.judge, wanted.arrays, outcome)
        return failure and Failure(failure.status, failure.message, check_command(ready.entry.cell))
    for data, checks, rounds in zip(
        outcome.results, wanted.checks, wanted.job.rounds, strict=False
    ):
        for got, check in zip(ready.task.results(data), checks, strict=True):
            if not ready.task.agrees(got, check[1]):
                return _wrong(ready, check, got, rounds)
    if (failure := outcome.failure) and (fatal := len(outcome.results)) < len(wanted.checks):
        command = _reproduce(ready, wanted.checks[fatal][0][0], wanted.job.rounds[fatal])
        return Failure(failure.status, failure.message, failure.reproduce or command)
    return outcome.failure


def _one_wrong_round(ready: Ready, row: Operands, rounds: int) -> Failure | None:
    """Replays a stream round by round, each from the oracle's state, to find the faulty one."""
    stream = ready.entry.stream
    checks = []
    for _ in range(min(rounds, _MOST_REPLAYED // stream.operations)):
        following, outputs = stream.oracle.advance(row, 1)
        checks.append((row, (*outputs, *(following.elements[i] for i in stream.changing))))
        row = following
    wanted = _verification(ready.task, {1: checks})
    return judge(ready, wanted, next(ready.target.run(ready.unit, ready.binary, [wanted.job])))


def judge_timed(ready: Ready, outcome: Outcome, process: int) -> Failure | None:
    """Checks the state that the last sample left. Each process checks another chain or lane."""
    if outcome.failure or not outcome.results:
        return outcome.failure
    if isinstance(stream := ready.entry.stream, ArrayStream):
        fault = stream.judge.fault(stream.timed, ready.task.outward(outcome.results[0]))
        message = f"after it was timed and loaded again, {fault}"
        return Failure("wrong", message, ready.entry.cell.repeat) if fault else None
    place = process % ready.task.width
    row, got = ready.entry.stream.row(place), ready.task.results(outcome.results[0])[place]
    try:
        expected = ready.entry.stream.expected(row, outcome.rounds)
    except DivisionByZero:
        return None  # The stream met a zero by chance, and has no right answer from there on.
    if ready.task.agrees(got, expected):
        return None
    found = _one_wrong_round(ready, row, outcome.rounds)
    return found or _wrong(ready, (row, expected), got, outcome.rounds)
