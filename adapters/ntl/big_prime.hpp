// ZZ_p, whose modulus is global.
#include <NTL/ZZ_p.h>

#include "squaring.h"

using fqb_elt = NTL::ZZ_p;
using fqb_wide = NTL::ZZ;
struct fqb_ctx {
  long size;     // of an element, in bytes
  fqb_elt twin;  // GMP squares if it is given one address twice.
};

#include "arithmetic.hpp"

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {
  ctx->size = 8 * field->words;
  NTL::ZZ_p::init(NTL::ZZFromBytes(reinterpret_cast<const uint8_t *>(field->prime), ctx->size));
}
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
  conv(*r, NTL::ZZFromBytes(bytes, ctx->size));
}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  BytesFromZZ(bytes, rep(*a), ctx->size);
}
FQB_INLINE void fqb_mul_small(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, uint32_t k) {
  mul(*r, *a, long{k});
}
FQB_INLINE void fqb_sqr(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  if (SQUARE_AS_PRODUCT(ctx->size / 8))
    mul(*r, *a, ctx->twin = *a);
  else
    sqr(*r, *a);
}
