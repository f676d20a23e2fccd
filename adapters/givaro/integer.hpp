// Modular<Integer>: residues as GMP integers.
#include <givaro/modular-integer.h>

#include <optional>

#include "squaring.h"

using fqb_elt = Givaro::Integer;
using fqb_wide = Givaro::Integer;
struct fqb_ctx {
  std::optional<Givaro::Modular<fqb_elt>> field;
  fqb_elt p;
  fqb_elt twin;  // GMP squares if it is given one address twice.
  size_t words;
};

FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
  mpz_import(r->get_mpz(), ctx->words, -1, 8, 0, 0, bytes);
}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  mpz_export(bytes, nullptr, -1, 8, 0, 0, a->get_mpz_const());
}
FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {
  ctx->words = field->words;
  fqb_load(ctx, &ctx->p, reinterpret_cast<const uint8_t *>(field->prime));
  ctx->field.emplace(ctx->p);
}
FQB_INLINE void fqb_copy(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) { *r = *a; }
FQB_INLINE void fqb_cswap(fqb_ctx *ctx, fqb_elt *a, fqb_elt *b, unsigned bit) {
  if (bit) mpz_swap(a->get_mpz(), b->get_mpz());
}

FQB_INLINE void fqb_add(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  ctx->field->add(*r, *a, *b);
}
FQB_INLINE void fqb_sub(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  ctx->field->sub(*r, *a, *b);
}
FQB_INLINE void fqb_neg(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) { ctx->field->neg(*r, *a); }
FQB_INLINE void fqb_mul(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  ctx->field->mul(*r, *a, *b);
}
FQB_INLINE void fqb_sqr(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  ctx->field->mul(*r, *a, SQUARE_AS_PRODUCT(ctx->words) ? ctx->twin = *a : *a);
}
FQB_INLINE void fqb_inv(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  if (ctx->field->isZero(*a))
    *r = *a;
  else
    ctx->field->inv(*r, *a);
}
FQB_INLINE void fqb_mul_small(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, uint32_t k) {
  fqb_elt::modin(fqb_elt::mul(*r, *a, uint64_t{k}), ctx->p);
}

FQB_INLINE void fqb_mul_wide(fqb_ctx *ctx, fqb_wide *w, const fqb_elt *a, const fqb_elt *b) {
  fqb_elt::mul(*w, *a, *b);
}
FQB_INLINE void fqb_add_wide(fqb_ctx *ctx, fqb_wide *w, const fqb_wide *u, const fqb_wide *v) {
  fqb_elt::add(*w, *u, *v);
}
FQB_INLINE void fqb_reduce(fqb_ctx *ctx, fqb_elt *r, const fqb_wide *w) {
  fqb_elt::mod(*r, *w, ctx->p);
}
