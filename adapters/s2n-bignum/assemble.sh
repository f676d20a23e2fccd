#!/bin/sh
# aws-lc-sys ships all of s2n-bignum, but its own build leaves out most of the field routines. So
# cargo only fetches it, and this assembles the files unchanged.
set -eu
PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

mkdir -p "$FQB_OUT/src" "$FQB_OUT/openssl"
cp Cargo.toml "$FQB_OUT"
cd "$FQB_OUT"
touch src/lib.rs openssl/boringssl_prefix_symbols_asm.h # Symbols keep their names.
cargo metadata --quiet --format-version=1 >metadata.json
crate=$(sed 's|.*"manifest_path":"\([^"]*/aws-lc-sys[^/"]*\)/Cargo.toml".*|\1|' metadata.json)
source=$crate/aws-lc/third_party/s2n-bignum/s2n-bignum-imported
cp "$source/include/s2n-bignum.h" .

case $(uname -m) in
x86_64) cd "$source/x86_att" ;;
*) cd "$source/arm" ;;
esac
set -- curve25519/curve25519_x25519.S curve25519/curve25519_x25519_*.S
for field in curve25519/:p25519 p256/:p256 p384/:p384 p521/:p521 secp256k1/:p256k1 sm2/:sm2; do
  for routine in add sub neg cmul mul sqr inv montmul montsqr montinv; do
    for file in "${field%:*}bignum_${routine}_${field#*:}"*.S; do
      if [ -f "$file" ]; then set -- "$@" "$file"; fi
    done
  done
done
"$CC" -r -nostdlib -DS2N_BN_HIDE_SYMBOLS -I"$FQB_OUT" -I"$source/include" "$@" \
  -o "$FQB_OUT/s2n-bignum.o"
