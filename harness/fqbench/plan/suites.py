"""Suites: TOML files that say which fields, traces, modes and implementations to run."""

import dataclasses
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from fqbench.fields.model import Field
from fqbench.fields.reader import parse_fields
from fqbench.syntax import limits
from fqbench.syntax.errors import InputError, suggestion
from fqbench.syntax.expressions import located
from fqbench.syntax.text import excerpt, is_file, read_text
from fqbench.syntax.toml_files import parse_toml
from fqbench.system.locations import data_folder
from fqbench.traces.model import Trace
from fqbench.traces.reader import load_traces, telling_names

Mode: TypeAlias = Literal["latency", "throughput"]
MODES: tuple[Mode, ...] = ("latency", "throughput")
_GROUP_KEYS = ("fields", "traces", "modes", "impls", "without", "target")
_SUITE_KEYS = ("title", "include", "group", *_GROUP_KEYS)


@dataclass(frozen=True)
class Group:
    """Every trace in every field and mode."""

    fields: tuple[Field, ...]  # If empty, each trace's own.
    traces: tuple[Trace, ...]
    modes: tuple[Mode, ...] = ("latency",)
    impls: tuple[str, ...] = ()  # If empty, the default variants of every adapter not opt-in.
    target: str = "host"
    without: tuple[str, ...] = ()  # Adapters or variants that are left out.


@dataclass(frozen=True)
class Suite:
    name: str
    title: str
    groups: tuple[Group, ...]


def _shipped_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted((data_folder("datasets") / "suites").glob("*.toml"))}


def shipped_suites() -> list[str]:
    return list(_shipped_files())


def load_suite(name_or_path: str | Path, left_out: list[InputError] | None = None) -> Suite:
    """A shipped suite or a file. No two groups with the same `impls` share a cell.

    `left_out` takes the bad files of its folders, as in `load_traces`.
    """
    file = _SuiteFile(_find(name_or_path, Path()), left_out)
    groups = list(file.groups((), set()))
    names = telling_names(trace for group in groups for trace in group.traces)

    def renamed(trace: Trace) -> Trace:
        name = names[trace.source, trace.name]
        return trace if name == trace.name else dataclasses.replace(trace, name=name)

    told = (dataclasses.replace(each, traces=tuple(map(renamed, each.traces))) for each in groups)
    return Suite(file.path.stem, file.title(), tuple(_without_repeats(told)))


def _find(name_or_path: str | Path, folder: Path) -> Path:
    shipped, text = _shipped_files(), str(name_or_path)
    if isinstance(name_or_path, str) and text.strip().lower() in shipped:
        return shipped[text.strip().lower()]
    if is_file(folder / text):
        return folder / text
    hint = suggestion(text, shipped) or f"; the shipped ones are {', '.join(shipped)}"
    raise InputError(f"no suite or file is called '{excerpt(text, 200)}'{hint}")


class _SuiteFile:
    def __init__(self, path: Path, left_out: list[InputError] | None) -> None:
        self.path, self._text, self._left_out = path, read_text(path), left_out
        self._table = parse_toml(self._text, path)
        self._check_keys(self._table, _SUITE_KEYS)

    def _line(self, text: str) -> int | None:
        """Where a key or value first stands. TOML readers keep no positions."""
        pattern = re.compile(rf"(?<![^\s\"'\[,={{]){re.escape(text)}(?![^\s\"'\],=])")
        for number, line in enumerate(self._text.split("\n"), 1):
            if text in line and not line.lstrip().startswith("#") and pattern.search(line):
                return number
        return None

    def _error(self, cause: str, near: str) -> InputError:
        return InputError(cause, self.path, self._line(near))

    def _check_keys(self, table: Mapping[str, object], known: Sequence[str]) -> None:
        for key in table:
            if key not in known:
                hint = suggestion(key, known) or f"; the keys here are {', '.join(known)}"
                raise self._error(f"unknown key '{excerpt(key)}'{hint}", key)

    def _strings(self, table: Mapping[str, object], key: str) -> list[str]:
        """A list of strings. One alone needs no brackets, and a prime needs no quotes."""
        value = table.get(key, [])
        items = value if isinstance(value, list) else [value]
        if key == "fields":
            items = [(hex(n) if n >> 64 else str(n)) if type(n) is int else n for n in items]
        if not all(isinstance(item, str) for item in items):
            raise self._error(f'{key} must be a list of strings, such as ["a", "b"]', key)
        return list(dict.fromkeys(items))

    def _string(self, table: Mapping[str, object], key: str, default: str) -> str:
        if not isinstance(value := table.get(key, default), str):
            raise self._error(f"{key} must be a string", key)
        return value

    def title(self) -> str:
        return excerpt(self._string(self._table, "title", self.path.stem), 200)

    def groups(self, including: tuple[Path, ...], done: set[Path]) -> Iterator[Group]:
        """Those of the included suites, then its own. Top-level keys are the groups' defaults."""
        including = (*including, self.path.resolve())
        done.add(including[-1])
        includes = self._strings(self._table, "include")
        for name in includes:
            with located(self.path, self._line(name)):
                path = _find(name, self.path.parent)
                if path.resolve() in including:
                    raise InputError(f"the suite {excerpt(name)} includes itself")
                if len(including) > limits.NESTING:
                    raise InputError(f"includes are nested more than {limits.NESTING} deep")
            if path.resolve() not in done:
                yield from _SuiteFile(path, self._left_out).groups(including, done)
        defaults = {key: self._table[key] for key in _GROUP_KEYS if key in self._table}
        tables = self._table.get("group") or ([{}] if defaults or not includes else [])
        for table in tables if isinstance(tables, list) else [tables]:
            if not isinstance(table, dict):
                raise self._error("write each group under a line [[group]]", "group")
            self._check_keys(table, _GROUP_KEYS)
            yield self._group(defaults | table)

    def _group(self, table: Mapping[str, object]) -> Group:
        fields: list[Field] = []
        for text in self._strings(table, "fields"):
            fields += parse_fields(text, self.path, self._line(text))
        traces: list[Trace] = []
        for text in self._strings(table, "traces"):
            with located(self.path, self._line(text)):
                traces += load_traces(text, self.path.parent, self._left_out)
        if not traces:
            raise self._error('a group needs traces, such as traces = ["mul"]', "traces")
        if not fields and (homeless := [trace for trace in traces if not trace.own_fields]):
            cause = f"{homeless[0].name} names no field of its own, so its group needs fields"
            raise self._error(cause, homeless[0].source)
        modes = self._strings(table, "modes") or ["latency"]
        for mode in modes:
            if mode.lower() not in MODES:
                raise self._error(f"the mode '{excerpt(mode)}' is not latency or throughput", mode)
        return Group(
            tuple(dict.fromkeys(fields)),
            tuple(traces),
            tuple(mode for mode in MODES if mode in map(str.lower, modes)),
            tuple(self._strings(table, "impls")),
            self._string(table, "target", "host"),
            tuple(self._strings(table, "without")),
        )


def _without_repeats(groups: Iterator[Group]) -> Iterator[Group]:
    """Each group less what an earlier one ran, split where the rest is no longer a full grid."""
    seen: set[tuple[object, ...]] = set()
    for group in groups:
        parts: dict[tuple[tuple[int, ...], tuple[Mode, ...]], list[Field]] = {}
        for field in group.fields or (None,):
            by_modes: dict[tuple[Mode, ...], list[int]] = {}
            for number, trace in enumerate(group.traces):
                who = (group.target, group.impls, group.without)
                key = (who, field or trace.field, trace.name, trace.digest)
                if modes := tuple(mode for mode in group.modes if (*key, mode) not in seen):
                    seen.update((*key, mode) for mode in modes)
                    by_modes.setdefault(modes, []).append(number)
            for modes, numbers in by_modes.items():
                parts.setdefault((tuple(numbers), modes), []).extend([field] if field else [])
        for (kept, modes), fields in parts.items():
            traces = tuple(group.traces[number] for number in kept)
            yield dataclasses.replace(group, fields=tuple(fields), traces=traces, modes=modes)
