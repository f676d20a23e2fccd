"""fqbench bench"""

import argparse
import sys
from pathlib import Path

from fqbench.benchmark import Settings, bench, fresh_results_path
from fqbench.commands.options import roster_from
from fqbench.commands.running import (
    MODES,
    add_running_options,
    between,
    named_impls,
    repeat_options,
    show_inferred,
)
from fqbench.errors import InputError
from fqbench.fields.reader import parse_fields
from fqbench.measure.plan import Comparison, comparisons
from fqbench.suites import Suite, load_suite
from fqbench.targets.registry import TARGETS
from fqbench.traces.reader import load_traces
from fqreport import page, table, terminal
from fqreport.results import read
from fqreport.schema import FAILED, Results

EXAMPLES = """examples:
  fqbench bench quick
  fqbench bench --field 2^255-19 --trace mul --trace curve25519 --impl fq --impl gmp
  fqbench bench --field p256 --trace my-formulas/ --mode throughput
  fqbench bench --resume results/all-20270101-120000.jsonl"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    parser.add_argument("suite", nargs="?", help="a shipped suite or a TOML file (default: quick)")
    choose = parser.add_argument_group("in place of the suite's own (each may be repeated)")
    choose.add_argument("--field", action="append", default=[], help="a name or a formula")
    choose.add_argument("--trace", action="append", default=[], help="a name, a file or a folder")
    choose.add_argument("--mode", action="append", default=[], choices=MODES)
    choose.add_argument("--target", action="append", default=[], choices=TARGETS)
    add_running_options(parser)
    add = parser.add_argument
    add("--timer", choices=("tsc", "rusage", "gbench"), default="tsc", help="default: tsc")
    add("--seed", type=between(0, 2**63), default=0, metavar="N", help="of the operands")
    add(
        "--budget",
        type=between(0.0, 1e6),
        metavar="SECONDS",
        help="for waiting on a noisy machine and tightening intervals (default: 25, or more)",
    )
    add("--out", type=Path, metavar="FILE", help="the results file; the page goes beside it")
    add("--overwrite", action="store_true", help="replace the results file if it exists")
    add(
        "--resume",
        nargs="?",
        const="",
        metavar="FILE",
        help="measure only what FILE (default: that of --out) is missing",
    )
    add("--format", choices=("table", "csv"), default="table", help="what to print")
    add("--all-variants", action="store_true", help="a block per variant, not per library")


def _resumed(arguments: argparse.Namespace) -> argparse.Namespace:
    """With nothing chosen, the choices are those of the run that wrote the file."""
    path = Path(arguments.resume) if arguments.resume else arguments.out
    if not path:
        raise InputError("--resume needs the results file: give it there, or with --out")
    arguments.out = path
    if arguments.suite or arguments.field or arguments.trace or arguments.impl:
        return arguments
    parser = argparse.ArgumentParser(prog=f"the command in {path}")
    configure(parser)
    first = parser.parse_args(read(path).header.command[2:])
    if (first.adapters, first.lib, first.cxx, first.cflags) != ([], [], [], []):
        # These name code to run, which a results file is not trusted to do.
        given = (arguments.adapters, arguments.lib, arguments.cxx, arguments.cflags)
        if not any(given):
            options = " ".join(repeat_options(first))
            raise InputError(f"to resume this run, repeat its options: {options}", path)
    own = ("adapters", "lib", "cxx", "cflags", "out", "resume", "format", "all_variants", "budget")
    return argparse.Namespace(**{**vars(first), **{name: getattr(arguments, name) for name in own}})


def _wanted(arguments: argparse.Namespace, suite: Suite) -> list[Comparison]:
    fields = [field for text in arguments.field for field in parse_fields(text)]
    traces = [trace for name in arguments.trace for trace in load_traces(name)]
    wanted = comparisons(suite, fields, traces, arguments.mode, arguments.target)
    for trace in {each.trace.digest: each.trace for each in wanted}.values():
        show_inferred(trace)
    return wanted


def show(results: Results, arguments: argparse.Namespace) -> int:
    """Prints the table, writes the page, and returns the exit code."""
    if arguments.format == "csv":
        sys.stdout.write(table.to_csv([results]))
        for each in results.measurements:
            if each.status in FAILED:
                cell = each.cell
                where = f"{cell.contestant} on {cell.field}, {cell.trace}"
                print(f"{where}: {each.status}: {each.message}", file=sys.stderr)
                print(*[f"  {each.reproduce}\n"] * bool(each.reproduce), end="", file=sys.stderr)
    else:
        print(terminal.render([results], arguments.all_variants).rstrip("\n"))
    sys.stdout.flush()
    path = Path(results.path)
    if path.is_file():
        page_path = path.with_suffix(".page.html" if path.suffix == ".html" else ".html")
        page_path.write_text(page.render([results], arguments.all_variants), encoding="utf-8")
        stream = sys.stderr if arguments.format == "csv" else sys.stdout
        print(f"\nResults: {path}\nPage:    {page_path}", file=stream)
    return int(any(each.status in FAILED for each in results.measurements))


def run(arguments: argparse.Namespace) -> int:
    command = ("fqbench", *arguments.words)
    resume = arguments.resume is not None
    if resume:
        arguments = _resumed(arguments)
    elif arguments.out and arguments.out.is_file() and not arguments.overwrite:
        raise InputError("exists already; pass --resume or --overwrite", arguments.out)
    suite = load_suite(arguments.suite or "quick")
    wanted, roster = _wanted(arguments, suite), roster_from(arguments)
    out = arguments.out or fresh_results_path(suite.name)
    settings = Settings(
        out,
        suite=suite.name if arguments.suite or not (arguments.field or arguments.trace) else "",
        impls=named_impls(arguments),
        timer=arguments.timer,
        seed=arguments.seed,
        inline=not arguments.no_inline,
        budget=arguments.budget,
        time_limit=arguments.time_limit,
        overwrite=arguments.overwrite or not (arguments.out or resume),
        resume=resume,
        command=command,
        options=repeat_options(arguments),
        progress=True,
    )
    try:
        results = bench(wanted, roster, settings)
    except (KeyboardInterrupt, OSError):
        if out.is_file() and out.stat().st_size:
            print(f"What was measured is kept: fqbench bench --resume {out}", file=sys.stderr)
        raise
    finally:
        if out.is_file() and not out.stat().st_size:
            out.unlink()
    return show(results, arguments)
