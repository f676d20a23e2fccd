"""Multiword arithmetic that tracks its bounds, for any word size and back end."""
