"""Generates finite-field kernels as standalone C headers."""
