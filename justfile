set positional-arguments

root := justfile_directory()
export PYTHONPATH := root / "harness:" + root / "impls:" + root / "reports"

import 'recipes/measuring.just'
import 'recipes/peers.just'
import 'recipes/publishing.just'
import 'recipes/embedded.just'
import 'recipes/cluster.just'

# List the recipes
default:
    @just --justfile {{ quote(justfile()) }} --list

# Measure a suite (quick unless named) and print its table
[no-cd]
[no-exit-message]
bench *args:
    @python -P -m fqbench bench "$@"

# Run any fqbench command from the current folder
[no-cd]
[no-exit-message]
fqbench *args:
    @python -P -m fqbench "$@"

# Run the format, lint and type checks, then the tests
test *args: lint
    pytest --numprocesses=auto --dist=loadfile "$@"

# Run a test selection of the exhaustive sweeps, or all of them
sweep *args:
    pytest --numprocesses=auto -m sweep "$@"

# Run the format, lint and type checks alone
lint:
    scripts/lint

# Format every source file
format:
    scripts/lint --fix

# Install the oldest Rust that generated modules need, and other processors' libraries, for the sweeps
rust-targets:
    python scripts/create_environment.py tests/support/rust/oldest.yml .tools-rust
