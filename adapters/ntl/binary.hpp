// GF2E, whose modulus is global. NTL recognises trinomials and pentanomials by itself.
#include <NTL/GF2E.h>

using fqb_elt = NTL::GF2E;
using fqb_wide = NTL::GF2X;
struct fqb_ctx {
  long degree, size;  // the size of an element, in bytes
};

#include "arithmetic.hpp"

FQB_INLINE void fqb_sqr(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) { sqr(*r, *a); }

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {
  ctx->degree = field->degree;
  ctx->size = 8 * field->words;
  auto modulus = reinterpret_cast<const uint8_t *>(field->modulus);
  NTL::GF2E::init(NTL::GF2XFromBytes(modulus, field->degree / 8 + 1));
}
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
  conv(*r, NTL::GF2XFromBytes(bytes, ctx->size));
}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  BytesFromGF2X(bytes, rep(*a), ctx->size);
}
FQB_INLINE void fqb_trace(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) { conv(*r, trace(*a)); }
FQB_INLINE void fqb_low(fqb_ctx *ctx, fqb_elt *r, const fqb_wide *w) {
  trunc(r->LoopHole(), *w, ctx->degree);
}
