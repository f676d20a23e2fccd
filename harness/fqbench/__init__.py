"""Checked, repeatable benchmarks of finite-field arithmetic.

docs/reference/python.md describes these names. They are imported when first used, since pandas
would slow the start of every command.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fqbench.api.answers import ImplementationError
    from fqbench.api.diffie_hellman import public_key, shared_secret
    from fqbench.api.frames import bench, eval, load
    from fqbench.api.reports import report
    from fqbench.syntax.errors import InputError
    from fqbench.traces.recorder import Recording, record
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
    "report",
    "shared_secret",
]
_HOMES = {
    "ImplementationError": "fqbench.api.answers",
    "InputError": "fqbench.syntax.errors",
    "Recording": "fqbench.traces.recorder",
    "ResultsError": "fqreport.errors",
    "bench": "fqbench.api.frames",
    "eval": "fqbench.api.frames",
    "load": "fqbench.api.frames",
    "public_key": "fqbench.api.diffie_hellman",
    "record": "fqbench.traces.recorder",
    "report": "fqbench.api.reports",
    "shared_secret": "fqbench.api.diffie_hellman",
}

if not TYPE_CHECKING:  # A checker would take it to mean that every name exists.

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'fqbench' has no attribute {name!r}")
        return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
