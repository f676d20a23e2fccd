"""A linked program, as the cross compiler's binutils read it."""

import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from fqbench.targets.small.processor import Processor

_AVR_DATA_SPACE = 0x800000  # The linker's offset for addresses in RAM.


@dataclass(frozen=True)
class Symbol:
    address: int
    size: int


@dataclass(frozen=True)
class Image:
    code_start: int
    code: bytes
    data_start: int
    data: bytes  # Constants and initialised variables. Zeroed ones follow, up to `data_end`.
    data_end: int
    symbols: Mapping[str, Symbol]

    def describe(self, address: int) -> str:
        for name, symbol in self.symbols.items():
            if 0 <= address - symbol.address < symbol.size:
                return f"{name}+{address - symbol.address:#x}"
        return f"the code at {address:#x}"


def _output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def read_image(processor: Processor, elf: Path) -> Image:
    def in_memory(text: str) -> int:
        return int(text, 16) if processor.bare else int(text, 16) % _AVR_DATA_SPACE

    symbols = {}
    for line in _output(f"{processor.prefix}nm", "-P", "--defined-only", elf).splitlines():
        name, _, address, *size = line.split()
        symbols[name] = Symbol(in_memory(address), int(size[0], 16) if size else 0)
    sections = {}
    with tempfile.TemporaryDirectory() as folder:
        for name in (".text", ".data"):
            path = Path(folder, name)
            _output(f"{processor.prefix}objcopy", "-O", "binary", "-j", name, elf, path)
            sections[name] = path.read_bytes()
    code_start, data_start = (0x1000, 0x1000000) if processor.bare else (0, 0x200)
    data_end = max(symbols["_end"].address, data_start + len(sections[".data"]))
    return Image(code_start, sections[".text"], data_start, sections[".data"], data_end, symbols)
