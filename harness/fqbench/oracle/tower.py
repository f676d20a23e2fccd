"""Towers. The working form is the element's own integer."""

from fqbench.fields.tower_ring import TowerRing
from fqbench.oracle.arithmetic import Arithmetic


class TowerArithmetic(TowerRing, Arithmetic):
    """The field reader computes in a tower too, so the arithmetic itself lives in `fields`."""
