#!/bin/sh
# Builds FLINT 3 for this CPU.
set -eu

if [ ! -x configure ]; then ./bootstrap.sh; fi
gmp=
if [ -f "$PREFIX/include/gmp.h" ]; then gmp=$PREFIX; fi

# A FLINT that is older than the CPU takes it for a plain x86_64, and leaves its assembly out.
system=$(sh config/config.guess)
if [ "${system%%-*}" = x86_64 ] && grep -qw adx /proc/cpuinfo; then
  if grep -q AuthenticAMD /proc/cpuinfo; then model=zen3; else model=skylake; fi
  system=$model-${system#*-}
fi

./configure --build="$system" --prefix="$PREFIX" --libdir="$PREFIX/lib" --disable-static \
  --disable-debug ${gmp:+"--with-gmp=$gmp"}
make -j"$JOBS"
make install DESTDIR="$DESTDIR"
