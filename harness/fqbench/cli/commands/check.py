"""fqbench check"""

import argparse
import dataclasses
import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from fqbench.adapters.roster import Roster
from fqbench.arrays.memory import require_memory
from fqbench.cli.array_findings import fault_lines, summary_lines
from fqbench.cli.options import builds_from, roster_from
from fqbench.cli.running import add_running_options
from fqbench.conformance.array_sweep import Finding, Sweep, Wanted, routine_tasks, wanted_tasks
from fqbench.conformance.cases import case_text, parse_case
from fqbench.conformance.checker import Checker, Verdict, can_check, member_of
from fqbench.conformance.execution import Miss
from fqbench.conformance.fields import array_fields, own_fields, standard_fields
from fqbench.conformance.repeating import repeat
from fqbench.contract.model import Contestant
from fqbench.fields.model import Field
from fqbench.fields.reader import parse_fields
from fqbench.oracle import misfit
from fqbench.plan.planner import require_named
from fqbench.plan.spec import split_impls
from fqbench.syntax.errors import InputError
from fqbench.system.progress import Progress
from fqbench.targets.host import TIME_LIMIT, Host

EXAMPLES = """examples:
  fqbench check --impl gmp --field p256
  fqbench check --adapters mine --impl mine --sanitize
  fqbench check --impl flint --field babybear --trace polymul --trace ntt:2..2^16
  fqbench check --impl gmp/mpz --field 2^127-1 --case 'a = 3; b = 2^126; a = mul(a, b)'

Each failure is shrunk, and printed with a command that repeats it. The exit code is then 1."""

SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-g1")

Plan = Mapping[Field, Sequence[Contestant]]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add(
        "--field",
        action="append",
        default=[],
        help="may be repeated (default: a standard list, and the limits of each variant)",
    )
    add(
        "--trace",
        action="append",
        default=[],
        metavar="TASK",
        help="check only this array task: dot:1000, ntt:2..2^16, matmul for a standard list of "
        "sizes, or arrays for that of every task; may be repeated",
    )
    add("--sanitize", action="store_true", help="build with AddressSanitizer and UBSan")
    add("--seed", type=int, default=0, metavar="N", help="draw other operands")
    add("--case", help="run only these calls, as a failure prints them")
    add_running_options(parser)


def run(arguments: argparse.Namespace) -> int:
    host = Host(arguments.time_limit, not arguments.no_inline)
    try:
        case = None if arguments.case is None else parse_case(arguments.case)
    except InputError as error:
        raise InputError(f"--case: {error.cause}") from None
    if case and not arguments.field:
        raise InputError("--case needs a --field")
    if case and arguments.trace:
        raise InputError("--case is for scalar operations, and --trace for array tasks: give one")
    wanted = wanted_tasks(arguments.trace)
    if arguments.field:
        _require_fit(wanted, [field for text in arguments.field for field in parse_fields(text)])
    roster, named = roster_from(arguments), split_impls(arguments.impl)
    plan = _plan(roster, arguments, host)
    verdicts: list[Verdict] = []
    findings: list[Finding] = []
    with Progress() as progress:
        progress.begin("checking", sum(map(len, plan.values())))
        checker = Checker(host, arguments.seed)
        sweep = Sweep(host, arguments.seed, named, loops=bool(arguments.trace))
        for field, contestants in plan.items():
            scalar = [each for each in contestants if can_check(each, field)]
            if case:
                verdicts += repeat(scalar, field, *case, host)
            elif arguments.trace:
                findings += sweep.run(contestants, field, wanted.tasks(field, contestants))
            else:
                verdicts += checker.check(scalar, field)
                findings += sweep.run(contestants, field, routine_tasks(field, contestants))
            progress.advance(len(contestants))
    if arguments.trace:
        require_named(named, [(each.contestant.impl, each.lack) for each in findings])
    findings = [each for each in findings if not each.lack]
    for line in _report(verdicts, findings, arguments):
        print(line)
    return int(any(x.misses for x in verdicts) or any(x.failure for x in findings))


def _require_fit(wanted: Wanted, fields: Sequence[Field]) -> None:
    for task in wanted.sized:
        reasons = [misfit(task, field) for field in fields]
        if all(reasons):
            raise InputError(f"{task.name} on {fields[0].name}: {reasons[0]}")
        for field in fields:
            require_memory([(task, field)], thorough=True)


def _plan(roster: Roster, arguments: argparse.Namespace, host: Host) -> Plan:
    fields = [field for text in arguments.field for field in parse_fields(text)]
    special = {} if fields or arguments.trace else own_fields(roster.manifests)
    fields = fields or (array_fields() if arguments.trace else standard_fields())
    plan, lacks = {}, []
    for field in dict.fromkeys([*fields, *special]):
        contestants = [
            _sanitized(each) if arguments.sanitize else each
            for each in roster.contestants(field, host.machine)
            if (can_check(each, field) or (each.variant.routines and arguments.case is None))
            and (field in fields or each.impl in special[field])
        ]
        lacks += [(each.impl, "") for each in contestants] + roster.declined(field, host.machine)
        if contestants:
            plan[field] = contestants
    for message in roster.messages:
        print(message, file=sys.stderr)
    require_named(split_impls(arguments.impl), lacks)
    if not plan:
        raise InputError(f"no implementation takes {', '.join(field.name for field in fields)}")
    return plan


def _sanitized(contestant: Contestant) -> Contestant:
    toolchain = contestant.toolchain
    toolchain = dataclasses.replace(toolchain, flags=(*toolchain.flags, *SANITIZERS))
    return dataclasses.replace(contestant, toolchain=toolchain)


def _report(
    verdicts: Sequence[Verdict], findings: Sequence[Finding], arguments: argparse.Namespace
) -> Iterator[str]:
    by_name: dict[str, list[Verdict]] = {}
    for verdict in sorted(verdicts, key=lambda each: each.contestant.library.adapter):
        by_name.setdefault(verdict.contestant.name, []).append(verdict)
    width = max(map(len, [*by_name, *(each.contestant.name for each in findings)]), default=0)
    faults: dict[tuple[str, str, str], list[Miss]] = {}
    for name, own in by_name.items():
        misses = [miss for verdict in own for miss in verdict.misses]
        for miss in misses:
            faults.setdefault((name, miss.status, member_of(miss)), []).append(miss)
        fields = own[0].field.name if len(own) == 1 else f"{len(own)} fields"
        if not misses:
            answers = sum(verdict.answers for verdict in own)
            yield f"{name:{width}}  ok  {answers:,} answer{'s' * (answers != 1)} in {fields}"
        else:
            share = f"{sum(bool(verdict.misses) for verdict in own)} of " * (len(own) > 1)
            yield f"{name:{width}}  {misses[0].status}  in {share}{fields}"
    yield from summary_lines(findings, width)
    for misses in faults.values():
        yield ""
        yield from _describe(misses, arguments)
    yield from fault_lines(findings, partial(_array_command, arguments))


def _command(contestant: Contestant, field: Field, arguments: argparse.Namespace) -> list[str]:
    command = [shlex.join(["fqbench", "check", *builds_from(arguments).words()])]
    command += ["--sanitize"] * arguments.sanitize + ["--no-inline"] * arguments.no_inline
    command += [f"--time-limit {arguments.time_limit:g}"] * (arguments.time_limit != TIME_LIMIT)
    return [*command, shlex.join(("--impl", contestant.impl, "--field", field.name))]


def _array_command(arguments: argparse.Namespace, found: Finding) -> str:
    command = [*_command(found.contestant, found.field, arguments), f"--trace {found.task.name}"]
    return " ".join(command + [f"--seed {arguments.seed}"] * bool(arguments.seed))


def _describe(misses: Sequence[Miss], arguments: argparse.Namespace) -> Iterator[str]:
    """The first failure of one member, which is the one that was shrunk."""
    miss = misses[0]
    attempt, seen = miss.attempt, miss.observation
    member = {"copy": "load, store or copy"}.get(member_of(miss), member_of(miss))
    place = f" in {member}" if member else ""
    yield f"{attempt.contestant.name}: {miss.status}{place}, in {attempt.field.name}"
    command = _command(attempt.contestant, attempt.field, arguments)
    if member:
        case = attempt.cases[seen.case if seen else 0] if attempt.cases else ()
        yield from (f"  {name} = {value:#x}" for name, value in miss.values.items())
        yield from (f"  {call}" for call in case)
        if (
            len(attempt.cases) <= 1
            and len(set(attempt.rows)) <= attempt.contestant.variant.lanes + 1
        ):
            values = dict(zip(attempt.names, attempt.rows[0], strict=True))
            command += ["--case", shlex.quote(case_text(case, values))]
        else:  # It fails only among other calls.
            command += [f"--seed {arguments.seed}"]
    if seen:
        form = "" if miss.got < attempt.field.order else " (not canonical)"
        yield f"  leaves    {seen.name} = {miss.got:#x}{form}"
        yield f"  should be {seen.name} = {miss.expected:#x}"
    elif miss.failure:
        yield f"  {miss.failure.message}"
    if len(misses) > 1:
        yield f"  likewise in {', '.join(each.attempt.field.name for each in misses[1:])}"
    yield f"  repeat with: {' '.join(command)}"
