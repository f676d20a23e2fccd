"""The build cache. An entry is keyed by the command and by the content of all that it read.

Entries appear by rename and never change, so any number of runs can share the folder.
"""

import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from fqbench.build.tools import run_tool
from fqbench.cpu import cpu_name, host_machine
from fqbench.locations import cache_folder


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


@cache
def _content_digest(path: Path, *_stamp: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]


def file_digest(path: Path) -> str:
    """Of the content; nothing if the file is gone."""
    try:
        status = path.stat()
        return _content_digest(path, status.st_ctime_ns, status.st_size, status.st_ino)
    except OSError:
        return ""


def _dependencies(makefile: Path) -> list[str]:
    """The headers that the compiler listed. The source itself, by a relative name, is left out."""
    text = makefile.read_text().replace("\\\n", " ") if makefile.exists() else ""
    words = re.findall(r"(?:\\.|\S)+", text.partition(": ")[2])
    names = (re.sub(r"\\([ #])", r"\1", word).replace("$$", "$") for word in words)
    return sorted({name for name in names if name.startswith("/")})


def _product(entry: Path, headers: Iterable[str], suffix: str) -> Path:
    return entry / (digest(*(file_digest(Path(name)) for name in headers)) + suffix)


def compile_cached(
    command: Sequence[str],
    source: Path | tuple[str, str],
    suffix: str,
    link: Sequence[str | Path] = (),
    inputs: Sequence[Path] = (),
) -> Path:
    """Runs `command SOURCE link -o PRODUCT` unless the product is there. Raises BuildFailure.

    The source is a file, or a file name and its text. The content of `inputs` and of every Path in
    `link` is part of the key.
    """
    compiler = Path(shutil.which(command[0]) or command[0])
    files = (compiler, source, *link, *inputs)
    contents = [file_digest(each) for each in files if isinstance(each, Path)]
    processor = (cpu_name(), sorted(host_machine().features))
    entry = cache_folder() / "build" / digest(command, source, link, suffix, contents, processor)
    try:
        product = _product(entry, json.loads((entry / "headers.json").read_text()), suffix)
        if product.stat().st_size:
            return product
    except (OSError, ValueError):
        pass

    entry.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=entry, ignore_cleanup_errors=True) as name:
        folder = Path(name)
        if isinstance(source, tuple):
            (folder / source[0]).write_text(source[1])
        given = source[0] if isinstance(source, tuple) else source
        run_tool([*command, "-MD", "-MF", "made.d", given, *link, "-o", "made"], folder)
        headers = _dependencies(folder / "made.d")
        product = (folder / "made").replace(_product(entry, headers, suffix))
        if isinstance(source, tuple):  # Kept for whoever reads the disassembly.
            (folder / source[0]).replace(entry / source[0])
        (folder / "headers.json").write_text(json.dumps(headers))
        (folder / "headers.json").replace(entry / "headers.json")
    return product
