/* What the mpn variants share. An element is N limbs below p. A wide value is 2N limbs whose upper
 * half is below p, as in any product, so that sums never outgrow it. */
#include <gmp.h>
#include <string.h>

#include "squaring.h"

#define N FQB_WORDS

typedef struct {
  mp_limb_t limbs[N];
} fqb_elt;
typedef struct {
  mp_limb_t limbs[2 * N];
} fqb_wide;
typedef struct {
  mp_limb_t p[N];
  mp_limb_t minus_inverse; /* Montgomery form only: -1/p modulo 2^64, */
  fqb_elt r2, r3;          /* and the square and cube of R = 2^(64 N) modulo p. */
} fqb_ctx;

/* From carry * R + r < 2p to r < p. */
FQB_INLINE void subtract_excess(fqb_ctx *ctx, mp_limb_t *r, mp_limb_t carry) {
  if (carry || mpn_cmp(r, ctx->p, N) >= 0) mpn_sub_n(r, r, ctx->p, N);
}

/* r = a mod p, for N <= size <= 2N + 1. */
FQB_INLINE void divide(fqb_ctx *ctx, fqb_elt *r, const mp_limb_t *a, mp_size_t size) {
  mp_limb_t quotient[N + 2];
  if (N == 1)
    r->limbs[0] = mpn_mod_1(a, size, ctx->p[0]);
  else
    mpn_tdiv_qr(quotient, r->limbs, 0, a, size, ctx->p, N);
}

/* The inverse of the limbs as an integer, whatever they stand for, and 0 for 0. */
FQB_INLINE void invert(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  mp_limb_t u[N + 1], v[N + 1], gcd[N], cofactor[N + 1];
  mp_size_t size = 0;
  if (!mpn_zero_p(a->limbs, N)) {
    memcpy(u, a->limbs, sizeof a->limbs);
    memcpy(v, ctx->p, sizeof ctx->p);
    mpn_gcdext(gcd, cofactor, &size, u, N, v, N);
  }
  if (size < 0) {
    mpn_sub(r->limbs, ctx->p, N, cofactor, -size);
  } else {
    for (int i = 0; i < N; i++) r->limbs[i] = i < size ? cofactor[i] : 0;
  }
}

FQB_INLINE void fqb_cswap(fqb_ctx *ctx, fqb_elt *a, fqb_elt *b, unsigned bit) {
  if (bit) {
    fqb_elt held = *a;
    *a = *b;
    *b = held;
  }
}

FQB_INLINE void fqb_add(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  subtract_excess(ctx, r->limbs, mpn_add_n(r->limbs, a->limbs, b->limbs, N));
}
FQB_INLINE void fqb_sub(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  if (mpn_sub_n(r->limbs, a->limbs, b->limbs, N)) mpn_add_n(r->limbs, r->limbs, ctx->p, N);
}
FQB_INLINE void fqb_neg(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  if (mpn_zero_p(a->limbs, N))
    *r = *a;
  else
    mpn_sub_n(r->limbs, ctx->p, a->limbs, N);
}

/* What mpn_mul_n and mpn_sqr call at these sizes, and mpn_powm calls directly. */
#if defined(FQB_FEATURE_BASECASE) && N <= 9
void __gmpn_mul_basecase(mp_ptr r, mp_srcptr a, mp_size_t a_size, mp_srcptr b, mp_size_t b_size);
void __gmpn_sqr_basecase(mp_ptr r, mp_srcptr a, mp_size_t n);
#define PRODUCT(r, a, b) __gmpn_mul_basecase(r, a, N, b, N)
#define SQUARE(r, a) __gmpn_sqr_basecase(r, a, N)
#else
#define PRODUCT(r, a, b) mpn_mul_n(r, a, b, N)
#define SQUARE(r, a) mpn_sqr(r, a, N)
#endif

FQB_INLINE void fqb_mul_wide(fqb_ctx *ctx, fqb_wide *w, const fqb_elt *a, const fqb_elt *b) {
  PRODUCT(w->limbs, a->limbs, b->limbs);
}
FQB_INLINE void fqb_sqr_wide(fqb_ctx *ctx, fqb_wide *w, const fqb_elt *a) {
  if (SQUARE_AS_PRODUCT(N))
    fqb_mul_wide(ctx, w, a, a);
  else
    SQUARE(w->limbs, a->limbs);
}
FQB_INLINE void fqb_add_wide(fqb_ctx *ctx, fqb_wide *w, const fqb_wide *u, const fqb_wide *v) {
  subtract_excess(ctx, w->limbs + N, mpn_add_n(w->limbs, u->limbs, v->limbs, 2 * N));
}

/* k * aR = (ka)R, so this serves Montgomery form too. */
FQB_INLINE void fqb_mul_small(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, uint32_t k) {
  mp_limb_t product[N + 1];
  product[N] = mpn_mul_1(product, a->limbs, N, k);
  divide(ctx, r, product, N + 1);
}
