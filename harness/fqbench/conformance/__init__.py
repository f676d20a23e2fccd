"""`fqbench check`: looks for operands and call patterns on which a variant is wrong."""
