// Vectors, polynomials and matrices of zz_p.
#include "word_context.hpp"

#include "arrays.hpp"

FQB_INLINE void fqb_arrays_prepare(fqb_ctx *ctx, fqb_arrays *call, const fqb_task *task) {
  call->task = task;
  set_modulus(ctx->p, 2 * task->n - 1);
}
