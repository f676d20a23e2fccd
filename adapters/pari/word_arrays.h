/* Flv, Flx and Flm. A result is read from the freed part of PARI's stack, before anything else is
 * put there. */
#include "word.h"

typedef struct {
  const fqb_task *task;
  GEN a, b, c;
  ulong sum;
  pari_sp empty;
} fqb_arrays;

FQB_INLINE void fqb_arrays_prepare(fqb_ctx *ctx, fqb_arrays *call, const fqb_task *task) {
  *call = (fqb_arrays){.task = task, .empty = avma};
}

/* Where the element that travels as number i lies. A matrix is held column by column. */
static long *place(GEN x, size_t n, size_t i) {
  if (FQB_TASK == FQB_MATMUL) return &mael(x, i % n + 1, i / n + 1);
  return x + i + (FQB_TASK == FQB_POLYMUL ? 2 : 1);
}

static void load(const fqb_arrays *call, GEN *operand, const uint8_t *bytes) {
  long n = call->task->n;
  GEN x = FQB_TASK == FQB_MATMUL ? zero_Flm_copy(n, n) : zero_Flv(n + (FQB_TASK == FQB_POLYMUL));
  for (size_t i = 0; i < call->task->elements; i++) *place(x, n, i) = ((const long *)bytes)[i];
  if (*operand) gunclone(*operand);
  *operand = gclone(FQB_TASK == FQB_POLYMUL ? Flx_renormalize(x, n + 2) : x);
  set_avma(call->empty);
}
FQB_INLINE void fqb_arrays_load(fqb_ctx *ctx, fqb_arrays *call, const uint8_t *a, const uint8_t *b,
                                const uint8_t *s) {
  load(call, &call->a, a);
  if (b) load(call, &call->b, b);
}
FQB_INLINE void fqb_arrays_store(fqb_ctx *ctx, fqb_arrays *call, uint8_t *c) {
  size_t count = FQB_TASK == FQB_POLYMUL ? lgpol(call->c) : call->task->results;
  for (size_t i = 0; i < count; i++)
    ((ulong *)c)[i] = FQB_TASK == FQB_DOT ? call->sum : *place(call->c, call->task->n, i);
}

/* Where products fit a word, the plain routine needs no inverse of p. */
#define PREINVERTED_IF_LARGE(routine, ...)            \
  (SMALL_ULONG(ctx->p) ? routine(__VA_ARGS__, ctx->p) \
                       : routine##_pre(__VA_ARGS__, ctx->p, ctx->inverse))

FQB_INLINE void fqb_arrays_run(fqb_ctx *ctx, fqb_arrays *call) {
#if FQB_TASK == FQB_VEC_ADD
  Flv_add_inplace(call->c = call->a, call->b, ctx->p);
#elif FQB_TASK == FQB_BATCH_INV
  call->c = PREINVERTED_IF_LARGE(Flv_inv, call->a);
#elif FQB_TASK == FQB_DOT
  call->sum = PREINVERTED_IF_LARGE(Flv_dotproduct, call->a, call->b);
#elif FQB_TASK == FQB_POLYMUL
  call->c = PREINVERTED_IF_LARGE(Flx_mul, call->a, call->b);
#else
  call->c = PREINVERTED_IF_LARGE(Flm_mul, call->a, call->b);
#endif
  set_avma(call->empty);
}
