"""Prime fields on saturated words."""

from fqgen.prime.variants import combinations, kernels

__all__ = ["combinations", "kernels"]
