/* Plain residues on GMP's low-level functions; a product is reduced by division. */
#include "mpn_limbs.h"

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {
  memcpy(ctx->p, field->prime, sizeof ctx->p);
}
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
  memcpy(r, bytes, sizeof *r);
}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  memcpy(bytes, a, sizeof *a);
}

FQB_INLINE void fqb_reduce(fqb_ctx *ctx, fqb_elt *r, const fqb_wide *w) {
  divide(ctx, r, w->limbs, 2 * N);
}
FQB_INLINE void fqb_mul(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  fqb_wide product;
  fqb_mul_wide(ctx, &product, a, b);
  fqb_reduce(ctx, r, &product);
}
FQB_INLINE void fqb_sqr(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  fqb_wide product;
  fqb_sqr_wide(ctx, &product, a);
  fqb_reduce(ctx, r, &product);
}
FQB_INLINE void fqb_inv(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) { invert(ctx, r, a); }
