#!/bin/sh
# Builds FLINT 3 for this CPU. The CPU's name decides on assembly, AVX2, AVX-512 and fft_small.
set -eu

if [ ! -x configure ]; then ./bootstrap.sh; fi
gmp=
if [ -f "$PREFIX/include/gmp.h" ]; then gmp=$PREFIX; fi

# A FLINT that is older than the CPU takes it for a plain x86_64, and leaves all that out.
system=$(sh config/config.guess)
if [ "${system%%-*}" = x86_64 ] && grep -qw adx /proc/cpuinfo; then
  if grep -q AuthenticAMD /proc/cpuinfo; then set -- zen3 zen4; else set -- skylake skylake_server; fi
  if grep -qw avx512dq /proc/cpuinfo; then shift; fi
  system=$1-${system#*-}
fi

blas=
if printf '#include <cblas.h>\nint main(void) { return !cblas_dgemm; }\n' |
  $CC -x c - -lopenblas -o /dev/null; then blas=--with-blas; fi

./configure --build="$system" --prefix="$PREFIX" --libdir="$PREFIX/lib" --disable-static \
  --disable-debug ${gmp:+"--with-gmp=$gmp"} $blas
make -j"$JOBS"
make install DESTDIR="$DESTDIR"
