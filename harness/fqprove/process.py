"""The object, loaded and set up in a child process: its memory to read, and its functions to run.

So the system's loader resolves the relocations, the libraries and their choices of routine.
"""

import os
import select
import signal
import struct
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from fqprove.stopping import Stuck

HOST_SOURCE = Path(__file__).with_name("host.c")
PAGE = 4096

_SYMBOL, _ALLOCATE, _READ, _WRITE, _CALL, _OWNER, _THREAD = range(7)
_PATIENCE = 300  # Seconds, for a child that sleeps. The host itself ends one that computes.


class Crashed(Stuck):
    """The process is gone."""

    def __init__(self, message: str, number: int = 0) -> None:
        super().__init__(message)
        self.signal = number


def _request(*words: int) -> bytes:
    return struct.pack("<8Q", *words, *[0] * (8 - len(words)))


@cache
def _functions(file: Path) -> list[tuple[int, str]]:
    with suppress(OSError), file.open("rb") as stream:
        tables = [x for x in ELFFile(stream).iter_sections() if isinstance(x, SymbolTableSection)]
        symbols = (symbol for table in tables for symbol in table.iter_symbols())
        return [(x["st_value"], x.name) for x in symbols if x["st_info"]["type"] == "STT_FUNC"]
    return []


class Process:
    def __init__(self, host: Sequence[str], file: Path) -> None:
        with file.open("rb") as stream:
            self.processor: str = ELFFile(stream)["e_machine"]
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._child = subprocess.Popen(
            [*host, file.absolute()], 0, stdin=-1, stdout=-1, stderr=self._errors
        )
        self._pages: dict[int, bytes] = {}

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def close(self) -> None:
        with self._child, self._errors:
            self._child.kill()

    def _send(self, requests: bytes) -> None:
        assert self._child.stdin
        left = memoryview(requests)
        with suppress(BrokenPipeError):
            while left:
                left = left[os.write(self._child.stdin.fileno(), left) :]

    def _word(self) -> int:
        return int.from_bytes(self._receive(8), "little")

    def _ask(self, *words: int, data: bytes = b"") -> int:
        self._send(_request(*words) + data)
        return self._word()

    def _receive(self, size: int) -> bytes:
        assert self._child.stdout
        data, waiting = b"", select.poll()
        waiting.register(self._child.stdout)
        while len(data) < size:
            if not waiting.poll(1000 * _PATIENCE):
                self._child.kill()
            if not (more := os.read(self._child.stdout.fileno(), size - len(data))):
                raise self._crash()
            data += more
        return data

    def _crash(self) -> Crashed:
        code = self._child.wait()
        if -code in (signal.SIGPROF, signal.SIGKILL):
            return Crashed("it did not return")
        self._errors.seek(0)
        said = self._errors.read(2000).decode(errors="replace").strip().splitlines()[-1:]
        end = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        return Crashed(f"it crashed: {'; '.join([str(end), *said])}", max(-code, 0))

    def symbol(self, name: str) -> int:
        """0 if there is none."""
        return self._ask(_SYMBOL, 0, len(name), data=name.encode())

    def allocate(self, size: int) -> int:
        return self._ask(_ALLOCATE, 0, -(-size // PAGE) * PAGE)

    def read(self, address: int, size: int) -> bytes:
        """At most a page; nothing if there is no such memory."""
        return self._receive(self._ask(_READ, address, size))

    def run(self, memory: Mapping[int, bytes], function: int, *arguments: int) -> list[bytes]:
        """Fills those places, calls the function, and gives what they then hold."""
        writes = [_request(_WRITE, at, len(data)) + data for at, data in memory.items()]
        pieces = [
            [_request(_READ, at + i, min(PAGE, len(data) - i)) for i in range(0, len(data), PAGE)]
            for at, data in memory.items()
        ]
        self._send(b"".join(chain(writes, [_request(_CALL, function, *arguments)], *pieces)))
        self._receive(8 * (len(writes) + 1))
        return [b"".join(self._piece() for _ in each) for each in pieces]

    def _piece(self) -> bytes:
        if not 0 < (size := self._word()) <= PAGE:
            self._child.kill()
            self._child.wait()
            raise Crashed("it overwrote its caller's memory", signal.SIGSEGV)
        return self._receive(size)

    def call(self, address: int, *arguments: int) -> int:
        return self._ask(_CALL, address, *arguments)

    def thread_pointer(self) -> int:
        return self._ask(_THREAD)

    def constants(self, address: int, size: int) -> bytes:
        """As `read`, but a page stays as it was when it was first asked for."""
        data = b""
        while len(data) < size:
            page, offset = divmod(address + len(data), PAGE)
            if page not in self._pages:
                self._pages[page] = self.read(page * PAGE, PAGE) if 0 < page < 2**51 else b""
            if not self._pages[page]:
                break
            data += self._pages[page][offset : offset + size - len(data)]
        return data

    def owner(self, address: int) -> tuple[Path, int]:
        """The file that this memory is of, and the address within that."""
        base = self._ask(_OWNER, address)
        return Path(os.fsdecode(self._receive(PAGE).rstrip(b"\0"))), address - base

    def place(self, address: int) -> str:
        """As objdump names it."""
        file, offset = self.owner(address)
        before = [each for each in _functions(file) if 0 < each[0] <= offset]
        start, name = max(before, default=(0, file.name))
        return f"{name}+{offset - start:#x}"
