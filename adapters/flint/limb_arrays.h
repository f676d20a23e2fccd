/* Vectors, polynomials and matrices of mpn_mod, whose elements lie as they travel. */
#include <flint/gr_mat.h>
#include <flint/gr_vec.h>

#include "limbs.h"
#include "one_blas_thread.h"

typedef struct {
  const fqb_task *task;
  slong n;
  gr_mat_t a, b, c; /* One row each, unless they are matrices. */
  fqb_elt s;
} fqb_arrays;

FQB_INLINE void fqb_arrays_prepare(fqb_ctx *ctx, fqb_arrays *call, const fqb_task *task) {
  slong rows = FQB_TASK == FQB_MATMUL ? task->n : 1;
  call->task = task;
  call->n = task->n;
  gr_mat_init(call->a, rows, task->n, ctx->ring);
  gr_mat_init(call->b, rows, task->n, ctx->ring);
  gr_mat_init(call->c, rows, task->results / rows, ctx->ring);
}
FQB_INLINE void fqb_arrays_load(fqb_ctx *ctx, fqb_arrays *call, const uint8_t *a, const uint8_t *b,
                                const uint8_t *s) {
  size_t size = call->task->elements * call->task->bytes;
  memcpy(call->a->entries, a, size);
  memcpy((FQB_TASK == FQB_AXPY ? call->c : call->b)->entries, b, size);
  if (s) fqb_load(ctx, &call->s, s);
}
FQB_INLINE void fqb_arrays_store(fqb_ctx *ctx, fqb_arrays *call, uint8_t *c) {
  memcpy(c, call->c->entries, call->task->results * call->task->bytes);
}

FQB_INLINE void fqb_arrays_run(fqb_ctx *ctx, fqb_arrays *call) {
  nn_ptr a = call->a->entries, b = call->b->entries, c = call->c->entries;
  slong n = call->n;
#if FQB_TASK == FQB_VEC_ADD
  MUST(_mpn_mod_vec_add, c, a, b, n, ctx->ring);
#elif FQB_TASK == FQB_VEC_MUL
  MUST(_mpn_mod_vec_mul, c, a, b, n, ctx->ring);
#elif FQB_TASK == FQB_AXPY
  MUST(_mpn_mod_vec_addmul_scalar, c, a, n, call->s.limbs, ctx->ring);
#elif FQB_TASK == FQB_DOT
  MUST(_mpn_mod_vec_dot, c, NULL, 0, a, b, n, ctx->ring);
#elif defined(BY_KARATSUBA)
  MUST(_mpn_mod_poly_mullow_karatsuba, c, a, n, b, n, 2 * n - 1, -1, ctx->ring);
#elif FQB_TASK == FQB_POLYMUL
  MUST(_mpn_mod_poly_mullow, c, a, n, b, n, 2 * n - 1, ctx->ring);
#elif defined(BY_WAKSMAN)
  MUST(mpn_mod_mat_mul_waksman, call->c, call->a, call->b, ctx->ring);
#else
  MUST(mpn_mod_mat_mul, call->c, call->a, call->b, ctx->ring);
#endif
}
