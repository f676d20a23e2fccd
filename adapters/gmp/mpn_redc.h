/* Montgomery form on GMP's low-level functions, with the reductions that mpz_powm uses. */
#include "mpn_limbs.h"

/* Exported, though gmp.h does not declare them. They destroy their input and return a carry.
 * mpn_powm takes the second on the processors for which it is in assembly. */
mp_limb_t __gmpn_redc_1(mp_ptr r, mp_ptr wide, mp_srcptr p, mp_size_t n, mp_limb_t minus_inverse);
mp_limb_t __gmpn_sbpi1_bdiv_r(mp_ptr wide, mp_size_t size, mp_srcptr p, mp_size_t n,
                              mp_limb_t minus_inverse);

FQB_INLINE void redc(fqb_ctx *ctx, fqb_elt *r, fqb_wide *w) {
#ifdef BY_BDIV
  const mp_limb_t *high = w->limbs + N;
  if (__gmpn_sbpi1_bdiv_r(w->limbs, 2 * N, ctx->p, N, ctx->minus_inverse) ||
      mpn_cmp(high, ctx->p, N) >= 0)
    mpn_sub_n(r->limbs, high, ctx->p, N);
  else
    for (int i = 0; i < N; i++) r->limbs[i] = high[i];
#else
  subtract_excess(ctx, r->limbs, __gmpn_redc_1(r->limbs, w->limbs, ctx->p, N, ctx->minus_inverse));
#endif
}

FQB_INLINE void fqb_reduce(fqb_ctx *ctx, fqb_elt *r, const fqb_wide *w) {
  fqb_wide copy = *w;
  redc(ctx, r, &copy);
}
FQB_INLINE void fqb_mul(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  fqb_wide product;
  fqb_mul_wide(ctx, &product, a, b);
  redc(ctx, r, &product);
}
FQB_INLINE void fqb_sqr(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  fqb_wide product;
  fqb_sqr_wide(ctx, &product, a);
  redc(ctx, r, &product);
}
/* 1/(aR) * R^3 / R = R/a. */
FQB_INLINE void fqb_inv(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  invert(ctx, r, a);
  fqb_mul(ctx, r, r, &ctx->r3);
}

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {
  mp_limb_t r_squared[2 * N + 1] = {0}, inverse = field->prime[0];
  memcpy(ctx->p, field->prime, sizeof ctx->p);
  /* An odd number is its own inverse modulo 8, and each Newton step doubles the bits. */
  for (int bits = 3; bits < 64; bits *= 2) inverse *= 2 - ctx->p[0] * inverse;
  ctx->minus_inverse = -inverse;
  r_squared[2 * N] = 1;
  divide(ctx, &ctx->r2, r_squared, 2 * N + 1);
  fqb_sqr(ctx, &ctx->r3, &ctx->r2);
}
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
  memcpy(r, bytes, sizeof *r);
  fqb_mul(ctx, r, r, &ctx->r2);
}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  fqb_elt plain = {{1}};
  fqb_mul(ctx, &plain, &plain, a);
  memcpy(bytes, &plain, sizeof plain);
}
