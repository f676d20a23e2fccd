"""Array tasks and their spelling: `dot:1024`, `polymul:4..2^16`. See docs/reference/arrays.md."""

import dataclasses
import hashlib
import re
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fqbench.syntax.errors import InputError, suggestion
from fqbench.syntax.expressions import integer_value, parse_expression
from fqbench.syntax.text import excerpt, is_file
from fqbench.traces.model import Input, Trace
from fqcore.tasks import TASKS, TRANSFORMS, TaskKind

_SPELLING = re.compile(r"\s*([A-Za-z][\w-]*)\s*(?::(.*))?", re.DOTALL)


@dataclass(frozen=True, kw_only=True)
class ArrayTask(Trace):
    """A trace that says what is computed and leaves open how, so it has no statements."""

    kind: TaskKind
    size: int

    @cached_property
    def digest(self) -> str:
        text = f"ArrayTask(kind='{self.kind.name}', size={self.size})"  # Results files store keys.
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    @property
    def lengths(self) -> dict[str, int]:
        """The elements of a, b, s and c; 0 for an operand that it does not have."""
        each = {"a": self.kind.elements(self.size), "b": self.kind.elements(self.size), "s": 1}
        operands = {name: count * (name in self.kind.operands) for name, count in each.items()}
        return operands | {"c": self.kind.results(self.size)}

    def spans(self, letters: str) -> list[str]:
        """The columns of those of them that it has, in short: `a[0..7]`, `s`."""
        counts = {name: self.lengths[name] for name in letters if self.lengths[name]}
        return [x if x == "s" else f"{x}[0{f'..{n - 1}' * (n > 1)}]" for x, n in counts.items()]

    def refuse_longer(self, columns: Container[object]) -> None:
        """A table with more elements than the task reads was meant for another size."""
        for letter in self.kind.operands.rstrip("s"):
            if (beyond := f"{letter}[{self.lengths[letter]}]") in columns:
                raise InputError(f"there is a column {beyond}, but {self.name} ends before it")

    def with_columns(self, table: str | Path | None = None) -> "ArrayTask":
        """With an input or an output for each element. Refuses a file that is far too short."""
        columns = sum(self.lengths.values()) - self.lengths["c"]
        if table and is_file(Path(table)) and 0 < Path(table).stat().st_size < columns:
            cause = f"{self.name} reads {columns:,} columns, {', '.join(self.spans('abs'))}"
            raise InputError(f"the table is too short: {cause}", table)
        names = {x: [f"{x}[{i}]" for i in range(count)] for x, count in self.lengths.items()}
        inputs = (*names["a"], *names["b"], *["s"] * self.lengths["s"])
        return dataclasses.replace(
            self, inputs=tuple(map(Input, inputs)), outputs=tuple(names["c"])
        )


def array_task(name: str, size: int) -> ArrayTask:
    kind, spelt = TASKS[name], f"{name}:{size}"
    if not 1 <= size <= kind.most:
        most = f"{kind.most:,} rows" if kind.shape == "matrix" else "2^22 elements"
        shown = spelt if size.bit_length() <= 64 else name
        raise InputError(f"{shown}: the size must be from 1 to {most}")
    if name in TRANSFORMS and size & size - 1:
        raise InputError(f"{spelt}: the size of a transform must be a power of 2")
    return ArrayTask(
        spelt, (), (), (), title=kind.title, category="array", source=spelt, kind=kind, size=size
    )


def _size(text: str, whole: str) -> int:
    try:
        if re.search(r"\d\s*[.xX×]\s*\d", text) and not text.strip().lower().startswith("0x"):
            raise InputError("a size is one whole number")
        return integer_value(parse_expression(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)))
    except InputError as error:
        advice = "write a size like 1024 or 2^16, or a doubling range like 4..2^16"
        raise InputError(f"{excerpt(whole)}: {error.cause}; {advice}") from None


def parse_array_tasks(text: str) -> list[ArrayTask]:
    """Nothing if the text is not meant as one. A range doubles for as long as it stays within."""
    if not (match := _SPELLING.fullmatch(text)):
        return []
    name, sizes = match[1].lower().replace("_", "-"), match[2]
    if name not in TASKS:
        if name.startswith("mix") or not (sizes or "").strip()[:1].isdigit():
            return []
        hint = suggestion(name, TASKS) or f"; there are {', '.join(TASKS)}"
        raise InputError(f"no array task is called '{excerpt(match[1])}'{hint}")
    if not (sizes or "").strip():
        raise InputError(f"{name} needs a size, as in {name}:64 or {name}:4..256")
    ends = [_size(each, text) for each in re.split(r"\.{2,3}|…", sizes, maxsplit=1)]
    first, last = ends[0], ends[-1]
    tasks = [array_task(name, first)]
    if last < first:
        raise InputError(f"{excerpt(text)}: a range goes from the smaller size to the larger")
    if last > TASKS[name].most:
        array_task(name, last)
    while 2 * tasks[-1].size <= last:
        tasks.append(array_task(name, 2 * tasks[-1].size))
    return tasks
