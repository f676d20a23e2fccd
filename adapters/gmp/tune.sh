#!/bin/sh
# Builds GMP for this CPU.
set -eu

# GMP takes a CPU that is newer than itself for a plain x86_64. Name the latest that it knows.
system=$(sh ./config.guess)
if [ "${system%%-*}" = x86_64 ] && grep -qw adx /proc/cpuinfo; then
  if grep -q AuthenticAMD /proc/cpuinfo; then model=zen3; else model=skylake; fi
  system=$model-${system#*-}
fi

# Debian's archive lacks the manual, whose makefile configure expects.
if [ ! -d doc ]; then
  mkdir doc
  echo 'all install:' >doc/Makefile.in
fi

# GMP's configure tests are not valid C23.
./configure --build="$system" --prefix="$PREFIX" --libdir="$PREFIX/lib" --disable-static \
  --disable-maintainer-mode CC="$CC -std=gnu17"
make -j"$JOBS"
make install DESTDIR="$DESTDIR"
