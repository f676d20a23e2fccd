"""Back ends: they turn word-level routines into C, and own registers and constraints."""
