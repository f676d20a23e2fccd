"""A simulated processor in a child process. runner/small/serve.c is the other end."""

import contextlib
import struct
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from fqbench.targets.small.image import Image
from fqbench.targets.small.processor import Processor

_LOAD_CODE, _WRITE, _READ, _CALL = range(4)
_REQUEST = struct.Struct("=4I4I4IQ")
_TALLY = struct.Struct("=4Q7Q7Q")
_OUTCOMES: dict[int, tuple[Literal["timeout", "crashed", "unsupported"], str]] = {
    1: ("timeout", "it was still running after {cycles:,} cycles"),
    2: ("crashed", "an invalid instruction or address stopped it"),
    3: ("unsupported", "the cycle model has no rule for an instruction"),
}
_PAINT = b"\xa5"
_DEEPEST_STACK = 1 << 16


class Stopped(Exception):
    """A function did not return. `status` is that of a result."""

    def __init__(self, status: Literal["timeout", "crashed", "unsupported"], cause: str) -> None:
        self.status = status
        super().__init__(cause)


@dataclass(frozen=True)
class Span:
    """The cycles from reaching one label to reaching another, over all the passages."""

    passages: int
    total: int
    least: int
    most: int


@dataclass(frozen=True)
class Count:
    cycles: int  # With the return, but not the instruction that would call the function.
    result: int
    spans: tuple[Span, ...]


class Simulator:
    """Holds one image, with its data initialised and the rest of the RAM painted."""

    def __init__(self, program: Path, processor: Processor, image: Image) -> None:
        self.processor, self.image = processor, image
        self._child = subprocess.Popen(
            [program, processor.model],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
        )  # fmt: skip
        self._free = image.data_end
        self._send(_LOAD_CODE, image.code_start, len(image.code), image.code)
        self.write(image.data_start, image.data)
        self.paint_stack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._child.kill()
        with contextlib.suppress(BrokenPipeError):
            self._child.__exit__(None, None, None)

    def write(self, address: int, data: bytes) -> None:
        self._send(_WRITE, address, len(data), data)

    def read(self, address: int, size: int) -> bytes:
        self._send(_READ, address, size)
        return self._receive(size)

    def place(self, data: bytes) -> int:
        """Puts bytes in free RAM, 8-aligned, and gives their address."""
        address = self._free + -self._free % 8
        self._free = address + len(data)
        if self._free >= self.processor.ram_end:
            raise Stopped("unsupported", "its data do not fit the RAM")
        self.write(address, data)
        return address

    def call(
        self,
        function: str,
        *arguments: int,
        limit: int = 10**7,
        spans: Sequence[tuple[str, str]] = (),
    ) -> Count:
        """Runs a function of up to four pointers or words, counting up to two spans of labels."""
        symbols = self.image.symbols
        labels = [symbols[label].address for span in spans for label in span]
        entry = symbols[function].address | self.processor.entry_bit
        self._send(_CALL, entry, 0, b"", arguments, labels, limit)
        outcome, result, cycles, pc, *rest = _TALLY.unpack(self._receive(_TALLY.size))
        if outcome:
            status, cause = _OUTCOMES[outcome]
            raise Stopped(status, f"{cause.format(cycles=limit)} in {self.image.describe(pc)}")
        counted = tuple(Span(*rest[7 * i + 3 : 7 * i + 7]) for i in range(len(spans)))
        return Count(cycles, result, counted)

    @property
    def _stack_limit(self) -> int:
        return max(self._free, self.processor.ram_end - _DEEPEST_STACK)

    def paint_stack(self) -> None:
        self.write(self._stack_limit, _PAINT * (self.processor.ram_end - self._stack_limit))

    def stack_bytes(self) -> int:
        """How deep the stack has been written since it was painted."""
        room = self.processor.ram_end - self._stack_limit
        used = len(self.read(self._stack_limit, room).lstrip(_PAINT))
        if used == room and self._stack_limit == self._free:
            raise Stopped("unsupported", "its stack does not fit the RAM that its data leave")
        return used

    def _send(
        self,
        kind: int,
        address: int,
        size: int,
        data: bytes = b"",
        arguments: Sequence[int] = (),
        labels: Sequence[int] = (),
        limit: int = 0,
    ) -> None:
        assert self._child.stdin
        padded = (*(*arguments, 0, 0, 0, 0)[:4], *(*labels, *[0xFFFFFFFF] * 4)[:4])
        with contextlib.suppress(BrokenPipeError):  # The next reply will be missed.
            self._child.stdin.write(_REQUEST.pack(kind, address, size, 0, *padded, limit) + data)

    def _receive(self, size: int) -> bytes:
        assert self._child.stdin and self._child.stdout
        with contextlib.suppress(BrokenPipeError):
            self._child.stdin.flush()
        if len(data := self._child.stdout.read(size)) < size:
            raise Stopped("crashed", f"the simulator ended with status {self._child.wait()}")
        return data
