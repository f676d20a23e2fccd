"""Reads results files: JSON Lines, perhaps gzipped or cut off. See docs/reference/results.md."""

import dataclasses
import gzip
import io
import json
import zlib
from pathlib import Path
from typing import Any

from fqcore.records import (
    FORMAT,
    VERSION,
    Cell,
    Code,
    Failure,
    Floors,
    Header,
    Leak,
    Proof,
    Recording,
    Results,
    Round,
)
from fqreport.errors import ResultsError
from fqreport.results.estimator import COUNTED_TIMERS, estimate
from fqreport.results.json_values import from_json

GZIP = b"\x1f\x8b"
_MARK = b"\xef\xbb\xbf"
_MOST_BYTES = 2**31


def _parse(line: bytes) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        raise ValueError("this is not JSON") from None
    if not isinstance(record, dict):
        raise ValueError("this is not a record")
    return record


def _read_header(path: Path, line: bytes) -> Header:
    try:
        record = _parse(line)
    except ValueError:
        if FORMAT.encode() in line[:100]:
            raise ResultsError(f"{path}: cut off inside its header, so it holds nothing") from None
        record = {}
    if record.get("format") != FORMAT:
        raise ResultsError(f"{path}: not an fqbench results file (`fqbench bench` writes one)")
    version = record.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ResultsError(
            f"{path}: written in results format {version} by a newer fqbench; "
            f"this one reads up to {VERSION}, so upgrade it"
        )
    if version != VERSION:
        raise ResultsError(f"{path}:1: unknown results format {str(version)[:20]!r}")
    try:
        return from_json(Header, record)
    except ValueError as error:
        raise ResultsError(f"{path}:1: damaged header: {error}") from None


def _check_round(sampled: Round, cell: Cell) -> None:
    count = len(sampled.ticks)
    if min(sampled.runs, sampled.slices, count) < 1 or count % sampled.slices:
        raise ValueError("the samples do not fill their slices")
    if sampled.runs >= 2**63 or min(sampled.ticks) < 0:
        raise ValueError("a count or a time is out of range")
    if cell.timer in COUNTED_TIMERS:
        if min(sampled.ticks) <= sampled.overhead:
            raise ValueError("a count is no more than its overhead")
    elif not len(sampled.clock) == len(sampled.canary) == count + 1:
        raise ValueError("clock and canary need one reading more than there are samples")


def _read_code(recording: Recording, record: dict[str, Any]) -> Code:
    code = from_json(Code, record)
    if (like := record.get("sources_of")) is None:
        return code
    if type(like) is not int or like not in recording.codes:
        raise ValueError("it takes its sources from no known cell")
    return dataclasses.replace(code, sources=recording.codes[like].sources)


def set_floors(recording: Recording, floors: Floors) -> None:
    recording.header = dataclasses.replace(
        recording.header, known_floor=floors.canary, known_traffic=floors.traffic
    )


def _add(recording: Recording, record: dict[str, Any]) -> None:
    kind = record.get("type")
    if kind == "cell":
        if record.get("id") != len(recording.cells):
            raise ValueError("cells are not numbered in order")
        cell = from_json(Cell, record)
        if cell.lanes < 1 or cell.degree < 1 or cell.bits < 0:
            raise ValueError("a size is out of range")
        recording.cells.append(cell)
    elif kind == "leak":
        recording.leaks.append(from_json(Leak, record))
    elif kind == "proof":
        recording.proofs.append(from_json(Proof, record))
    elif kind == "floors":
        set_floors(recording, from_json(Floors, record))
    elif kind == "end":
        recording.finished = True
    elif kind in ("round", "failure", "code"):
        index = record.get("cell")
        if type(index) is not int or not 0 <= index < len(recording.cells):
            raise ValueError("it names no known cell")
        if kind == "round":
            sampled = from_json(Round, record)
            _check_round(sampled, recording.cells[index])
            recording.rounds.setdefault(index, []).append(sampled)
        elif kind == "code":
            recording.codes[index] = _read_code(recording, record)
        elif (failure := from_json(Failure, record)).status in ("ok", "disturbed"):
            raise ValueError(f"{failure.status} is not a failure")
        else:
            recording.failures.setdefault(index, failure)
    elif "format" in record:
        raise ValueError("a second header; join results files with `fqbench merge`")


def _unpack(path: Path, packed: bytes) -> tuple[bytes, bool]:
    """Every member, and whether the last is whole. gzip.decompress would lose all at a cut."""
    content = bytearray()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(packed)) as file:
            while piece := file.read1():
                content += piece
                if len(content) > _MOST_BYTES:
                    raise ResultsError(f"{path}: unpacks to over {_MOST_BYTES >> 30} GiB")
    except EOFError:
        return bytes(content), False
    except (gzip.BadGzipFile, zlib.error) as error:
        raise ResultsError(f"{path}: damaged gzip data ({error})") from None
    return bytes(content), True


def read(path: str | Path) -> Recording:
    """The raw records. A cut-off last line is a warning; any other damage is an error."""
    path = Path(path)
    try:
        content = path.read_bytes()
    except OSError as error:
        raise ResultsError(f"{path}: {error.strerror}") from None
    content, whole = _unpack(path, content) if content.startswith(GZIP) else (content, True)
    numbered = enumerate(content.removeprefix(_MARK).split(b"\n"), 1)
    lines = [(number, line) for number, line in numbered if line.strip()]
    if not lines:
        raise ResultsError(f"{path}: empty, so not an fqbench results file")
    recording = Recording(_read_header(path, lines[0][1]))
    for number, line in lines[1:]:
        record = None
        try:
            record = _parse(line)
            _add(recording, record)
        except ValueError as error:
            if record is not None or number != lines[-1][0]:
                raise ResultsError(f"{path}:{number}: damaged record: {error}") from None
            recording.warnings.append(f"{path}:{number}: cut off; everything before it is used")
    if not whole and not recording.warnings:
        recording.warnings.append(f"{path}: cut off; everything before the cut is used")
    return recording


def read_header(path: Path) -> Header:
    """Reads no further than the first line."""
    try:
        with path.open("rb") as file:
            lines = gzip.GzipFile(fileobj=file) if file.peek().startswith(GZIP) else file
            first = next(filter(bytes.strip, (x.removeprefix(_MARK) for x in lines)), b"")
    except (OSError, EOFError, zlib.error):
        return read(path).header  # It names the cause.
    return _read_header(path, first)


def load(path: str | Path) -> Results:
    return estimate(read(path), str(path))
