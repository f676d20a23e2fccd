"""fqbench bench"""

import argparse
import os
import re
import shlex
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from fqbench.cli.bench_options import add_bench_options, spec_from, stored_spec
from fqbench.cli.hints import hints
from fqbench.cli.running import show_inferred
from fqbench.cluster.merge import Part, merge
from fqbench.plan.lineup import line_up
from fqbench.plan.spec import RunSpec, resumed
from fqbench.run.benchmark import Destination, bench, fresh_results_path
from fqbench.syntax.errors import InputError
from fqcore.files import is_stream, write_whole
from fqcore.records import FAILED, Results
from fqreport.analysis.selection import Selection
from fqreport.errors import ResultsError
from fqreport.formats import page, table, terminal
from fqreport.results import load, read
from fqreport.results.writer import check_destination

_STARTED = re.compile(rb"\d{4}-\d\d-\d\dT[\d:]{8}\+00:00")

EXAMPLES = """examples:
  fqbench bench quick
  fqbench bench --field 2^255-19 --trace mul --trace curve25519 --impl fq --impl gmp
  fqbench bench --field p256 --trace my-formulas/ --mode throughput
  fqbench bench --resume results/all-20270101-120000.jsonl"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add_bench_options(parser)


def _resumed(asked: RunSpec, path: Path | None) -> RunSpec:
    if not path:
        raise InputError("--resume needs the results file: give it there, or with --out")
    if asked.chooses and not (path.is_file() and path.stat().st_size):
        return asked
    stored = stored_spec(read(path).header, path)
    return resumed(stored, asked, path) if stored else asked


def _resuming_command(spec: RunSpec, out: Path) -> str:
    return shlex.join(["fqbench", "bench", "--resume", str(out), *spec.contestant_words()])


def _is_page_of(runs: Sequence[Results], path: Path) -> bool:
    """A page of ours says when each of its runs started."""
    text = path.read_bytes() if path.is_file() else b""
    shown = {each.decode() for each in _STARTED.findall(text)}
    ours = text.startswith(b"<!doctype html>") and b"fqbench" in text
    return ours and shown == {run.header.started for run in runs}


def _write_page(runs: Sequence[Results], out: Path, arguments: argparse.Namespace) -> str:
    """Returns what to say of it."""
    path = out.with_suffix(".page.html" if out.suffix == ".html" else ".html")
    if os.path.lexists(path) and not arguments.overwrite and not _is_page_of(runs, path):
        command = shlex.join(["fqbench", "report", *(run.path for run in runs)])
        return f"not written, since {path} is not this run's; use {command} -o FILE.html"
    write_whole(path, page.render(runs, arguments.all_variants))
    return str(path)


def _show(runs: Sequence[Results], out: Path, arguments: argparse.Namespace) -> int:
    """Prints the table, writes the page, and returns the exit code."""
    failed = [each for run in runs for each in run.measurements if each.status in FAILED]
    if arguments.subject:
        try:
            runs = Selection(subject=arguments.subject).apply(runs)
        except ResultsError as error:  # The figures are worth having all the same.
            print(f"fqbench: {error}", file=sys.stderr)
    if arguments.format == "csv":
        sys.stdout.write(table.to_csv(runs))
        for each in failed:
            where = f"{each.cell.contestant} on {each.cell.field}, {each.cell.trace}"
            how = f"\n  {each.reproduce}" if each.reproduce else ""
            print(f"{where}: {each.status}: {each.message}{how}", file=sys.stderr)
    else:
        print(terminal.render(runs, arguments.all_variants).rstrip("\n"))
    sys.stdout.flush()
    if not is_stream(out):
        files, written = ", ".join(run.path for run in runs), _write_page(runs, out, arguments)
        stream = sys.stderr if arguments.format == "csv" else sys.stdout
        print(f"\nResults: {files}\nPage:    {written}", file=stream)
    return int(bool(failed))


def _advise(results: Results, out: Path, spec: RunSpec) -> None:
    disturbed = sum(each.status == "disturbed" for each in results.measurements)
    if disturbed and out.is_file():
        print(
            f"Disturbed: {disturbed:,} of {len(results.measurements):,} cells. To measure them "
            f"again: {_resuming_command(spec, out)}",
            file=sys.stderr,
        )


def _on_cluster(spec: RunSpec, out: Path, arguments: argparse.Namespace) -> int:
    from fqbench.cluster.slurm import run_on_slurm, sbatch_options  # submitit is slow to import.

    options = sbatch_options(arguments.slurm_option)
    say = partial(print, file=sys.stderr, flush=True)
    for part in out.with_suffix(".parts").glob("*-of-*.jsonl"):
        check_destination(part, arguments.overwrite)
    parts = run_on_slurm(spec, arguments.shards, out.with_suffix(".parts"), options, say)
    if not parts:
        say(f"every shard was lost; the jobs' logs are in {out.with_suffix('.parts')}")
        return 1
    merged = merge([Part(path, read(path), spec) for path in parts], out, arguments.overwrite)
    for gap in (*merged.gaps, *merged.apart):
        say(gap)
    return _show([load(path) for path in merged.files], out, arguments) or int(bool(merged.gaps))


def _stamp(path: Path) -> tuple[int, int] | None:
    """A file's size and inode, one of which changes when a run writes to it."""
    return (
        (path.stat().st_size, path.stat().st_ino)
        if path.is_file() and not is_stream(path)
        else None
    )


def run(arguments: argparse.Namespace) -> int:
    resume = arguments.resume is not None
    if arguments.slurm and (resume or arguments.shard):
        raise InputError(
            "--slurm makes its own shards and resubmits lost ones: drop --shard, --resume"
        )
    spec = spec_from(arguments)
    if resume:
        arguments.out = Path(arguments.resume) if arguments.resume else arguments.out
        spec = _resumed(spec, arguments.out)
    if arguments.out == Path("-"):
        raise InputError("--out needs a file, since the table goes to standard output")
    if arguments.out:
        check_destination(arguments.out, overwrite=True)
    before = _stamp(arguments.out) if arguments.out else None
    if before and before[0] and not (resume or arguments.overwrite):
        raise InputError("exists already; pass --resume or --overwrite", arguments.out)
    left_out: list[InputError] = []
    lineup = line_up(spec, left_out)
    for trace in {each.trace.digest: each.trace for each in lineup.comparisons}.values():
        show_inferred(trace)
    out = arguments.out or fresh_results_path(lineup.suite)
    try:
        if arguments.slurm:
            return _on_cluster(spec, out, arguments) or (2 if left_out else 0)
        results = bench(lineup, Destination(out, arguments.overwrite, resume), show_progress=True)
    except (KeyboardInterrupt, OSError) as cause:
        if (after := _stamp(out)) and after[0] and (resume or after != before):
            if isinstance(cause, KeyboardInterrupt) and (partial_run := load(out)).measurements:
                _show([partial_run], out, arguments)
            print(f"What was measured is kept: {_resuming_command(spec, out)}", file=sys.stderr)
        raise
    finally:
        if not before and (after := _stamp(out)) and not after[0]:
            out.resolve().unlink()  # This run made it, and wrote nothing.
    code = _show([results], out, arguments)
    for hint in hints(lineup, results):
        print(hint, file=sys.stderr)
    _advise(results, out, spec)
    return code or (2 if left_out else 0)
