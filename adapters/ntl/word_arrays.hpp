// Vectors, polynomials and matrices of zz_p.
#include "word_context.hpp"

#include "arrays.hpp"

FQB_INLINE void fqb_arrays_prepare(fqb_ctx *ctx, fqb_arrays *call, const fqb_task *task) {
  call->task = task;
  // A product's transforms run modulo p if it has the roots, and else modulo the fewest primes that
  // suffice. With few roots UserFFTInit spends seconds on trial division, and nothing would use it.
  long depth = NTL::NextPowerOfTwo(2 * task->n - 1);
  if (FQB_TASK == FQB_POLYMUL && depth >= 6 && NTL::CalcMaxRoot(ctx->p) >= depth)
    fqb_elt::UserFFTInit(ctx->p);
  else
    fqb_elt::init(ctx->p, depth);
}
