// What fqbench calls. docs/reference/adapters.md in fqbench lists every member.
#include <cstring>

#include "kernel.hpp"

struct fqb_ctx {};  // State for one field. A fixed field needs none.
using fqb_elt = Element;

FQB_INLINE void fqb_setup(fqb_ctx *, const fqb_field *) {}

// Not timed. The bytes are little-endian, and the value is below p both ways.
FQB_INLINE void fqb_load(fqb_ctx *, fqb_elt *r, const uint8_t *bytes) {
  std::memcpy(r->limb.data(), bytes, 32);
}
FQB_INLINE void fqb_store(fqb_ctx *, uint8_t *bytes, const fqb_elt *a) {
  std::memcpy(bytes, a->canonical().limb.data(), 32);
}

// Timed. r may be a or b.
FQB_INLINE void fqb_add(fqb_ctx *, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) { *r = *a + *b; }
FQB_INLINE void fqb_sub(fqb_ctx *, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) { *r = *a - *b; }
FQB_INLINE void fqb_mul(fqb_ctx *, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) { *r = *a * *b; }

// Lets elements stay in registers between operations. It emits no instruction.
FQB_INLINE void fqb_pin(fqb_ctx *, fqb_elt *r) {
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) FQB_PIN_WORD(r->limb[i]);
}
