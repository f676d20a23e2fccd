"""What the page's script needs of each cell: its figures for the switches, and its details."""

from fqcore.records import ONLY_CALLED, Cell
from fqreport.analysis import digits, sizes
from fqreport.analysis.conclusions import Reading
from fqreport.document import remarks
from fqreport.document.layout import View
from fqreport.document.units import CYCLES, LIKE_FOR_LIKE, UNITS, Unit, place_of

ABSOLUTE = (CYCLES, Unit("ticks"), Unit("ns"))
FORMS = {
    "inline": "its operations are inlined into the timed loop",
    "called": "one function call for each operation",
    "whole": "the library's own routine for the whole workload",
    "routine": "the library's own routine",
    "loop": remarks.LOOPED,
    "fused": "the whole computation compiled as one routine, so not a field library",
}


def _form(cell: Cell) -> str:
    """Where the arithmetic lies in a compiled library, only the calls to it are inlined."""
    form = "called" if cell.form == "inline" and ONLY_CALLED in cell.notes else cell.form
    return FORMS.get(form, form)


def _figure_details(reading: Reading) -> dict[str, str]:
    figure = reading.figure
    texts = ((unit.text(reading), unit.title) for unit in ABSOLUTE)
    details = {"Time": ", ".join(f"{text} {title}" for text, title in texts if text != "n/a")}
    if reading.disturbed:
        details["Bound"] = "The true figure may be anything up to this."
        details["Samples"] = f"{figure.samples:,}"
    elif figure.processes:
        each = ", ".join(digits.significant(value, 4) for value in figure.processes)
        details["95% interval"] = f"{digits.interval(figure.cycles_lo, figure.cycles_hi)} cycles"
        details["Samples"] = f"{figure.samples:,}; cycles in each process: {each}"
    else:
        ends = map(digits.counted, (figure.cycles_lo, figure.cycles_hi))
        details["Range"] = "{}–{} cycles".format(*ends)
        details["Samples"] = f"{figure.samples:,}"
    for name, value in figure.extras.items():
        details[name.replace("_", " ").capitalize()] = digits.counted(value)
    return details


def _details(view: View, reading: Reading) -> dict[str, str]:
    cell, measurement = reading.cell, reading.measurement
    details = {"Status": ": ".join(filter(None, (measurement.status, measurement.message)))}
    if reading.has_figure:
        details |= _figure_details(reading)
        traits = (
            "constant time" if cell.constant_time else "not claimed to be constant time",
            _form(cell),
            f"{cell.lanes} lanes, charged per element" if cell.lanes > 1 else "",
        )
        details["Code"] = "; ".join(filter(None, traits))
        if sizes.is_array(cell):
            rounded = digits.bound if reading.bounded else digits.significant
            details["Per element"] = f"{rounded(reading.cycles / sizes.elements(cell))} core cycles"
    details |= {
        "Routine": cell.routine,
        "Memory": "".join(remarks.room(cell, view.machine(reading.run))),
        "Operations": digits.operation_count(cell.counts),
        "Notes": "\n".join(cell.notes),
        "Handicaps": "\n".join(view.handicaps(reading.library)),
        "Reproduce": measurement.reproduce,
        "Repeat": cell.repeat,
    }
    return {name: text for name, text in details.items() if text}


def details(view: View) -> list[tuple[str, dict[str, str]]]:
    """A title and the facts, for each cell."""
    titles = {
        reading: f"{view.standings.prefix(c.run)}{c.trace} over {c.field} ({c.scope.title})"
        for c in view.standings.contests
        for reading in c.readings
        if reading.apart == c.scope.apart
    }
    return [
        (f"{reading.cell.contestant}: {titles[reading]}", _details(view, reading))
        for reading in view.standings.readings
    ]


def _entrant(reading: Reading, place: int) -> dict[str, object]:
    return {
        "place": place,
        "library": reading.library,
        "contestant": reading.cell.contestant,
        "constant": reading.cell.constant_time,
        "ours": reading.ours,
        "apart": bool(reading.apart),
    }


def _operand(reading: Reading) -> dict[str, object]:
    """Either side of a ratio."""
    return {
        "cycles": float(f"{reading.cycles:.7g}"),
        "lo": float(f"{reading.figure.cycles_lo:.7g}"),
        "disturbed": reading.disturbed,
    }


def _figures(reading: Reading) -> dict[str, object]:
    if not reading.has_figure:
        return {}
    values = {unit.name: getattr(reading.figure, unit.name) for unit in ABSOLUTE}
    return _operand(reading) | {
        "values": {name: each and float(f"{each:.5g}") for name, each in values.items()},
        "texts": {unit.name: unit.text(reading) for unit in ABSOLUTE},
    }


def figures(view: View, unit: Unit) -> dict[str, object]:
    """Cells of one `place` share their baseline."""
    standings = view.standings
    firsts = {place_of(reading): reading for reading in standings.readings}
    places = {place: number for number, place in enumerate(firsts)}
    absent = dict.fromkeys(each for contest in standings.contests for each in contest.absent)
    given = [
        [each and _operand(each) | {"hidden": len(each.hidden)} for each in unit.baselines(first)]
        for first in firsts.values()
    ]
    return {
        "units": UNITS,
        "cells": [_entrant(r, places[place_of(r)]) | _figures(r) for r in standings.readings],
        "absent": [_entrant(reading, places[place_of(reading)]) for reading in absent],
        # The command line's baseline, which its selection may have left out of the cells.
        "given": {"name": unit.baseline, "baselines": given},
        "like_for_like": LIKE_FOR_LIKE,
    }
