"""The report's plots as SVG or PDF. Results without a sweep or mixes get bar charts instead."""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.container import Container
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator, NullFormatter

from fqcore.records import Results
from fqreport.analysis.conclusions import own_handicaps
from fqreport.analysis.sizes import size_name
from fqreport.analysis.standings import Contest, Standings, grouped
from fqreport.document.layout import View
from fqreport.document.model import Plot, colour
from fqreport.document.remarks import LOOPED
from fqreport.document.units import CYCLES, Unit
from fqreport.errors import ResultsError
from fqreport.formats.escaping import printable
from fqreport.sections import compose
from fqreport.sections.operations import field_order, row_order
from fqreport.sections.problems import failures, no_quiet

MOST_PANELS = 120
PANEL_INCHES = (5.4, 4.0)
MARKERS = {"≤": "v", "≥": "^"}
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,  # Names are text, whatever dollar signs they hold.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "fqbench",
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def _plain(value: float, _position: float) -> str:
    return f"{value:,.10g}"


def _logarithmic(axes: Axes) -> None:
    axes.set_yscale("log")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.yaxis.set_major_formatter(_plain)
    axes.yaxis.set_minor_formatter(NullFormatter())


def _legend(axes: Axes, handles: Sequence[Artist | Container], names: Sequence[str]) -> None:
    labels = [printable(name) for name in names]
    axes.legend(handles, labels, fontsize=7, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))


def _lines(plot: Plot, title: str, unit: Unit, axes: Axes) -> None:
    handles = []
    for line in plot.series:
        points = [
            (unit.sign(point.reading), point.x, values[0] / (1 if unit.baseline else point.per))
            for point in line.points
            if (values := unit.values(point.reading))
        ]
        signs, ink = grouped(points, lambda point: point[0]), colour(line.colour)
        exact = signs.pop("", [])
        stroke = ":" if line.dotted else "--" if line.dashed else "-"
        xs, ys = [x for _, x, _ in exact], [y for _, _, y in exact]
        handles += axes.plot(xs, ys, "." * (len(points) < 30) + stroke, color=ink, linewidth=1.2)
        for sign, own in signs.items():
            xs, ys = [x for _, x, _ in own], [y for _, _, y in own]
            axes.plot(xs, ys, MARKERS[sign], color=ink, markersize=4, fillstyle="none")
    if plot.doubling:
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter(lambda x, _: size_name(int(x)) if x >= 1 else "")
        axes.xaxis.set_minor_formatter(NullFormatter())
    if plot.logarithmic and axes.dataLim.y1 > 0:
        _logarithmic(axes)
    else:
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_formatter(_plain)
    y_label = unit.title if unit.baseline else f"{unit.title} per {plot.per}"
    axes.set(title=printable(title), xlabel=plot.x_label, ylabel=printable(y_label))
    axes.grid(alpha=0.25)
    _legend(axes, handles, [line.name for line in plot.series])


def _bars(view: View, contests: Sequence[Contest], unit: Unit, axes: Axes) -> None:
    fields, lines = field_order(contests), view.lines(contests)
    width, handles = 0.8 / max(len(lines), 1), {}
    for number, line in enumerate(lines):
        ink = colour(line.colour)
        style: dict[str, Any] = {"facecolor": ink}
        if line.second:
            style |= {"hatch": "////", "edgecolor": "white", "linewidth": 0}
        handles[line.title] = Patch(**style)
        for contest, reading in line.readings.items():
            if values := unit.values(reading):
                value, lo, hi = values
                x = fields.index(contest.field) - 0.4 + width * (number + 0.5)
                if sign := unit.sign(reading):
                    bar = axes.bar(x, value, width, fill=False, edgecolor=ink, linestyle="--")
                    axes.bar_label(bar, [sign], color=ink)
                else:
                    arms = [[max(value - lo, 0)], [max(hi - value, 0)]]
                    axes.bar(x, value, width, yerr=arms, error_kw={"linewidth": 0.7}, **style)
    axes.yaxis.set_major_formatter(_plain)
    first = contests[0]
    title = f"{view.standings.prefix(first.run)}{first.trace}: {first.scope.title}"
    axes.set_xticks(range(len(fields)), map(printable, fields), rotation=30, ha="right")
    axes.set(title=printable(title), ylabel=printable(unit.title))
    _legend(axes, list(handles.values()), list(handles))


def _panels(view: View, unit: Unit) -> list[Callable[[Axes], None]]:
    sections = compose.compose(view.standings, view.all_variants)
    plots = [(plot, section) for section in sections for plot in section.plots]
    if plots:
        return [
            partial(_lines, p, f"{p.title}, {s.title.rpartition(': ')[2]}", unit) for p, s in plots
        ]
    contests = row_order([contest for contest in view.standings.contests if contest.ranked])
    groups = grouped(contests, lambda contest: (contest.scope, contest.trace, contest.run))
    return [partial(_bars, view, own, unit) for own in groups.values()]


def _caption(view: View, columns: int) -> list[str]:
    standings = view.standings
    parts = compose.machines(standings)
    parts += [f"† {name}: {text}" for name in standings.libraries for text in view.handicaps(name)]
    parts += dict.fromkeys(
        f"† {each.library}: {text}"
        for each in standings.readings
        for text in own_handicaps(each.cell)
    )
    if any(reading.looped for reading in standings.readings):
        parts.append(f"loop: {LOOPED}.")
    if any(reading.disturbed for reading in standings.readings):
        parts.append("Triangles and hollow bars are only bounds, since a cell was disturbed.")
    parts += [item.text.splitlines()[0][:200] for item in failures(standings)[:10]]
    return [line for part in parts for line in textwrap.wrap(printable(part), 95 * columns)]


def _render(results: Sequence[Results], all_variants: bool, unit: Unit, kind: str) -> bytes:
    view = View(Standings.of(results), all_variants)
    panels = _panels(view, unit)
    if not panels:
        raise ResultsError("these results hold no figure to draw")
    if len(panels) > MOST_PANELS:
        raise ResultsError(f"{len(panels)} plots are too many; select with --field or --trace")
    columns = min(3, len(panels))
    rows, caption = -(-len(panels) // columns), _caption(view, columns)
    output = io.BytesIO()
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        size = (PANEL_INCHES[0] * columns, PANEL_INCHES[1] * rows + 0.13 * len(caption))
        figure = Figure(figsize=size, layout="constrained")
        for number, draw in enumerate(panels, start=1):
            draw(figure.add_subplot(rows, columns, number))
        if warning := "\n".join(no_quiet(view.standings)):
            figure.suptitle(warning, fontsize=8, wrap=True)
        figure.supxlabel("\n".join(caption), x=0.01, ha="left", fontsize=7)
        figure.savefig(output, format=kind)
    return output.getvalue()


def render_svg(
    results: Sequence[Results], all_variants: bool = False, unit: Unit = CYCLES
) -> bytes:
    return _render(results, all_variants, unit, "svg")


def render_pdf(
    results: Sequence[Results], all_variants: bool = False, unit: Unit = CYCLES
) -> bytes:
    return _render(results, all_variants, unit, "pdf")
