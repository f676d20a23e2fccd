"""The report as one self-contained HTML file.

The first view is plain HTML. The other views, and what a cell reveals, travel compressed beside it.
"""

from collections.abc import Sequence

from markupsafe import Markup

from fqcore.records import Results
from fqreport.analysis import digits, sizes
from fqreport.analysis.conclusions import Reading
from fqreport.analysis.standings import Standings
from fqreport.document import remarks
from fqreport.document.layout import View
from fqreport.document.model import LEGEND, Section
from fqreport.document.units import CYCLES, LIKE_FOR_LIKE, UNITS, Unit
from fqreport.formats.templating import environment, packed
from fqreport.sections import compose
from fqreport.sections.setup import METHOD

ABSOLUTE = (CYCLES, Unit("ticks"), Unit("ns"))
FORMS = {
    "inline": "inlined into the trace",
    "called": "one call per operation",
    "whole": "the library's own whole workload",
    "routine": "the library's own routine",
    "loop": remarks.LOOPED,
}


def _figure_details(reading: Reading, texts: dict[str, str]) -> dict[str, str]:
    figure = reading.figure
    details = {"Time": ", ".join(f"{t} {UNITS[name]}" for name, t in texts.items() if t != "n/a")}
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


def _operand(reading: Reading) -> dict[str, object]:
    """What page.js needs of either side of a ratio."""
    return {
        "cycles": float(f"{reading.cycles:.7g}"),
        "lo": float(f"{reading.figure.cycles_lo:.7g}"),
        "disturbed": reading.disturbed,
        "constant": reading.cell.constant_time,
        "ours": reading.ours,
    }


def _cell(view: View, reading: Reading, contest: int) -> dict[str, object]:
    cell, measurement = reading.cell, reading.measurement
    data: dict[str, object] = {
        "contest": contest,
        "library": reading.library,
        "contestant": cell.contestant,
        "status": measurement.status,
    }
    details = {"Status": ": ".join(filter(None, (measurement.status, measurement.message)))}
    if reading.has_figure:
        data |= _operand(reading)
        values = {unit.name: getattr(reading.figure, unit.name) for unit in ABSOLUTE}
        data["values"] = {name: each and float(f"{each:.5g}") for name, each in values.items()}
        data["texts"] = texts = {unit.name: unit.text(reading) for unit in ABSOLUTE}
        details |= _figure_details(reading, texts)
        traits = (
            "constant time" if cell.constant_time else "not claimed to be constant time",
            FORMS.get(cell.form, cell.form),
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
    return data | {"details": {name: text for name, text in details.items() if text}}


def _data(standings: Standings, unit: Unit, views: dict[str, str]) -> str:
    view, contests = View(standings), standings.contests
    numbers = {reading: n for n, contest in enumerate(contests) for reading in contest.readings}
    given = [
        [each and _operand(each) | {"hidden": len(each.hidden)} for each in pair]
        for pair in (unit.baselines(contest.readings[0]) for contest in contests)
    ]
    data = {
        "views": views,
        "units": UNITS,
        "contests": [
            f"{standings.prefix(c.run)}{c.trace} over {c.field} ({c.scope.title})" for c in contests
        ],
        "cells": [_cell(view, reading, numbers[reading]) for reading in standings.readings],
        "absent": [
            {
                "contest": number,
                "library": reading.library,
                "contestant": reading.cell.contestant,
                "constant": reading.cell.constant_time,
                "ours": reading.ours,
            }
            for number, contest in enumerate(contests)
            for reading in contest.absent
        ],
        # The command line's baseline, which its selection may have left out of the cells.
        "given": {"name": unit.baseline, "baselines": given},
        "like_for_like": LIKE_FOR_LIKE,
    }
    return packed(data)


def _content(sections: Sequence[Section], unit: Unit, modes: Sequence[str]) -> str:
    empty_modes = [mode for mode in modes if all(section.mode != mode for section in sections)]
    template = environment().get_template("sections.html")
    return template.render(sections=sections, unit=unit, legend=LEGEND, empty_modes=empty_modes)


def render(results: Sequence[Results], all_variants: bool = False, unit: Unit = CYCLES) -> str:
    standings = Standings.of(results)
    modes = sorted({contest.scope.mode for contest in standings.contests})
    documents = {
        variants + suffix: compose.compose(among, variants == "all")
        for suffix, among in (("", standings), ("-constant", standings.constant_time()))
        for variants in ("best", "all")
    }
    first = _content(documents["all" if all_variants else "best"], unit, modes)
    views = {
        name: _content(sections, CYCLES, modes)
        for name, sections in documents.items()
        if name != ("all" if all_variants else "best")
    }
    baselines = dict.fromkeys(filter(None, [*standings.order, unit.baseline]))
    template = environment().get_template("page.html")
    return template.render(
        title=compose.title(standings),
        machines=compose.machines(standings),
        content=Markup(first),
        data=_data(standings, unit, views),
        plotted=any(section.plots for sections in documents.values() for section in sections),
        unit=unit,
        all_variants=all_variants,
        baselines=[(name, name) for name in sorted(baselines, key=lambda name: "/" in name)],
        modes=[(mode, mode) for mode in modes],
        method=METHOD,
    )
