"""What went wrong: failures by name, disturbed and missing cells, damaged files."""

from collections.abc import Sequence

from fqcore.records import FAILED, Cell
from fqreport.analysis import digits
from fqreport.analysis.conclusions import Reading
from fqreport.analysis.standings import Standings, grouped, never_quiet
from fqreport.document.layout import kinds, listed
from fqreport.document.model import Item, Section
from fqreport.sections.leaks import broken_claims
from fqreport.sections.proofs import failed_proofs

MOST_NAMED = 12


def _where(cells: Sequence[Cell]) -> str:
    targets = listed(cell.target for cell in cells if cell.target != "host")
    place = f"{listed(c.trace for c in cells)} over {listed(c.field for c in cells)}"
    return place + (f" on {targets}" if targets else "")


def _failure(prefix: str, readings: Sequence[Reading]) -> Item:
    """One contestant's failures of one kind, with the first one's message and command."""
    first = readings[0]
    text = f"{prefix}{first.cell.contestant}: {first.measurement.status} in "
    text += _where([reading.cell for reading in readings])
    if len({reading.measurement.message for reading in readings}) > 1:
        text += f". The first, {_where([first.cell])}"
    if first.measurement.message:
        text += f": {first.measurement.message}"
    return Item(text, first.measurement.reproduce or first.cell.repeat, bad=True)


def failures(standings: Standings) -> list[Item]:
    failed = [reading for reading in standings.readings if reading.measurement.status in FAILED]
    groups = grouped(failed, lambda r: (r.run, r.cell.contestant, r.measurement.status))
    return [_failure(standings.prefix(key[0]), own) for key, own in groups.items()]


def no_quiet(standings: Standings) -> list[str]:
    """What a report says first of a run that never met a quiet core."""
    return [
        f"{standings.prefix(run)}The machine was never quiet for long enough: every time measured "
        "on it is only an upper bound (≤), and there is no winner."
        for run, results in enumerate(standings.results)
        if never_quiet(results)
    ]


def _disturbed(standings: Standings, run: int) -> list[Item]:
    """The disturbed cells, and those of them that keep a contest open."""
    results, prefix = standings.results[run], standings.prefix(run)
    cells = [m.cell for m in results.measurements if m.status == "disturbed"]
    if not cells or never_quiet(results):
        return []
    text = f"{prefix}{len(cells):,} of {digits.plural(len(results.measurements), 'cell')} "
    text += f"disturbed, and so only upper bounds (≤): {listed(map(_named, cells), MOST_NAMED)}"
    own = (contest for contest in standings.contests if contest.run == run)
    contests = kinds(contest for contest in own if any(each.disturbed for each in contest.ranked))
    doubts = [doubt.cell for _, contest in contests for doubt in contest.fair.outcome().doubts]
    if not doubts:
        return [Item(text)]
    if set(doubts) == set(cells):
        return [Item(f"{text}. Their contests are open.")]
    names = listed(map(_named, doubts), MOST_NAMED)
    return [Item(text), Item(f"{prefix}Contests are kept open by {names}")]


def _named(cell: Cell) -> str:
    return f"{cell.contestant} in {cell.trace} over {cell.field}"


def problem_sections(standings: Standings) -> list[Section]:
    items = [Item(text, bad=True) for text in no_quiet(standings)] + failures(standings)
    for run, results in enumerate(standings.results):
        prefix, total = standings.prefix(run), len(results.measurements)
        items += _disturbed(standings, run)
        if results.unmeasured:
            count = digits.plural(len(results.unmeasured), "cell")
            text = f"{prefix}The run ended before {count}: {_where(results.unmeasured)}"
            items.append(Item(f"{text}. bench --resume finishes it."))
        elif not total and not results.leaks and not results.proofs:
            items.append(Item(f"{prefix}These results hold no measurement."))
        items += [Item(prefix + text, bad=True) for text in broken_claims(results)]
        items += [Item(prefix + text, bad=True) for text in failed_proofs(results)]
        items += [Item(prefix + warning) for warning in results.warnings]
    return [Section("problems", "Problems", items=tuple(items))] if items else []


def unsupported(standings: Standings) -> list[str]:
    """Why each contestant lacks the cells that it lacks."""
    lacking = [r for r in standings.readings if r.measurement.status == "unsupported"]
    return [
        f"Unsupported by {listed((reading.cell.contestant for reading in own), 4)}: "
        f"{_where([reading.cell for reading in own])}{': ' if message else ''}{message}"
        for message, own in grouped(lacking, lambda reading: reading.measurement.message).items()
    ]
