# Build GMP, NTL and FLINT for this CPU; later runs use those builds
[no-cd]
[no-exit-message]
tune-peers *args:
    @python -P -m fqbench.tuning "$@"

# Compare the library adapters (or the named ones) with loops written by hand on each library
[no-exit-message]
by-hand *args:
    @python -P {{ quote(root / "scripts/by_hand/compare.py") }} "$@"

# Measure the headline suite against both builds of each library; run tune-peers first
[no-cd]
[no-exit-message]
headline *args:
    @python -P -m fqbench bench headline --lib gmp@packaged --lib gmp@tuned \
        --lib ntl@packaged --lib ntl@tuned --lib flint@packaged --lib flint@tuned "$@"

# Compare the libraries' figures in the array tasks with calls written by hand
[no-exit-message]
by-hand-arrays *args:
    @python -P {{ quote(root / "scripts/by_hand/arrays.py") }} "$@"
