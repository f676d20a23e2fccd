"""The report as one self-contained HTML file: the answer, then pictures, then tables.

The first view is plain HTML. The other views, the cells' figures and details, and BokehJS travel
compressed beside it, and each is unpacked when it is first needed.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import TypeVar

from markupsafe import Markup

from fqcore.records import Results
from fqreport.analysis.standings import Standings
from fqreport.document import naming
from fqreport.document.layout import View
from fqreport.document.model import Bars, Plot, Section, Table
from fqreport.document.terms import MODES, field_size
from fqreport.document.units import CYCLES, Unit
from fqreport.formats import page_data
from fqreport.formats.templating import environment, packed
from fqreport.sections import compose
from fqreport.sections.opening import opening
from fqreport.sections.setup import METHOD

FEATURED = 6  # Pictures before the first table.
Picture = TypeVar("Picture", Plot, Bars)


def _featured(groups: Sequence[Sequence[Picture]], most: int) -> tuple[Picture, ...]:
    """The first of each group, then the second of each, and so on; in their own order."""
    turns = [each for each in chain(*zip_longest(*groups)) if each is not None][:most]
    return tuple(each for each in chain(*groups) if any(each is other for other in turns))


def _without(own: Sequence[Picture], shown: Sequence[Picture]) -> tuple[Picture, ...]:
    """A section keeps its pictures together, unless all of them have been shown."""
    return () if all(any(each is other for other in shown) for each in own) else tuple(own)


def _arranged(answers: Sequence[Section], body: Sequence[Section]) -> list[Section]:
    """Problems, a few pictures for each answer, and the rest."""
    problems = [section for section in body if section.kind == "problems"]
    rest, galleries = [section for section in body if section.kind != "problems"], []
    for answer in answers:
        own = [section for section in rest if section.mode == answer.mode]
        plots = _featured([section.plots for section in own], FEATURED)
        first = [each.contest for each in answer.bars]
        told = [each for section in own for each in section.bars if each.contest in first]
        others = [[each for each in section.bars if each not in told] for section in own]
        bars = _featured(others, 0 if len(plots) > 2 else FEATURED)
        if plots or bars:
            title = f"In pictures: {answer.mode}"
            galleries.append(Section("results", title, mode=answer.mode, plots=plots, bars=bars))
        rest = [
            replace(s, plots=_without(s.plots, plots), bars=_without(s.bars, [*told, *bars]))
            for s in rest
        ]
    return [*problems, *galleries, *rest]


def _identity(part: Table | Plot | Bars) -> int:
    return id(part.contest if isinstance(part, Bars) else part)


def _content(view: View, unit: Unit, modes: Sequence[str]) -> str:
    answers, body = opening(view), compose.compose(view.standings, view.all_variants)
    sections = [*answers, *_arranged(answers, body)]
    named = (*naming.tables(body).items(), *naming.figures([*body, *answers]).items())
    names = {_identity(part): name for name, (_, part) in named}

    def colour(head: str) -> str:
        """Of the library that a heading begins with."""
        name = head.partition(" ")[0].rstrip("†,")
        ink = view.inks.get(name) or view.inks.get(name.lower())
        return ink.colour if ink else ""

    template = environment().get_template("sections.html")
    return template.render(
        sections=sections,
        unit=unit,
        modes=modes,
        meanings=MODES,
        glossary=view.glossary,
        sizes={name: field_size(cell) for name, cell in view.glossary.fields.items()},
        colour=colour,
        name_of=lambda part: names[_identity(part)],
    )


def render(results: Sequence[Results], all_variants: bool = False, unit: Unit = CYCLES) -> str:
    standings = Standings.of(results)
    modes = sorted({contest.scope.mode for contest in standings.contests})
    shown, view = "all" if all_variants else "best", View(standings, all_variants)
    views = {shown: _content(view, unit, modes)}
    for suffix, among in (("", standings), ("-constant", standings.constant_time())):
        for variants in ("best", "all"):
            if variants + suffix != shown:
                views[variants + suffix] = _content(View(among, variants == "all"), CYCLES, modes)
    plotted = any(" data-plot=" in content for content in views.values())
    first = views.pop(shown)
    payloads = {f"view-{name}": packed(content) for name, content in views.items()}
    payloads["figures"] = packed(page_data.figures(view, unit))
    payloads["details"] = packed(page_data.details(view))
    baselines = dict.fromkeys(filter(None, [*standings.order, unit.baseline]))
    template = environment().get_template("page.html")
    return template.render(
        title=compose.title(standings),
        machines=compose.machines(standings),
        content=Markup(first),
        payloads=payloads,
        plotted=plotted,
        unit=unit,
        all_variants=all_variants,
        baselines=[(name, name) for name in sorted(baselines, key=lambda name: "/" in name)],
        modes=[(mode, mode) for mode in modes],
        method=METHOD,
    )
