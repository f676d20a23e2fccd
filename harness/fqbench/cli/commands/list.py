"""`fqbench list`: the implementations, fields, traces or suites that there are."""

import argparse
import sys
from collections.abc import Iterator, Sequence

from fqbench.adapters.manifest import Manifest
from fqbench.adapters.roster import Roster
from fqbench.cli.options import add_roster_options, roster_from
from fqbench.fields.model import Field, PrimeField
from fqbench.fields.reader import curve_fields, field_definitions, parse_field
from fqbench.oracle import misfit
from fqbench.plan.suites import load_suite, shipped_suites
from fqbench.syntax.errors import InputError
from fqbench.system.cpu import host_machine
from fqbench.traces.array_tasks import ArrayTask, array_task
from fqbench.traces.counts import count_operations, format_counts
from fqbench.traces.operands import operand_names
from fqbench.traces.reader import choose_traces, shipped_traces
from fqcore.tasks import TASKS

_SAMPLE_FIELDS = (
    "2^255-19", "p256", "goldilocks", "babybear", "bn254-base", "GF(2^251)", "GF((2^20-3)^4)",
    "bn254-fp2", "qm31", "bn254-fp6", "bn254-fp12",
)  # fmt: skip
_Rows = Iterator[Sequence[str]]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", choices=("impls", "fields", "traces", "suites"))
    parser.add_argument(
        "--field",
        action="append",
        default=[],
        metavar="FIELD",
        help="describe this field, or list only the implementations or traces that run in it",
    )
    parser.add_argument(
        "--trace",
        action="append",
        default=[],
        metavar="TRACE",
        help="with `traces`: describe this trace, file or folder",
    )
    add_roster_options(parser)
    parser.epilog = """examples:
  fqbench list impls --field p256
  fqbench list fields --field 'GF(2^163)'
  fqbench list traces --trace my-formula.op3"""


def run(arguments: argparse.Namespace) -> int:
    fields = [parse_field(text) for text in arguments.field]
    left_out: list[InputError] = []
    if arguments.what == "impls":
        roster = roster_from(arguments)
        _print(_impls(roster, fields, arguments.impl))
        for message in roster.messages:
            print(f"fqbench: {message}", file=sys.stderr)
    elif arguments.what == "fields":
        _print(_fields(fields))
    elif arguments.what == "traces":
        _print(_traces(arguments.trace, fields, left_out))
    else:
        _print(_suites())
    return 2 if left_out else 0


def _print(rows: _Rows) -> None:
    table = list(rows)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _library(roster: Roster, manifest: Manifest) -> str:
    if manifest.opt_in and not any(each.adapter == manifest.name for each in roster.libraries):
        return f"{manifest.title} (on request)"  # Finding it could mean building it.
    versions = [each.version for each in roster.installed(manifest.name)]
    return f"{manifest.title} {', '.join(versions) if versions else '(missing)'}".strip()


def _impls(roster: Roster, fields: Sequence[Field], named: Sequence[str]) -> _Rows:
    """A generator's variants depend on the field, so without one it is asked about a sample."""
    yield "implementation", "library", "fields", "description"
    machine = host_machine()
    chosen = {impl.partition("/")[0].lower() for text in named for impl in text.split(",")}
    for manifest in roster.manifests:
        if chosen and manifest.name not in chosen:
            continue
        library = _library(roster, manifest)
        found: dict[str, tuple[set[str], str]] = {}
        for entry in manifest.entries:
            if not fields or any(entry.refusal(manifest.seen(x), machine) is None for x in fields):
                kinds, _ = found.setdefault(entry.template.name, (set(), entry.template.summary))
                kinds.update(entry.kinds or (each.name for each in entry.fields))
                kinds.update(["tower"] if manifest.flat_towers and entry.kinds - {"prime"} else [])
        if manifest.hook and not library.endswith("(on request)"):
            for field in fields or map(parse_field, _SAMPLE_FIELDS):
                for each in roster.contestants(field, machine, [manifest.name]):
                    if each.library.adapter == manifest.name:
                        kinds, _ = found.setdefault(
                            each.variant.name, (set(), each.variant.summary)
                        )
                        kinds.add(field.kind)
        elif manifest.hook and not found:
            yield manifest.name, library, "", manifest.summary
        for name, (kinds, summary) in found.items():
            yield f"{manifest.name}/{name}", library, ", ".join(sorted(kinds)), summary


def _fields(fields: Sequence[Field]) -> _Rows:
    yield "field", "kind", "bits", "about", "definition"
    definitions = field_definitions()
    for field in fields or map(parse_field, definitions):
        entry = definitions.get(field.name, {})
        spelt = hex(field.p) if isinstance(field, PrimeField) else field.canonical
        about = entry.get("about", "") + (f"; also {entry['alias']}" if "alias" in entry else "")
        about = about or ("base field of the curve" if field.name in curve_fields() else "")
        yield field.name, field.kind, str(field.bits), about, entry.get("field", spelt)
    if not fields:
        yield "CURVE", "", "", "SEC 2, X9.62, NIST, RFC 7748, Brainpool", "its base field"
        yield "GF(2^N)", "binary", "N", "any degree", "the lowest-weight polynomial"
        yield "GF((P)^M)", "extension", "", "any prime and degree", "t^M-w with the least w"
        yield "F[u]/(...)", "tower", "", "any polynomial over an extension or a tower F", ""


def _abridged(names: Sequence[str]) -> str:
    return " ".join(names if len(names) <= 8 else (*names[:2], "...", names[-1]))


def _traces(named: Sequence[str], fields: Sequence[Field], left_out: list[InputError]) -> _Rows:
    yield "trace", "category", "inputs", "outputs", "count", "description"
    traces = choose_traces(named or shipped_traces(), left_out)
    order = ("operation", "workload", "mix", "formula")
    spell = " ".join if named else _abridged
    for trace in (
        traces if named else sorted(traces, key=lambda t: (order.index(t.category), t.name))
    ):
        if fields and all(misfit(trace, field) for field in fields):
            continue
        if isinstance(trace, ArrayTask):
            columns = (" ".join(trace.spans(letters)) for letters in ("abs", "c"))
            yield trace.name, trace.category, *columns, "", trace.title
        else:
            yield (
                trace.name,
                trace.category,
                spell(operand_names(trace)),
                spell(trace.outputs),
                format_counts(count_operations(trace)),
                trace.title or ("inputs and outputs inferred" if trace.inferred else ""),
            )
    if not named:
        yield "mix-M:A", "mix", "x y", "z", "", "M products and A additions, for any M and A"
        for kind in TASKS.values():
            if not fields or any(not misfit(array_task(kind.name, 2), field) for field in fields):
                inputs = " ".join(x if x == "s" else f"{x}[i]" for x in kind.operands)
                yield f"{kind.name}:N", "array", inputs, "c[i]", "", kind.title


def _suites() -> _Rows:
    yield "suite", "description"
    for name in shipped_suites():
        yield name, load_suite(name).title
