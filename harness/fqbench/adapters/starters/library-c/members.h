/* What fqbench calls, here on GMP's integers. Its docs/reference/adapters.md lists every member.
 * If a call returns a status, include "fqb_refuse.h" and write FQB_REQUIRE(call == OK, "call"). */
#include <gmp.h>

/* State for one field: the library's context, and scratch space, so that nothing is allocated
 * while it is timed. */
typedef struct {
  mpz_t p, product;
  size_t words;
} fqb_ctx;
typedef struct {
  mpz_t value;
} fqb_elt;

/* Not timed. field->prime has field->words 64-bit words, the lowest first. */
FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {
  ctx->words = field->words;
  mpz_init(ctx->p);
  mpz_import(ctx->p, ctx->words, -1, 8, 0, 0, field->prime);
  mpz_init2(ctx->product, 128 * (ctx->words + 1));
}

/* If elements own no memory, delete these two, here and under `operations` in adapter.toml. */
FQB_INLINE void fqb_init(fqb_ctx *ctx, fqb_elt *r) { mpz_init2(r->value, 64 * (ctx->words + 2)); }
FQB_INLINE void fqb_copy(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  mpz_set(r->value, a->value);
}

/* Not timed, so convert to and from Montgomery form here. The bytes are little-endian, 8 for each
 * word, and the value is below p both ways. Those of fqb_store start as zeros. */
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
  mpz_import(r->value, ctx->words, -1, 8, 0, 0, bytes);
}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  mpz_export(bytes, NULL, -1, 8, 0, 0, a->value);
}

/* Timed. r may be a or b. */
FQB_INLINE void fqb_add(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  mpz_add(r->value, a->value, b->value);
  if (mpz_cmp(r->value, ctx->p) >= 0) mpz_sub(r->value, r->value, ctx->p);
}
FQB_INLINE void fqb_sub(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  mpz_sub(r->value, a->value, b->value);
  if (mpz_sgn(r->value) < 0) mpz_add(r->value, r->value, ctx->p);
}
FQB_INLINE void fqb_mul(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  mpz_mul(ctx->product, a->value, b->value);
  mpz_tdiv_r(r->value, ctx->product, ctx->p);
}
/* The inverse of 0 is 0. */
FQB_INLINE void fqb_inv(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  if (!mpz_invert(r->value, a->value, ctx->p)) mpz_set_ui(r->value, 0);
}
