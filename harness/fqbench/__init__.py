"""Checked, repeatable benchmarks of finite-field arithmetic. docs/python.md describes these names.

They are imported when first used, since pandas would slow the start of every command.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fqbench.answers import ImplementationError
    from fqbench.api import bench, eval, load
    from fqbench.errors import InputError
    from fqbench.keys import public_key, shared_secret
    from fqbench.recorder import Recording, record
    from fqreport.errors import ResultsError

__all__ = [
    "ImplementationError",
    "InputError",
    "Recording",
    "ResultsError",
    "bench",
    "eval",
    "load",
    "public_key",
    "record",
    "shared_secret",
]
_HOMES = {
    "ImplementationError": "fqbench.answers",
    "InputError": "fqbench.errors",
    "Recording": "fqbench.recorder",
    "ResultsError": "fqreport.errors",
    "bench": "fqbench.api",
    "eval": "fqbench.api",
    "load": "fqbench.api",
    "public_key": "fqbench.keys",
    "record": "fqbench.recorder",
    "shared_secret": "fqbench.keys",
}

if not TYPE_CHECKING:  # A checker would take it to mean that every name exists.

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'fqbench' has no attribute {name!r}")
        return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
