"""Traces: their model, reader and recoders."""
