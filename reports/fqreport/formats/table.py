"""Results as a pandas DataFrame, one row per cell, and as CSV. See docs/reference/reports.md."""

import csv
import io
from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from fqcore.records import MachineInfo, Measurement, Results
from fqreport.analysis.conclusions import own_handicaps
from fqreport.analysis.standings import library_of, machine_name
from fqreport.document import remarks

if TYPE_CHECKING:
    import pandas as pd

COUNTS = {
    "I": "inversions", "M": "multiplications", "S": "squarings", "C": "constant_products",
    "A": "additions",
}  # fmt: skip
EXTRAS = ("counter_cycles", "body_cycles", "code_bytes", "stack_bytes")
FIGURES = ("cycles", "cycles_lo", "cycles_hi", "ticks", "ns")
_REALS = (*FIGURES, *EXTRAS, *COUNTS.values())
# Scripts read columns by position too, so new ones go at the very end, after any `ratio`.
_BEFORE_RATIO = (
    "field", "trace", "mode", "impl", "status", *FIGURES, "constant_time",
    "build", "target", "timer", "lanes", "form", "category", "field_kind", "bits", "degree",
    *COUNTS.values(), "processes", "samples", *EXTRAS,
    "run", "machine", "started", "commit", "library_version", "handicaps",
    "notes", "message", "reproduce", "field_key", "trace_key",
)  # fmt: skip
_AFTER_RATIO = ("size",)
COLUMNS = (*_BEFORE_RATIO, *_AFTER_RATIO)


def _own_columns(measurement: Measurement, machine: MachineInfo) -> dict[str, object]:
    cell, figure = measurement.cell, measurement.figure
    row = {
        **vars(cell),
        **{name: cell.counts.get(letter, 0) for letter, name in COUNTS.items()},
        "status": measurement.status,
        "notes": "; ".join((*remarks.routine(cell), *cell.notes, *remarks.room(cell, machine))),
        "size": cell.size or None,
        "message": measurement.message,
        "reproduce": measurement.reproduce or cell.repeat,
        "processes": len(figure.processes) if figure else 0,
        "samples": figure.samples if figure else 0,
    }
    if figure:
        row |= {name: getattr(figure, name) for name in FIGURES}
        row |= {name: figure.extras.get(name) for name in EXTRAS}
    return row


def _rows(results: Sequence[Results]) -> list[dict[str, object]]:
    rows = []
    for run, each in enumerate(results, start=1):
        header = each.header
        find = cache(partial(library_of, header))
        for measurement in each.measurements:
            cell = measurement.cell
            library = find(cell.adapter, cell.build)
            handicaps = [*(library.handicaps if library else ()), *own_handicaps(cell)]
            rows.append(
                _own_columns(measurement, header.machine)
                | {
                    "run": run,
                    "machine": machine_name(header.machine),
                    "started": header.started,
                    "commit": header.commit,
                    "library_version": library.version if library else "",
                    "handicaps": "; ".join(handicaps),
                }
            )
    return rows


def frame(results: Sequence[Results]) -> "pd.DataFrame":
    """One row per measurement, in the order of the files. `run` numbers the files from 1."""
    import pandas as pd  # It is slow to import, and no command needs it.

    table = pd.DataFrame(_rows(results), columns=list(COLUMNS))
    return table.astype(dict.fromkeys(_REALS, float) | {"size": "Int64"})


def in_csv(column: str, value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        # A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
        return "'" + value if value.lstrip().startswith(("=", "+", "-", "@")) else value
    if isinstance(value, int | float) and column in (*_REALS, "ratio"):
        return f"{value:.0f}" if value >= 1e5 else f"{value:.6g}"
    return value


def to_csv(results: Sequence[Results], ratios: Sequence[float | None] | None = None) -> str:
    """The frame as CSV. `ratios`, one per row, become the column `ratio`."""
    rows, columns = _rows(results), list(COLUMNS)
    if ratios is not None:
        rows = [row | {"ratio": each} for row, each in zip(rows, ratios, strict=True)]
        columns.insert(len(_BEFORE_RATIO), "ratio")
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([in_csv(name, row.get(name)) for name in columns] for row in rows)
    return output.getvalue()
