"""Proves the machine code of field arithmetic. It imports nothing else of this project."""
