"""Who is fastest, and by how much."""

from collections import Counter
from collections.abc import Sequence

from fqreport.analysis import digits
from fqreport.analysis.conclusions import OURS
from fqreport.analysis.standings import Contest, grouped, never_quiet
from fqreport.document import remarks
from fqreport.document.layout import CONSTANT, Grid, View, kinds, listed, open_entry, traits
from fqreport.document.model import Entry, Section, Table
from fqreport.sections import binary, operations

EXPLANATION = "Below: the fastest library, and how many times as fast as the next."
LIKE_FOR_LIKE = f"Against a constant-time rival, {OURS} enters only its constant-time code."


def opposed(contest: Contest) -> bool:
    return len({reading.library for reading in (*contest.ranked, *contest.absent)}) > 1


def _fair(contests: Sequence[Contest]) -> list[tuple[str, Contest]]:
    """Each contest like for like, then its constant-time code where that has rivals."""
    return [(block, each.fair) for block, each in kinds(contests) if not block or opposed(each)]


def verdict(view: View, contest: Contest) -> Entry:
    outcome = contest.outcome()
    if outcome.doubts:
        return open_entry(outcome.doubts)
    winner, lead = outcome.first[0], outcome.lead
    name = view.named(winner)
    if lead is None:
        return Entry(name, winner, "unopposed")
    if lead.unlike:
        return Entry("unlike", winner, f"{name} and {view.rival(lead)}")
    if lead.verdict == "tie":
        other = view.named(lead.other)
        return Entry(f"{name} = {other}", winner, "tie" + view.rival(lead).removeprefix(other))
    return Entry(f"{name} {lead.text}×", winner, f"over {view.rival(lead)}")


def _operations(view: View, contests: Sequence[Contest]) -> tuple[Table, ...]:
    tables: tuple[Table, ...] = ()
    for kind, own in grouped(contests, lambda contest: contest.cell.field_kind).items():
        shown = binary.landmarks(own) if kind == "binary" else own
        grid = Grid(view, [contest.trace for contest in operations.row_order(shown)])
        ranks = {field: rank for rank, field in enumerate(operations.field_order(shown))}
        for block, contest in _fair(sorted(shown, key=lambda contest: ranks[contest.field])):
            grid.put(block, contest.field, contest.trace, contest.run, verdict(view, contest))
        title = f"Operations in {'some ' * (len(shown) < len(own))}{kind} fields"
        tables += grid.tables(title, summary=True, name=kind)
    return tables


def _traces(view: View, contests: Sequence[Contest], title: str, fold: bool) -> tuple[Table, ...]:
    grid = Grid(view, ("fastest", "time"))
    for block, contest in _fair(contests):
        row = f"{contest.trace} over {contest.field}"
        grid.put(block, row, "fastest", contest.run, verdict(view, contest))
        for winner in contest.outcome().first[:1]:
            label = ", ".join(filter(None, [winner.variant, *traits(winner)]))
            grid.put(block, row, "time", contest.run, Entry("", winner, label))
    return grid.tables(title, remarks.pointers(contests), folded=fold, summary=True)


def _score(contests: Sequence[Contest]) -> str:
    """`5 contests: fq wins 3, 1 tied, 1 open. fq loses ...`"""
    leads = [contest.outcome().lead for contest in contests]
    like = [lead for lead in leads if lead and not lead.unlike]
    wins = Counter(lead.subject.library for lead in like if lead.verdict == "faster")
    others = {
        "tied": len(like) - wins.total(),
        "not like for like": sum(bool(lead and lead.unlike) for lead in leads),
        "open": leads.count(None),
    }
    parts = [f"{name} wins {count:,}" for name, count in wins.most_common()]
    parts += [f"{count:,} {name}" for name, count in others.items() if count]
    text = f"{digits.plural(len(contests), 'contest')}: {', '.join(parts)}."
    margins = ((contest, contest.subject_margin) for contest in contests)
    if lost := [c for c, each in margins if each and each.verdict == "slower" and not each.unlike]:
        text += f" {lost[0].subject} loses {listed(f'{c.trace} over {c.field}' for c in lost)}."
    return text


def headline(view: View, contests: Sequence[Contest]) -> str:
    sentences = []
    pairs = [(block, contest) for block, contest in _fair(contests) if opposed(contest)]
    groups = grouped(sorted(pairs, key=lambda p: p[1].run), lambda p: (p[1].run, p[0]))
    for (run, block), own in groups.items():
        start = f"{CONSTANT}, of" if block else "Of"
        sentences.append(f"{view.standings.prefix(run)}{start} {_score([c for _, c in own])}")
    if any(contest.fair is not contest for contest in contests):
        sentences.append(LIKE_FOR_LIKE)
    return " ".join([*sentences, EXPLANATION]) if sentences else ""


def measured(view: View, contests: Sequence[Contest]) -> list[Contest]:
    """Those of one scope that can have a winner."""
    timer = contests[0].scope.timer
    noisy = [timer == "tsc" and never_quiet(each) for each in view.standings.results]
    return [contest for contest in contests if contest.ranked and not noisy[contest.run]]


def answer_section(view: View, contests: Sequence[Contest]) -> Section:
    scope, contests = contests[0].scope, measured(view, contests)
    groups = grouped(contests, lambda contest: contest.cell.category)
    singles, mixes = groups.pop("operation", []), groups.pop("mix", [])
    tables = _operations(view, singles)
    tables += _traces(view, [c for own in groups.values() for c in own], "Workloads", False)
    tables += _traces(view, mixes, "Mixes", bool(tables))
    title = f"Who is fastest: {scope.title}"
    text = headline(view, contests)
    return Section("answer", title, text, scope.mode, tables=tables, name="fastest")
