"""Sums of many products, which are reduced once."""
