"""Builds the libraries for this CPU, from their source releases."""
