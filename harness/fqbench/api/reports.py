"""Reports from results files, for `fqbench report` and `fqbench.report`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fqbench.fields.reader import parse_field
from fqbench.syntax.errors import InputError, suggestion
from fqbench.traces.array_tasks import parse_array_tasks
from fqcore.files import write_whole
from fqcore.records import Results
from fqreport.analysis.selection import Selection
from fqreport.analysis.sizes import is_array, task_of
from fqreport.document.units import UNITS, Unit
from fqreport.formats import registry
from fqreport.formats.excerpts import Excerpts
from fqreport.results import load


def _as_recorded(field: str, results: Sequence[Results]) -> str:
    """Any spelling of a field selects it."""
    cells = [m.cell for each in results for m in each.measurements]
    if any(cell.field == field for cell in cells):
        return field
    key = parse_field(field).canonical
    return key if any(cell.field_key == key for cell in cells) else field


def _traces_meant(text: str, results: Sequence[Results]) -> list[str]:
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


@dataclass(frozen=True)
class ReportSpec:
    """The options of `fqbench report`."""

    fields: Sequence[str] = ()
    traces: Sequence[str] = ()
    impls: Sequence[str] = ()
    modes: Sequence[str] = ()
    constant_time: bool = False
    all_variants: bool = False
    unit: str | None = None
    baseline: str | None = None
    subject: str | None = None
    table: str | None = None
    fragment: bool = False
    figure: str | None = None

    def format_for(self, given: str | None, out: Path | None) -> str:
        if self.figure is not None and (self.table is not None or self.fragment):
            raise InputError("--figure gives a picture, so it cannot go with --table or --fragment")
        if given and given not in registry.FORMATS:
            raise InputError(f"unknown format {given!r}{suggestion(given, list(registry.FORMATS))}")
        if self.fragment and not (given or (out and out.suffix)):
            return "latex"
        name = given or registry.by_suffix(out)
        if self.fragment and name != "latex":
            raise InputError(f"--fragment gives LaTeX, not {name}; write it to a .tex file")
        return name

    def _unit(self, results: Sequence[Results]) -> Unit:
        if self.unit not in (None, *UNITS):
            raise InputError(f"the unit is one of {', '.join(UNITS)}")
        if self.baseline is None:
            if self.unit == "ratio":
                raise InputError("--unit ratio needs --baseline, such as --baseline gmp")
            return Unit(self.unit or "cycles")
        if self.unit not in (None, "ratio"):
            raise InputError(f"--baseline gives ratios, so it cannot go with --unit {self.unit}")
        return Unit.relative(results, self.baseline)

    def _selected(self, results: Sequence[Results]) -> tuple[list[Results], bool, Unit]:
        unit = self._unit(results)
        fields = [_as_recorded(field, results) for field in self.fields]
        traces = [trace for text in self.traces for trace in _traces_meant(text, results)]
        choice = (self.impls, self.modes, self.constant_time, self.subject or "")
        return Selection(fields, traces, *choice).apply(results), self.all_variants, unit

    def names(self, results: Sequence[Results]) -> str:
        """A line for each table and picture."""
        return Excerpts(*self._selected(results)).listing()

    def render(self, results: Sequence[Results], format: str) -> str | bytes:
        selected = self._selected(results)
        if self.figure is not None:
            return Excerpts(*selected).figure(self.figure, format)
        if self.table is not None:
            return Excerpts(*selected).table(self.table, format, self.fragment)
        if self.fragment:
            return Excerpts(*selected).fragments()
        return registry.render(format, *selected)


def save(content: str | bytes, out: Path, inputs: Sequence[Path]) -> None:
    """To a file that is not one of the inputs."""
    if out.exists() and any(out.samefile(path) for path in inputs):
        raise InputError("this is one of the results files; name another output", out)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, content.encode(errors="replace") if isinstance(content, str) else content)


def report(
    *paths: str | Path,
    out: str | Path | None = None,
    format: str | None = None,
    fields: str | Sequence[str] = (),
    traces: str | Sequence[str] = (),
    impls: str | Sequence[str] = (),
    modes: str | Sequence[str] = (),
    constant_time: bool = False,
    all_variants: bool = False,
    unit: str | None = None,
    baseline: str | None = None,
    subject: str | None = None,
    table: str | None = None,
    fragment: bool = False,
    figure: str | None = None,
) -> str | bytes:
    """Like `fqbench report`. Returns the report, as bytes if it is a picture, and writes `out`."""
    if not paths:
        raise InputError("report needs a results file")
    fields, traces, impls, modes = (
        [own] if isinstance(own, str) else own for own in (fields, traces, impls, modes)
    )
    shown = (constant_time, all_variants, unit, baseline, subject, table, fragment, figure)
    spec = ReportSpec(fields, traces, impls, modes, *shown)
    inputs, target = [Path(path) for path in paths], None if out is None else Path(out)
    name = spec.format_for(format, target)
    content = spec.render([load(path) for path in inputs], name)
    if target:
        save(content, target, inputs)
    return content
