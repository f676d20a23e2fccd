"""Processors that traces are built for and run on."""
