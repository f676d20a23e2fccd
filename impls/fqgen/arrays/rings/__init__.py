"""Arithmetic for transforms, in which values are reduced only when their bounds demand it."""
