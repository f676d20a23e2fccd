/* FLINT spells the arrays of fmpz_mod, fq, fq_nmod and fq_zech alike. FAMILY is one of these, and
 * SCALARS is the header of its elements. */
#include SCALARS

#include <flint/fmpz_mod_mat.h>
#include <flint/fmpz_mod_poly.h>
#include <flint/fmpz_mod_vec.h>
#include <flint/fq_mat.h>
#include <flint/fq_nmod_mat.h>
#include <flint/fq_nmod_poly.h>
#include <flint/fq_nmod_vec.h>
#include <flint/fq_poly.h>
#include <flint/fq_vec.h>
#include <flint/fq_zech_mat.h>
#include <flint/fq_zech_poly.h>
#include <flint/fq_zech_vec.h>
#include <flint/templates.h>

#include "one_blas_thread.h"

typedef struct {
  const fqb_task *task;
  slong n;
  TEMPLATE(FAMILY, mat_t) a, b, c, s; /* One row each, unless they are matrices. */
} fqb_arrays;

FQB_INLINE void fqb_arrays_prepare(fqb_ctx *ctx, fqb_arrays *call, const fqb_task *task) {
  slong rows = FQB_TASK == FQB_MATMUL ? task->n : 1;
  call->task = task;
  call->n = task->n;
  TEMPLATE(FAMILY, mat_init)(call->a, rows, task->n, ctx->ring);
  TEMPLATE(FAMILY, mat_init)(call->b, rows, task->n, ctx->ring);
  TEMPLATE(FAMILY, mat_init)(call->c, rows, task->results / rows, ctx->ring);
  TEMPLATE(FAMILY, mat_init)(call->s, 1, 1, ctx->ring);
}
FQB_INLINE void fqb_arrays_load(fqb_ctx *ctx, fqb_arrays *call, const uint8_t *a, const uint8_t *b,
                                const uint8_t *s) {
  fqb_elt *second = (FQB_TASK == FQB_AXPY ? call->c : call->b)->entries;
  for (size_t i = 0; i < call->task->elements; i++) {
    fqb_load(ctx, call->a->entries + i, a + i * call->task->bytes);
    fqb_load(ctx, second + i, b + i * call->task->bytes);
  }
  if (s) fqb_load(ctx, call->s->entries, s);
}
FQB_INLINE void fqb_arrays_store(fqb_ctx *ctx, fqb_arrays *call, uint8_t *c) {
  for (size_t i = 0; i < call->task->results; i++)
    fqb_store(ctx, c + i * call->task->bytes, call->c->entries + i);
}

FQB_INLINE void fqb_arrays_run(fqb_ctx *ctx, fqb_arrays *call) {
  fqb_elt *a = call->a->entries, *b = call->b->entries, *c = call->c->entries;
#if FQB_TASK == FQB_VEC_ADD
  _TEMPLATE(FAMILY, vec_add)(c, a, b, call->n, ctx->ring);
#elif FQB_TASK == FQB_AXPY
  _TEMPLATE3(FAMILY, vec_scalar_addmul, FAMILY)(c, a, call->n, call->s->entries, ctx->ring);
#elif FQB_TASK == FQB_DOT
  _TEMPLATE(FAMILY, vec_dot)(c, a, b, call->n, ctx->ring);
#elif FQB_TASK == FQB_POLYMUL
  _TEMPLATE(FAMILY, poly_mul)(c, a, call->n, b, call->n, ctx->ring);
#else
  TEMPLATE(FAMILY, mat_mul)(call->c, call->a, call->b, ctx->ring);
#endif
}
