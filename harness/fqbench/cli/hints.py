"""What a finished run lacked that the user could add: tuned builds, and the opt-in specialists."""

from collections.abc import Iterator

from fqbench.adapters.discovery import is_shipped
from fqbench.adapters.hooks import load_hook
from fqbench.adapters.manifest import Manifest, runs_on
from fqbench.build.rustc import NoRustError, find_rust
from fqbench.fields.model import Field
from fqbench.plan.lineup import Lineup
from fqbench.system.cpu import host_machine
from fqcore.records import Results
from fqreport.analysis.conclusions import own_handicaps


def _tuning(lineup: Lineup, results: Results) -> Iterator[str]:
    tunable = {each.name for each in lineup.roster.manifests if each.tuning}
    cells = [each.cell for each in results.measurements if each.figure]
    timed = {cell.adapter for cell in cells}
    in_part = {cell.adapter for cell in cells if own_handicaps(cell)}
    slowed = [
        library.adapter
        for library in results.header.libraries
        if library.handicaps or library.adapter in in_part
        if library.adapter in tunable & timed
        if not library.build and not library.version.endswith("tuned")
    ]
    if slowed:
        yield (
            f"Tuned builds: {', '.join(slowed)} ran handicapped (†). Before you quote a margin, "
            "rebuild them for this CPU: ./just tune-peers, or python -m fqbench.tuning"
        )


def _takes(manifest: Manifest, field: Field) -> bool:
    machine, offered = host_machine(), []
    if not runs_on(manifest.arch, machine):
        return False

    def note(name: str, default: bool) -> bool:
        offered.append(name)
        return False

    field = manifest.seen(field)
    if manifest.hook:
        load_hook(manifest.hook).variants(field, machine, note)
    return bool(offered) or any(not entry.refusal(field, machine) for entry in manifest.entries)


def _specialists(lineup: Lineup, results: Results) -> Iterator[str]:
    """Unless the user or the suite has chosen the contestants."""
    unchosen = (each for each in lineup.comparisons if each.target == "host" and not each.impls)
    fields = [] if lineup.spec.impls else list(dict.fromkeys(each.field for each in unchosen))
    entered = {library.adapter for library in lineup.roster.libraries}
    absent = [
        each.name
        for each in lineup.roster.manifests
        if each.opt_in and each.needs_cargo and is_shipped(each) and each.name not in entered
        if any(_takes(each, field) for field in fields)
    ]
    if absent:
        present = dict.fromkeys(each.cell.adapter for each in results.measurements if each.figure)
        text = (
            f"Specialists: {', '.join(absent)} did not take part, and may be faster in "
            f"{'this field' if len(fields) == 1 else 'some of these fields'}. "
            f"To rank them with the rest: --impl {','.join([*present, *absent])}"
        )
        try:
            find_rust()
        except NoRustError as error:
            text += f" ({error})"
        yield text


def hints(lineup: Lineup, results: Results) -> list[str]:
    return [*_tuning(lineup, results), *_specialists(lineup, results)]
