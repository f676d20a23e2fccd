"""Other people's figures from datasets/published. See docs/reference/reports.md."""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from fqbench.fields.reader import parse_field
from fqbench.system.locations import data_folder
from fqcore.records import Cell, Published

# The bare integer product is no trace of its own: it is counted inside `mul`.
_MEASURED_BY = {"product": "mul"}


def shipped_figures() -> Iterator[Published]:
    for path in sorted((data_folder("datasets") / "published").glob("*.toml")):
        file = tomllib.loads(path.read_text(encoding="utf-8"))
        for table in file["table"]:
            for trace, figures in table["figures"].items():
                for field, value in figures.items():
                    yield Published(
                        table.get("source", file["source"]),
                        table["machine"],
                        table["library"],
                        field,
                        trace,
                        float(value),
                        table["unit"],
                        table.get("target", "host"),
                    )


@cache
def _field_key(spelling: str) -> str:
    return parse_field(spelling).canonical


def published_figures(cells: Iterable[Cell]) -> tuple[Published, ...]:
    """Those on a target, field and trace of these cells, with the field spelt as the cells do."""
    spellings: dict[tuple[str, str], dict[str, str]] = {}
    for cell in cells:
        if cell.category != "formula":  # A user's file may bear the name of one of our traces.
            spellings.setdefault((cell.target, cell.trace), {})[cell.field_key] = cell.field
    found = []
    for figure in shipped_figures():
        fields = spellings.get((figure.target, _MEASURED_BY.get(figure.trace, figure.trace)))
        if fields and (field := fields.get(_field_key(figure.field))):
            found.append(replace(figure, field=field))
    return tuple(found)
