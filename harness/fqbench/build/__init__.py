"""Compiling: tools under a time limit, a cache keyed by content, and the units to build."""
