"""Writes results files, appending as a run goes. See docs/reference/results.md."""

import fcntl
import gzip
import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

from fqcore.files import is_stream, write_whole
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
    Round,
)
from fqreport.errors import ResultsError
from fqreport.results.canary import lower_floors
from fqreport.results.json_values import to_json
from fqreport.results.reader import GZIP, read, set_floors

_OTHER_PACKINGS = (".bz2", ".xz", ".zst", ".zip")


def _line(record: dict[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"


def _cell_line(index: int, cell: Cell) -> bytes:
    return _line({"type": "cell", "id": index, **to_json(cell)})


def _line_about(index: int, what: Round | Failure) -> bytes:
    kind = "round" if isinstance(what, Round) else "failure"
    return _line({"type": kind, "cell": index, **to_json(what)})


def _code_line(index: int, code: Code, listed: dict[tuple[str, ...], int]) -> bytes:
    """`listed` has the cell under which each list of sources stands in the file."""
    record = {"type": "code", "cell": index, **to_json(code)}
    if code.sources and (first := listed.setdefault(code.sources, index)) != index:
        del record["sources"]
        record["sources_of"] = first
    return _line(record)


def _lines(recording: Recording, listed: dict[tuple[str, ...], int]) -> Iterator[bytes]:
    yield _line({"format": FORMAT, "version": VERSION, **to_json(recording.header)})
    yield from (_cell_line(*each) for each in enumerate(recording.cells))
    yield from (_code_line(*each, listed) for each in recording.codes.items())
    yield from (_line_about(*each) for each in recording.failures.items())
    for index, rounds in recording.rounds.items():
        yield from (_line_about(index, each) for each in rounds)
    yield from (_line({"type": "leak", **to_json(each)}) for each in recording.leaks)
    yield from (_line({"type": "proof", **to_json(each)}) for each in recording.proofs)
    if recording.finished:
        yield _line({"type": "end"})


def check_destination(path: Path, overwrite: bool) -> None:
    """An empty file holds nothing to lose."""
    if path.suffix.lower() in _OTHER_PACKINGS:
        raise ResultsError(f"{path}: a results file is plain text, or gzip if it ends in .gz")
    if path.is_dir():
        raise ResultsError(f"{path}: is a folder; name a file")
    if not overwrite and not is_stream(path) and path.exists() and path.stat().st_size:
        raise ResultsError(f"{path}: exists already; pass --overwrite to replace it")


class ResultsWriter:
    """Appends whole lines, so that the file is readable whenever the run stops.

    Records that replace a file's old ones are held back until there is a sample among them, or the
    writer is left without an error. In a gzip file each appended line is a member.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.recording: Recording
        self._packed = path.suffix.lower() == ".gz"
        self._held = self._appended = False
        self._listed: dict[tuple[str, ...], int] = {}
        self._files = ExitStack()

    def _open(self, flags: int = 0) -> None:
        self._file = os.open(self.path, os.O_RDWR | os.O_APPEND | flags, 0o666)
        self._files.callback(os.close, self._file)
        if is_stream(self.path):
            return
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            taken = not os.path.samestat(os.fstat(self._file), self.path.stat())
        except OSError as error:  # Some network file systems have no locks.
            taken = isinstance(error, BlockingIOError)
        if taken:
            raise ResultsError(f"{self.path}: another run is writing to it")

    @classmethod
    def create(cls, path: Path, header: Header, overwrite: bool = False) -> Self:
        check_destination(path, overwrite)
        path.parent.mkdir(parents=True, exist_ok=True)
        writer = cls(path)
        with writer._files as files:
            writer._open(os.O_CREAT)
            check_destination(path, overwrite)  # Under the lock, this time.
            writer.recording = Recording(header)
            writer._held = not is_stream(path) and bool(path.stat().st_size)
            writer._write(*_lines(writer.recording, {}))
            writer._files = files.pop_all()
        return writer

    @classmethod
    def resume(cls, path: Path) -> Self:
        """Reopens a file. A cut-off last line is dropped when it is added to."""
        writer = cls(path)
        with writer._files as files:
            writer._open()
            writer.recording = read(path)
            content = path.read_bytes()
            writer._packed = content.startswith(GZIP)
            unended = not (writer._packed or content.endswith(b"\n"))
            writer._held = bool(writer.recording.warnings) or unended or writer._packed
            writer.recording.warnings.clear()
            writer._files = files.pop_all()
        return writer

    @classmethod
    def save(cls, path: Path, recording: Recording, overwrite: bool = False) -> None:
        """Writes a whole file at once."""
        check_destination(path, overwrite)
        path.parent.mkdir(parents=True, exist_ok=True)
        writer = cls(path)
        with writer._files:
            if path.is_file():
                writer._open()
            writer.recording = recording
            writer._write_all()

    def _write_all(self) -> None:
        self._listed.clear()
        content = b"".join(_lines(self.recording, self._listed))
        write_whole(self.path, gzip.compress(content, 6, mtime=0) if self._packed else content)

    def _release(self) -> None:
        if self._held:
            self._write_all()
            self._held = False
            self._open()

    def _write(self, line: bytes) -> None:
        if self._held:
            return
        data, self._appended = gzip.compress(line, mtime=0) if self._packed else line, True
        try:
            while data:
                data = data[os.write(self._file, data) :]
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self.path)) from None

    def revise(self, recording: Recording) -> None:
        """Takes these records in place of the file's."""
        self._held |= recording != self.recording
        self.recording = recording

    def add_cell(self, cell: Cell) -> int:
        index = len(self.recording.cells)
        self._write(_cell_line(index, cell))
        self.recording.cells.append(cell)
        return index

    def add_code(self, index: int, code: Code) -> None:
        if index not in self.recording.codes:
            self._write(_code_line(index, code, self._listed))
            self.recording.codes[index] = code

    def add_round(self, index: int, sampled: Round) -> None:
        self._write(_line_about(index, sampled))
        self.recording.rounds.setdefault(index, []).append(sampled)
        self._release()

    def add_failure(self, index: int, failure: Failure) -> None:
        self._write(_line_about(index, failure))
        self.recording.failures.setdefault(index, failure)

    def add_floors(self, floors: Floors) -> None:
        """Lowers those of the header, if these are lower."""
        known = Floors(self.recording.header.known_floor, self.recording.header.known_traffic)
        if (lowest := lower_floors(known, floors)) != known:
            self._write(_line({"type": "floors", **to_json(lowest)}))
            set_floors(self.recording, lowest)

    def add_leak(self, leak: Leak) -> None:
        self._write(_line({"type": "leak", **to_json(leak)}))
        self.recording.leaks.append(leak)

    def add_proof(self, proof: Proof) -> None:
        self._write(_line({"type": "proof", **to_json(proof)}))
        self.recording.proofs.append(proof)

    def add_all(self, other: Recording) -> None:
        """Every record of another file but its header and its end."""
        for number, cell in enumerate(other.cells):
            index = self.add_cell(cell)
            if number in other.codes:
                self.add_code(index, other.codes[number])
            for sampled in other.rounds.get(number, ()):
                self.add_round(index, sampled)
            if number in other.failures:
                self.add_failure(index, other.failures[number])
        for leak in other.leaks:
            self.add_leak(leak)
        for proof in other.proofs:
            self.add_proof(proof)

    def finish(self) -> None:
        """Marks that every cell of the header's plan has had its turn."""
        if not self.recording.finished:
            self._write(_line({"type": "end"}))
            self.recording.finished = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        with self._files:
            if failure is None and self._held:
                self._write_all()
            elif failure is None and self._packed and self._appended and not is_stream(self.path):
                with suppress(OSError):  # One member is smaller, but the file is whole as it is.
                    self._write_all()
