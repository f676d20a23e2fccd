"""What `tune-peers` would change for the array tasks of a run."""

from collections.abc import Iterable, Iterator

from fqbench.adapters.roster import Roster
from fqbench.arrays.calls import HANDICAPPED, ArrayCall
from fqbench.contract.model import Library
from fqbench.plan.planner import Entry


def tuning_advice(entries: Iterable[Entry], roster: Roster) -> Iterator[str]:
    """A line for each packaged library that is slower than it need be, and the remedy."""
    tunable = {each.name for each in roster.manifests if each.tuning}
    slowed: dict[Library, dict[str, dict[str, None]]] = {}
    for call in (each.task for each in entries if isinstance(each.task, ArrayCall)):
        library = call.contestant.library
        if library.adapter in tunable and not library.version.endswith("tuned"):
            notes = (note for note in call.program.notes if note.startswith(HANDICAPPED))
            for text in (*library.handicaps, *(x.removeprefix(HANDICAPPED) for x in notes)):
                slowed.setdefault(library, {}).setdefault(text, {})[call.trace.kind.name] = None
    for library, causes in slowed.items():
        told = "; ".join(
            text if text in library.handicaps else f"{text} ({', '.join(tasks)})"
            for text, tasks in causes.items()
        )
        yield f"{f'{library.title} {library.version}'.strip()} is handicapped: {told}."
    if slowed:
        names = " ".join(dict.fromkeys(library.adapter for library in slowed))
        yield f"`./just tune-peers {names}` builds for this CPU, without what slows these tasks."
