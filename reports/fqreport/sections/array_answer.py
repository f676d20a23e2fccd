"""Who is fastest in each array task and field, over all the sizes."""

from collections.abc import Sequence

from fqreport.analysis import digits, sizes
from fqreport.analysis.conclusions import Margin
from fqreport.analysis.standings import Contest, grouped
from fqreport.document import remarks
from fqreport.document.layout import Grid, View, listed
from fqreport.document.model import Entry, Section
from fqreport.sections import answer


def _span(leads: Sequence[Margin]) -> str:
    least, *_, most = sorted([*leads, leads[0]], key=lambda lead: lead.ratio.value)
    if any(lead.sign for lead in leads):
        return f"{digits.bound(least.ratio.value, upper=False)}×"
    return "–".join(dict.fromkeys((least.text, most.text))) + "×"


def _why_undecided(contest: Contest) -> str:
    outcome = contest.fair.outcome()
    if outcome.lead is None:
        return "open" if outcome.doubts else "unopposed"
    return "unlike" if outcome.lead.unlike else "tie"


def _verdict(view: View, rising: Sequence[Contest]) -> Entry:
    if len(rising) == 1:
        return answer.verdict(view, rising[0].fair)
    leads = [lead for lead in map(sizes.clear_lead, rising) if lead]
    rest = grouped((each for each in rising if not sizes.clear_lead(each)), _why_undecided)
    parts = [
        f"{why} at {listed((sizes.size_name(each.cell.size) for each in own), 3)}"
        for why, own in rest.items()
    ]
    if changes := sizes.handovers(rising):
        winners = [changes[0].old.subject, *(each.new.subject for each in changes)]
        text = ", then ".join(map(view.named, winners))
        parts.insert(0, f"changes {', '.join(each.sizes for each in changes)}")
    elif leads:
        winners = [lead.subject for lead in leads]
        text = f"{view.flagged(winners[0].library, winners)} {_span(leads)}"
        parts.insert(0, f"over {listed(view.named(lead.other) for lead in leads)}")
    elif list(rest) == ["unopposed"]:
        winners = [contest.ranked[0] for contest in rising]
        text, parts = listed(map(view.named, winners)), ["unopposed"]
    else:
        text = "no clear winner"
    return Entry(text, label="; ".join(parts))


def array_answer_section(view: View, contests: Sequence[Contest]) -> Section:
    scope, measured = contests[0].scope, answer.measured(view, contests)
    grid = Grid(view, [contest.field for contest in measured])
    for task, own in sizes.by_task(measured).items():
        least, *_, most = sorted(contest.cell.size for contest in (*own, own[0]))
        row = f"{task}, N = {' to '.join(dict.fromkeys(map(sizes.size_name, (least, most))))}"
        for rising in sizes.series(own):
            grid.put("", row, rising[0].field, rising[0].run, _verdict(view, rising))
    return Section(
        "answer",
        f"Who is fastest on arrays: {scope.title}",
        answer.headline(view, measured),
        scope.mode,
        tables=grid.tables("Array tasks", remarks.cautions(view, measured), summary=True),
        name="fastest",
    )
