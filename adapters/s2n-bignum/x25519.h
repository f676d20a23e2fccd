/* X25519 as one call. The routine clamps the scalar itself. */
#include "s2n-bignum.h"

typedef char fqb_ctx;
typedef struct {
  uint8_t scalar[32], u[32];
} fqb_call;

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {}

FQB_INLINE void fqb_prepare(fqb_ctx *ctx, fqb_call *call, const uint8_t *inputs,
                            const uint8_t *scalars) {
  __builtin_memcpy(call->scalar, scalars, 32);
  __builtin_memcpy(call->u, inputs, 32);
}

FQB_INLINE void fqb_run(fqb_ctx *ctx, uint8_t *outputs, fqb_call *call) {
  S2N_X25519(outputs, call->scalar, call->u);
}
