"""Choosing the cells of a report."""

import difflib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from fqcore.records import Cell, Leak, Proof, Results
from fqreport.errors import ResultsError


def names_impl(name: str, cell: Cell) -> bool:
    """Whether `ntl`, `ntl/ZZ_p`, `ntl@pr` or `ntl@pr/ZZ_p` means this cell's contestant."""
    contestant = cell.contestant
    return name in (cell.adapter, cell.impl, contestant, contestant.partition("/")[0])


def leak_cell(leak: Leak) -> Cell:
    """A timing test as a cell, to be named and selected like one. No selection hides a leak for
    being a leak."""
    key = leak.field_key or leak.field
    return Cell(
        leak.field, key, leak.trace, "", "latency", leak.impl, leak.build, constant_time=True
    )


def _proof_cell(proof: Proof) -> Cell:
    trace = proof.operation.replace("_", "-")
    return leak_cell(
        Leak(proof.field, trace, proof.impl, proof.build, 0, 0, False, proof.field_key)
    )


def unknown(option: str, name: str, known: Iterable[str]) -> str:
    names = list(dict.fromkeys(known))
    close = difflib.get_close_matches(name[:200], names, n=1)
    some = ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")
    hint = f"did you mean {close[0]}?" if close else f"they hold {some or 'no figure'}"
    return f"{option} {name}: not in these results; {hint}"


def _one_of(
    option: str,
    names: Sequence[str],
    cells: Sequence[Cell],
    means: Callable[[str, Cell], bool],
    spelling: Callable[[Cell], str],
) -> Callable[[Cell], bool]:
    for name in names:
        if not any(means(name, cell) for cell in cells):
            raise ResultsError(unknown(option, name, map(spelling, cells)))
    return lambda cell: not names or any(means(name, cell) for name in names)


def _check_subject(name: str, cells: Sequence[Cell], wanted: Callable[[Cell], bool]) -> None:
    own = [cell for cell in cells if names_impl(name, cell)]
    if not own:
        known = [*(cell.adapter for cell in cells), *(cell.contestant for cell in cells)]
        raise ResultsError(unknown("--subject", name, known))
    if not any(map(wanted, own)):
        raise ResultsError(f"--subject {name}: the selection leaves out all its cells")


@dataclass(frozen=True)
class Selection:
    """An empty list selects everything."""

    fields: Sequence[str] = ()  # As the results spell them, or canonical.
    traces: Sequence[str] = ()
    impls: Sequence[str] = ()
    modes: Sequence[str] = ()
    constant_time: bool = False
    subject: str = ""  # Whom summaries and margins are about; by default see `subject_of`.

    def apply(self, results: Sequence[Results]) -> list[Results]:
        """Raises ResultsError for a name that matches nothing, or if no cell is left."""
        cells = [m.cell for each in results for m in each.measurements]
        cells += [cell for each in results for cell in each.unmeasured]
        cells += [leak_cell(leak) for each in results for leak in each.leaks]
        cells += [_proof_cell(proof) for each in results for proof in each.proofs]
        keys = {name: cell.field_key for cell in cells for name in (cell.field, cell.field_key)}
        tests: list[Callable[[Cell], bool]] = [
            _one_of("--field", self.fields, cells, lambda n, c: keys.get(n) == c.field_key,
                    lambda c: c.field),
            _one_of("--trace", self.traces, cells, lambda n, c: n == c.trace, lambda c: c.trace),
            _one_of("--impl", self.impls, cells, names_impl, lambda c: c.contestant),
            _one_of("--mode", self.modes, cells, lambda n, c: n == c.mode, lambda c: c.mode),
            lambda cell: cell.constant_time or not self.constant_time,
        ]  # fmt: skip

        def wanted(cell: Cell) -> bool:
            return all(test(cell) for test in tests)

        if cells and not any(map(wanted, cells)):
            raise ResultsError("no cell of these results meets all the selections at once")
        if self.subject:
            _check_subject(self.subject, cells, wanted)
        return [
            replace(
                each,
                subject=self.subject,
                measurements=tuple(m for m in each.measurements if wanted(m.cell)),
                unmeasured=tuple(filter(wanted, each.unmeasured)),
                leaks=tuple(leak for leak in each.leaks if wanted(leak_cell(leak))),
                proofs=tuple(proof for proof in each.proofs if wanted(_proof_cell(proof))),
            )
            for each in results
        ]
