"""A static site from a folder of results: each machine's latest report, history and raw files."""

import hashlib
import math
import os
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from multiprocessing import get_context
from pathlib import Path
from statistics import mode
from urllib.parse import quote

from fqcore.files import write_whole
from fqcore.records import Header
from fqreport.analysis import digits, history
from fqreport.analysis.history import Run, Track
from fqreport.analysis.standings import grouped, machine_name
from fqreport.document.inks import inks
from fqreport.errors import ResultsError
from fqreport.formats import page
from fqreport.formats.templating import environment, packed
from fqreport.results.reader import load, read_header
from fqreport.site import thinning

SUFFIXES = (".jsonl", ".jsonl.gz")
MOST_STEPS = 200  # In a machine's table; its plots mark them all.
PARALLEL_FROM = 16  # Files. Fewer do not repay starting the processes.
_OUR_INDEX = b"<p>Finite-field arithmetic, checked and timed."  # In that of every release.


@dataclass(frozen=True)
class Site:
    index: Path
    runs: int
    skipped: tuple[str, ...]  # Why, for each file that could not be used.
    thinned: int = 0  # Old runs that are only listed.


@dataclass(frozen=True)
class _Places:
    source: Path
    out: Path
    raw_url: str

    def name(self, path: Path) -> str:
        return path.relative_to(self.source).as_posix()

    def url(self, path: Path) -> str:
        return self.raw_url and f"{self.raw_url.rstrip('/')}/{quote(self.name(path))}"


def _read(path: Path) -> Run | str:
    try:
        return Run.of(load(path))
    except ResultsError as error:
        return str(error)


def _read_all(paths: Sequence[Path]) -> list[Run | str]:
    if len(paths) < PARALLEL_FROM:
        return list(map(_read, paths))
    with ProcessPoolExecutor(min(8, len(os.sched_getaffinity(0))), get_context("spawn")) as pool:
        return list(pool.map(_read, paths, chunksize=4))


def _slug(name: str) -> str:
    """A file name that is safe, and that no other name shares."""
    words = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:60]
    return f"{words}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:6]}".lstrip("-")


def _started(header: Header) -> datetime:
    try:
        when = datetime.fromisoformat(header.started)
    except ValueError:
        when = datetime.min
    return when.replace(tzinfo=when.tzinfo or UTC)


def _machines(headers: Mapping[Path, Header]) -> dict[Path, str]:
    """Only runs of one machine are compared. One that names no core joins its CPU's usual kind."""
    machines = {path: header.machine for path, header in headers.items()}
    named = grouped((m for m in machines.values() if m.core), lambda m: m.cpu)
    usual = {cpu: mode(map(machine_name, own)) for cpu, own in named.items()}
    return {
        path: machine_name(m) if m.core else usual.get(m.cpu, m.cpu) for path, m in machines.items()
    }


def _missing(header: Header) -> list[str]:
    """What a shard lacks of its suite, or a file that `merge` made of only some shards."""
    shard = [f"only shard {'/'.join(map(str, header.shard))}"] if header.shard else []
    return [*shard, *(line for line in header.machine.warnings if line.startswith("missing: "))]


def _described(run: Run) -> dict[str, object]:
    missing = _missing(run.header) or ["incomplete"] * run.incomplete
    disturbed = sum(level.disturbed for level in run.levels.values())
    return {"run": run, "missing": "; ".join(missing), "disturbed": disturbed}


def _write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content.encode(errors="replace") if isinstance(content, str) else content)


def _line_name(track: Track, latest: Run) -> str:
    name = track.contestant + " loop" * (track in latest.loops)
    return ", ".join((name, *latest.handicaps.get(track, ())))


def _history_page(
    machine: str, runs: Sequence[Run], thinned: Mapping[Path, Header], places: _Places
) -> str:
    fields = {key: spelling for run in runs for key, spelling in run.fields.items()}
    tracks = history.tracks(runs)
    styles = inks(track.contestant for track in tracks)
    gaps = [_started(header) for header in thinned.values()]
    lines, rows = [], []
    for track, levels in tracks.items():
        found = history.jumps(levels)
        place = {"scope": track.scope, "field": fields[track.field_key], "trace": track.trace}
        lines.append(
            place
            | {
                "name": _line_name(track, runs[levels[-1][0]]),
                **styles[track.contestant]._asdict(),
                "runs": [run for run, _ in levels],
                "cycles": [float(f"{level.cycles:.5g}") for _, level in levels],
                "disturbed": [run for run, level in levels if level.disturbed],
                "steps": [jump.run for jump in found],
            }
        )
        for jump in found:
            before = max(run for run, _ in levels if run < jump.earliest)
            since, until = _started(runs[before].header), _started(runs[jump.run].header)
            hidden = any(since < when < until for when in gaps)
            rows.append((jump, track.contestant, place, hidden))
    rows.sort(key=lambda row: (-row[0].run, -max(row[0].ratio, 1 / row[0].ratio)))
    commits = [{"commit": run.header.commit[:12], "date": run.header.started} for run in runs]
    return (
        environment()
        .get_template("history.html")
        .render(
            title=f"History: {machine}",
            runs=[_described(run) | {"name": places.name(run.path)} for run in runs],
            thinned=[(header, places.name(p), places.url(p)) for p, header in thinned.items()],
            steps=rows[:MOST_STEPS],
            more_steps=max(0, len(rows) - MOST_STEPS),
            change=digits.change,
            data=packed({"lines": lines, "runs": commits}),
        )
    )


def _reports(runs: Sequence[Run], out: Path, folder: str) -> list[dict[str, object]]:
    """Writes each suite's latest report and, if that run is a part, the latest whole one's too."""
    chosen = []
    for suite, own in grouped(runs, lambda run: run.header.suite).items():
        chosen.append((own[-1], f"{folder}/{_slug(suite)}.html", False))
        whole = [run for run in own if not (run.incomplete or _missing(run.header))]
        if whole and whole[-1] is not own[-1]:
            chosen.append((whole[-1], f"{folder}/{_slug(suite)}-whole.html", True))
    chosen.sort(key=lambda report: _started(report[0].header), reverse=True)
    for run, link, _ in chosen:
        _write(out / link, page.render([load(run.path)]))
    return [_described(run) | {"link": link, "earlier": earlier} for run, link, earlier in chosen]


def _machine(
    name: str, runs: Sequence[Run], thinned: Mapping[Path, Header], places: _Places
) -> dict[str, object]:
    """Writes one machine's pages and raw files, and returns what the index says of it."""
    folder = _slug(name)
    for run in runs:
        _write(places.out / "raw" / places.name(run.path), run.path.read_bytes())
    _write(places.out / folder / "history.html", _history_page(name, runs, thinned, places))
    reports = _reports(runs, places.out, folder)
    return {"name": name, "folder": folder, "reports": reports, "runs": len(runs) + len(thinned)}


def _results_files(source: Path, copies: Path) -> list[Path]:
    if not source.is_dir():
        raise ResultsError(f"{source}: not a folder")
    if source.resolve().is_relative_to(copies):
        raise ResultsError(f"{source}: this is where the site puts its copies; build it elsewhere")
    return sorted(
        path
        for path in source.rglob("*")
        if path.name.endswith(SUFFIXES)
        and path.is_file()
        and not path.parent.resolve().is_relative_to(copies)
    )


def _headers(paths: Sequence[Path]) -> dict[Path, Header]:
    """Oldest first."""
    headers = {}
    for path in paths:
        with suppress(ResultsError):  # Loading it will name the cause.
            headers[path] = read_header(path)
    return dict(sorted(headers.items(), key=lambda pair: _started(pair[1])))


def _check_index(path: Path) -> None:
    content = path.read_bytes() if path.is_file() else b""
    if content and _OUR_INDEX not in content:
        raise ResultsError(f"{path}: not made by fqbench site; move it, or name another folder")


def build(source: Path, out: Path, max_raw: float = math.inf, raw_url: str = "") -> Site:
    """Files that cannot be read are left out and named. Nothing in `out` is deleted.

    Beyond `max_raw` bytes of results, old runs are thinned. `raw_url` is where `source` is served.
    """
    paths = _results_files(source, (out / "raw").resolve())
    _check_index(out / "index.html")
    headers = _headers(paths)
    names = _machines(headers)
    series = grouped(headers, lambda path: (names[path], headers[path].suite))
    kept = thinning.kept(series.values(), max_raw)
    thinned = {path: header for path, header in headers.items() if path not in kept}
    read = _read_all([path for path in paths if path not in thinned])
    skipped = tuple(each for each in read if isinstance(each, str))
    runs = sorted(
        (each for each in read if isinstance(each, Run)), key=lambda r: _started(r.header)
    )
    if not runs:
        raise ResultsError(skipped[0] if skipped else f"{source}: holds no results file (*.jsonl)")
    places, machines = _Places(source, out, raw_url), []
    for name, own in sorted(grouped(runs, lambda run: names[run.path]).items()):
        left = {path: header for path, header in thinned.items() if names[path] == name}
        machines.append(_machine(name, own, left, places))
    reasons = [reason.removeprefix(f"{source}/") for reason in skipped]
    template = environment().get_template("index.html")
    _write(out / "index.html", template.render(title="fqbench", machines=machines, skipped=reasons))
    return Site(out / "index.html", len(runs), skipped, len(thinned))
