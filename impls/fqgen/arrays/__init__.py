"""Routines on arrays of elements: elementwise ones, transforms, polynomials and matrices."""
