"""What a reader must be told of an array cell besides its figure, in the words of every format."""

from collections.abc import Sequence

from fqcore.records import Cell, MachineInfo
from fqreport.analysis import digits
from fqreport.analysis.sizes import cache_level, is_array
from fqreport.analysis.standings import Contest, grouped
from fqreport.document.layout import View, listed

LOOPED = "no routine of its own here, so the harness loops over its scalar operations"
POINTER = "see --trace"  # In the note of a trace that computes an array task.


def work(cell: Cell) -> tuple[str, ...]:
    """How an array task was done."""
    return (LOOPED,) if cell.form == "loop" else routine(cell)


def routine(cell: Cell) -> tuple[str, ...]:
    return (f"calls {cell.routine}",) if cell.routine else ()


def pointers(contests: Sequence[Contest]) -> str:
    """The notes that send the reader from these traces to the array tasks that they compute."""
    pairs = [
        (note, contest.trace)
        for contest in contests
        for reading in contest.ranked
        for note in reading.cell.notes
        if POINTER in note
    ]
    notes = grouped(pairs, lambda pair: pair[0]).items()
    return " ".join(f"{listed(trace for _, trace in own)}: {note}." for note, own in notes)


def room(cell: Cell, machine: MachineInfo) -> tuple[str, ...]:
    """Where its operands fit."""
    if not (is_array(cell) and cell.footprint):
        return ()
    level = cache_level(cell.footprint, machine)
    place = {"": "", "memory": ", more than any cache holds"}.get(level, f", which fit {level}")
    return (f"operands and result take {digits.byte_count(cell.footprint)}{place}",)


def cautions(view: View, contests: Sequence[Contest]) -> str:
    """For a table of margins. A handicapped library counts even where it is not the one named."""
    readings = [reading for contest in contests for reading in contest.ranked]
    sentences = []
    if any(each.looped for contest in contests for each in contest.champions.values()):
        sentences.append(
            "A loop is the harness's own, over a library's scalar operations: a margin over one "
            "says little about the library."
        )
    if slowed := [each.library for each in readings if view.handicapped(each)]:
        sentences.append(
            f"† A handicapped build ({listed(slowed)}): once it is tuned, margins may shrink "
            "and winners change."
        )
    return " ".join(sentences)
