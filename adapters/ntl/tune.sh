#!/bin/sh
# Builds NTL for this CPU, and once more as ntl@extras, with two options that help only some work:
# the AVX FFT, which limits zz_p to 50 bits, and gf2x, which slows short products over GF(2).
set -eu

if [ "$(uname -m)" = x86_64 ]; then tuning=x86; else tuning=generic; fi
gmp=
if [ -f "$PREFIX/include/gmp.h" ]; then gmp=$PREFIX; fi

# Arguments: a copy of the sources, the prefix, and options.
build() (
  cd "$1/src"
  folder=$2
  shift 2
  # Without threads, the modulus and the scratch values are plain globals.
  ./configure PREFIX="$folder" ${gmp:+"GMP_PREFIX=$gmp"} CXX="$CXX" CXXFLAGS=-O2 AR="$AR" \
    RANLIB="$RANLIB" NATIVE=on TUNE=$tuning SHARED=on NTL_THREADS=off \
    LDFLAGS="-Wl,-rpath,$PREFIX/lib" "$@"
  # The static half of each object would double the time.
  sed -i 's/--mode=\(compile\|link\)/--tag=disable-static &/' makefile
  make -j"$JOBS"
  make install DESTDIR="$DESTDIR"
)

set --
if grep -qw avx2 /proc/cpuinfo && grep -qw fma /proc/cpuinfo; then
  set -- NTL_ENABLE_AVX_FFT=on
fi
if [ -n "${SOURCE_GF2X:-}" ]; then
  gf2x=$PWD/gf2x
  (
    cd "$SOURCE_GF2X"
    # Its configure tests are in old C.
    ./configure --prefix="$gf2x" --libdir="$gf2x/lib" --disable-shared --with-pic \
      CC="$CC -std=gnu17" \
      CC_FOR_BUILD="$CC -std=gnu17 -Wno-implicit-int -Wno-implicit-function-declaration"
    make -j"$JOBS"
    make install DESTDIR=
  )
  rm "$gf2x"/lib/*.la
  set -- "$@" NTL_GF2X_LIB=on GF2X_PREFIX="$gf2x"
fi

mkdir extras
cp -Rp doc include src extras
build . "$PREFIX"
if [ $# -gt 0 ]; then
  build extras "$PREFIX/ntl@extras" "$@"
  if [ -n "$gmp" ]; then
    ln -s ../../include/gmp.h "$DESTDIR$PREFIX/ntl@extras/include"
    for file in "$gmp"/lib/libgmp.so*; do
      ln -s "../../lib/${file##*/}" "$DESTDIR$PREFIX/ntl@extras/lib"
    done
  fi
fi
