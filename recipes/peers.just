# Build GMP, NTL and FLINT for this CPU; later runs use those builds
[no-cd]
[no-exit-message]
tune-peers *args:
    @python -P -m fqbench.tuning "$@"
