"""The identity of the code that a cell measures. Paths and other cells do not count."""

import dataclasses
import os
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from fqbench.build.digests import digest
from fqbench.build.provenance import provenance
from fqbench.build.rustc import compiler_info
from fqbench.compile.c_source import c_source
from fqbench.compile.rust_source import rust_source
from fqbench.contract.model import Contestant, Library
from fqbench.syntax.errors import InputError
from fqbench.system.cpu import NOTABLE_FEATURES
from fqbench.system.locations import cache_folder, data_folder
from fqbench.targets.base import Target
from fqbench.targets.tasks import Task
from fqcore.records import Cell, Code

# These only say where files are, and the files count by their content.
_PLACE = re.compile(r"(-Clink-arg=)?(-I|-L|-isystem|-Wl,-rpath(-link)?[,=])?/")
_SYSTEM = ("/usr/include/", "/usr/lib/", f"{sys.prefix}/")
_MADE_FOR_ONE_TRACE = ("fused", "routine", "loop")  # In these forms, a variant has many kernels.


def placeless(flags: Iterable[str]) -> list[str]:
    return [flag for flag in flags if not _PLACE.match(flag)]


class _Names:
    """Spells paths without the place of the adapter, the checkout or the cache."""

    def __init__(self, library: Library) -> None:
        self.folder = f"{library.folder}/"
        self.binaries = {str(file) for file in library.files}
        self.ours = (f"{data_folder('runner')}/", f"{cache_folder()}/")
        roots = sorted([self.folder, *self.ours], key=len, reverse=True)
        self._roots = re.compile("|".join(re.escape(root[:-1]) for root in roots))

    def text(self, text: str) -> str:
        return self._roots.sub("", text)

    def flags(self, flags: Iterable[str]) -> list[str]:
        return [self.text(flag) for flag in placeless(flags)]

    def file(self, path: str) -> str:
        """Nothing for the system's own headers, which are too many to list."""
        if path.startswith(self.folder):
            return path.removeprefix(self.folder)
        if path in self.binaries or path.startswith(self.ours) or not path.startswith("/"):
            return f"<{os.path.basename(path)}>"
        return "" if path.startswith(_SYSTEM) else os.path.relpath(path, self.folder)


class Identities:
    """What the cells of a unit have in common is worked out once."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._units: dict[object, tuple[_Names, Code]] = {}

    def of(self, task: Task, target: Target, binary: Path) -> Code:
        contestant = task.contestant
        if (key := (contestant, binary)) not in self._units:
            names = _Names(contestant.library)
            self._units[key] = names, _unit_code(contestant, target, binary, names)
        names, unit = self._units[key]
        variant = dataclasses.replace(contestant.variant, source="")
        if variant.language == "rust":
            emitted = rust_source(variant, Path(), [task.program])
        else:
            emitted = c_source(variant, [task.program])
        whole = digest(unit.digest, names.text(emitted), task.constants, self._seed)
        return dataclasses.replace(unit, digest=whole)


def _unit_code(contestant: Contestant, target: Target, binary: Path, names: _Names) -> Code:
    if not (made := provenance(binary)):
        raise InputError("the cache was damaged during the run; --resume goes on", binary)
    variant, compiler = contestant.variant, compiler_info(contestant)
    library = contestant.library
    settings = {
        f"the {variant.language} compiler": (compiler.description, names.flags(compiler.flags)),
        "the flags": names.flags((*library.compile_flags, *library.link_flags)),
    }
    sources = {name: digest(value) for name, value in settings.items()}
    sources |= {name: held for path, held in made.read.items() if (name := names.file(path))}
    kernel = digest(names.text(variant.source), names.flags(variant.flags))
    whole = digest(
        kernel,
        settings,
        [names.flags(command) for command in made.commands],
        sorted((os.path.basename(path), held) for path, held in made.read.items()),
        [name for name in NOTABLE_FEATURES if name in target.machine.features],
    )
    return Code(whole, kernel, tuple(f"{name} {sources[name]}" for name in sorted(sources)))


def _claims(cell: Cell, code: Code) -> Mapping[tuple[object, str], str]:
    """Digests by what they are of, the most telling first. Cells share all but the last."""
    adapter = (cell.target, cell.adapter, cell.build)
    sources = (each.rpartition(" ") for each in code.sources)
    work = cell.trace_key if cell.form in _MADE_FOR_ONE_TRACE else ""
    return {
        **{(adapter, name): held for name, _, held in sources},
        ((adapter, cell.impl, cell.field_key, work), "its kernel"): code.kernel,
        (cell.key, "the trace's code, or a header of the system"): code.digest,
    }


def difference(old: Iterable[tuple[Cell, Code]], new: Iterable[tuple[Cell, Code]]) -> str:
    """Says why the cells cannot stand in one run, or nothing if they can."""
    known = {what: held for each in old for what, held in _claims(*each).items()}
    for cell, code in new:
        for what, held in _claims(cell, code).items():
            if known.get(what, held) != held:
                return f"other code for {cell.contestant} ({what[1]} changed)"
    return ""
