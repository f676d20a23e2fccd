"""One contest as sorted bars. Field libraries, whole routines and fused code stand apart."""

from collections.abc import Sequence

from fqreport.analysis.standings import Contest
from fqreport.document.layout import View
from fqreport.document.model import Bar, Bars
from fqreport.sections.workloads import behind, entrant_rows

FIELD_LIBRARIES = "Field libraries, on the same formulas"
WHOLE_ROUTINES = "Libraries' own whole routines"
LONGEST = 20  # Times the fastest. A longer bar would leave the others too short to compare.
FEW = 8  # Contests; a section with more has bars for its products only.


def _bars(view: View, own: Contest, among: Contest) -> tuple[Bar, ...]:
    found, outcome = [], among.outcome()
    rivalled = len(among.ranked) > 1 and not outcome.doubts
    for head, entry in entrant_rows(view, own, standing=False):
        if (reading := entry.reading) and reading.measurement.status != "unsupported":
            ratio = behind(among, reading) if reading.has_figure else None
            text = "" if ratio is None else ratio.text + "×" * ratio.text[-1].isdigit()
            if rivalled and reading.index == among.ranked[0].index:
                text = "1×"
            ink = view.inks[reading.library]
            found.append(Bar(head, entry, ink, text))
    return tuple(found)


def chart(view: View, contest: Contest) -> Bars:
    if contest.scope.target != "host":  # There the methods are what is compared.
        view = View(view.standings, all_variants=True)
    parts = {
        FIELD_LIBRARIES: contest.only(lambda each: not (each.whole or each.apart)),
        WHOLE_ROUTINES: contest.only(lambda each: each.whole),
    }
    for each in (contest, *view.standings.apart_from(contest)):
        if form := each.scope.apart:
            title = f"{form.capitalize()} code: not a comparison of field libraries"
            parts[title] = each.only(lambda reading: bool(reading.apart))
    groups = {title: own for title, c in parts.items() if (own := _bars(view, c, contest.fair))}
    if list(groups) == [FIELD_LIBRARIES]:
        groups = {"": groups[FIELD_LIBRARIES]}
    readings = [bar.entry.reading for own in groups.values() for bar in own]
    figures = sorted((r.figure for r in readings if r and r.has_figure), key=lambda f: f.cycles)
    near = [each for each in figures if each.cycles <= LONGEST * figures[0].cycles]
    reach = max(each.cycles_hi for each in (near if len(near) > 1 else figures[:2]))
    title = f"{view.standings.prefix(contest.run)}{contest.trace} over {contest.field}"
    return Bars(contest, title, tuple(groups.items()), reach, f"{contest.trace} {contest.field}")


def charts(view: View, contests: Sequence[Contest]) -> tuple[Bars, ...]:
    """For every workload; for other contests if they are few, or else for a few products."""
    contests = [contest for contest in contests if len(contest.ranked) > 1]
    if len(contests) > FEW:
        products = [contest for contest in contests if contest.trace == "mul"]
        contests = [contest for contest in contests if contest.cell.category == "workload"]
        contests += products if len(products) <= FEW else []
    return tuple(chart(view, contest) for contest in contests)
