# What ./just rust-targets installs from conda-forge.
dependencies:
  - rust=1.85.0
  - rust-src=1.85.0
  - rust-std-aarch64-unknown-linux-gnu=1.85.0
