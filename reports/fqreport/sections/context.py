"""Cost in context: the fitted costs, and predictions beside measurements."""

from collections.abc import Sequence

from fqreport.analysis import digits
from fqreport.analysis.costs import TEXTBOOK_SQUARING, TOLERANCE, Model, Prediction
from fqreport.analysis.standings import Contest, grouped
from fqreport.document.layout import Grid, View
from fqreport.document.model import Entry, Section, Table
from fqreport.document.units import CYCLES

TEXT = (
    "The costs of mul, sqr and add are fitted to the mixes alone; those of an inversion and of a "
    "product by a small constant are measured singly. A prediction is the operation count at those "
    f"costs. The textbook count takes S = {TEXTBOOK_SQUARING}M, and additions and small constants "
    "as free. Disturbed figures are neither fitted nor predicted."
)


def _optional(cycles: float | None) -> Entry:
    if cycles is None:
        return Entry()
    return Entry(f"{cycles:.1f}" if cycles < 10 else digits.significant(cycles))


def _costs(view: View, models: dict[tuple[int, str], Model], folded: bool) -> tuple[Table, ...]:
    grid = Grid(view)
    for (run, field), model in models.items():
        for name in sorted(model.costs, key=view.standings.order.__getitem__):
            costs = model.costs[name]
            lanes = costs.source.cell.lanes
            row = {
                "mul": _optional(costs.mul),
                "sqr": _optional(costs.sqr),
                "add": _optional(costs.add),
                "small constant": _optional(costs.small),
                "inv": _optional(model.inversion(name, "latency", costs.add)),
                "mixes": Entry(costs.mode, label=f"{lanes} lanes" * (lanes > 1)),
            }
            for column, entry in row.items():
                grid.put(field, view.flagged(name), column, run, entry)
    return grid.tables("Fitted costs, in core cycles", folded=folded, name="costs")


def _error(ratio: float) -> str:
    return f"{ratio - 1:+.0%}".replace("-0%", "+0%").replace("-", "−")


def _predictions(view: View, found: Sequence[tuple[Contest, Prediction]]) -> Grid:
    grid = Grid(view)
    for contest, each in found:
        reading = each.reading
        borrowed = each.costs.source.variant if each.costs.source.variant != reading.variant else ""
        row = {
            "measured": Entry(CYCLES.text(reading), reading),
            "predicted": Entry(
                digits.significant(each.cycles),
                label=borrowed and f"costs of {borrowed}",
            ),
            "error": Entry(
                _error(each.error + 1),
                label="miss" * each.missed,
                bad=each.missed,
            ),
            "textbook": Entry(digits.significant(each.textbook)),
            "its error": Entry(_error(each.textbook / reading.cycles)),
            "additions": Entry(f"{each.additions:.0%}"),
        }
        block, name = f"{contest.trace} over {contest.field}", view.flagged(reading.cell.contestant)
        for column, entry in row.items():
            grid.put(block, name, column, contest.run, entry)
    return grid


def _score(view: View, found: Sequence[tuple[Contest, Prediction]]) -> tuple[Table, ...]:
    grid = Grid(view)
    for run, own in grouped(found, lambda pair: pair[0].run).items():
        every = [each for _, each in own]
        libraries = grouped(every, lambda each: each.reading.library)
        names = sorted(libraries, key=view.standings.order.__getitem__)
        for name, group in [*((view.flagged(n), libraries[n]) for n in names), ("all", every)]:
            hits = sum(not each.missed for each in group)
            textbook = sum(abs(p.textbook / p.reading.cycles - 1) <= TOLERANCE for p in group)
            row = {
                "pairs": f"{len(group):,}",
                "predicted": f"{hits / len(group):.0%}",
                "textbook": f"{textbook / len(group):.0%}",
            }
            for column, text in row.items():
                grid.put("", name, column, run, Entry(text))
    title = f"Pairs of workload and implementation that come within {TOLERANCE:.0%}"
    return grid.tables(title, summary=True, name="score")


def context_section(view: View, contests: Sequence[Contest]) -> Section:
    """`contests` are those of one scope; the fit also draws on its other mode."""
    scope = contests[0].scope
    kin = (c for c in view.standings.contests if c.scope._replace(mode=scope.mode) == scope)
    fields = grouped(kin, lambda contest: (contest.run, contest.field))
    models = {
        place: Model(own)
        for place, own in fields.items()
        if any(contest.cell.category == "mix" for contest in own)
    }
    found = [
        (contest, prediction)
        for contest in contests
        if contest.cell.category == "workload"
        and (model := models.get((contest.run, contest.field)))
        for reading in contest.ranked
        if (prediction := model.predict(reading))
    ]
    shown = [
        (contest, each)
        for contest, each in found
        if any(r.index == each.reading.index for r in contest.entrants(view.all_variants).values())
    ]
    misses = [pair for pair in found if pair[1].missed]
    tables = _score(view, found)
    note = "The last column is the share of the prediction that goes to additions."
    tables += _predictions(view, shown).tables("Predictions, in core cycles", note)
    tables += _predictions(view, misses).tables("Every miss, in core cycles")
    # The costs are the same in both modes, so alone they are given once.
    if found or scope.mode == min(contest.scope.mode for own in fields.values() for contest in own):
        tables += _costs(view, models, folded=bool(found) and len(models) > 6)
    title = f"Cost in context: {scope.title}"
    return Section("results", title, TEXT, scope.mode, tables=tables, name="context")
