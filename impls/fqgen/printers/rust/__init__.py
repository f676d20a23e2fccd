"""A kernel as one Rust module."""
