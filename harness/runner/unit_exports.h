/* What the prover calls beside the operations. Follows the members and `fqb_own_field`. */
#include "unit_memory.h"

#ifdef __cplusplus
#include <new>
#endif

FQB_EXPORT void *prove_setup(void) {
  fqb_ctx *ctx = FQB_NEW(fqb_ctx, 1);
  fqb_setup(ctx, &fqb_own_field);
  return ctx;
}

FQB_EXPORT size_t prove_size(void) { return sizeof(fqb_elt); }

FQB_EXPORT size_t prove_alignment(void) { return __alignof__(fqb_elt); }

FQB_EXPORT void prove_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
#ifdef __cplusplus
  new (r) fqb_elt();
#endif
#ifdef FQB_UNIT_HAS_INIT
  fqb_init(ctx, r);
#endif
  fqb_load(ctx, r, bytes);
}

FQB_EXPORT void prove_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  fqb_store(ctx, bytes, a);
}
