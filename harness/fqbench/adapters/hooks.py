"""Loads the Python file with which an adapter lists its variants itself."""

import functools
import importlib.util
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from fqbench.adapters.probing import Findings
from fqbench.contract.model import Variant
from fqbench.fields.model import Field
from fqbench.syntax.errors import InputError
from fqbench.traces.model import Trace
from fqcore.machine import Machine

Wanted = Callable[[str, bool], bool]  # (name, runs by default) -> is it worth building?


@dataclass(frozen=True)
class Hook:
    variants: Callable[[Field, Machine, Wanted], list[Variant]]
    unlisted: Callable[[str, Field, Machine], Variant | None]  # For a name given in full.
    version: str
    lacks: Callable[[str, Field, Findings], str | None]  # What a build lacks to run a variant.
    # The same two, for the variants that compute one trace in one function.
    fuse: Callable[[Trace, Field, Machine, Wanted], list[Variant]]
    fuse_unlisted: Callable[[str, Trace, Field, Machine], Variant | None]


@functools.cache
def load_hook(file: Path) -> Hook:
    spec = importlib.util.spec_from_file_location(f"fqbench_adapter_{file.parent.name}", file)
    if spec is None or spec.loader is None:
        raise InputError("`variants` must name a Python file", file)
    module = importlib.util.module_from_spec(spec)
    sys.modules[spec.name] = module  # Dataclasses look their module up by name.
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        raise InputError(f"{type(error).__name__}: {error}", file, line) from error
    if not callable(getattr(module, "variants", None)):
        raise InputError("it must define variants(field, machine, wanted)", file)
    unlisted = getattr(module, "unlisted", lambda name, field, machine: None)
    lacks = getattr(module, "lacks", lambda name, field, findings: None)
    fuse: Callable[..., list[Variant]] = getattr(module, "fuse", lambda *_: [])
    fuse_unlisted = getattr(module, "fuse_unlisted", lambda name, trace, field, machine: None)

    def knows(field: Field) -> bool:
        """A file that does not say TOWERS = True might take a tower for another kind of field."""
        return field.kind != "tower" or bool(getattr(module, "TOWERS", False))

    return Hook(
        lambda field, machine, wanted: (
            module.variants(field, machine, wanted) if knows(field) else []
        ),
        lambda name, field, machine: unlisted(name, field, machine) if knows(field) else None,
        str(getattr(module, "VERSION", "")),
        lacks,
        lambda trace, field, *more: fuse(trace, field, *more) if knows(field) else [],
        lambda name, trace, field, machine: (
            fuse_unlisted(name, trace, field, machine) if knows(field) else None
        ),
    )
