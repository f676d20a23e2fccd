"""From the words of `fqbench bench` to a RunSpec, whether typed or stored in a results file."""

import argparse
from pathlib import Path
from typing import NoReturn

from fqbench.cli.options import builds_from
from fqbench.cli.running import add_running_options, between
from fqbench.plan.shards import parse_shard
from fqbench.plan.spec import TIMERS, RunSpec, split_impls
from fqbench.plan.suites import MODES
from fqbench.syntax.errors import InputError
from fqbench.targets.registry import TARGETS
from fqcore.records import Header


def add_bench_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("suite", nargs="?", help="a shipped suite or a TOML file (default: quick)")
    choose = parser.add_argument_group("in place of the suite's own (each may be repeated)")
    choose.add_argument("--field", action="append", default=[], help="a name or a formula")
    choose.add_argument(
        "--trace",
        action="append",
        default=[],
        help="a name, a file, a folder, or an array task such as dot:1024 or ntt:2^4..2^16",
    )
    choose.add_argument("--mode", action="append", default=[], choices=MODES)
    choose.add_argument("--target", action="append", default=[], choices=TARGETS)
    add_running_options(parser)
    add = parser.add_argument
    add("--timer", choices=TIMERS, default="tsc", help="default: tsc")
    add("--seed", type=between(0, 2**63), default=0, metavar="N", help="of the operands")
    add(
        "--budget",
        type=between(0.0, 1e6),
        metavar="SECONDS",
        help="the most to spend on waiting for quiet and on tightening intervals (default: go on "
        "until all is settled, no core was quiet for a minute, or 10 minutes or more are spent)",
    )
    add("--out", type=Path, metavar="FILE", help="the results file; the page goes beside it")
    add(
        "--overwrite",
        action="store_true",
        help="replace the results file and its page if they exist",
    )
    add(
        "--resume",
        nargs="?",
        const="",
        metavar="FILE",
        help="measure only what FILE (default: that of --out) is missing",
    )
    add("--format", choices=("table", "csv"), default="table", help="what to print")
    add("--all-variants", action="store_true", help="a block per variant, not per library")
    about = "whom the answer and the margins are about (default: your own adapter, or else fq)"
    add("--subject", metavar="IMPL", help=about)
    spread = parser.add_argument_group("on several machines").add_argument
    spread("--shard", metavar="I/N", help="measure only part I of N; `fqbench merge` joins them")
    spread("--slurm", action="store_true", help="send the shards to Slurm, wait, and merge them")
    spread(
        "--shards", type=between(1, 1000), default=4, metavar="N", help="for --slurm; default: 4"
    )
    spread(
        "--slurm-option",
        action="append",
        default=[],
        metavar="NAME[=VALUE]",
        help="for sbatch, as in partition=short, time=1:30:00 or requeue (may be repeated)",
    )


def spec_from(arguments: argparse.Namespace) -> RunSpec:
    return RunSpec(
        suite=arguments.suite or "",
        fields=tuple(arguments.field),
        traces=tuple(arguments.trace),
        modes=tuple(arguments.mode),
        targets=tuple(arguments.target),
        impls=split_impls(arguments.impl),
        builds=builds_from(arguments),
        inline=not arguments.no_inline,
        timer=arguments.timer,
        seed=arguments.seed,
        time_limit=arguments.time_limit,
        budget=arguments.budget,
        shard=parse_shard(arguments.shard) if arguments.shard else (),
    )


class _StoredParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def stored_spec(header: Header, file: Path) -> RunSpec | None:
    """None if the file stores no command. What the command says of files and jobs is dropped."""
    if not header.command:
        return None
    parser = _StoredParser(add_help=False, allow_abbrev=False)
    add_bench_options(parser)
    try:
        return spec_from(parser.parse_args(header.command[2:]))
    except InputError as error:
        raise InputError(f"its stored command cannot be read: {error.cause}", file) from None
