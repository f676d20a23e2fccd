"""Reads and writes results files: JSON Lines, appended as a run goes. See docs/results.md."""

import fcntl
import json
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from fqreport.errors import ResultsError
from fqreport.estimator import COUNTED_TIMERS, estimate
from fqreport.records import from_json, to_json
from fqreport.schema import FORMAT, VERSION, Cell, Failure, Header, Leak, Recording, Results, Round

_GZIP = b"\x1f\x8b"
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
    elif kind in ("round", "failure"):
        index = record.get("cell")
        if type(index) is not int or not 0 <= index < len(recording.cells):
            raise ValueError("it names no known cell")
        if kind == "round":
            sampled = from_json(Round, record)
            _check_round(sampled, recording.cells[index])
            recording.rounds.setdefault(index, []).append(sampled)
        elif (failure := from_json(Failure, record)).status in ("ok", "disturbed"):
            raise ValueError(f"{failure.status} is not a failure")
        else:
            recording.failures.setdefault(index, failure)
    elif "format" in record:
        raise ValueError("a second header; join results files with `fqbench merge`")


def read(path: str | Path) -> Recording:
    """The raw records. A cut-off last line is a warning; any other damage is an error."""
    path = Path(path)
    try:
        content = path.read_bytes()
        if content.startswith(_GZIP):  # Unlike gzip.decompress, this keeps what precedes a cut.
            content = zlib.decompressobj(31).decompress(content, _MOST_BYTES)
    except OSError as error:
        raise ResultsError(f"{path}: {error.strerror}") from None
    except zlib.error as error:
        raise ResultsError(f"{path}: damaged gzip data ({error})") from None
    numbered = enumerate(content.removeprefix(b"\xef\xbb\xbf").split(b"\n"), 1)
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
    return recording


def load(path: str | Path) -> Results:
    return estimate(read(path), str(path))


class ResultsWriter:
    """Appends whole lines, so that the file is readable whenever the run stops."""

    def __init__(self, path: Path, flags: int) -> None:
        self.path = path
        self.recording: Recording
        self._file = os.open(path, os.O_RDWR | os.O_APPEND | flags, 0o666)
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(self._file)
            raise ResultsError(f"{path}: another run is writing to it") from None
        except OSError:
            pass  # Some network file systems have no locks.

    @classmethod
    def create(cls, path: Path, header: Header, overwrite: bool = False) -> Self:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            writer = cls(path, os.O_CREAT | (0 if overwrite else os.O_EXCL))
        except FileExistsError:
            raise ResultsError(f"{path}: exists already; pass --overwrite to replace it") from None
        if path.is_file():
            os.ftruncate(writer._file, 0)
        writer.recording = Recording(header)
        writer._write({"format": FORMAT, "version": VERSION, **to_json(header)})
        return writer

    @classmethod
    def resume(cls, path: Path, vet: Callable[[Header], None] = lambda _: None) -> Self:
        """Reopens a file, dropping a cut-off last line, unless `vet` raises."""
        recording = read(path)
        vet(recording.header)
        content = path.read_bytes()
        if content.startswith(_GZIP):
            raise ResultsError(f"{path}: compressed; unpack it to add to it")
        writer = cls(path, 0)
        if recording.warnings:
            os.ftruncate(writer._file, content.rstrip().rfind(b"\n") + 1)
            recording.warnings.clear()
        elif not content.endswith(b"\n"):
            os.write(writer._file, b"\n")
        writer.recording = recording
        return writer

    def _write(self, record: dict[str, Any]) -> None:
        line = json.dumps(record, separators=(",", ":")).encode() + b"\n"
        try:
            while line:
                line = line[os.write(self._file, line) :]
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self.path)) from None

    def add_cell(self, cell: Cell) -> int:
        index = len(self.recording.cells)
        self._write({"type": "cell", "id": index, **to_json(cell)})
        self.recording.cells.append(cell)
        return index

    def add_round(self, index: int, sampled: Round) -> None:
        self._write({"type": "round", "cell": index, **to_json(sampled)})
        self.recording.rounds.setdefault(index, []).append(sampled)

    def add_failure(self, index: int, failure: Failure) -> None:
        self._write({"type": "failure", "cell": index, **to_json(failure)})
        self.recording.failures.setdefault(index, failure)

    def add_leak(self, leak: Leak) -> None:
        self._write({"type": "leak", **to_json(leak)})
        self.recording.leaks.append(leak)

    def add_all(self, other: Recording) -> None:
        """Every record of another file but its header."""
        for number, cell in enumerate(other.cells):
            index = self.add_cell(cell)
            for sampled in other.rounds.get(number, ()):
                self.add_round(index, sampled)
            if number in other.failures:
                self.add_failure(index, other.failures[number])
        for leak in other.leaks:
            self.add_leak(leak)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._file)
