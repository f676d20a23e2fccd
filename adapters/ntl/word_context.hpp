// zz_p itself, for the array routines.
#include <NTL/lzz_pX.h>
#include <NTL/mat_lzz_p.h>

#include "status.hpp"

using fqb_elt = NTL::zz_p;
struct fqb_ctx {
  long p;
};

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) { ctx->p = field->prime[0]; }
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
  r->LoopHole() = *reinterpret_cast<const long *>(bytes);
}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  *reinterpret_cast<long *>(bytes) = rep(*a);
}
