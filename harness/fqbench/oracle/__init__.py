"""The right answers, in plain Python integers. Nothing here is shared with the generator."""

from fqbench.oracle.interpreter import DivisionByZero, Oracle
from fqbench.oracle.meaning import constant_value, misfit

__all__ = ["DivisionByZero", "Oracle", "constant_value", "misfit"]
