"""bench, eval and load for Python callers. docs/reference/python.md describes them."""

import numbers
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias, TypeVar

import numpy as np
import pandas as pd

from fqbench.api.answers import checked_answers
from fqbench.arrays.memory import require_memory
from fqbench.fields.model import Field
from fqbench.fields.reader import parse_field
from fqbench.oracle import misfit
from fqbench.plan.lineup import line_up
from fqbench.plan.spec import TIMERS, BuildOptions, RunSpec, split_impls
from fqbench.plan.suites import MODES
from fqbench.run import benchmark
from fqbench.syntax.errors import InputError
from fqbench.syntax.expressions import located
from fqbench.system.locations import cache_folder
from fqbench.traces.array_tasks import ArrayTask
from fqbench.traces.model import Trace
from fqbench.traces.operands import Operands, make_operands, operand_names, read_operands
from fqbench.traces.reader import load_trace
from fqbench.traces.recorder import Recording
from fqreport import results
from fqreport.formats import table

TraceLike: TypeAlias = str | Path | Recording
_Row: TypeAlias = Mapping[str, int | Sequence[int]]
_Item = TypeVar("_Item")


def _several(value: _Item | Sequence[_Item]) -> list[_Item]:
    """One value stands for a list of one."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(value)
    return [value]


def _file_of(trace: TraceLike) -> str | Path:
    """A recording is kept in the cache, so that the commands in a report can find it again."""
    if not isinstance(trace, Recording):
        return trace
    folder = cache_folder() / "recordings" / trace.trace.digest
    folder.mkdir(parents=True, exist_ok=True)
    return trace.save(folder / f"{trace.name}.trace")


def _spelling(field: str | int) -> str:
    return field if isinstance(field, str) else hex(field) if field >> 64 else str(field)


def bench(
    suite: str | Path | None = None,
    *,
    fields: str | int | Sequence[str | int] = (),
    traces: TraceLike | Sequence[TraceLike] = (),
    impls: str | Sequence[str] = (),
    modes: str | Sequence[str] = (),
    adapters: str | Path | Sequence[str | Path] = (),
    timer: str = "tsc",
    seed: int = 0,
    budget: float | None = None,
    out: str | Path | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Like `fqbench bench`: a row for each cell. A failure is a `status`, not an exception."""
    named: list[str] = _several(impls)
    chosen_modes: list[str] = _several(modes)
    folders: list[str | Path] = _several(adapters)
    spellings: list[str | int] = _several(fields)
    sources: list[TraceLike] = _several(traces)
    if not set(chosen_modes) <= set(MODES):
        raise InputError(f"a mode is {' or '.join(MODES)}")
    if timer not in TIMERS:
        raise InputError(f"the timer is one of {', '.join(TIMERS)}")
    spec = RunSpec(
        suite or "",
        fields=tuple(map(_spelling, spellings)),
        traces=tuple(map(_file_of, sources)),
        modes=tuple(chosen_modes),
        impls=split_impls(named),
        builds=BuildOptions(adapters=tuple(map(str, folders))),
        timer=timer,
        seed=seed,
        budget=budget,
    )
    with tempfile.TemporaryDirectory(prefix="fqbench-") as scratch:
        destination = benchmark.Destination(Path(out or Path(scratch, "results.jsonl")))
        return table.frame([benchmark.bench(line_up(spec), destination, progress)])


def eval(
    trace: TraceLike,
    inputs: str | Path | pd.DataFrame | _Row | Iterable[_Row],
    *,
    field: str | int | None = None,
    impls: str | Sequence[str] = (),
    adapters: str | Path | Sequence[str | Path] = (),
) -> pd.DataFrame:
    """Like `fqbench eval`: the columns impl, row (from 1), then each output as a Python integer.

    Raises ImplementationError if an implementation fails or differs from the oracle.
    """
    loaded = load_trace(_file_of(trace))
    if (spelling := loaded.field if field is None else _spelling(field)) is None:
        raise InputError(f"{loaded.name} is written for no one field; name one with field=")
    chosen = parse_field(spelling)
    if isinstance(loaded, ArrayTask):
        if reason := misfit(loaded, chosen):
            raise InputError(f"{loaded.name} on {chosen.name}: {reason}")
        require_memory([(loaded, chosen)])
        loaded = loaded.with_columns(inputs if isinstance(inputs, str | Path) else None)
    rows = _rows(inputs, loaded, chosen)
    answers = checked_answers(loaded, chosen, rows, _several(impls), _several(adapters))
    records = [
        (impl, number, *values)
        for impl, outputs in answers.items()
        for number, values in enumerate(outputs, 1)
    ]
    return pd.DataFrame(records, columns=["impl", "row", *loaded.outputs], dtype=object)


def _rows(
    inputs: str | Path | pd.DataFrame | _Row | Iterable[_Row],
    trace: Trace,
    field: Field,
) -> list[Operands]:
    if isinstance(inputs, str | Path):
        return read_operands(inputs, trace, field)
    if isinstance(inputs, pd.DataFrame):
        records = [
            dict(zip(inputs.columns, row, strict=True)) for row in inputs.astype(object).values
        ]
    else:
        records = [dict(each) for each in ([inputs] if isinstance(inputs, Mapping) else inputs)]
    if not records:
        raise InputError("the inputs have no rows")
    rows = []
    for number, record in enumerate(records, 1):
        with located(None, None, f"row {number}: "):
            if isinstance(trace, ArrayTask):
                record = _spread(record, trace)
            given = {name: record[name] for name in operand_names(trace) if name in record}
            for name, value in given.items():
                if not isinstance(value, numbers.Integral):  # A float has lost its low bits.
                    raise InputError(f"{name} must be an integer, not {type(value).__name__}")
            rows.append(make_operands(trace, field, {k: int(v) for k, v in given.items()}))
    return rows


def _spread(record: Mapping[str, object], task: ArrayTask) -> dict[str, object]:
    """A whole array may stand under its letter, and a matrix may be a list of rows."""
    task.refuse_longer(record)
    spread = dict(record)
    for letter in "ab":
        if task.lengths[letter] and letter in record:
            values = np.array(record[letter], dtype=object).ravel()
            if len(values) != task.lengths[letter]:
                wanted = f"{task.name} takes {task.lengths[letter]:,}"
                raise InputError(f"{letter} has {len(values):,} elements, and {wanted}")
            spread |= {f"{letter}[{place}]": value for place, value in enumerate(values)}
    return spread


def load(*paths: str | Path) -> pd.DataFrame:
    """Results files as one table, with the columns of the CSV export."""
    return table.frame([results.load(Path(path)) for path in paths])
