"""Pictures as SVG or PDF: one of them for a paper, or a sheet of all the plots."""

import io
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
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
from fqreport.analysis.conclusions import Reading
from fqreport.analysis.sizes import size_name
from fqreport.analysis.standings import Contest, Standings, grouped
from fqreport.document.layout import View
from fqreport.document.model import Bars, Plot, Section
from fqreport.document.remarks import LOOPED
from fqreport.document.units import CYCLES, Unit
from fqreport.errors import ResultsError
from fqreport.formats.escaping import printable, true_minus
from fqreport.sections import compose
from fqreport.sections.operations import SIZE_AXIS, field_order, row_order
from fqreport.sections.problems import failures, no_quiet

MOST_PANELS = 120
PANEL_INCHES = (5.4, 4.0)
PAPER_INCHES = (5.4, 3.2)
MARKERS = {"≤": "v", "≥": "^"}
SHAPES = {"circle": ".", "square": "s", "plus": "P", "star": "*", "x": "x", "asterisk": "1"}
CONSTANT = ", constant time"
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,  # Names are text, whatever dollar signs they hold.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "fqbench",
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def _typeset(text: str) -> str:
    """2²⁵⁵−19"""
    return re.sub(
        r"\^(\d+)", lambda found: found[1].translate(_RAISED), true_minus(printable(text))
    )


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
        signs, ink = grouped(points, lambda point: point[0]), line.ink.colour
        exact = signs.pop("", [])
        stroke = ":" if line.dotted else "--" if line.dashed else "-"
        xs, ys = [x for _, x, _ in exact], [y for _, _, y in exact]
        marks: dict[str, Any] = {"markersize": 4.5, "markevery": len(xs) // 20 + 1}
        handles += axes.plot(xs, ys, SHAPES[line.ink.shape] + stroke, color=ink, lw=1.2, **marks)
        for sign, own in signs.items():
            xs, ys = [x for _, x, _ in own], [y for _, _, y in own]
            axes.plot(xs, ys, MARKERS[sign], color=ink, markersize=4, fillstyle="none")
    if plot.doubling:
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter(lambda x, _: _typeset(size_name(int(x))) if x >= 1 else "")
        axes.xaxis.set_minor_formatter(NullFormatter())
    if plot.logarithmic and axes.dataLim.y1 > 0:
        _logarithmic(axes)
    else:
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_formatter(_plain)
    y_label = unit.title if unit.baseline else f"{unit.title} per {plot.per}"
    axes.set(title=_typeset(title), xlabel=plot.x_label, ylabel=printable(y_label))
    axes.grid(alpha=0.25)
    _legend(axes, handles, [line.name for line in plot.series])


def _bars(view: View, contests: Sequence[Contest], unit: Unit, axes: Axes) -> None:
    fields, lines = field_order(contests), view.lines(contests)
    width, handles = 0.8 / max(len(lines), 1), {}
    for number, line in enumerate(lines):
        ink = line.ink.colour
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
    axes.set_xticks(range(len(fields)), map(_typeset, fields), rotation=30, ha="right")
    axes.set(title=printable(title), ylabel=printable(unit.title))
    _legend(axes, list(handles.values()), list(handles))


def _sorted_bars(chart: Bars, unit: Unit, axes: Axes) -> None:
    """As on the page, a bar is as long as its cycles, and its label is in the reader's unit."""
    heads: dict[float, str] = {}
    y, beside = 0.0, {"xytext": (4, 0), "textcoords": "offset points", "va": "center", "size": 8}
    for title, group in chart.groups:
        if title:
            y += 0.3 * bool(y)
            axes.annotate(printable(title), (0, y), style="italic", **beside)  # type: ignore[arg-type]
            y += 0.9
        for bar in group:
            reading, ink, end = bar.entry.reading, bar.ink.colour, 0.0
            steady = reading and reading.cell.constant_time and not bar.head.endswith(CONSTANT)
            heads[y] = printable(
                bar.head + CONSTANT * bool(steady) + " loop" * bool(reading and reading.looped)
            )
            label = unit.show(bar.entry)
            if reading and reading.has_figure:
                value, lo, hi = reading.cycles, reading.figure.cycles_lo, reading.figure.cycles_hi
                end, cut = min(value, chart.reach), value > chart.reach
                style: dict[str, Any] = {"color": ink, "alpha": 0.45 if cut else 1}
                if reading.bounded:
                    style = {"fill": False, "edgecolor": ink, "linestyle": "--"}
                elif not cut:
                    style["xerr"] = [[max(value - lo, 0)], [max(hi - value, 0)]]
                axes.barh(y, end, 0.7, error_kw={"linewidth": 0.7, "capsize": 2}, **style)
                end = min(max(end, hi), chart.reach)
                label += f" ({bar.behind})" * bool(bar.behind and not unit.baseline)
                label += ", off the scale" * cut
            axes.annotate(label, (end, y), **beside)  # type: ignore[arg-type]
            y += 1
    axes.set_yticks(list(heads), heads.values())
    axes.set(xlim=(0, 1.3 * chart.reach), ylim=(y - 0.4, -0.6), xticks=[])
    axes.set_xlabel(printable(f"{unit.title}; shorter is faster"))
    axes.spines.bottom.set_visible(False)
    axes.tick_params(length=0)


def _title(picture: Plot | Bars, section: Section) -> str:
    scope = picture.contest.scope.title if isinstance(picture, Bars) else section.title
    return f"{picture.title}, {scope.rpartition(': ')[2]}"


def _panels(view: View, unit: Unit) -> list[Callable[[Axes], None]]:
    """The plots; and bars, unless there is a sweep over n, a mix or an array task to plot."""
    sections = compose.compose(view.standings, view.all_variants)
    plots = [(plot, section) for section in sections for plot in section.plots]
    panels = [partial(_lines, plot, _title(plot, section), unit) for plot, section in plots]
    if not all(plot.x_label.startswith(SIZE_AXIS) for plot, _ in plots):
        return list(panels)
    contests = row_order([contest for contest in view.standings.contests if contest.ranked])
    groups = grouped(contests, lambda contest: (contest.scope, contest.trace, contest.run))
    return [*panels, *(partial(_bars, view, own, unit) for own in groups.values())]


def _caption(view: View, readings: Sequence[Reading], columns: int = 1) -> list[str]:
    standings = view.standings
    parts = [*compose.machines(standings), *view.daggers(readings)]
    if any(reading.looped for reading in readings):
        parts.append(f"loop: {LOOPED}.")
    if any(reading.bounded for reading in readings):
        parts.append("Triangles and hollow bars are only bounds, since a cell was disturbed.")
    if readings is standings.readings:
        parts += [item.text.splitlines()[0][:200] for item in failures(standings)[:10]]
    return [line for part in parts for line in textwrap.wrap(printable(part), 95 * columns)]


@contextmanager
def _sheet(view: View, inches: tuple[float, float], caption: Sequence[str]) -> Iterator[Figure]:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(inches[0], inches[1] + 0.13 * len(caption)), layout="constrained")
        if warning := "\n".join(no_quiet(view.standings)):
            figure.suptitle(warning, fontsize=8, wrap=True)
        figure.supxlabel("\n".join(caption), x=0.01, ha="left", fontsize=7)
        yield figure


def _saved(figure: Figure, kind: str) -> bytes:
    output = io.BytesIO()
    figure.savefig(output, format=kind)
    return output.getvalue()


def render_one(view: View, section: Section, picture: Plot | Bars, unit: Unit, kind: str) -> bytes:
    title = _title(picture, section)
    if isinstance(picture, Plot):
        readings = [point.reading for line in picture.series for point in line.points]
        with _sheet(view, PAPER_INCHES, _caption(view, readings)) as figure:
            _lines(picture, title, unit, figure.add_subplot())
            return _saved(figure, kind)
    readings = [bar.entry.reading for bar in picture.bars if bar.entry.reading]
    counted = picture.contest.scope.target != "host"
    whiskers = "the range over the operands" if counted else "95% intervals"
    caption = [f"Whiskers show {whiskers}. × is the time relative to the like-for-like winner."]
    height = 0.7 + 0.22 * (len(readings) + len(picture.groups))
    with _sheet(view, (PAPER_INCHES[0], height), caption + _caption(view, readings)) as figure:
        axes = figure.add_subplot(title=_typeset(title))
        _sorted_bars(picture, unit, axes)
        return _saved(figure, kind)


def _render(results: Sequence[Results], all_variants: bool, unit: Unit, kind: str) -> bytes:
    view = View(Standings.of(results), all_variants)
    panels = _panels(view, unit)
    if not panels:
        raise ResultsError("these results hold no figure to draw")
    if len(panels) > MOST_PANELS:
        raise ResultsError(f"{len(panels)} plots are too many; select with --field or --trace")
    columns = min(3, len(panels))
    rows, caption = -(-len(panels) // columns), _caption(view, view.standings.readings, columns)
    with _sheet(view, (PANEL_INCHES[0] * columns, PANEL_INCHES[1] * rows), caption) as figure:
        for number, draw in enumerate(panels, start=1):
            draw(figure.add_subplot(rows, columns, number))
        return _saved(figure, kind)


def render_svg(
    results: Sequence[Results], all_variants: bool = False, unit: Unit = CYCLES
) -> bytes:
    return _render(results, all_variants, unit, "svg")


def render_pdf(
    results: Sequence[Results], all_variants: bool = False, unit: Unit = CYCLES
) -> bytes:
    return _render(results, all_variants, unit, "pdf")
