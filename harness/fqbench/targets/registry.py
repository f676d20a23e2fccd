"""Finds a target by name."""

import importlib

from fqbench.errors import InputError, suggestion
from fqbench.targets.base import Target

# Each module has `target(name) -> Target`, which raises InputError if a tool is missing.
TARGETS = {
    "host": "host",
    "avr": "avr",
    "arm7": "arm7",
    "thumb": "arm7",
    "mips32": "mips32",
    "mips32-oef": "mips32",
}


def find_target(name: str) -> Target:
    if name not in TARGETS:
        hint = suggestion(name, TARGETS) or f"; there are {', '.join(TARGETS)}"
        raise InputError(f"unknown target {name!r}{hint}")
    target: Target = importlib.import_module(f"fqbench.targets.{TARGETS[name]}").target(name)
    return target
