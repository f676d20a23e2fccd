"""Who is fastest, and by how much."""

from collections import Counter
from collections.abc import Sequence

from fqreport import digits
from fqreport.document import Entry, Section, Table
from fqreport.layout import Grid, View, listed, ratio_text, traits
from fqreport.sections import binary, operations
from fqreport.standings import OURS, Contest, grouped


def _verdict(view: View, contest: Contest) -> Entry:
    winner, lead = contest.ranked[0], contest.lead
    name = view.flagged(winner.library)
    if lead is None:
        return Entry(name, winner, "unopposed", disturbed=winner.disturbed)
    other = view.flagged(lead.other.library)
    if not lead.clear:
        return Entry(f"{name} = {other}", winner, "tie", disturbed=lead.disturbed)
    return Entry(f"{name} {ratio_text(lead)}×", winner, f"over {other}", disturbed=lead.disturbed)


def _operations(view: View, contests: Sequence[Contest]) -> tuple[Table, ...]:
    tables: tuple[Table, ...] = ()
    for kind, own in grouped(contests, lambda contest: contest.cell.field_kind).items():
        shown = binary.landmarks(own) if kind == "binary" else own
        grid = Grid(view, [contest.trace for contest in operations.row_order(shown)])
        ranks = {field: rank for rank, field in enumerate(operations.field_order(shown))}
        for contest in sorted(shown, key=lambda contest: ranks[contest.field]):
            grid.put("", contest.field, contest.trace, contest.run, _verdict(view, contest))
        title = f"Operations in {'some ' * (len(shown) < len(own))}{kind} fields"
        tables += grid.tables(title, summary=True)
    return tables


def _traces(view: View, contests: Sequence[Contest], title: str, fold: bool) -> tuple[Table, ...]:
    grid = Grid(view, ("fastest", "time"))
    for contest in contests:
        winner, row = contest.ranked[0], f"{contest.trace} over {contest.field}"
        label = ", ".join(filter(None, [winner.variant, *traits(winner)]))
        grid.put("", row, "fastest", contest.run, _verdict(view, contest))
        grid.put("", row, "time", contest.run, Entry("", winner, label, "", winner.disturbed))
    return grid.tables(title, folded=fold, summary=True)


def _we_lose(contest: Contest) -> bool:
    margin = contest.our_margin
    return margin is not None and margin.clear and margin.ratio.value < 1


def _headline(view: View, contests: Sequence[Contest]) -> str:
    sentences = []
    for run, own in grouped(contests, lambda contest: contest.run).items():
        leads = [contest.lead for contest in own if contest.lead]
        if not leads:
            continue
        wins = Counter(lead.subject.library for lead in leads if lead.clear)
        parts = [f"{name} wins {count:,}" for name, count in wins.most_common()]
        if ties := len(leads) - wins.total():
            parts.append(f"{ties:,} tied")
        total = digits.plural(len(leads), "contest")
        sentences.append(f"{view.standings.prefix(run)}Of {total}: {', '.join(parts)}.")
        if lost := [contest for contest in own if _we_lose(contest)]:
            sentences.append(f"{OURS} loses {listed(f'{c.trace} over {c.field}' for c in lost)}.")
    if sentences:
        sentences.append("Below: the fastest library, and how many times as fast as the next.")
    return " ".join(sentences)


def answer_section(view: View, contests: Sequence[Contest]) -> Section:
    decided = [contest for contest in contests if contest.ranked]
    kinds = grouped(decided, lambda contest: contest.cell.category)
    singles, mixes = kinds.pop("operation", []), kinds.pop("mix", [])
    tables = _operations(view, singles)
    tables += _traces(view, [c for own in kinds.values() for c in own], "Workloads", False)
    tables += _traces(view, mixes, "Mixes", bool(tables))
    scope = contests[0].scope
    title = f"Who is fastest: {scope.title}"
    return Section("answer", title, _headline(view, decided), scope.mode, tables=tables)
