#!/bin/sh
# Builds NTL for this CPU.
set -eu
cd src

if [ "$(uname -m)" = x86_64 ]; then tuning=x86; else tuning=generic; fi
gmp=
if [ -f "$PREFIX/include/gmp.h" ]; then gmp=$PREFIX; fi

# Without threads, the modulus and the scratch values are plain globals.
./configure PREFIX="$PREFIX" ${gmp:+"GMP_PREFIX=$gmp"} CXX="$CXX" CXXFLAGS=-O2 AR="$AR" \
  RANLIB="$RANLIB" NATIVE=on TUNE=$tuning SHARED=on NTL_THREADS=off \
  LDFLAGS="-Wl,-rpath,$PREFIX/lib"
# The static half of each object would double the time.
sed -i 's/--mode=\(compile\|link\)/--tag=disable-static &/' makefile
make -j"$JOBS"
make install DESTDIR="$DESTDIR"
