#!/bin/sh
# mcl_rust ships all of mcl, but binds only its C interface, which has no Fp6 and adds a call. So
# cargo only fetches it, and this compiles the files unchanged. An element's size is fixed at compile
# time, so each curve gets a build of its own size, in a namespace of its own.
set -eu
PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

mkdir -p "$FQB_OUT/src"
cp Cargo.toml "$FQB_OUT"
cd "$FQB_OUT"
touch src/lib.rs
cargo metadata --quiet --format-version=1 >metadata.json
source=$(sed 's|.*"manifest_path":"\([^"]*/mcl_rust[^/"]*\)/Cargo.toml".*|\1|' metadata.json)/mcl
cp -R "$source/include/mcl" "$source/include/cybozu" .

"$CC" -c "$source/src/asm/x86-64.S" "$source/src/asm/bint-x64-amd64.S"
for bits in 256 384; do
  # The options of mcl's own makefile. Multi-scalar products are left out.
  "$CXX" -c -O3 -fomit-frame-pointer -fno-stack-protector -fPIC -DNDEBUG -DMCL_USE_LLVM=1 \
    -DMCL_MSM=0 -DMCL_FP_BIT=$bits -Dmcl=mcl$bits -I. "$source/src/fp.cpp"
  ar rcs libmcl$bits.a fp.o x86-64.o bint-x64-amd64.o
done
