"""fqbench report: a page, a table or an export from results files."""

import argparse
import sys
from pathlib import Path

from fqbench.fields.reader import parse_field
from fqbench.syntax.errors import InputError
from fqbench.traces.array_tasks import parse_array_tasks
from fqcore.files import write_whole
from fqcore.records import Results
from fqreport.analysis.selection import Selection
from fqreport.analysis.sizes import is_array, task_of
from fqreport.document.units import UNITS, Unit
from fqreport.formats import registry
from fqreport.results import load

EXAMPLES = """examples:
  fqbench report run.jsonl -o report.html
  fqbench report laptop.jsonl server.jsonl --trace mul --baseline gmp
  fqbench report arrays.jsonl --trace polymul --trace dot:2^10 -o plots.pdf
  fqbench report run.jsonl --field 2^255-19 --constant-time --unit ns -o table.tex"""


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


def load_and_warn(path: Path) -> Results:
    results = load(path)
    for warning in results.warnings:
        print(f"fqbench: {warning}", file=sys.stderr)
    return results


def write_output(content: str | bytes, out: Path | None, inputs: list[Path]) -> None:
    """To standard output, or to a file that is not one of the inputs."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if out is None or str(out) == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    if out.exists() and any(out.samefile(path) for path in inputs):
        raise InputError("this is one of the results files; name another output", out)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, data)
    print(f"Wrote {out}", file=sys.stderr)


def _as_recorded(field: str, results: list[Results]) -> str:
    """Any spelling of a field selects it."""
    cells = [m.cell for each in results for m in each.measurements]
    if any(cell.field == field for cell in cells):
        return field
    key = parse_field(field).canonical
    return key if any(cell.field_key == key for cell in cells) else field


def _traces_meant(text: str, results: list[Results]) -> list[str]:
    """An array task's name selects all its sizes, and a range those from its first to its last."""
    cells = [m.cell for each in results for m in each.measurements]
    cells += [cell for each in results for cell in each.unmeasured]
    if any(cell.trace == text for cell in cells):
        return [text]
    name, colon, _ = text.lower().replace("_", "-").partition(":")
    own = [cell for cell in cells if is_array(cell) and task_of(cell) == name.strip()]
    if own and colon:
        tasks = parse_array_tasks(text)
        own = [cell for cell in own if tasks[0].size <= cell.size <= tasks[-1].size]
    return list(dict.fromkeys(cell.trace for cell in own)) or [text]


def _unit(arguments: argparse.Namespace, results: list[Results]) -> Unit:
    if arguments.baseline is None:
        if arguments.unit == "ratio":
            raise InputError("--unit ratio needs --baseline, such as --baseline gmp")
        return Unit(arguments.unit or "cycles")
    if arguments.unit not in (None, "ratio"):
        raise InputError(f"--baseline gives ratios, so it cannot go with --unit {arguments.unit}")
    return Unit.relative(results, arguments.baseline)


def run(arguments: argparse.Namespace) -> int:
    name = arguments.format or registry.by_suffix(arguments.out)
    if name == "pdf" and arguments.out in (None, Path("-")) and sys.stdout.isatty():
        raise InputError("--format pdf needs -o FILE")
    results = [load_and_warn(path) for path in arguments.results]
    unit = _unit(arguments, results)
    fields = [_as_recorded(field, results) for field in arguments.field]
    traces = [trace for text in arguments.trace for trace in _traces_meant(text, results)]
    selection = Selection(fields, traces, arguments.impl, arguments.mode, arguments.constant_time)
    content = registry.render(name, selection.apply(results), arguments.all_variants, unit)
    write_output(content, arguments.out, arguments.results)
    return 0
