"""Functions written over any kernel's own: powers, square roots, characters, batch inversion."""

from fqgen.derived.functions import derived_extras, emit_derived
from fqgen.derived.power import emit_power

__all__ = ["derived_extras", "emit_derived", "emit_power"]
