"""Writes a working adapter to start from."""

from collections.abc import Mapping
from pathlib import Path

from fqbench.adapters.manifest import FILE_NAME
from fqbench.adapters.reader import NAME, NAME_RULE
from fqbench.build.digests import source_files
from fqbench.syntax.errors import InputError
from fqbench.system.locations import data_folder
from fqcore.files import write_whole

LANGUAGES = ("c++", "c", "asm", "rust")
FIELD = "2^255-19"  # The one that every starter takes.

_STARTERS = Path(__file__).with_name("starters")


def write_starter(name: str, language: str, parent: Path) -> list[Path]:
    """An adapter with a kernel of its own."""
    starter = _STARTERS / language
    files = {str(x.relative_to(starter)): x.read_text("utf-8") for x in source_files(starter)}
    return write_adapter(name, files, parent)


def write_adapter(name: str, files: Mapping[str, str], parent: Path) -> list[Path]:
    """Fills the folder parent/name, which must be new or empty, and returns its files."""
    if not NAME.fullmatch(name):
        advice = "; say where it goes with --dir" if "/" in name else ""
        raise InputError(f"an adapter's name needs {NAME_RULE}, and at most 64 of them{advice}")
    if (data_folder("adapters") / name.lower() / FILE_NAME).exists():
        raise InputError(f"fqbench has an adapter {name.lower()} already; choose another name")
    folder = parent / name
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists already; choose another name or --dir")
    written: list[Path] = []
    try:
        for path, text in files.items():
            written.append(folder / path)
            written[-1].parent.mkdir(parents=True, exist_ok=True)
            write_whole(written[-1], text)
    except OSError:
        for file in written:  # Half an adapter would stand in the way of the next attempt.
            file.unlink(missing_ok=True)
        raise
    return written
