"""Typed access to the keys of a TOML table, with errors that name the line."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fqbench.syntax.errors import InputError, suggestion


@dataclass(frozen=True)
class Keys:
    """`lines` are the table's own, and `first_line` is the number of the first of them."""

    values: Mapping[str, Any]
    file: Path
    lines: tuple[str, ...]
    first_line: int = 1

    def __post_init__(self) -> None:
        """`pkg-config` is read as `pkg_config`."""
        values: dict[str, Any] = {}
        for key, value in self.values.items():
            if (plain := key.replace("-", "_")) in values:
                raise self.error(plain, f"{plain} is given twice")
            values[plain] = value
        object.__setattr__(self, "values", values)

    def error(self, key: str, cause: str) -> InputError:
        spelling = re.escape(key).replace("_", "[-_]")
        pattern = re.compile(rf"""^\s*\[*\s*(\w+\.)?["']?{spelling}["']?\s*[=.\]]""")
        offset = next((i for i, line in enumerate(self.lines) if pattern.match(line)), 0)
        return InputError(cause, self.file, self.first_line + offset)

    def allow(self, known: Collection[str], misplaced: Collection[str], advice: str) -> None:
        for key in self.values:
            if key in misplaced and key not in known:
                raise self.error(key, f"{key} {advice}")
            if key not in known:
                raise self.error(key, f"unknown key {key}{suggestion(key, known)}")

    def text(self, key: str, default: str | None = "") -> str:
        """Without a default, the key is required."""
        value = self.values.get(key, default)
        if value is None:
            raise self.error(key, f"{key} is missing")
        if not isinstance(value, str) or "\0" in value:
            raise self.error(key, f"{key} must be text in quotes")
        return value.strip()

    def texts(self, key: str) -> tuple[str, ...]:
        """One text stands for the list of it."""
        value = self.values.get(key, [])
        values = value if isinstance(value, list) else [value]
        if not all(isinstance(each, str) and each.strip() and "\0" not in each for each in values):
            raise self.error(key, f'{key} must be a list of texts in quotes, such as ["a", "b"]')
        return tuple(each.strip() for each in values)

    def choices(self, key: str, known: Collection[str]) -> frozenset[str]:
        for value in self.texts(key):
            if value not in known:
                hint = suggestion(value, known) or f"; there are {', '.join(known)}"
                raise self.error(key, f"{key} cannot have {value}{hint}")
        return frozenset(self.texts(key))

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.values.get(key, default)
        if not isinstance(value, bool):
            raise self.error(key, f"{key} must be true or false, without quotes")
        return value

    def number(self, key: str, default: int, least: int = 0, most: int = 1 << 8192) -> int:
        value = self.values.get(key, default)
        if type(value) is not int or value < least:
            quotes = ", without quotes" if isinstance(value, str) else ""
            raise self.error(key, f"{key} must be a whole number, at least {least}{quotes}")
        if value > most:
            raise self.error(key, f"{key} is too large")
        return value

    def table(self, key: str) -> Mapping[str, Any]:
        value = self.values.get(key, {})
        if not isinstance(value, dict):
            raise self.error(key, f"{key} must be a table, such as {{ name = value }}")
        return value

    def tables(self, dotted: str) -> list["Keys"]:
        """Each [[dotted]] below this table, with its own lines."""
        key = dotted.rpartition(".")[2]
        tables = self.values.get(key, [])
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            raise self.error(key, f"each {key} starts with [[{dotted}]], in double brackets")
        heading = re.compile(rf"\s*\[\[\s*{re.escape(dotted)}\s*]]")
        starts = [i for i, line in enumerate(self.lines) if heading.match(line)]
        if len(starts) != len(tables):
            return [Keys(table, self.file, self.lines, self.first_line) for table in tables]
        spans = zip(tables, starts, [*starts[1:], len(self.lines)], strict=False)
        return [Keys(t, self.file, self.lines[a:b], self.first_line + a) for t, a, b in spans]

    def paths(self, key: str) -> tuple[Path, ...]:
        """Files or folders that exist, named from the TOML file's folder."""
        found = []
        for name in self.texts(key):
            path = self.file.parent / Path(name).expanduser()
            if not path.exists():
                near = suggestion(name, (each.name for each in self.file.parent.iterdir()))
                raise self.error(key, f"there is no {name} in {self.file.parent}{near}")
            found.append(path.resolve())
        return tuple(found)

    def path(self, key: str) -> Path | None:
        return self.paths(key)[0] if self.text(key) else None
