# Build GMP, NTL and FLINT for this CPU; later runs use those builds
[no-cd]
[no-exit-message]
tune-peers *args:
    @python -P -m fqbench.tuning "$@"

# Compare the library adapters (or the named ones) with loops written by hand on each library
[no-exit-message]
by-hand *args:
    @python -P {{ quote(root / "scripts/by_hand/compare.py") }} "$@"
