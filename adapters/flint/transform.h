/* fft_small's transforms, in place on doubles. Their output is within the bounds of their input:
 * 3p for the forward one and 2p for the inverse. */
#include <flint/fft_small.h>
#include <flint/machine_vectors.h>
#include <flint/nmod.h>

#include "status.h"

typedef nmod_t fqb_ctx;
typedef struct {
  sd_fft_ctx_t plan;
  double *data, scale; /* 1/n */
  ulong n, depth;
} fqb_arrays;

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) { nmod_init(ctx, field->prime[0]); }

FQB_INLINE void fqb_arrays_prepare(fqb_ctx *ctx, fqb_arrays *call, const fqb_task *task) {
  call->n = task->n;
  call->depth = n_clog2(task->n);
  sd_fft_ctx_init_prime(call->plan, ctx->n);
  sd_fft_ctx_fit_depth(call->plan, call->depth);
  call->data = flint_aligned_alloc(4096, n_round_up(8 * task->n, 4096));
  call->scale = vec1d_reduce_0n_to_pmhn(nmod_inv(task->n, *ctx), ctx->n);
}

/* Where the value at the kth power of the root lies. */
static ulong place(const fqb_arrays *call, ulong k) {
  return sd_fft_ctx_trunc_index(call->depth, fqb_bit_reversed(k, call->n));
}
static ulong residue(const fqb_ctx *ctx, double x) { return nmod_set_si((slong)x, *ctx); }

FQB_INLINE void fqb_arrays_root(fqb_ctx *ctx, fqb_arrays *call, uint8_t *w) {
  *(ulong *)w = residue(ctx, sd_fft_ctx_w(call->plan, call->n / 2));
}
FQB_INLINE void fqb_arrays_load(fqb_ctx *ctx, fqb_arrays *call, const uint8_t *a, const uint8_t *b,
                                const uint8_t *s) {
  for (ulong i = 0; i < call->n; i++)
    call->data[FQB_TASK == FQB_INTT ? place(call, i) : i] = ((const ulong *)a)[i];
}
FQB_INLINE void fqb_arrays_store(fqb_ctx *ctx, fqb_arrays *call, uint8_t *c) {
  for (ulong i = 0; i < call->n; i++)
    ((ulong *)c)[i] = residue(ctx, call->data[FQB_TASK == FQB_NTT ? place(call, i) : i]);
}

FQB_INLINE void fqb_arrays_run(fqb_ctx *ctx, fqb_arrays *call) {
#if FQB_TASK == FQB_NTT
  sd_fft_trunc(call->plan, call->data, call->depth, call->n, call->n);
#else
  sd_ifft_trunc(call->plan, call->data, call->depth, call->n);
  /* FLINT leaves the factor 1/n to its pointwise product. */
  vec8d scale = vec8d_set_d(call->scale);
  vec8d p = vec8d_set_d(call->plan->p), inverse = vec8d_set_d(call->plan->pinv);
  for (double *x = call->data, *end = x + call->n; x < end; x += 8)
    vec8d_store(x, vec8d_mulmod(vec8d_load(x), scale, p, inverse));
#endif
}
