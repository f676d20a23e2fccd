// One of mcl's types, which mcl_fields.py names. An element is DEGREE coefficients in a row.
#include <mcl/bn.hpp>

using fqb_elt = mcl::ELEMENT;
using Coefficient = mcl::COEFFICIENT;
struct fqb_ctx {
  size_t words;
};

static_assert(sizeof(fqb_elt) == DEGREE * sizeof(Coefficient));
FQB_INLINE Coefficient *parts(fqb_elt *a) { return reinterpret_cast<Coefficient *>(a); }
FQB_INLINE const Coefficient *parts(const fqb_elt *a) {
  return reinterpret_cast<const Coefficient *>(a);
}

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {
  ctx->words = field->words;
  mcl::initPairing(mcl::CURVE);
}
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
  for (int i = 0; i < DEGREE; i++) parts(r)[i].setArray(bytes + 8 * ctx->words * i, 8 * ctx->words);
}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  auto words = reinterpret_cast<mcl::Unit *>(bytes);
  for (int i = 0; i < DEGREE; i++) parts(a)[i].getUnitArray(words + ctx->words * i);
}

FQB_INLINE void fqb_add(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  fqb_elt::add(*r, *a, *b);
}
FQB_INLINE void fqb_sub(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  fqb_elt::sub(*r, *a, *b);
}
FQB_INLINE void fqb_mul(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  fqb_elt::mul(*r, *a, *b);
}
FQB_INLINE void fqb_neg(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) { fqb_elt::neg(*r, *a); }
FQB_INLINE void fqb_sqr(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) { fqb_elt::sqr(*r, *a); }
FQB_INLINE void fqb_inv(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  a->isZero() ? r->clear() : fqb_elt::inv(*r, *a);
}
FQB_INLINE void fqb_mul_small(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, uint32_t k) {
  for (int i = 0; i < DEGREE; i++) Coefficient::mulUnit(parts(r)[i], parts(a)[i], k);
}

#ifdef WIDE
using fqb_wide = mcl::WIDE;

FQB_INLINE void fqb_mul_wide(fqb_ctx *ctx, fqb_wide *w, const fqb_elt *a, const fqb_elt *b) {
  fqb_wide::mulPre(*w, *a, *b);
}
FQB_INLINE void fqb_sqr_wide(fqb_ctx *ctx, fqb_wide *w, const fqb_elt *a) {
  fqb_wide::sqrPre(*w, *a);
}
FQB_INLINE void fqb_add_wide(fqb_ctx *ctx, fqb_wide *w, const fqb_wide *u, const fqb_wide *v) {
  fqb_wide::add(*w, *u, *v);
}
FQB_INLINE void fqb_reduce(fqb_ctx *ctx, fqb_elt *r, const fqb_wide *w) { fqb_wide::mod(*r, *w); }
#endif

#if DEGREE > 1
// The constant term goes last, since r may be b.
FQB_INLINE void fqb_mul_base(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  for (int i = DEGREE - 1; i >= 0; i--) Coefficient::mul(parts(r)[i], parts(a)[i], parts(b)[0]);
}

FQB_INLINE void fqb_frobenius(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, uint32_t k) {
#if DEGREE == 2
  fqb_elt::Frobenius(*r, *a);
#elif DEGREE == 6  // mcl has none for Fp6. This is the first half of the one for Fp12.
  for (; k; k--, a = r) {
    for (int i = 0; i < 3; i++) mcl::Fp2::Frobenius(r->getFp2()[i], a->getFp2()[i]);
    for (int i = 1; i < 3; i++) r->getFp2()[i] *= mcl::Fp2::get_gTbl()[i - 1];
  }
#else
  if (k >= 6) fqb_elt::unitaryInv(*r, *a), a = r, k -= 6;
  if (k >= 3) fqb_elt::Frobenius3(*r, *a), a = r, k -= 3;
  if (k == 2) fqb_elt::Frobenius2(*r, *a);
  if (k == 1) fqb_elt::Frobenius(*r, *a);
#endif
}
#endif
