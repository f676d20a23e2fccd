#!/bin/sh
# Creates the pinned environment when it is missing or stale, then hands over to the `just` in it.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
prefix=${FQBENCH_ENV:-$root/.env}
case $prefix in /*) ;; *) prefix=$PWD/$prefix ;; esac

# The container needs only an engine, so it starts without the environment, on any system.
if [ "${1:-}" = container ]; then
  shift
  exec "$root/docker/run" "$@"
fi
if [ "$(uname -s)" != Linux ]; then
  echo "fqbench runs natively on Linux only; here, use ./just container $*" >&2
  exit 2
fi

# Only these recipes need the linters and the test tools.
case ${1:-} in test | test-installs | sweep | lint | format) tools=--test-tools ;; *) tools='' ;; esac

# Packages hold the path that they were installed for, so a moved environment is stale too.
made_for=$(sed -n 's/^prefix=//p' "$prefix/lib/pkgconfig/python3.pc" 2>/dev/null || true)
if ! cmp -s "$root/environment.yml" "$prefix/environment.yml" ||
  ! [ "${made_for:-$prefix}" -ef "$prefix" ] ||
  { [ -n "$tools" ] && [ -e "$prefix/.without-test-tools" ]; }; then
  if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 8))'; then
    echo "./just needs python3, 3.8 or later, to set up; or use ./just container $*" >&2
    exit 2
  fi
  if ! python3 "$root/scripts/create_environment.py" ${tools:+"$tools"} \
    "$root/environment.yml" "$prefix" >&2; then
    [ -n "$tools" ] || echo "With Docker or Podman, ./just container $* needs no set-up here." >&2
    exit 1
  fi
fi

# The environment's Python imports from the checkout that last used it, after PYTHONPATH.
packages=$(printf '%s\n' "$root/harness" "$root/impls" "$root/reports")
for site in "$prefix"/lib/python3.*/site-packages; do
  if [ -w "$site" ] && [ "$(cat "$site/fqbench-checkout.pth" 2>/dev/null)" != "$packages" ]; then
    printf '%s\n' "$packages" >"$site/fqbench-checkout.$$"
    mv -f "$site/fqbench-checkout.$$" "$site/fqbench-checkout.pth"
  fi
done

PATH=$prefix/bin:$PATH
PKG_CONFIG_PATH=${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$prefix/lib/pkgconfig
export PATH PKG_CONFIG_PATH
exec "$prefix/bin/just" --justfile "$root/justfile" "$@"
