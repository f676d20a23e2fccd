# The pinned environment that ./just creates in .env.
channels:
  - conda-forge
dependencies:
  # Contestants
  - ntl=11.6.0
  - gmp=6.3.0
  - libflint=3.5.0
  - givaro=4.2.1
  - fflas-ffpack=2.5.0
  - openblas=0.3.34 # For FFLAS-FFPACK, and for the FLINT that tune-peers builds.
  - openssl=3.6
  - libsodium=1.0.22
  - pari=2.17.*=*_single # The build for threads takes up to 30% longer.
  # Building and timing
  - gcc=15.3
  - gxx=15.3
  - pkg-config=0.29
  - benchmark=1.9.5
  - just=1.48
  # The harness and the reports
  - python=3.14
  - numpy=2.5
  - pandas=3.0
  - scipy=1.18
  - matplotlib-base=3.11
  - bokeh=3.10
  - jinja2=3.1
  - rich=15
  - shtab=1.8
  - submitit=1.5
  # The prover
  - capstone=5.0
  - pyelftools=0.32
  # Tests and checks
  - pip
  - hatchling=1.32
  - pytest=9.1
  - pytest-xdist=3.8
  - ruff=0.16
  - mypy=1.20
  - pandas-stubs=3.0
  - clang-format=22
  - selenium=4.51
  - actionlint=1.7
  - shellcheck=0.11
  - go-shfmt=3.13
