/* The one-word rings whose arrays FLINT offers only through gr. INIT makes the ring. */
#include <flint/fmpz.h>
#include <flint/gr.h>
#include <flint/gr_mat.h>
#include <flint/gr_poly.h>
#include <flint/gr_vec.h>
#include <flint/nmod.h>

#include "one_blas_thread.h"
#include "status.h"

typedef gr_ctx_struct fqb_ctx;
typedef struct {
  const fqb_task *task;
  slong n;
  gr_mat_t a, b, c; /* One row each, unless they are matrices. */
  ulong s;
} fqb_arrays;

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {
  MUST(INIT, ctx, field->prime[0]);
}

FQB_INLINE void fqb_arrays_prepare(fqb_ctx *ctx, fqb_arrays *call, const fqb_task *task) {
  slong rows = FQB_TASK == FQB_MATMUL ? task->n : 1;
  call->task = task;
  call->n = task->n;
  gr_mat_init(call->a, rows, task->n, ctx);
  gr_mat_init(call->b, rows, task->n, ctx);
  gr_mat_init(call->c, rows, task->results / rows, ctx);
}

static void load(fqb_ctx *ctx, gr_ptr to, const uint8_t *from, size_t count) {
  for (size_t i = 0; i < count; i++)
    MUST(gr_set_ui, GR_ENTRY(to, i, ctx->sizeof_elem), ((const ulong *)from)[i], ctx);
}
FQB_INLINE void fqb_arrays_load(fqb_ctx *ctx, fqb_arrays *call, const uint8_t *a, const uint8_t *b,
                                const uint8_t *s) {
  load(ctx, call->a->entries, a, call->task->elements);
  load(ctx, (FQB_TASK == FQB_AXPY ? call->c : call->b)->entries, b, call->task->elements);
  if (s) load(ctx, &call->s, s, 1);
}
FQB_INLINE void fqb_arrays_store(fqb_ctx *ctx, fqb_arrays *call, uint8_t *c) {
  fmpz_t x = {0};
  for (size_t i = 0; i < call->task->results; i++) {
    gr_ptr element = GR_ENTRY(call->c->entries, i, ctx->sizeof_elem);
    if (ctx->which_ring == GR_CTX_NMOD32) /* It has no conversion. */
      fmpz_set_ui(x, *(uint32_t *)element);
    else
      MUST(gr_get_fmpz, x, element, ctx);
    ((ulong *)c)[i] = fmpz_get_ui(x);
  }
  fmpz_clear(x);
}

FQB_INLINE void fqb_arrays_run(fqb_ctx *ctx, fqb_arrays *call) {
  gr_ptr a = call->a->entries, b = call->b->entries, c = call->c->entries;
#if FQB_TASK == FQB_VEC_ADD
  MUST(_gr_vec_add, c, a, b, call->n, ctx);
#elif FQB_TASK == FQB_VEC_MUL
  MUST(_gr_vec_mul, c, a, b, call->n, ctx);
#elif FQB_TASK == FQB_AXPY
  MUST(_gr_vec_addmul_scalar, c, a, call->n, &call->s, ctx);
#elif FQB_TASK == FQB_DOT
  MUST(_gr_vec_dot, c, NULL, 0, a, b, call->n, ctx);
#elif FQB_TASK == FQB_POLYMUL
  MUST(_gr_poly_mul, c, a, call->n, b, call->n, ctx);
#else
  MUST(gr_mat_mul, call->c, call->a, call->b, ctx);
#endif
}
