"""The tape: what steers one epoch. It holds the scalars, then the steps of each schedule."""

import struct
from collections.abc import Sequence

from fqbench.traces.model import Schedule, Trace, walk
from fqbench.traces.recoders import recode


class Tape:
    """A scalar is little-endian bytes; for a batch kernel, a 32-bit mask of lanes for each bit.

    A `fused` variant gets each lane's bytes in turn, and clamps them itself.
    """

    def __init__(self, trace: Trace, lanes: int, fused: bool = False) -> None:
        self._scalars, self._fused = trace.scalars, fused
        self._as_bytes = fused or lanes == 1
        self.schedules: dict[Schedule, int] = {}
        self.scalars: dict[str, int] = {}
        self._size = 0
        for scalar in trace.scalars:
            self.scalars[scalar.name] = self._size
            self._size += lanes * ((scalar.bits + 7) // 8) if self._as_bytes else 4 * scalar.bits
        for statement in walk(trace.body) if trace.scalars else ():
            if isinstance(statement, Schedule) and statement not in self.schedules:
                self.schedules[statement] = self._size
                self._size += 8

    def encode(self, lanes: Sequence[Sequence[int]]) -> bytes:
        """From each lane's scalars, not yet clamped."""
        head, steps = b"", b""
        clamped = {}
        for scalar, given in zip(self._scalars, zip(*lanes, strict=True), strict=True):
            values = clamped[scalar.name] = [scalar.clamp(each) for each in given]
            if self._as_bytes:
                for value in given if self._fused else values:
                    head += value.to_bytes((scalar.bits + 7) // 8, "little")
            else:
                columns = zip(*(f"{each:0{scalar.bits}b}" for each in values[::-1]), strict=True)
                masks = [int("".join(column), 2) for column in columns]
                head += struct.pack(f"<{scalar.bits}I", *masks[::-1])
        for schedule in self.schedules:
            first = self._size + len(steps)
            steps += b"".join(map(bytes, recode(schedule, clamped[schedule.scalar][0])))
            head += struct.pack("<2I", first, self._size + len(steps))
        return head + steps
