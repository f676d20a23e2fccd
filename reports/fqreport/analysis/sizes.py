"""Array tasks from size to size: what a size is called, where it fits, and who overtakes whom."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from fqcore.records import Cell, MachineInfo
from fqcore.tasks import TASKS
from fqreport.analysis.conclusions import Margin
from fqreport.analysis.standings import Contest, grouped

FIRST_POWER = 1 << 13  # From here on, a power of 2 is written as one.


def is_array(cell: Cell) -> bool:
    return cell.category == "array" and cell.size > 0


def task_of(cell: Cell) -> str:
    return cell.trace.partition(":")[0]


def elements(cell: Cell) -> int:
    """Of one operand. A later release may have tasks that this one does not know."""
    kind = TASKS.get(task_of(cell))
    return kind.elements(cell.size) if kind else cell.size


def size_name(size: int) -> str:
    power = size >= FIRST_POWER and size.bit_count() == 1
    return f"2^{size.bit_length() - 1}" if power else f"{size:,}"


def cache_level(footprint: int, machine: MachineInfo) -> str:
    """The first that holds so many bytes, or `memory`. Empty if either size is unknown."""
    if not (footprint and machine.caches):
        return ""
    holding = (level for level, size in enumerate(machine.caches, start=1) if footprint <= size)
    return next((f"L{level}" for level in holding), "memory")


def by_task(contests: Iterable[Contest]) -> dict[str, list[Contest]]:
    """In the order of the table of tasks; within each, by field and then by size."""
    contests = list(contests)
    fields = list(dict.fromkeys(contest.field for contest in contests))
    contests.sort(key=lambda contest: (fields.index(contest.field), contest.cell.size))
    found = grouped(contests, lambda contest: task_of(contest.cell))
    return {task: found[task] for task in (*TASKS, *found) if task in found}


def series(contests: Iterable[Contest]) -> list[list[Contest]]:
    """One task's contests, parted by field and run."""
    return list(grouped(contests, lambda contest: (contest.field, contest.run)).values())


def clear_lead(contest: Contest) -> Margin | None:
    """The winner over the next library, if that is significant and like for like."""
    lead = contest.fair.outcome().lead
    return lead if lead and lead.verdict == "faster" and not lead.unlike else None


@dataclass(frozen=True)
class Handover:
    """Two libraries that win clearly at two sizes, with no clear winner at any size between."""

    before: Contest
    after: Contest
    old: Margin
    new: Margin

    @property
    def sizes(self) -> str:
        return f"between {size_name(self.before.cell.size)} and {size_name(self.after.cell.size)}"


def handovers(rising: Sequence[Contest]) -> list[Handover]:
    decided = [(contest, lead) for contest in rising if (lead := clear_lead(contest))]
    return [
        Handover(before, after, old, new)
        for (before, old), (after, new) in pairwise(decided)
        if old.subject.library != new.subject.library
    ]
