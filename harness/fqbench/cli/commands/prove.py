"""fqbench prove"""

import argparse
import dataclasses
import sys
from collections.abc import Sequence
from pathlib import Path

from fqbench.adapters.discovery import is_shipped
from fqbench.adapters.manifest import runs_on
from fqbench.adapters.roster import Roster
from fqbench.api.generator import field_spec
from fqbench.api.proofs import MEANINGS, machine_of, members_of, proofs, usable
from fqbench.build.toolchain import host_toolchains
from fqbench.cli.commands import EXACT_FLAGS
from fqbench.cli.options import add_roster_options
from fqbench.cli.proof_tables import table_lines, write_csv
from fqbench.cli.running import between
from fqbench.contract.model import Contestant
from fqbench.fields.model import Field
from fqbench.fields.reader import parse_field, parse_fields
from fqbench.plan.planner import require_named
from fqbench.plan.spec import split_impls
from fqbench.syntax.errors import InputError, suggestion
from fqbench.system.progress import Progress
from fqcore.machine import Machine
from fqcore.records import Proof
from fqgen import catalog
from fqprove.prover import TIME_LIMIT
from fqreport.results import read
from fqreport.results.writer import ResultsWriter

EXAMPLES = """examples:
  fqbench prove --field p256
  fqbench prove --impl fq/unsaturated --field 2^255-19 --trace mul --cxx clang++ --cflags=-O3
  fqbench prove --adapters mine --impl mine --format csv

Exit 0 only if every operation is proved, and none breaks a claim of constant time."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add("--field", action="append", default=[], help="default: the adapter's own, or 2^255-19")
    add("--trace", action="append", default=[], metavar="OP", help="default: every operation")
    add("--format", choices=("table", "csv"), default="table")
    add(
        "--time-limit",
        type=between(0.001, 1e5),
        default=TIME_LIMIT,
        metavar="SECONDS",
        help="CPU time for one proof, after which it is unknown (default: %(default)g)",
    )
    add("--add-to", type=Path, metavar="RESULTS", help="record the verdicts, for its reports")
    add_roster_options(parser, EXACT_FLAGS)


def _operations(texts: Sequence[str]) -> list[str]:
    names = [x.strip().lower().replace("-", "_") for text in texts for x in text.split(",")]
    for name in names:
        if name not in MEANINGS:
            listed = f"; there are {', '.join(MEANINGS)}, and gen --trace --prove takes a formula"
            hint = suggestion(name, MEANINGS) or listed
            raise InputError(f"--trace: {name} is not an operation that can be proved{hint}")
    return names


def _fields(arguments: argparse.Namespace, roster: Roster) -> list[Field]:
    if arguments.field:
        return [field for text in arguments.field for field in parse_fields(text)]
    named = {impl.partition("/")[0].partition("@")[0] for impl in split_impls(arguments.impl)}
    chosen = (x for x in roster.manifests if (x.name in named if named else not is_shipped(x)))
    own = [field for each in chosen for entry in each.entries for field in entry.fields]
    return [*own, parse_field("2^255-19")]


def _contestants(roster: Roster, field: Field, machine: Machine, named: bool) -> list[Contestant]:
    """Unless others are named: the kernel that `gen` writes, and the user's own adapters."""
    if named:
        return roster.contestants(field, machine)
    kernels = catalog.candidates(spec, machine) if (spec := field_spec(field)) else []
    return roster.contestants(field, machine, [f"fq/{kernels[0].name}" if kernels else "fq"])


def _plan(arguments: argparse.Namespace, wanted: Sequence[str]) -> list[tuple[Field, Contestant]]:
    impls = split_impls(arguments.impl)
    toolchains = list(map(usable, host_toolchains(arguments.cxx, arguments.cflags, exact=True)))
    roster = Roster(impls, arguments.adapters, arguments.lib, toolchains)
    plan, lacks = [], []
    for field in dict.fromkeys(_fields(arguments, roster)):
        for machine in dict.fromkeys(map(machine_of, toolchains)):
            lacks += roster.declined(field, machine)
            lacks += (
                (f"{each.name}/", f"`arch` in its manifest does not list {machine.arch}")
                for each in roster.manifests
                if not runs_on(each.arch, machine)
            )
            for each in _contestants(roster, field, machine, bool(impls)):
                members = set(members_of(each.variant))
                members &= set(wanted or members)
                sibling = each.variant.focus and each.variant.focus.isdisjoint(members)
                if machine_of(each.toolchain) == machine and not (
                    sibling and each.impl not in impls
                ):
                    lacks.append((each.impl, "" if members else "it has none of these operations"))
                    plan += [(field, each)] * bool(members)
    for message in roster.messages:
        print(message, file=sys.stderr)
    require_named(impls, lacks)
    return plan


def run(arguments: argparse.Namespace) -> int:
    wanted = _operations(arguments.trace)
    if arguments.add_to:
        read(arguments.add_to)
    plan = _plan(arguments, wanted)
    found: list[Proof] = []
    with Progress() as progress:
        progress.begin("proving", len(plan))
        for field, contestant in plan:
            found += proofs(contestant, field, wanted, arguments.time_limit)
            progress.advance(1)
    if not found:
        raise InputError(f"no implementation has {' or '.join(wanted)}")
    if arguments.format == "csv":
        write_csv(found, sys.stdout)
    else:
        print(*table_lines(found), sep="\n")
    if arguments.add_to:
        with ResultsWriter.resume(arguments.add_to) as writer:
            for proof in found:
                writer.add_proof(dataclasses.replace(proof, file=""))
    return int(not all(proof.passes for proof in found))
