"""Prime fields on saturated words."""

from fqgen.prime.variants import kernels

__all__ = ["kernels"]
