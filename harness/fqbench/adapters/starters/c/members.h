/* What fqbench calls. docs/reference/adapters.md in fqbench lists every member. */
#include <string.h>

#include "kernel.h"

typedef char fqb_ctx; /* State for one field. A fixed field needs none. */
typedef struct {
  uint64_t limb[4];
} fqb_elt;

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {}

/* Not timed. The bytes are little-endian, and the value is below p both ways. */
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
  memcpy(r->limb, bytes, 32);
}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  fqb_elt reduced = *a;
  fe_canonical(reduced.limb);
  memcpy(bytes, reduced.limb, 32);
}

/* Timed. r may be a or b. */
FQB_INLINE void fqb_add(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  fe_add(r->limb, a->limb, b->limb);
}
FQB_INLINE void fqb_sub(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  fe_sub(r->limb, a->limb, b->limb);
}
FQB_INLINE void fqb_mul(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  fe_mul(r->limb, a->limb, b->limb);
}

/* Lets elements stay in registers between operations. It emits no instruction. */
FQB_INLINE void fqb_pin(fqb_ctx *ctx, fqb_elt *r) {
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) FQB_PIN_WORD(r->limb[i]);
}
