"""What went wrong: failures by name, disturbed and missing cells, damaged files."""

from collections.abc import Sequence

from fqreport import digits
from fqreport.document import Item, Section
from fqreport.layout import listed
from fqreport.schema import FAILED, Cell
from fqreport.sections.leaks import broken_claims
from fqreport.standings import Reading, Standings, grouped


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


def problem_sections(standings: Standings) -> list[Section]:
    items = failures(standings)
    for run, results in enumerate(standings.results):
        prefix, total = standings.prefix(run), len(results.measurements)
        if disturbed := [m.cell for m in results.measurements if m.status == "disturbed"]:
            text = f"{prefix}{len(disturbed):,} of {digits.plural(total, 'cell')} disturbed (~): "
            text += f"{listed(cell.contestant for cell in disturbed)} in {_where(disturbed)}"
            items.append(Item(text))
        if results.unmeasured:
            count = digits.plural(len(results.unmeasured), "cell")
            text = f"{prefix}The run ended before {count}: {_where(results.unmeasured)}"
            items.append(Item(f"{text}. bench --resume finishes it."))
        elif not total and not results.leaks:
            items.append(Item(f"{prefix}These results hold no measurement."))
        items += [Item(prefix + text, bad=True) for text in broken_claims(results)]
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
