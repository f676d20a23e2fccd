// The transforms under zz_pX, in place, with p as their prime.
#include <NTL/FFT.h>

#include "word_context.hpp"

struct fqb_arrays {
  NTL::FFTPrimeInfo plan;
  NTL::AlignedArray<long> data;
  size_t n;
  long depth;
};

// The plan that zz_p::UserFFTInit makes, without its slow proof that p is prime.
static void make_plan(NTL::FFTPrimeInfo &plan, long p) {
  long non_square = 2;
  while (NTL::PowerMod(non_square, p / 2, p) == 1) non_square++;
  long root = NTL::PowerMod(non_square, (p - 1) >> NTL::CalcMaxRoot(p), p);
#ifdef NTL_FFT_BIGTAB
  InitFFTPrimeInfo(plan, p, root, 0);
#else
  InitFFTPrimeInfo(plan, p, root, -1);
#endif
}

FQB_INLINE void fqb_arrays_prepare(fqb_ctx *ctx, fqb_arrays *call, const fqb_task *task) {
  make_plan(call->plan, ctx->p);
  call->n = task->n;
  call->depth = NTL::NextPowerOfTwo(task->n);
  call->data.SetLength(task->n);
}
FQB_INLINE void fqb_arrays_root(fqb_ctx *ctx, fqb_arrays *call, uint8_t *w) {
  *reinterpret_cast<long *>(w) = call->plan.RootTable[0][call->depth];
}
FQB_INLINE void fqb_arrays_load(fqb_ctx *ctx, fqb_arrays *call, const uint8_t *a, const uint8_t *b,
                                const uint8_t *s) {
  for (size_t i = 0; i < call->n; i++)
    call->data[FQB_TASK == FQB_INTT ? fqb_bit_reversed(i, call->n) : i] =
        reinterpret_cast<const long *>(a)[i];
}
FQB_INLINE void fqb_arrays_store(fqb_ctx *ctx, fqb_arrays *call, uint8_t *c) {
  for (size_t i = 0; i < call->n; i++)
    reinterpret_cast<long *>(c)[i] =
        call->data[FQB_TASK == FQB_NTT ? fqb_bit_reversed(i, call->n) : i];
}
FQB_INLINE void fqb_arrays_run(fqb_ctx *ctx, fqb_arrays *call) {
  long *data = call->data.elts();
  if (FQB_TASK == FQB_NTT)
    FFTFwd(data, data, call->depth, call->plan);
  else
    FFTRev1(data, data, call->depth, call->plan);
}
