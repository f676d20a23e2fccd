// Extension: a vector of coefficients in the prime field BASE. Most operations resize the result
// before they read the operands, so they write to a spare element that then changes places.
#include <givaro/extension.h>
#include <givaro/modular-integer.h>
#include <givaro/modular-integral.h>

#include <optional>

using Base = BASE;
using Field = Givaro::Extension<Base>;
using fqb_elt = Field::Element;
struct fqb_ctx {
  std::optional<Base> base;
  std::optional<Field::Pol_t> polynomials;
  std::optional<Field> field;
  fqb_elt spare, modulus;
  fqb_field layout;
};

static Givaro::Integer read_integer(const uint64_t *words, size_t count) {
  Givaro::Integer value;
  mpz_import(value.get_mpz(), count, -1, 8, 0, 0, words);
  return value;
}

static void read_polynomial(fqb_ctx *ctx, fqb_elt &r, const uint64_t *words) {
  const fqb_field &layout = ctx->layout;
  r.resize(layout.degree);
  for (size_t i = 0; i < layout.degree; i++) {
    if (layout.kind == FQB_BINARY)
      r[i] = words[i / 64] >> i % 64 & 1 ? ctx->base->one : ctx->base->zero;
    else
      r[i] = Base::Element(read_integer(words + i * layout.words, layout.words));
  }
}

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {
  ctx->layout = *field;
  ctx->base.emplace(Base::Residu_t(read_integer(field->prime, field->words)));
  ctx->polynomials.emplace(*ctx->base, Givaro::Indeter("t"));
  read_polynomial(ctx, ctx->modulus, field->modulus);
  ctx->modulus.push_back(ctx->base->one);
  ctx->field.emplace(*ctx->polynomials, ctx->modulus);
}
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
  read_polynomial(ctx, *r, reinterpret_cast<const uint64_t *>(bytes));
  ctx->polynomials->setdegree(*r);
}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  for (size_t i = 0; i < a->size(); i++) {
    if (ctx->layout.kind == FQB_BINARY)
      bytes[i / 8] |= !ctx->base->isZero((*a)[i]) << i % 8;
    else
      mpz_export(bytes + 8 * ctx->layout.words * i, nullptr, -1, 8, 0, 0,
                 Givaro::Integer((*a)[i]).get_mpz_const());
  }
}
FQB_INLINE void fqb_copy(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) { *r = *a; }
FQB_INLINE void fqb_cswap(fqb_ctx *ctx, fqb_elt *a, fqb_elt *b, unsigned bit) {
  if (bit) a->swap(*b);
}

FQB_INLINE void fqb_add(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  if (r == a || r == b)
    ctx->field->addin(*r, r == a ? *b : *a);
  else
    r->swap(ctx->field->add(ctx->spare, *a, *b));
}
FQB_INLINE void fqb_sub(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  if (r == a && r != b)
    ctx->field->subin(*r, *b);
  else
    r->swap(ctx->field->sub(ctx->spare, *a, *b));
}
FQB_INLINE void fqb_neg(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  r->swap(ctx->field->neg(ctx->spare, *a));
}
FQB_INLINE void fqb_mul(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  r->swap(ctx->field->mul(ctx->spare, *a, *b));
}
FQB_INLINE void fqb_sqr(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  r->swap(ctx->polynomials->modin(ctx->polynomials->sqr(ctx->spare, *a), ctx->modulus));
}
FQB_INLINE void fqb_inv(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  if (ctx->field->isZero(*a))
    r->clear();
  else
    r->swap(ctx->field->inv(ctx->spare, *a));
}
FQB_INLINE void fqb_mul_base(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  if (b->empty())
    r->clear();
  else
    r->swap(ctx->polynomials->mul(ctx->spare, *a, b->front()));
}
