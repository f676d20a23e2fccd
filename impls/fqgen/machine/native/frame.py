"""The names of registers and places: a procedure's stack frame, and the routine's constants."""

from collections import defaultdict
from collections.abc import Iterator

from fqgen.machine.native.code import Area, Table

_FRAME_ALIGNMENT = 64


def register_name(register: str, size: int) -> str:
    """`register` is a general one's full name, or v and a vector's number."""
    if register[0] == "v":
        return f"%{ {16: 'x', 32: 'y', 64: 'z'}[size] }mm{register[1:]}"
    if size == 8:
        return f"%{register}"
    if register[1].isdigit():
        return f"%{register}{ {1: 'b', 2: 'w', 4: 'd'}[size] }"
    stem = register[1:]
    return "%" + {4: f"e{stem}", 2: stem, 1: f"{stem.removesuffix('x')}l"}[size]


class Frame:
    def __init__(self) -> None:
        self._offsets: dict[Area, int] = {}
        self._spare: defaultdict[int, list[Area]] = defaultdict(list)
        self._end = 0

    def offset(self, area: Area) -> int:
        if area not in self._offsets:
            self._offsets[area] = self._end + -self._end % area.alignment
            self._end = self._offsets[area] + area.size
        return self._offsets[area]

    def take(self, size: int) -> Area:
        return self._spare[size].pop() if self._spare[size] else Area(size, size)

    def release(self, area: Area) -> None:
        self._spare[area.size].append(area)

    @property
    def size(self) -> int:
        """With a return address, it keeps the stack aligned. A procedure without one has none."""
        return self._end and self._end + -(self._end + 8) % _FRAME_ALIGNMENT


class Constants:
    """They follow the code, which needs nothing of the object file's format."""

    def __init__(self, label: int) -> None:
        self.label = label
        self._offsets: dict[Table, int] = {}
        self._contents = b""
        self.masks: dict[int, str] = {}  # The mask registers that are set once, by their values.

    def offset(self, table: Table) -> int:
        if table not in self._offsets:
            size = len(table.contents)
            self._contents += bytes(-len(self._contents) % (size if size in (16, 32, 64) else 8))
            self._offsets[table] = len(self._contents)
            self._contents += table.contents
        return self._offsets[table]

    def lines(self) -> Iterator[str]:
        padded = self._contents + bytes(-len(self._contents) % 8)
        words = [int.from_bytes(padded[at : at + 8], "little") for at in range(0, len(padded), 8)]
        yield from (".p2align 6", f"@{self.label}:") if words else ()
        for at in range(0, len(words), 4):
            yield f".quad {', '.join(f'{word:#x}' for word in words[at : at + 4])}"
