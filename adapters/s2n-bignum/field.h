/* A field's routines, which s2n_routines.py names. Every value is below p. */
#include "s2n-bignum.h"

typedef char fqb_ctx;
typedef struct {
  uint64_t limb[S2N_WORDS];
} fqb_elt;

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {}

/* A product divides by the radix, which is 1 where the form is not Montgomery's. */
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
  static const fqb_elt radix_squared = {{S2N_RADIX_SQUARED}};
  S2N_MUL(r->limb, (const uint64_t *)bytes, radix_squared.limb);
}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  static const fqb_elt one = {{1}};
  S2N_MUL((uint64_t *)bytes, a->limb, one.limb);
}

FQB_INLINE void fqb_add(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  S2N_ADD(r->limb, a->limb, b->limb);
}
FQB_INLINE void fqb_sub(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  S2N_SUB(r->limb, a->limb, b->limb);
}
FQB_INLINE void fqb_mul(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  S2N_MUL(r->limb, a->limb, b->limb);
}
FQB_INLINE void fqb_neg(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) { S2N_NEG(r->limb, a->limb); }
FQB_INLINE void fqb_sqr(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) { S2N_SQR(r->limb, a->limb); }
FQB_INLINE void fqb_mul_small(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, uint32_t k) {
  S2N_MUL_SMALL(r->limb, k, a->limb);
}
#ifdef S2N_INV
FQB_INLINE void fqb_inv(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) { S2N_INV(r->limb, a->limb); }
#endif

/* Word by word: a vector load would stall on the routines' word stores. */
FQB_INLINE void fqb_cswap(fqb_ctx *ctx, fqb_elt *a, fqb_elt *b, unsigned bit) {
  uint64_t mask = -(uint64_t)bit;
  FQB_PIN_WORD(mask);
#pragma GCC unroll 9
  for (int i = 0; i < S2N_WORDS; i++) {
    uint64_t difference = (a->limb[i] ^ b->limb[i]) & mask;
    FQB_PIN_WORD(difference);
    a->limb[i] ^= difference, b->limb[i] ^= difference;
  }
}
