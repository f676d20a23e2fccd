/* Vectors, polynomials and matrices of nmod. */
#include <flint/nmod_mat.h>
#include <flint/nmod_poly.h>
#include <flint/nmod_vec.h>
#ifdef FQB_FEATURE_FFT_SMALL
#include <flint/fft_small.h>
#endif

#include "one_blas_thread.h"
#include "status.h"

typedef nmod_t fqb_ctx;
typedef struct {
  const fqb_task *task;
  slong n;
  ulong *a, *b, *c, s;
  dot_params_t params;
  nmod_mat_t matrices[3];
} fqb_arrays;

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) { nmod_init(ctx, field->prime[0]); }

/* On a cache line, so that no vector load straddles two. */
static ulong *new_vector(size_t length) { return flint_aligned_alloc(64, (length / 8 + 1) * 64); }

FQB_INLINE void fqb_arrays_prepare(fqb_ctx *ctx, fqb_arrays *call, const fqb_task *task) {
  call->task = task;
  call->n = task->n;
  call->params = _nmod_vec_dot_params(call->n, *ctx);
  ulong **arrays[] = {&call->a, &call->b, &call->c};
  for (int i = 0; i < 3; i++) {
    if (FQB_TASK == FQB_MATMUL) {
      nmod_mat_init(call->matrices[i], call->n, call->n, ctx->n);
      *arrays[i] = call->matrices[i]->entries;
    } else {
      *arrays[i] = new_vector(i < 2 ? task->elements : task->results);
    }
  }
  if (FQB_TASK == FQB_AXPY) call->b = call->c;
}
FQB_INLINE void fqb_arrays_load(fqb_ctx *ctx, fqb_arrays *call, const uint8_t *a, const uint8_t *b,
                                const uint8_t *s) {
  _nmod_vec_set(call->a, (const ulong *)a, call->task->elements);
  if (b) _nmod_vec_set(call->b, (const ulong *)b, call->task->elements);
  if (s) call->s = *(const ulong *)s;
}
FQB_INLINE void fqb_arrays_store(fqb_ctx *ctx, fqb_arrays *call, uint8_t *c) {
  _nmod_vec_set((ulong *)c, call->c, call->task->results);
}

FQB_INLINE void fqb_arrays_run(fqb_ctx *ctx, fqb_arrays *call) {
#if FQB_TASK == FQB_VEC_ADD
  _nmod_vec_add(call->c, call->a, call->b, call->n, *ctx);
#elif FQB_TASK == FQB_AXPY
  _nmod_vec_scalar_addmul_nmod(call->c, call->a, call->n, call->s, *ctx);
#elif FQB_TASK == FQB_BATCH_INV
  _nmod_vec_invert(call->c, call->a, call->n, *ctx);
#elif FQB_TASK == FQB_DOT
  *call->c = _nmod_vec_dot(call->a, call->b, call->n, *ctx, call->params);
#elif FQB_TASK == FQB_POLYMUL && defined(BY_FFT)
  _nmod_poly_mul_mid_default_mpn_ctx(call->c, 0, 2 * call->n - 1, call->a, call->n, call->b,
                                     call->n, *ctx);
#elif FQB_TASK == FQB_POLYMUL
  _nmod_poly_mul(call->c, call->a, call->n, call->b, call->n, *ctx);
#elif defined(BY_BLAS)
  FQB_REQUIRE(nmod_mat_mul_blas(call->matrices[2], call->matrices[0], call->matrices[1]),
              "nmod_mat_mul_blas");
#elif defined(BY_STRASSEN)
  nmod_mat_mul_strassen(call->matrices[2], call->matrices[0], call->matrices[1]);
#else
  nmod_mat_mul(call->matrices[2], call->matrices[0], call->matrices[1]);
#endif
}
