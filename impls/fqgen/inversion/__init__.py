"""Inversion modulo an odd prime, for any representation. The inverse of 0 is 0."""

from fqgen.inversion.methods import METHODS, Method, emit_inv, fastest_method
from fqgen.inversion.on_words import emit_run_time_inverse, emit_word_inverse

__all__ = [
    "METHODS",
    "Method",
    "emit_inv",
    "emit_run_time_inverse",
    "emit_word_inverse",
    "fastest_method",
]
