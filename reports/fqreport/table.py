"""Results as a pandas DataFrame, one row per cell, and as CSV. See docs/reports.md."""

import math
from collections.abc import Sequence
from functools import cache, partial

import pandas as pd
from pandas.api.types import is_float_dtype, is_string_dtype

from fqreport.schema import Header, LibraryInfo, Measurement, Results

COUNTS = {
    "I": "inversions", "M": "multiplications", "S": "squarings", "C": "constant_products",
    "A": "additions",
}  # fmt: skip
EXTRAS = ("counter_cycles", "body_cycles", "code_bytes", "stack_bytes")
FIGURES = ("cycles", "cycles_lo", "cycles_hi", "ticks", "ns")
# New columns go at the end: scripts read these by position too.
COLUMNS = (
    "field", "trace", "mode", "impl", "status", *FIGURES, "constant_time",
    "build", "target", "timer", "lanes", "form", "category", "field_kind", "bits", "degree",
    *COUNTS.values(), "processes", "samples", *EXTRAS,
    "run", "machine", "started", "commit", "library_version", "handicaps",
    "notes", "message", "reproduce", "field_key", "trace_key",
)  # fmt: skip


def _own_columns(measurement: Measurement) -> dict[str, object]:
    cell, figure = measurement.cell, measurement.figure
    row = {
        **vars(cell),
        **{name: cell.counts.get(letter, 0) for letter, name in COUNTS.items()},
        "status": measurement.status,
        "notes": "; ".join(cell.notes),
        "message": measurement.message,
        "reproduce": measurement.reproduce or cell.repeat,
        "processes": len(figure.processes) if figure else 0,
        "samples": figure.samples if figure else 0,
    }
    if figure:
        row |= {name: getattr(figure, name) for name in FIGURES}
        row |= {name: figure.extras.get(name) for name in EXTRAS}
    return row


def library_of(header: Header, adapter: str, build: str) -> LibraryInfo | None:
    """A cell's build is its library's label, its compiler's, or both with a comma between."""
    own = {library.build: library for library in header.libraries if library.adapter == adapter}
    return own.get(build) or own.get(build.partition(",")[0]) or own.get("")


def frame(results: Sequence[Results]) -> pd.DataFrame:
    """One row per measurement, in the order of the files. `run` numbers the files from 1."""
    rows = []
    for run, each in enumerate(results, start=1):
        header = each.header
        find = cache(partial(library_of, header))
        for measurement in each.measurements:
            library = find(measurement.cell.adapter, measurement.cell.build)
            rows.append(
                _own_columns(measurement)
                | {
                    "run": run,
                    "machine": header.machine.cpu,
                    "started": header.started,
                    "commit": header.commit,
                    "library_version": library.version if library else "",
                    "handicaps": "; ".join(library.handicaps) if library else "",
                }
            )
    table = pd.DataFrame(rows, columns=list(COLUMNS))
    return table.astype(dict.fromkeys((*FIGURES, *EXTRAS, *COUNTS.values()), float))


def _as_text(value: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return "'" + value if value.lstrip().startswith(("=", "+", "-", "@")) else value


def _as_number(value: float) -> str:
    if math.isnan(value):
        return ""
    return f"{value:.0f}" if value >= 1e5 else f"{value:.6g}"


def to_csv(results: Sequence[Results], ratios: Sequence[float | None] | None = None) -> str:
    """The frame as CSV. `ratios`, one per row, become a last column, `ratio`."""
    table = frame(results)
    if ratios is not None:
        table["ratio"] = [math.nan if each is None else each for each in ratios]
    for name in table.columns:
        if is_float_dtype(table[name]):
            table[name] = table[name].map(_as_number)
        elif is_string_dtype(table[name]):
            table[name] = table[name].map(_as_text)
    table["constant_time"] = table["constant_time"].map({True: "true", False: "false"})
    return table.to_csv(index=False, lineterminator="\n")
