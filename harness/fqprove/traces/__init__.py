"""Proofs of a function that computes a whole formula, such as a step of a ladder."""
