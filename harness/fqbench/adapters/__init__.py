"""Contestants: manifests, variants and the libraries behind them."""
