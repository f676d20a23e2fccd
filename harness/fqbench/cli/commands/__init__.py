"""One module per command, each with `configure(parser)` and `run(arguments) -> exit code`."""

# The help of --cflags in `prove` and `gen`. It is here so that `gen` starts without the roster.
EXACT_FLAGS = "all the flags of the build to prove (default: -O2 -march=native)"
