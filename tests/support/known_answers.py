"""The tables of datasets/vectors, as operands and expected outputs."""

import csv
import tomllib
from dataclasses import dataclass

from fqbench.fields.model import Field
from fqbench.fields.reader import parse_field
from fqbench.system.locations import data_folder
from fqbench.traces.model import Trace
from fqbench.traces.operands import Operands, make_operands, read_operands
from fqbench.traces.reader import load_trace

FOLDER = data_folder("datasets") / "vectors"
# Traces that compute the same function as another one, and so share its table.
TWINS = {"curve25519-prac": "curve25519", "surf127eps-squares": "surf127eps"}
NAMES = sorted([*(path.stem for path in FOLDER.glob("*.csv")), *TWINS])


@dataclass(frozen=True)
class Answers:
    trace: Trace
    field: Field
    rows: list[Operands]
    outputs: list[tuple[int, ...]]


def _number(cell):
    is_bytes = cell.startswith("bytes:")
    return int.from_bytes(bytes.fromhex(cell[6:]), "little") if is_bytes else int(cell, 0)


def answers(name):
    """A trace for several fields has a table NAME.FIELD for each."""
    path, (own, _, spelling) = FOLDER / f"{TWINS.get(name, name)}.csv", name.partition(".")
    trace = load_trace(own)
    field = parse_field(spelling or trace.field)
    table = csv.DictReader(line for line in path.read_text().splitlines() if line[0] != "#")
    outputs = [tuple(_number(row[each]) for each in trace.outputs) for row in table]
    return Answers(trace, field, read_operands(path, trace, field), outputs)


def hard_cases():
    for case in tomllib.loads((FOLDER / "hard-cases.toml").read_text())["case"]:
        trace, field = load_trace(case["trace"]), parse_field(case["field"])
        row = make_operands(trace, field, {x: int(case[x], 0) for x in "xy" if x in case})
        yield Answers(trace, field, [row], [(int(case["z"], 0),)])


def points_of_known_order():
    for entry in tomllib.loads((FOLDER / "orders.toml").read_text())["point"]:
        lists = (tuple(int(x, 0) for x in entry[key]) for key in ("point", "factors", "neutral"))
        yield (entry["trace"], *lists)
