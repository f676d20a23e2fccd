"""fqbench eval"""

import argparse
import csv
import sys

from fqbench.arrays.memory import require_memory
from fqbench.cli.options import roster_from
from fqbench.cli.running import add_running_options, between, show_inferred
from fqbench.fields.reader import leaves_polynomial_open, parse_field
from fqbench.oracle import misfit
from fqbench.plan.spec import split_impls
from fqbench.plan.suites import MODES
from fqbench.syntax.errors import InputError, warn
from fqbench.targets.host import Host
from fqbench.targets.registry import TARGETS, find_target
from fqbench.traces.array_tasks import ArrayTask
from fqbench.traces.operands import read_operands
from fqbench.traces.reader import load_trace
from fqbench.verify.array_evaluation import evaluate_arrays, require_meaning
from fqbench.verify.evaluate import evaluate_everywhere, right_answers

EXAMPLES = """examples:
  printf 'x,y\\n3,5\\n' > in.csv && fqbench eval mul --field 2^255-19 --inputs in.csv
  fqbench eval curve25519 --inputs keys.csv --impl fq
  printf 'a[0],a[1]\\n3,5\\n' > in.csv && fqbench eval ntt:2 --field 97 --inputs in.csv

Every answer is compared with the oracle's; a wrong one is printed too, and the exit code is 1."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add("trace", help="a shipped trace, a file, or an array task such as dot:4")
    add("--field", help="a name or a formula (default: the trace's own)")
    add("--inputs", required=True, metavar="FILE.csv", help="a row of operands for each run")
    add("--rounds", type=between(1, 2**24), default=1, metavar="N", help="feeding results back")
    add("--mode", choices=MODES, default="latency", help="which compiled form to run")
    add("--target", choices=TARGETS, default="host")
    add_running_options(parser)


def run(arguments: argparse.Namespace) -> int:
    trace = load_trace(arguments.trace)
    if not (spelling := arguments.field or trace.field):
        own = " and ".join(trace.own_fields) or "no one field"
        raise InputError(f"{trace.name} is written for {own}; name one with --field")
    field = parse_field(spelling)
    if reason := misfit(trace, field):
        raise InputError(f"{trace.name} on {field.name}: {reason}")
    if arguments.field and leaves_polynomial_open(arguments.field):
        shown = field.canonical if field.kind == "binary" else field.name
        warn(f"the field is {shown}; Sage, Magma and galois may choose another polynomial")
    show_inferred(trace)
    if isinstance(trace, ArrayTask):
        if arguments.rounds > 1 or arguments.target != "host":
            raise InputError("an array task runs once, on the host: drop --rounds and --target")
        require_memory([(trace, field)])
        trace = trace.with_columns(arguments.inputs)
        rows, expected = read_operands(arguments.inputs, trace, field), []
        require_meaning(trace, rows, arguments.inputs)
    else:
        rows = read_operands(arguments.inputs, trace, field)
        expected = right_answers(trace, field, rows, arguments.rounds, arguments.inputs)
    host = Host(arguments.time_limit, not arguments.no_inline)
    target = host if arguments.target == "host" else find_target(arguments.target)
    roster, named = roster_from(arguments), split_impls(arguments.impl)
    if isinstance(trace, ArrayTask):
        answers = evaluate_arrays(roster, named, target, trace, field, rows)
    else:
        request = (trace, field, rows, arguments.rounds, arguments.mode)
        answers = evaluate_everywhere(roster, named, target, *request)
    for message in roster.messages:
        print(message, file=sys.stderr)

    writer, code = csv.writer(sys.stdout, lineterminator="\n"), 0
    writer.writerow(["impl", "row", *trace.outputs])
    for name, answer in answers.items():
        faults = answer.faults or [
            None if answer.agrees(got, right) else f"the oracle has {', '.join(map(hex, right))}"
            for got, right in zip(answer.outputs, expected, strict=False)
        ]
        for number, (got, fault) in enumerate(zip(answer.outputs, faults, strict=False), 1):
            writer.writerow([name, number, *map(hex, got)])
            if fault:
                code = 1
                print(f"{name}: wrong in row {number}; {fault}", file=sys.stderr)
        if failure := answer.failure:
            code |= failure.status != "unsupported"
            fatal = failure.status in ("crashed", "timeout")
            where = f" in row {len(answer.outputs) + 1}" if fatal else ""
            print(f"{name}: {failure.status}{where}: {failure.message}", file=sys.stderr)
    return code
