"""A static site from a folder of results: each machine's latest report, history and raw files."""

import hashlib
import os
import re
import shutil
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from multiprocessing import get_context
from pathlib import Path

from fqreport import digits, history, page
from fqreport.document import colour
from fqreport.errors import ResultsError
from fqreport.history import Run
from fqreport.results import load
from fqreport.standings import grouped
from fqreport.templating import environment, packed

SUFFIXES = (".jsonl", ".jsonl.gz")
MOST_STEPS = 200  # In a machine's table; its plots mark them all.
PARALLEL_FROM = 16  # Files. Fewer do not repay starting the processes.


@dataclass(frozen=True)
class Site:
    index: Path
    runs: int
    skipped: tuple[str, ...]  # Why, for each file that could not be used.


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


def _started(run: Run) -> tuple[datetime, Path]:
    try:
        when = datetime.fromisoformat(run.header.started)
    except ValueError:
        when = datetime.min
    return when.replace(tzinfo=when.tzinfo or UTC), run.path


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", errors="replace")


def _history_page(cpu: str, runs: Sequence[Run], raw: Sequence[str]) -> str:
    fields = {key: spelling for run in runs for key, spelling in run.fields.items()}
    tracks = history.tracks(runs)
    colours = {name: colour(n) for n, name in enumerate(grouped(tracks, lambda t: t.contestant))}
    lines, rows = [], []
    for track, levels in tracks.items():
        found = history.steps(levels)
        place = {"scope": track.scope, "field": fields[track.field_key], "trace": track.trace}
        lines.append(
            place
            | {
                "name": track.contestant,
                "colour": colours[track.contestant],
                "runs": [run for run, _ in levels],
                "cycles": [float(f"{level.cycles:.5g}") for _, level in levels],
                "disturbed": [run for run, level in levels if level.disturbed],
                "steps": [step.run for step in found],
            }
        )
        rows += [(step, track.contestant, place) for step in found]
    rows.sort(key=lambda row: (-row[0].run, -max(row[0].ratio, 1 / row[0].ratio)))
    commits = [{"commit": run.header.commit[:12], "date": run.header.started} for run in runs]
    return (
        environment()
        .get_template("history.html")
        .render(
            title=f"History: {cpu}",
            runs=list(zip(runs, raw, strict=True)),
            steps=rows[:MOST_STEPS],
            more_steps=max(0, len(rows) - MOST_STEPS),
            change=digits.change,
            data=packed({"lines": lines, "runs": commits}),
        )
    )


def _machine(cpu: str, runs: Sequence[Run], source: Path, out: Path) -> dict[str, object]:
    """Writes one machine's pages and raw files, and returns what the index says of it."""
    folder, raw = _slug(cpu), []
    for run in runs:
        raw.append(f"raw/{run.path.relative_to(source).as_posix()}")
        (out / raw[-1]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(run.path, out / raw[-1])
    _write(out / folder / "history.html", _history_page(cpu, runs, raw))
    reports = []
    for suite, own in grouped(runs, lambda run: run.header.suite).items():
        link = f"{folder}/{_slug(suite)}.html"
        _write(out / link, page.render([load(own[-1].path)]))
        reports.append((own[-1], link))
    reports.sort(key=lambda report: _started(report[0]), reverse=True)
    return {"cpu": cpu, "folder": folder, "reports": reports, "runs": len(runs)}


def build(source: Path, out: Path) -> Site:
    """Files that cannot be read are left out and named. Nothing in `out` is deleted."""
    if not source.is_dir():
        raise ResultsError(f"{source}: not a folder")
    if source.resolve().is_relative_to((out / "raw").resolve()):
        raise ResultsError(f"{source}: this is where the site puts its copies; build it elsewhere")
    copies = (out / "raw").resolve()
    paths = sorted(
        path
        for path in source.rglob("*")
        if path.name.endswith(SUFFIXES)
        and path.is_file()
        and not path.parent.resolve().is_relative_to(copies)
    )
    read = _read_all(paths)
    skipped = tuple(each for each in read if isinstance(each, str))
    runs = sorted((each for each in read if isinstance(each, Run)), key=_started)
    if not runs:
        raise ResultsError(skipped[0] if skipped else f"{source}: holds no results file (*.jsonl)")
    by_cpu = grouped(runs, lambda run: run.header.machine.cpu)
    machines = [_machine(cpu, own, source, out) for cpu, own in sorted(by_cpu.items())]
    reasons = [reason.removeprefix(f"{source}/") for reason in skipped]
    template = environment().get_template("index.html")
    _write(out / "index.html", template.render(title="fqbench", machines=machines, skipped=reasons))
    return Site(out / "index.html", len(runs), skipped)
