/* The array members for a generated kernel with the tag k, which plugin.py puts before this. */
#include <stdlib.h>

typedef struct {
  char unused;
} fqb_ctx;

typedef struct {
  const fqb_task *task;
  size_t n;
  fq_k_elt *a, *b, *c, s;
  void *plan, *scratch;
} fqb_arrays;

#ifdef FQ_HAS_FROM_COEFFICIENTS
#define FQ_READ fq_k_from_coefficients
#define FQ_WRITE fq_k_to_coefficients
#else
#define FQ_READ fq_k_from_bytes
#define FQ_WRITE fq_k_to_bytes
#endif

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) { (void)ctx, (void)field; }

static void *fq_room(size_t bytes) {
  void *room;
  if (posix_memalign(&room, 64, bytes)) abort();
  return room;
}

FQB_INLINE void fqb_arrays_prepare(fqb_ctx *ctx, fqb_arrays *call, const fqb_task *task) {
  (void)ctx;
  const size_t n = fq_size = call->n = task->n;
  call->task = task;
  call->a = (fq_k_elt *)fq_room(task->elements * sizeof(fq_k_elt));
  call->b = (fq_k_elt *)fq_room(task->elements * sizeof(fq_k_elt));
#if FQB_TASK == FQB_NTT || FQB_TASK == FQB_INTT
  call->c = call->a;
  fq_k_ntt_plan(call->plan = fq_room(fq_k_ntt_plan_size(n)), n);
  call->scratch = fq_room(fq_k_ntt_scratch_size(n));
#else
  call->c = (fq_k_elt *)fq_room(task->results * sizeof(fq_k_elt));
#endif
#if FQB_TASK == FQB_POLYMUL
  fq_k_polymul_plan(call->plan = fq_room(fq_k_polymul_plan_size(n)), n);
  call->scratch = fq_room(fq_k_polymul_scratch_size(n));
#elif FQB_TASK == FQB_MATMUL
  call->scratch = fq_room(fq_k_matmul_scratch_size(n));
#endif
  (void)n;
}

FQB_INLINE void fqb_arrays_load(fqb_ctx *ctx, fqb_arrays *call, const uint8_t *a, const uint8_t *b,
                                const uint8_t *s) {
  (void)ctx;
  for (size_t i = 0; i < call->task->elements; i++) {
    FQ_READ(&call->a[i], a + i * call->task->bytes);
    if (b) FQ_READ(&call->b[i], b + i * call->task->bytes);
  }
  if (s) FQ_READ(&call->s, s);
#if FQB_TASK == FQB_INTT
  fq_k_bit_reverse(call->a, call->n);
#endif
}

FQB_INLINE void fqb_arrays_run(fqb_ctx *ctx, fqb_arrays *call) {
  (void)ctx;
  fq_size = call->n;
#if FQB_TASK == FQB_VEC_ADD
  fq_k_add_array(call->c, call->a, call->b, call->n);
#elif FQB_TASK == FQB_VEC_MUL
  fq_k_mul_array(call->c, call->a, call->b, call->n);
#elif FQB_TASK == FQB_AXPY
  fq_k_axpy(call->c, &call->s, call->a, call->b, call->n);
#elif FQB_TASK == FQB_BATCH_INV
  fq_k_inv_array(call->c, call->a, call->n);
#elif FQB_TASK == FQB_DOT
  fq_k_dot(call->c, call->a, call->b, call->n);
#elif FQB_TASK == FQB_NTT
  fq_k_ntt(call->c, call->a, call->n, call->plan, call->scratch);
#elif FQB_TASK == FQB_INTT
  fq_k_intt(call->c, call->a, call->n, call->plan, call->scratch);
#elif FQB_TASK == FQB_POLYMUL
  fq_k_polymul(call->c, call->a, call->b, call->n, call->plan, call->scratch);
#else
  fq_k_matmul(call->c, call->a, call->b, call->n, call->scratch);
#endif
}

FQB_INLINE void fqb_arrays_store(fqb_ctx *ctx, fqb_arrays *call, uint8_t *c) {
  (void)ctx;
  for (size_t i = 0; i < call->task->results; i++) {
    const size_t at = FQB_TASK == FQB_NTT ? fqb_bit_reversed(i, call->n) : i;
    FQ_WRITE(c + i * call->task->bytes, &call->c[at]);
  }
}
