"""Prime-field kernels on other limbs: unsaturated, in vector lanes, or for a run-time modulus."""

from fqgen.limbs.variants import kernels

__all__ = ["kernels"]
