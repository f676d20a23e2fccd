/* BN_GF2m, through the functions that take the modulus as a prepared list of exponents. */
#include <openssl/bn.h>

typedef struct {
  BN_CTX *scratch;
  BIGNUM *modulus;
  int *exponents;
  int size; /* of an element, in bytes */
} fqb_ctx;

#include "bignum.h"

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {
  int room = field->degree + 2;
  ctx->size = 8 * field->words;
  ctx->scratch = BN_CTX_new();
  ctx->modulus = BN_lebin2bn((const uint8_t *)field->modulus, field->degree / 8 + 1, NULL);
  ctx->exponents = malloc(room * sizeof(int));
  if (!BN_GF2m_poly2arr(ctx->modulus, ctx->exponents, room)) abort();
}
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
  BN_lebin2bn(bytes, ctx->size, r->n);
}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  BN_bn2lebinpad(a->n, bytes, ctx->size);
}

FQB_INLINE void fqb_add(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  BN_GF2m_add(r->n, a->n, b->n);
}
FQB_INLINE void fqb_sub(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  BN_GF2m_add(r->n, a->n, b->n);
}
FQB_INLINE void fqb_neg(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) { BN_copy(r->n, a->n); }
FQB_INLINE void fqb_mul(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  BN_GF2m_mod_mul_arr(r->n, a->n, b->n, ctx->exponents, ctx->scratch);
}
FQB_INLINE void fqb_sqr(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  BN_GF2m_mod_sqr_arr(r->n, a->n, ctx->exponents, ctx->scratch);
}
FQB_INLINE void fqb_sqrt(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  BN_GF2m_mod_sqrt_arr(r->n, a->n, ctx->exponents, ctx->scratch);
}
/* The only inversion that OpenSSL exports blinds its operand with a random factor. */
FQB_INLINE void fqb_inv(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  if (BN_is_zero(a->n))
    BN_zero(r->n);
  else
    BN_GF2m_mod_inv(r->n, a->n, ctx->modulus, ctx->scratch);
}
