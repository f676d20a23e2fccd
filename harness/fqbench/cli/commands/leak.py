"""fqbench leak"""

import argparse
from pathlib import Path

from fqbench.cli.options import builds_from
from fqbench.cli.running import add_running_options, between
from fqbench.fields.reader import parse_field, parse_fields
from fqbench.measure.leak import THRESHOLD, leak_tests
from fqbench.plan.planner import Planner, comparisons
from fqbench.plan.spec import RunSpec, split_impls
from fqbench.plan.suites import MODES, Group, Suite
from fqbench.syntax.errors import InputError
from fqbench.system.cpu import cpu_name
from fqbench.system.progress import Progress
from fqbench.targets.host import Host
from fqbench.traces.reader import choose_traces, load_trace
from fqcore.records import FAILED, Cell, Failure, Leak
from fqreport.results import read
from fqreport.results.writer import ResultsWriter

EXAMPLES = f"""examples:
  fqbench leak --impl fq --field p256 --trace inv
  fqbench leak --impl fq --impl openssl --trace curve25519 --add-to results/quick.jsonl

Exit 1 if any |t| is over {THRESHOLD:g}. Passing is evidence, not proof."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add("--field", action="append", default=[], help="default: the trace's own, or 2^255-19")
    add("--trace", action="append", default=[], help="default: mul and inv")
    add("--mode", choices=MODES, default="latency", help="batch kernels need throughput")
    add_running_options(parser)
    add("--samples", type=between(200, 10**7), default=40_000, metavar="N", help="default: 40000")
    add("--seed", type=between(0, 2**63), default=0, metavar="N")
    add("--add-to", type=Path, metavar="RESULTS", help="record the outcomes, for its reports")


def _line(cell: Cell, outcome: Leak | Failure) -> tuple[str, ...]:
    head = (cell.field, cell.trace, cell.contestant, "yes" if cell.constant_time else "no")
    if isinstance(outcome, Failure):
        return (*head, "", "", f"{outcome.status}: {outcome.message}")
    verdict = "LEAKS" if outcome.leaks else "pass"
    return (*head, str(outcome.samples), f"{abs(outcome.t):.1f}", verdict)


def run(arguments: argparse.Namespace) -> int:
    if arguments.add_to and read(arguments.add_to).header.machine.cpu != cpu_name():
        raise InputError("it was measured on another processor", arguments.add_to)
    default = Group((parse_field("2^255-19"),), (load_trace("mul"), load_trace("inv")))
    fields = [field for text in arguments.field for field in parse_fields(text)]
    left_out: list[InputError] = []
    traces = choose_traces(arguments.trace, left_out)
    if arrays := [each.name for each in traces if each.category == "array"]:
        raise InputError(f"{arrays[0]} is an array task; leak tests only traces, such as dot8")
    wanted = comparisons(Suite("leak", "", (default,)), fields, traces, [arguments.mode])
    impls, builds = split_impls(arguments.impl), builds_from(arguments)
    options = RunSpec(builds=builds, inline=not arguments.no_inline).contestant_words()
    planner = Planner(builds.roster(impls), impls, arguments.seed, options=options)
    host = Host(arguments.time_limit, not arguments.no_inline)
    with Progress() as progress:
        tested = list(leak_tests(wanted, planner, host, arguments.samples, progress))

    heading = ("field", "trace", "impl", "claims constant time", "samples", "|t|", "outcome")
    lines = [heading, *(_line(*each) for each in tested)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
    outcomes = [outcome for _, outcome in tested]
    if arguments.add_to:
        with ResultsWriter.resume(arguments.add_to) as writer:
            for outcome in outcomes:
                if isinstance(outcome, Leak):
                    writer.add_leak(outcome)
    if any(x.leaks if isinstance(x, Leak) else x.status in FAILED for x in outcomes):
        return 1
    return 2 if left_out else 0
