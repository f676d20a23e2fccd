"""fqbench report: a page, a table or an export from results files."""

import argparse
import sys
from pathlib import Path

from fqbench.api.reports import ReportSpec, save
from fqbench.syntax.errors import InputError
from fqcore.records import Results
from fqreport.document.units import UNITS
from fqreport.formats import registry
from fqreport.results import load

EXAMPLES = """examples:
  fqbench report run.jsonl -o report.html
  fqbench report laptop.jsonl server.jsonl --trace mul --baseline gmp
  fqbench report arrays.jsonl --trace polymul --trace dot:2^10 -o plots.pdf
  fqbench report run.jsonl --field 2^255-19 --constant-time --unit ns -o tables.tex
  fqbench report run.jsonl --subject mine --table prime-margins --fragment -o margins.tex
  fqbench report run.jsonl --figure prime-mul -o mul.pdf"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add("results", nargs="+", type=Path, metavar="RESULTS", help="several stand side by side")
    add("--format", choices=registry.FORMATS, help="default: by FILE's suffix, or else table")
    add("-o", "--out", type=Path, metavar="FILE", help="default: standard output")
    for name in ("field", "trace", "impl"):
        add(f"--{name}", action="append", default=[], help=f"only this {name}; may be repeated")
    add("--mode", action="append", default=[], choices=("latency", "throughput"), help="only this")
    add("--constant-time", action="store_true", help="only constant-time code")
    add("--all-variants", action="store_true", help="every variant, not each library's fastest")
    add("--unit", choices=UNITS, help="default: cycles, or ratio with --baseline")
    add("--baseline", metavar="IMPL", help="the library or variant that ratios are relative to")
    about = "whom the answer and the margins are about (default: your own adapter, or else fq)"
    add("--subject", metavar="IMPL", help=about)
    add = parser.add_argument_group("one part, for a paper").add_argument
    add("--list", action="store_true", help="print the names of the tables and pictures")
    add("--table", metavar="NAME", help="only this table, as text, Markdown or LaTeX")
    add("--fragment", action="store_true", help="LaTeX to \\input: floats with no preamble")
    add("--figure", metavar="NAME", help="only this picture, as PDF or SVG")


def load_and_warn(path: Path) -> Results:
    results = load(path)
    for warning in results.warnings:
        print(f"fqbench: {warning}", file=sys.stderr)
    return results


def write_output(content: str | bytes, out: Path | None, inputs: list[Path]) -> None:
    """To standard output, or to a file that is not one of the inputs."""
    if out is None or str(out) == "-":
        data = content.encode(errors="replace") if isinstance(content, str) else content
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    save(content, out, inputs)
    print(f"Wrote {out}", file=sys.stderr)


def run(arguments: argparse.Namespace) -> int:
    spec = ReportSpec(
        fields=arguments.field,
        traces=arguments.trace,
        impls=arguments.impl,
        modes=arguments.mode,
        constant_time=arguments.constant_time,
        all_variants=arguments.all_variants,
        unit=arguments.unit,
        baseline=arguments.baseline,
        subject=arguments.subject,
        table=arguments.table,
        fragment=arguments.fragment,
        figure=arguments.figure,
    )
    name = spec.format_for(arguments.format, arguments.out)
    if name == "pdf" and arguments.out in (None, Path("-")) and sys.stdout.isatty():
        raise InputError("--format pdf needs -o FILE")
    results = [load_and_warn(path) for path in arguments.results]
    if arguments.list:
        write_output(spec.names(results), None, arguments.results)
    else:
        write_output(spec.render(results, name), arguments.out, arguments.results)
    return 0
