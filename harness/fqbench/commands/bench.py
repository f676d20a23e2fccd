"""fqbench bench"""

import argparse
import shlex
import sys
from collections.abc import Sequence
from functools import partial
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
from fqbench.merge import merge, without_options
from fqbench.shards import parse_shard
from fqbench.suites import Suite, load_suite
from fqbench.targets.registry import TARGETS
from fqbench.traces.reader import load_traces
from fqreport import page, table, terminal
from fqreport.results import load, read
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
        metavar="NAME=VALUE",
        help="for sbatch, as in partition=short (may be repeated)",
    )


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
    first.slurm = False  # A results file does not get to submit jobs either.
    return argparse.Namespace(**{**vars(first), **{name: getattr(arguments, name) for name in own}})


def _wanted(arguments: argparse.Namespace, suite: Suite) -> list[Comparison]:
    fields = [field for text in arguments.field for field in parse_fields(text)]
    traces = [trace for name in arguments.trace for trace in load_traces(name)]
    wanted = comparisons(suite, fields, traces, arguments.mode, arguments.target)
    for trace in {each.trace.digest: each.trace for each in wanted}.values():
        show_inferred(trace)
    return wanted


def _show(runs: Sequence[Results], out: Path, arguments: argparse.Namespace) -> int:
    """Prints the table, writes the page, and returns the exit code."""
    failed = [each for run in runs for each in run.measurements if each.status in FAILED]
    if arguments.format == "csv":
        sys.stdout.write(table.to_csv(runs))
        for each in failed:
            where = f"{each.cell.contestant} on {each.cell.field}, {each.cell.trace}"
            how = f"\n  {each.reproduce}" if each.reproduce else ""
            print(f"{where}: {each.status}: {each.message}{how}", file=sys.stderr)
    else:
        print(terminal.render(runs, arguments.all_variants).rstrip("\n"))
    sys.stdout.flush()
    if Path(runs[0].path).is_file():
        page_path = out.with_suffix(".page.html" if out.suffix == ".html" else ".html")
        page_path.write_text(page.render(runs, arguments.all_variants), encoding="utf-8")
        stream = sys.stderr if arguments.format == "csv" else sys.stdout
        print(
            f"\nResults: {', '.join(run.path for run in runs)}\nPage:    {page_path}", file=stream
        )
    return int(bool(failed))


def _advise(results: Results, out: Path, arguments: argparse.Namespace) -> None:
    disturbed = sum(each.status == "disturbed" for each in results.measurements)
    if disturbed and out.is_file():
        again = ["fqbench", "bench", "--resume", str(out), "--budget", "300"]
        print(
            f"Disturbed: {disturbed:,} of {len(results.measurements):,} cells. To measure them "
            f"again: {shlex.join([*again, *repeat_options(arguments)])}",
            file=sys.stderr,
        )


def _on_cluster(arguments: argparse.Namespace, out: Path) -> int:
    from fqbench.slurm import run_on_slurm  # Only this needs submitit, which is slow to import.

    options = dict(text.lstrip("-").partition("=")[::2] for text in arguments.slurm_option)
    own = ("--slurm", "--shards", "--slurm-option", "--out", "--overwrite")
    words, say = without_options(arguments.words, own), partial(print, file=sys.stderr, flush=True)
    parts = run_on_slurm(words, arguments.shards, out.with_suffix(".parts"), options, say)
    if not parts:
        say(f"every shard was lost; the jobs' logs are in {out.with_suffix('.parts')}")
        return 1
    merged = merge(parts, out, overwrite=True)
    for gap in merged.gaps:
        say(gap)
    return _show([load(path) for path in merged.files], out, arguments) or int(bool(merged.gaps))


def run(arguments: argparse.Namespace) -> int:
    command = ("fqbench", *arguments.words)
    resume = arguments.resume is not None
    if arguments.slurm and (resume or arguments.shard):
        raise InputError(
            "--slurm makes its own shards and resubmits lost ones: drop --shard, --resume"
        )
    if resume:
        arguments = _resumed(arguments)
    elif arguments.out and arguments.out.is_file() and not arguments.overwrite:
        raise InputError("exists already; pass --resume or --overwrite", arguments.out)
    suite = load_suite(arguments.suite or "quick")
    wanted, roster = _wanted(arguments, suite), roster_from(arguments)
    shard = parse_shard(arguments.shard) if arguments.shard else ()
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
        shard=shard,
        command=command,
        options=repeat_options(arguments),
        progress=True,
    )
    try:
        if arguments.slurm:
            return _on_cluster(arguments, out)
        results = bench(wanted, roster, settings)
    except (KeyboardInterrupt, OSError):
        if out.is_file() and out.stat().st_size:
            print(f"What was measured is kept: fqbench bench --resume {out}", file=sys.stderr)
        raise
    finally:
        if out.is_file() and not out.stat().st_size:
            out.unlink()
    code = _show([results], out, arguments)
    _advise(results, out, arguments)
    return code
