"""Joins the parts of a sharded run. Parts from different processors go to different files."""

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TypeAlias

from fqbench.plan.spec import RunSpec
from fqbench.run.header import joint_header
from fqbench.run.identity import difference
from fqbench.run.resuming import sampled_codes
from fqbench.syntax.errors import InputError
from fqcore.files import is_stream
from fqcore.records import Cell, Code, Header, Recording
from fqreport.results.writer import ResultsWriter, check_destination

_LEAST_PROCESSES = 5  # What a cell on the host was given by the runs whose files record no plan.
_Machine: TypeAlias = tuple[str, int]  # Its name and its clock rate.


@dataclass(frozen=True)
class Part:
    path: Path
    recording: Recording
    spec: RunSpec | None  # None if it is not known what its run was asked for.


@dataclass(frozen=True)
class Merged:
    files: dict[Path, str]  # Each with its processor.
    gaps: list[str]  # What is missing, a line each.
    apart: list[str]  # What each file lacks because another processor measured it.


def _choices(spec: RunSpec) -> object:
    """What a run selected, with files by their last names, since nodes may differ in paths."""
    files = [[Path(each).name for each in names] for names in (spec.traces, spec.builds.adapters)]
    fields = [each.lower().replace(" ", "") for each in spec.fields]
    impls = {each.lower() for each in spec.impls}
    options = (spec.timer, spec.builds.flags, spec.inline)
    return files, fields, impls, spec.modes, spec.targets, options


def _same_plan(ours: Part, theirs: Part) -> bool:
    plans = [each.recording.header.plan for each in (ours, theirs)]
    if all(plans):
        return plans[0] == plans[1]
    return _choices(ours.spec or RunSpec()) == _choices(theirs.spec or RunSpec())


def _core(header: Header, parts: Iterable[Recording]) -> str:
    """A part that names no kind of core goes with the others of its processor, if they agree."""
    machines = (part.header.machine for part in parts)
    named = {each.core for each in machines if each.core and each.cpu == header.machine.cpu}
    return named.pop() if len(named) == 1 else header.machine.core


def _require_one_run(parts: Sequence[Part]) -> None:
    first = parts[0]
    owners: dict[object, Path] = {}
    for part in parts:
        path, ours, theirs = part.path, part.recording.header, first.recording.header
        differences = {
            "suite": ours.suite != theirs.suite,
            "seed": ours.seed != theirs.seed,
            "number of shards": ours.shard[1:] != theirs.shard[1:],
            "version of fqbench": ours.fqbench != theirs.fqbench,
            "choice of fields, traces, implementations or options": bool(ours.shard)
            and not _same_plan(part, first),
        }
        for what, differs in differences.items():
            if differs:
                raise InputError(f"it has another {what} than {first.path}", path)
        core = _core(ours, (each.recording for each in parts))
        for cell in part.recording.cells:
            key = (ours.machine.cpu, core, cell.key)
            if (other := owners.setdefault(key, path)) != path:
                cause = f"it holds cells of {other} too; `fqbench report` sets runs side by side"
                raise InputError(cause, path)


def _require_same_code(parts: dict[Path, Recording]) -> None:
    """Of parts from one kind of processor, whose cells are to stand side by side."""
    before: list[tuple[Cell, Code]] = []
    for path, part in parts.items():
        codes = sampled_codes(part)
        if cause := difference(before, codes):
            raise InputError(f"unlike the parts before it, it was measured with {cause}", path)
        before += codes


def _shortfall(part: Recording) -> str:
    if undone := len(part.cells) - len({*part.rounds, *part.failures}):
        return f"{undone} of its cells were not measured"
    if part.header.plan:
        return "" if part.finished else "its run did not come to its end"
    # Such a file marks no end. Its header lists a compiler only if there was work.
    attempted = part.rounds or any(x.status != "unsupported" for x in part.failures.values())
    if part.header.compilers and not attempted:
        return "none of its cells were measured"
    short = sum(
        len(rounds) < _LEAST_PROCESSES and part.cells[index].target == "host"
        for index, rounds in part.rounds.items()
        if index not in part.failures
    )
    return f"{short} of its cells have too few samples" if short else ""


def _gaps(parts: dict[Path, Recording]) -> list[str]:
    shards = {part.header.shard for part in parts.values()}
    count = max((shard[1] for shard in shards if len(shard) == 2), default=0)
    absent = [f"{n}/{count}" for n in range(1, min(count, 10_000) + 1) if (n, count) not in shards]
    gaps = [f"missing: shard {', '.join(absent)}"] if absent else []
    for path, part in parts.items():
        if shortfall := _shortfall(part):
            gaps.append(f"{path.name} is unfinished: {shortfall}")
        elif part.warnings:
            gaps.append(f"{path.name} is cut off")
    return gaps


def _lowest(values: Iterable[float]) -> float:
    return min(filter(None, values), default=0.0)


def _elsewhere(own: _Machine, machines: dict[_Machine, dict[Path, Recording]]) -> list[str]:
    """The shards that one machine's file lacks because they are in another's."""
    lines = []
    for machine, parts in machines.items():
        shards = ["/".join(map(str, x.header.shard)) for x in parts.values() if x.header.shard]
        if shards and machine != own:
            lines.append(f"missing: shard {', '.join(shards)}, measured on {machine[0]}")
    return lines


def _joined(given: Sequence[Part], gaps: Sequence[str]) -> Recording:
    parts = [each.recording for each in given]
    headers = [part.header for part in parts]
    earliest = min(given, key=lambda each: each.recording.header.started)
    first, spec = earliest.recording.header, earliest.spec
    warnings = dict.fromkeys(chain(*(each.machine.warnings for each in headers), gaps))
    header = dataclasses.replace(
        joint_header(first, headers),
        machine=dataclasses.replace(
            first.machine, core=_core(first, parts), warnings=tuple(warnings)
        ),
        command=dataclasses.replace(spec, shard=()).command() if spec else (),
        shard=(),
        known_floor=_lowest(each.known_floor for each in headers),
        known_traffic=_lowest(each.known_traffic for each in headers),
    )
    whole = Recording(header, finished=not gaps)
    for part in parts:
        offset = len(whole.cells)
        whole.cells += part.cells
        whole.leaks += part.leaks
        whole.proofs += part.proofs
        whole.rounds |= {offset + index: each for index, each in part.rounds.items()}
        whole.failures |= {offset + index: each for index, each in part.failures.items()}
        whole.codes |= {offset + index: each for index, each in part.codes.items()}
    return whole


def _numbered(out: Path, number: int) -> Path:
    plain, packing = (out.with_suffix(""), ".gz") if out.suffix == ".gz" else (out, "")
    return out.with_name(f"{plain.stem}-{number}{plain.suffix}{packing}")


def merge(given: Sequence[Part], out: Path, overwrite: bool = False) -> Merged:
    """With several processors or kinds of core, the files are OUT-1, OUT-2 and so on."""
    _require_one_run(given)
    by_path = {each.path: each for each in given}
    parts = {each.path: each.recording for each in given}
    gaps = _gaps(parts)
    machines: dict[_Machine, dict[Path, Recording]] = {}
    for path, part in sorted(parts.items(), key=lambda each: each[1].header.shard):
        machine = part.header.machine
        rate = round(machine.ticks_per_second / 1e7)  # One name can cover several clock rates.
        name = ", ".join(filter(None, (machine.cpu, _core(part.header, parts.values()))))
        machines.setdefault((name, rate), {})[path] = part
    if len(machines) > 1 and is_stream(out):
        raise InputError("the parts are from several processors, so -o must name a file")
    names = [_numbered(out, n + 1) for n in range(len(machines))] if len(machines) > 1 else [out]
    files = dict(zip(names, machines, strict=True))
    for path, key in files.items():
        check_destination(path, overwrite)
        _require_same_code(machines[key])
    apart = []
    for path, key in files.items():
        elsewhere = _elsewhere(key, machines)
        apart += [f"{path}: {line}" for line in elsewhere]
        whole = _joined([by_path[each] for each in machines[key]], [*gaps, *elsewhere])
        ResultsWriter.save(path, whole, overwrite)
    return Merged({path: name for path, (name, _) in files.items()}, gaps, apart)
