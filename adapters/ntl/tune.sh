#!/bin/sh
# Builds NTL for this CPU, and once more with its AVX FFT, which limits zz_p to 50 bits.
set -eu

if [ "$(uname -m)" = x86_64 ]; then tuning=x86; else tuning=generic; fi
gmp=
if [ -f "$PREFIX/include/gmp.h" ]; then gmp=$PREFIX; fi

# Arguments: a copy of the sources, the prefix, and an option.
build() (
  cd "$1/src"
  # Without threads, the modulus and the scratch values are plain globals.
  ./configure PREFIX="$2" ${gmp:+"GMP_PREFIX=$gmp"} CXX="$CXX" CXXFLAGS=-O2 AR="$AR" \
    RANLIB="$RANLIB" NATIVE=on TUNE=$tuning SHARED=on NTL_THREADS=off \
    LDFLAGS="-Wl,-rpath,$PREFIX/lib" "$3"
  # The static half of each object would double the time.
  sed -i 's/--mode=\(compile\|link\)/--tag=disable-static &/' makefile
  make -j"$JOBS"
  make install DESTDIR="$DESTDIR"
)

mkdir second
cp -Rp doc include src second
build . "$PREFIX" NTL_ENABLE_AVX_FFT=off
if grep -qw avx2 /proc/cpuinfo && grep -qw fma /proc/cpuinfo; then
  build second "$PREFIX/ntl@avx-fft" NTL_ENABLE_AVX_FFT=on
fi
