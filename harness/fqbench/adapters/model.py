"""Stable names for the hooks of adapters, from fqbench.contract.model."""

from fqbench.contract.model import Bound, Routine, Variant

__all__ = ["Bound", "Routine", "Variant"]
