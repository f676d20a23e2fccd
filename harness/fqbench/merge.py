"""Joins the parts of a sharded run. Parts from different processors go to different files."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from fqbench.errors import InputError
from fqreport.results import ResultsWriter, read
from fqreport.schema import Header, Recording

_PER_PART = ("--shard", "--out", "--resume", "--overwrite")


@dataclass(frozen=True)
class Merged:
    files: dict[Path, str]  # Each with its processor.
    gaps: list[str]  # What is missing, a line each.


def without_options(words: Sequence[str], names: Sequence[str]) -> list[str]:
    """A command less those options, each with its value if it has one."""
    kept, skipping = [], False
    for word in words:
        if word.partition("=")[0] in names:
            skipping = "=" not in word and word not in ("--overwrite", "--slurm")
        elif skipping and not word.startswith("-"):
            skipping = False
        else:
            kept.append(word)
            skipping = False
    return kept


def _require_one_run(parts: dict[Path, Recording]) -> None:
    (first_path, first), *_ = parts.items()
    owners: dict[object, Path] = {}
    for path, part in parts.items():
        ours, theirs = part.header, first.header
        differences = {
            "suite": ours.suite != theirs.suite,
            "seed": ours.seed != theirs.seed,
            "number of shards": ours.shard[1:] != theirs.shard[1:],
            "version of fqbench": ours.fqbench != theirs.fqbench,
        }
        for what, differs in differences.items():
            if differs:
                raise InputError(f"it has another {what} than {first_path}", path)
        for cell in part.cells:
            if (other := owners.setdefault((ours.machine.cpu, cell.key), path)) != path:
                cause = f"it holds cells of {other} too; `fqbench report` sets runs side by side"
                raise InputError(cause, path)


def _gaps(parts: dict[Path, Recording]) -> list[str]:
    shards = {part.header.shard for part in parts.values()}
    count = max((shard[1] for shard in shards if len(shard) == 2), default=0)
    absent = [f"{n}/{count}" for n in range(1, min(count, 10_000) + 1) if (n, count) not in shards]
    gaps = [f"missing: shard {', '.join(absent)}"] if absent else []
    for path, part in parts.items():
        if undone := len(part.cells) - len({*part.rounds, *part.failures}):
            gaps.append(f"{path.name} is unfinished: {undone} of its cells were not measured")
        elif part.warnings:
            gaps.append(f"{path.name} is cut off")
    return gaps


def _joint_header(headers: Sequence[Header], gaps: Sequence[str]) -> Header:
    first = min(headers, key=lambda each: each.started)
    warnings = dict.fromkeys(chain(*(each.machine.warnings for each in headers), gaps))
    return dataclasses.replace(
        first,
        machine=dataclasses.replace(first.machine, warnings=tuple(warnings)),
        command=tuple(without_options(first.command, _PER_PART)),
        compilers=tuple(dict.fromkeys(chain(*(each.compilers for each in headers)))),
        libraries=tuple(dict.fromkeys(chain(*(each.libraries for each in headers)))),
        published=tuple(dict.fromkeys(chain(*(each.published for each in headers)))),
        shard=(),
        known_floor=min(filter(None, (each.known_floor for each in headers)), default=0.0),
    )


def merge(paths: Sequence[Path], out: Path, overwrite: bool = False) -> Merged:
    """With several processors, the files are OUT-1, OUT-2 and so on."""
    parts = {path: read(path) for path in paths}
    _require_one_run(parts)
    gaps = _gaps(parts)
    machines: dict[tuple[str, float], list[Recording]] = {}
    for part in sorted(parts.values(), key=lambda each: each.header.shard):
        machine = part.header.machine
        rate = round(machine.ticks_per_second / 1e7)  # One name can cover several clock rates.
        machines.setdefault((machine.cpu, rate), []).append(part)
    names = [out.with_stem(f"{out.stem}-{n + 1}") for n in range(len(machines))]
    files = dict(zip(names if len(names) > 1 else [out], machines, strict=True))
    for path in files:
        if path.exists() and not overwrite:
            raise InputError("exists already; pass --overwrite to replace it", path)
    for path, key in files.items():
        header = _joint_header([part.header for part in machines[key]], gaps)
        with ResultsWriter.create(path, header, overwrite) as writer:
            for part in machines[key]:
                writer.add_all(part)
    return Merged({path: cpu for path, (cpu, _) in files.items()}, gaps)
