#!/bin/sh
# Creates the pinned environment when it is missing or stale, then hands over to the `just` in it.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
prefix=${FQBENCH_ENV:-$root/.env}

# The container needs only an engine, so it starts without the environment, on any system.
if [ "${1:-}" = container ]; then
  shift
  exec "$root/docker/run" "$@"
fi
if [ "$(uname -s)" != Linux ]; then
  echo "fqbench runs natively on Linux only; here, use ./just container $*" >&2
  exit 2
fi
if ! cmp -s "$root/environment.yml" "$prefix/environment.yml"; then
  python3 "$root/scripts/create_environment.py" "$root/environment.yml" "$prefix" >&2
fi
PATH=$prefix/bin:$PATH
PKG_CONFIG_PATH=${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$prefix/lib/pkgconfig
export PATH PKG_CONFIG_PATH
exec "$prefix/bin/just" --justfile "$root/justfile" "$@"
