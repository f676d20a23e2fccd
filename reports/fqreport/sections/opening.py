"""The answer in plain sentences: who is fastest at each kind of work, and how far to trust that."""

from collections import Counter
from collections.abc import Sequence

from fqcore.records import FAILED, SUPPLIED
from fqcore.tasks import TASKS
from fqreport.analysis import digits, sizes
from fqreport.analysis.conclusions import OURS, Margin, Reading
from fqreport.analysis.standings import Contest, Standings, grouped
from fqreport.document.layout import View, listed
from fqreport.document.model import Item, Section
from fqreport.document.terms import GENERATED
from fqreport.document.units import CYCLES
from fqreport.sections import answer, bars
from fqreport.sections.problems import no_quiet

TITLE = "The answer"
SINGLY = 3  # So few contests get a sentence each.
_KINDS = {"workload": "Workloads", "mix": "Short mixes of operations", "formula": "Formulas"}
_SHAPES = {
    "elementwise": "Vectors", "sum": "Vectors", "transform": "NTTs",
    "polynomial": "Polynomial products", "matrix": "Matrix products",
}  # fmt: skip


def _and(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def _by(leads: Sequence[Margin]) -> str:
    """`by 1.04 to 3.90 times (median 1.8)`"""
    leads = sorted(leads, key=lambda lead: lead.ratio.value)
    if any(lead.sign for lead in leads):
        return f"by at least {digits.bound(leads[0].ratio.value, upper=False)[1:]} times"
    ends = " to ".join(dict.fromkeys((leads[0].text, leads[-1].text)))
    middle = f" (median {leads[(len(leads) - 1) // 2].text})" if len(leads) > 4 else ""
    return f"by {ends} times{middle}"


def _times(lead: Margin) -> str:
    return f"{lead.text.replace('≥', 'at least ')} times"


def _reversed(margin: Margin) -> Margin:
    return Margin.between(margin.other, margin.subject)


def _share(some: int, total: int) -> str:
    if some < total:
        return f"{some:,} of {total:,} contests"
    return {1: "its one contest", 2: "both contests"}.get(total, f"all {total:,} contests")


def _record(contests: Sequence[Contest]) -> dict[str, list[tuple[Contest, Margin]]]:
    """The subject's margins by verdict."""
    pairs = [(contest, margin) for contest in contests if (margin := contest.subject_margin)]
    return grouped(pairs, lambda pair: "unlike" if pair[1].unlike else pair[1].verdict)


def _counts(record: dict[str, list[tuple[Contest, Margin]]], verbs: dict[str, str]) -> list[str]:
    """`wins 3 of 5 contests`, `ties 2`. A verb has `{}` for the count."""
    total = sum(map(len, record.values()))
    found = [(verb, len(record[verdict])) for verdict, verb in verbs.items() if verdict in record]
    return [
        verb.format(f"{count:,}" if place else _share(count, total))
        for place, (verb, count) in enumerate(found)
    ]


_VERBS = {
    "faster": "wins {}",
    "tie": "ties {}",
    "unlike": "has no like-for-like margin in {}",
    "open": "is undecided in {}",
    "slower": "loses {}",
}


def _kinds_of_code(margin: Margin) -> str:
    kinds = [each.cell.constant_time for each in (margin.subject, margin.other)]
    if kinds[0] == kinds[1]:
        return ", both in constant time" * kinds[0]
    return ", and constant-time" if kinds[0] else ", though variable-time against constant-time"


def _one(view: View, contest: Contest) -> str:
    outcome, margin = contest.fair.outcome(), contest.subject_margin
    if outcome.doubts:
        return "undecided, since a figure is disturbed or missing."
    first, lead = outcome.first[0], outcome.lead
    name, cost = view.named(first), f"{CYCLES.text(first)} cycles"
    if lead is None:
        return f"{name} has no rival here. It takes {cost}, as {first.cell.contestant}."
    other = view.named(lead.other)
    if lead.unlike:
        text = f"{name} takes {cost}, but against {other} that is not like for like."
    elif lead.verdict == "tie":
        text = f"{_and([view.named(each) for each in outcome.first])} tie, at {cost}."
    else:
        text = f"{name} is fastest, at {cost}: {_times(lead)} as fast as {other}"
        text += f"{_kinds_of_code(lead)}."
        if safe := view.seconds(contest.fair).get(first.library):
            text += f" That is variable-time code; in constant time it takes {CYCLES.text(safe)}."
    told = (first.index, lead.other.index)
    if margin and margin.subject.index not in told and not margin.unlike:
        if margin.verdict == "slower":
            text += f" {contest.subject} takes {_times(_reversed(margin))} as long as "
            sibling = margin.other.library == first.library and margin.other.index != first.index
            text += view.named(margin.other) + (" in variable time." if sibling else ".")
        elif margin.verdict == "faster":
            text += f" {contest.subject} is {_times(margin)} as fast as {view.named(margin.other)}."
    return text


def _supplied(reading: Reading) -> list[str]:
    """`inv as a power`, for each operation that the variant lacks."""
    notes = reading.cell.notes
    return [note.removeprefix(SUPPLIED).strip() for note in notes if note.startswith(SUPPLIED)]


def _caveats(leads: Sequence[Margin]) -> str:
    """What makes some of these wins mean less."""
    counts = {
        "over a mere loop": sum(lead.other.looped and not lead.subject.looped for lead in leads),
        "over an operation that the harness supplies": sum(
            bool(_supplied(lead.other)) and not _supplied(lead.subject)
            for lead in leads
            if lead.subject.cell.category == "operation"
        ),
        "with vector lanes against single elements": sum(
            lead.subject.cell.lanes > 1 == lead.other.cell.lanes for lead in leads
        ),
        "with a whole routine": sum(lead.subject.whole and not lead.other.whole for lead in leads),
        "with variable-time against constant-time code": sum(
            lead.other.cell.constant_time and not lead.subject.cell.constant_time for lead in leads
        ),
    }
    parts = [f"{count:,} {why}" for why, count in counts.items() if count]
    return f" ({'; '.join(parts)})" if parts else ""


def _subject(contests: Sequence[Contest]) -> str:
    record, verbs = _record(contests), dict(_VERBS)
    if won := [margin for _, margin in record.get("faster", ())]:
        verbs["faster"] = f"is fastest in {{}}{_caveats(won)}, {_by(won)}"
    lost = sorted(record.get("slower", ()), key=lambda pair: pair[1].ratio.value)
    if lost:
        verbs["slower"] = f"loses {{}}, {_by([_reversed(margin) for _, margin in lost])}"
    parts = _counts(record, verbs)
    if not parts:
        return ""
    text = f"{contests[0].subject} {parts[0]}."
    if parts[1:]:
        text += f" It {_and(parts[1:])}."
    if lost and len(contests) > 1:
        worst, margin = lost[0]
        which = "That loss is" if len(lost) == 1 else "Its worst loss is"
        text += f" {which} {worst.trace} over {worst.field}, to {margin.other.library}"
        text += f", where {SUPPLIED} {_and(told)}." if (told := _supplied(margin.subject)) else "."
    return text


def _many(view: View, contests: Sequence[Contest]) -> str:
    opposed = [contest for contest in contests if answer.opposed(contest)]
    if not opposed:
        names = listed(contest.ranked[0].library for contest in contests)
        return f"no two libraries meet; the tables have the figures of {names}."
    # The subject's own wins are in its record.
    clear = ((contest, sizes.clear_lead(contest)) for contest in opposed)
    leads = [lead for contest, lead in clear if lead and not contest.about(lead.subject)]
    wins = Counter(lead.subject.library for lead in leads).most_common()
    record = _subject(opposed)
    if record and (not wins or wins[0][1] <= len(_record(opposed).get("faster", ()))):
        return record
    if not wins:
        return f"there is no clear winner in {_share(len(opposed), len(opposed))}."
    (name, count), rest = wins[0], [f"{other} in {n:,}" for other, n in wins[1:4]]
    own = [lead for lead in leads if lead.subject.library == name]
    name = view.flagged(name, [lead.subject for lead in own])
    text = f"{name} is fastest in {_share(count, len(opposed))}{_caveats(own)}, {_by(own)}"
    return f"{text}{'; ' * bool(rest)}{_and(rest)}. {record}".rstrip()


def _kind(contest: Contest, only_arrays: bool) -> str:
    cell = contest.cell
    if contest.scope.apart:
        return f"{contest.scope.apart.capitalize()} code, apart from the field libraries"
    if sizes.is_array(cell):
        task = TASKS.get(sizes.task_of(cell))
        return _SHAPES[task.shape] if task and only_arrays else "Arrays"
    if cell.category == "operation":
        return f"Single operations in {cell.field_kind} fields"
    return _KINDS.get(cell.category, _KINDS["formula"])


def _items(view: View, contests: Sequence[Contest], first: Contest) -> list[Item]:
    """A sentence or two for each kind of work. That of `first` leads."""
    only_arrays = all(sizes.is_array(contest.cell) for contest in contests)
    groups = grouped(contests, lambda c: (c.run, c.scope, _kind(c, only_arrays)))
    items = []
    for (run, scope, kind), own in sorted(groups.items(), key=lambda pair: first not in pair[1]):
        start, usual = view.standings.prefix(run), scope._replace(apart="").title
        end = "" if usual == scope.mode else f" ({usual})"
        few = len(own) <= SINGLY and (own[0].cell.category == "workload" or len(groups) == 1)
        if not few and len(own) > 1:
            items.append(Item(_many(view, own), head=f"{start}{kind}{end}"))
            continue
        for contest in sorted(own, key=lambda contest: contest is not first):
            name = f"{contest.trace} over {contest.field}"
            if contest.cell.category == "workload":
                name = view.glossary.trace(contest.trace) or name
            if scope.apart:
                name += f", as one {scope.apart} routine and so ranked apart"
            items.append(Item(_one(view, contest), head=f"{start}{name}{end}"))
    return items


def _headline(view: View, contests: Sequence[Contest]) -> str:
    standings, sentences = view.standings, []
    subject = standings.subject
    own = any(x.own and x.adapter == subject for r in standings.results for x in r.header.libraries)
    who = f"{subject}, {GENERATED}," if subject == OURS else subject + ", your adapter," * own
    usual = (contest for contest in contests if not contest.scope.apart)
    for run, each in grouped(usual, lambda contest: contest.run).items():
        if parts := _counts(_record(each), _VERBS):
            parts[0] += " against the fastest other library"
            sentences.append(f"{standings.prefix(run)}{who} {_and(parts)}.")
            who = subject
    return " ".join(sentences)


def _pictured(contests: Sequence[Contest]) -> Contest:
    """The first workload, else a product or an NTT; the one with most libraries, whoever wins."""

    def interest(contest: Contest) -> tuple[object, ...]:
        cell, libraries = contest.cell, {each.library for each in contest.ranked}
        kind = (cell.category == "workload", contest.trace == "mul", contest.trace == "ntt:1024")
        entered = any(map(contest.about, contest.ranked))
        return not contest.scope.apart, len(libraries) > 1, entered, kind, len(libraries)

    return max(contests, key=interest)


def failures(standings: Standings) -> list[str]:
    failed = [r for r in standings.readings if r.measurement.status in FAILED]
    names = listed((f"{r.cell.contestant} ({r.measurement.status})" for r in failed), 4)
    return [f"Failed, and so without a figure: {names}. See Problems."] if failed else []


def _trust(view: View, contests: Sequence[Contest]) -> list[str]:
    readings = {each.index: each for contest in contests for each in contest.ranked}.values()
    figures = [each.figure for each in readings if each.figure.processes and not each.disturbed]
    widths = sorted(max(f.cycles_hi / f.cycles - 1, 1 - f.cycles_lo / f.cycles) for f in figures)
    text = "Every figure is of code whose answers were checked."
    if widths:
        width = digits.significant(max(100 * widths[(9 * len(widths) - 1) // 10], 0.1), 2)
        text += " They are for hot loops on this one machine"
        text += f", and {'nine in ten' if len(widths) > 10 else 'all'} are within ±{width}%"
        text += " (95% intervals)."
    if any(contest.scope.target != "host" for contest in contests):
        text += " A small processor's cycles are simulated or modelled, not measured on a chip."
    found = [text]
    if disturbed := sum(each.disturbed for each in readings):
        found.append(
            f"Other load disturbed {disturbed:,} of {len(readings):,} figures, which are only "
            "upper bounds; bench --resume measures them again."
        )
    if missing := sum(len(each.unmeasured) for each in view.standings.results):
        found.append(f"The run ended before {digits.plural(missing, 'cell')}.")
    if slowed := list(dict.fromkeys(each.library for each in readings if view.handicapped(each))):
        found.append(
            f"† marks a handicapped build ({listed(slowed)}): once it is tuned, margins may shrink "
            "and winners change."
        )
    return found


def _without_winners(view: View, alarms: tuple[Item, ...]) -> tuple[Section, ...]:
    """A run that was never quiet still has bounds to draw."""
    timed = [contest for contest in view.standings.contests if contest.ranked]
    if not timed:
        return (Section("opening", TITLE, items=alarms),) * bool(alarms)
    advice = (
        "Every figure is of code whose answers were checked, but a bound may be far above the true "
        "cost. Stop other work and use bench --resume; fqbench doctor tests the machine."
    )
    return tuple(
        Section(
            "opening",
            f"{TITLE}: {mode}",
            mode=mode,
            items=alarms,
            notes=(advice,),
            bars=(bars.chart(view, _pictured(contests)),),
        )
        for mode, contests in sorted(grouped(timed, lambda each: each.scope.mode).items())
    )


def opening(view: View) -> tuple[Section, ...]:
    """One for each mode that has figures. Its notes say how far to trust it."""
    standings = view.standings
    scopes = grouped(standings.contests, lambda contest: contest.scope).values()
    usable = [contest for own in scopes for contest in answer.measured(view, own)]
    alarms = tuple(Item(text, bad=True) for text in (*no_quiet(standings), *failures(standings)))
    sections = []
    for mode, contests in sorted(grouped(usable, lambda contest: contest.scope.mode).items()):
        first = _pictured(contests)
        sections.append(
            Section(
                "opening",
                f"{TITLE}: {mode}",
                _headline(view, contests),
                mode,
                items=(*alarms, *_items(view, contests, first)),
                notes=tuple(_trust(view, contests)),
                bars=(bars.chart(view, first),),
                name="answer",
            )
        )
    return tuple(sections) or _without_winners(view, alarms)
