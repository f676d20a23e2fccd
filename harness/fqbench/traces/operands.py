"""Tables of operands: a header that names the inputs, then one row for each run."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from fqbench.fields.binary_polynomials import remainder
from fqbench.fields.model import BinaryField, Field
from fqbench.syntax.cells import CellReader
from fqbench.syntax.errors import InputError, suggestion
from fqbench.syntax.expressions import located
from fqbench.syntax.tables import read_table
from fqbench.syntax.text import excerpt
from fqbench.traces.array_tasks import ArrayTask
from fqbench.traces.model import Input, Scalar, Trace


@dataclass(frozen=True)
class Operands:
    """One run's values, in the orders of trace.inputs and trace.scalars.

    Elements are canonical. Scalars are not yet clamped.
    """

    elements: tuple[int, ...]
    scalars: tuple[int, ...] = ()


def operand_names(trace: Trace) -> list[str]:
    """The columns that a table for this trace needs."""
    return [each.name for each in trace.scalars] + [
        each.name for each in trace.inputs if not each.feed_only
    ]


def make_operands(trace: Trace, field: Field, values: dict[str, int]) -> Operands:
    """Checks a user's integers, given by name. An input that only the feed reads defaults to 1."""
    for name in operand_names(trace):
        if name not in values:
            raise InputError(f"no value for {name}; {trace.name} reads {_listed(trace)}")
    return Operands(
        tuple(_element(each, values.get(each.name, 1), field) for each in trace.inputs),
        tuple(_scalar(each, values[each.name]) for each in trace.scalars),
    )


def _listed(trace: Trace) -> str:
    return excerpt(", ".join(operand_names(trace)), 200)


def _element(declared: Input, value: int, field: Field) -> int:
    p = field.characteristic
    if declared.keep_bits is not None and value >= 0:
        value &= (1 << declared.keep_bits) - 1
        if isinstance(field, BinaryField):
            value = remainder(value, field.polynomial)
        value %= field.order
    if abs(value) >= (p if declared.base else field.order):
        where = f"the prime field of {field.name}" if declared.base else field.name
        raise InputError(
            f"{declared.name} = {excerpt(hex(value))} is too large for {where}; reduce it first"
        )
    if value >= 0:
        return value
    rest, negated, weight = -value, 0, 1
    while rest:
        rest, coefficient = divmod(rest, p)
        negated, weight = negated + -coefficient % p * weight, weight * p
    return negated


def _scalar(declared: Scalar, value: int) -> int:
    if value < 0 or value >> declared.bits:
        raise InputError(f"the scalar {declared.name} must be from 0 to 2^{declared.bits}-1")
    return value


def read_operands(path: str | Path, trace: Trace, field: Field) -> list[Operands]:
    """The rows of a CSV file. Columns that the trace does not read are left alone."""
    wanted = operand_names(trace)
    table = read_table(Path(path), wanted)
    if not table:
        raise InputError(f"the table is empty; its first line names {_listed(trace)}", path)
    (line, header), *records = table
    with located(path, line):
        columns = _columns(header, trace)
    reader, rows = CellReader(path, {"p": Fraction(field.characteristic)}), []
    for line, cells in records:
        with located(path, line):
            if len(cells) > len(header):
                raise InputError(f"{len(cells)} values, but the header has {len(header)} columns")
            cells += [""] * (len(header) - len(cells))
            values = {name: reader.number(name, cells[i], line) for name, i in columns.items()}
            rows.append(make_operands(trace, field, values))
    if not rows:
        raise InputError("the table has a header but no rows", path, line)
    reader.finish()
    return rows


def _columns(header: Sequence[str], trace: Trace) -> dict[str, int]:
    if isinstance(trace, ArrayTask):
        trace.refuse_longer({cell.lower() for cell in header})
    wanted = operand_names(trace)
    known = {each.name for each in trace.inputs}.union(wanted)
    # X stands for x, unless the trace or the table has both.
    spellings = Counter(name.lower() for name in known)
    unused = {name.lower(): name for name in known - set(header) if spellings[name.lower()] == 1}
    header = [cell if cell in known else unused.get(cell.lower(), cell) for cell in header]
    positions: dict[str, list[int]] = {}
    for position, cell in enumerate(header):
        positions.setdefault(cell, []).append(position)
    for name in wanted:
        if name not in positions:
            spare = suggestion(name, set(header[:100]) - set(wanted))
            hint = spare.replace("did you mean ", "is it the column ")
            raise InputError(
                f"the header has no column {name}{excerpt(hint).rstrip('?')}"
                f"{'? The' if hint else '; the'} trace {trace.name} reads {_listed(trace)}"
            )
    for name in known.intersection(positions):
        if len(positions[name]) > 1:
            raise InputError(f"the header has the column {name} twice")
    return {name: places[0] for name, places in positions.items() if name in known}


def write_operands(trace: Trace, rows: Sequence[Operands]) -> str:
    """The CSV text that read_operands turns back into these rows."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([each.name for each in trace.scalars] + [each.name for each in trace.inputs])
    for row in rows:
        writer.writerow(hex(value) for value in (*row.scalars, *row.elements))
    return text.getvalue()
