"""The header of a results file: everything about a run but its samples."""

import dataclasses
import os
import platform
import subprocess
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import chain

from fqbench.build.digests import file_digest
from fqbench.build.rustc import compiler_info
from fqbench.fields.reader import field_definitions
from fqbench.measure.floors import floor_limit, traffic_tolerance
from fqbench.plan.planner import Entry
from fqbench.run.published import published_figures
from fqbench.syntax.errors import InputError
from fqbench.system.conditions import timing_warnings
from fqbench.system.cores import Cores, core_kind
from fqbench.system.cpu import NOTABLE_FEATURES, cpu_name
from fqbench.system.memory import data_caches
from fqbench.targets.host import Host
from fqbench.version import VERSION
from fqcore.records import Floors, Header, LibraryInfo, MachineInfo, Term


def _commit() -> str:
    """Of the repository that the run is started in, which is what a history of runs follows."""
    if given := os.environ.get("FQBENCH_COMMIT"):
        return given
    command = ["git", "describe", "--always", "--abbrev=40", "--dirty", "--exclude=*"]
    try:
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()
    except OSError:
        return ""


def _terms(entries: Sequence[Entry]) -> tuple[Term, ...]:
    fields, found = field_definitions(), {}
    for entry in entries:
        cell, stream = entry.cell, entry.stream
        found["field", cell.field] = fields.get(stream.field.name, {}).get("about", "")
        if not cell.size:  # Reports know the array tasks.
            found["trace", cell.trace] = stream.trace.title
        if entry.task:
            found["adapter", cell.adapter] = entry.task.contestant.library.summary
    return tuple(Term(*key, text) for key, text in found.items() if text)


def make_header(host: Host, entries: Sequence[Entry], cores: Cores, floors: Floors) -> Header:
    contestants = [entry.task.contestant for entry in entries if entry.task]
    cpu = cores.home
    shared = [] if cores.alone else ["other runs held every core, so this one shared its core"]
    machine = MachineInfo(
        cpu_name(),
        platform.machine(),
        tuple(name for name in NOTABLE_FEATURES if name in host.machine.features),
        f"{platform.system()} {platform.release()}",
        host.ticks_per_second,
        os.environ.get("FQBENCH_IMAGE", ""),
        (*timing_warnings(cpu), *shared),
        core_kind(cpu),
        data_caches(cpu),
    )
    libraries = (
        LibraryInfo(
            each.adapter,
            each.title,
            each.build,
            each.version,
            each.handicaps,
            tuple(f"{path.name} {file_digest(path)}" for path in each.files),
            each.own,
        )
        for each in dict.fromkeys(contestant.library for contestant in contestants)
    )
    return Header(
        machine,
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        fqbench=VERSION,
        commit=_commit(),
        compilers=tuple(dict.fromkeys(map(compiler_info, contestants))),
        libraries=tuple(libraries),
        published=published_figures([entry.cell for entry in entries]),
        floor_limit=floor_limit(cpu),
        known_floor=floors.canary,
        known_traffic=floors.traffic,
        traffic_tolerance=traffic_tolerance(),
        terms=_terms(entries),
    )


def joint_header(first: Header, others: Sequence[Header]) -> Header:
    """`first`, with the compilers, libraries, published figures and terms of all."""
    headers = [first, *others]
    libraries: dict[object, LibraryInfo] = {}
    for library in chain(*(each.libraries for each in headers)):
        key = dataclasses.replace(library, title="", handicaps=(), own=False)
        libraries.setdefault(key, library)
    return dataclasses.replace(
        first,
        compilers=tuple(dict.fromkeys(chain(*(each.compilers for each in headers)))),
        libraries=tuple(libraries.values()),
        published=tuple(dict.fromkeys(chain(*(each.published for each in headers)))),
        terms=tuple(dict.fromkeys(chain(*(each.terms for each in headers)))),
    )


def require_same_conditions(old: Header, new: Header, file: object) -> None:
    """A resumed run is one run with the first, so nothing may have changed."""
    before, after = set(old.compilers), set(new.compilers)
    builds = {(each.adapter, each.build) for each in old.libraries}
    libraries = {(x.adapter, x.build, x.version, x.files) for x in old.libraries}
    changes = {
        "processor": old.machine.cpu != new.machine.cpu,
        "kind of core": len({old.machine.core, new.machine.core} - {""}) > 1,
        "compiler or other flags": not (before <= after or after <= before),
        "build of a library": any(
            (x.adapter, x.build) in builds
            and (x.adapter, x.build, x.version, x.files) not in libraries
            for x in new.libraries
        ),
        "seed": old.seed != new.seed,
        "shard": old.shard != new.shard,
        "version of fqbench": old.fqbench != new.fqbench,
    }
    for what, changed in changes.items():
        if changed:
            raise InputError(f"cannot resume: it was measured with another {what}", file)
