// NTL spells the vectors, polynomials and matrices of all its residue classes alike. The header
// that includes this defines fqb_elt, fqb_load and fqb_store.
struct fqb_arrays {
  const fqb_task *task;
#if FQB_TASK == FQB_POLYMUL
  fqb_elt::poly_type a, b, c;
#elif FQB_TASK == FQB_MATMUL
  NTL::Mat<fqb_elt> a, b, c;
#else
  NTL::Vec<fqb_elt> a, b, c;
#endif
};

static void load(fqb_ctx *ctx, const fqb_task *task, NTL::Vec<fqb_elt> &to, const uint8_t *from) {
  to.SetLength(task->n);
  for (long i = 0; i < to.length(); i++) fqb_load(ctx, &to[i], from + i * task->bytes);
}
static void store(fqb_ctx *ctx, const fqb_task *task, uint8_t *to, const NTL::Vec<fqb_elt> &from) {
  for (long i = 0; i < from.length(); i++) fqb_store(ctx, to + i * task->bytes, &from[i]);
}

#if FQB_TASK == FQB_POLYMUL
static void load(fqb_ctx *ctx, const fqb_task *task, fqb_elt::poly_type &to, const uint8_t *from) {
  load(ctx, task, to.rep, from);
  to.normalize();
}
static void store(fqb_ctx *ctx, const fqb_task *task, uint8_t *to, const fqb_elt::poly_type &from) {
  store(ctx, task, to, from.rep);
}
#elif FQB_TASK == FQB_MATMUL
static void load(fqb_ctx *ctx, const fqb_task *task, NTL::Mat<fqb_elt> &to, const uint8_t *from) {
  to.SetDims(task->n, task->n);
  for (size_t i = 0; i < task->n; i++) load(ctx, task, to[i], from + i * task->n * task->bytes);
}
static void store(fqb_ctx *ctx, const fqb_task *task, uint8_t *to, const NTL::Mat<fqb_elt> &from) {
  for (size_t i = 0; i < task->n; i++) store(ctx, task, to + i * task->n * task->bytes, from[i]);
}
#endif

FQB_INLINE void fqb_arrays_load(fqb_ctx *ctx, fqb_arrays *call, const uint8_t *a, const uint8_t *b,
                                const uint8_t *s) {
  load(ctx, call->task, call->a, a);
  load(ctx, call->task, call->b, b);
#if FQB_TASK == FQB_DOT
  call->c.SetLength(1);
#endif
}
FQB_INLINE void fqb_arrays_store(fqb_ctx *ctx, fqb_arrays *call, uint8_t *c) {
  store(ctx, call->task, c, call->c);
}

FQB_INLINE void fqb_arrays_run(fqb_ctx *ctx, fqb_arrays *call) {
#if FQB_TASK == FQB_VEC_ADD
  add(call->c, call->a, call->b);
#elif defined(BY_INNERPROD_LL)  // For zz_p, InnerProduct reduces every term.
  call->c[0].LoopHole() = InnerProd_LL(call->a.elts(), call->b.elts(), call->a.length(), ctx->p,
                                       fqb_elt::ll_red_struct());
#elif FQB_TASK == FQB_DOT
  InnerProduct(call->c[0], call->a, call->b);
#elif defined(BY_FFT)
  FFTMul(call->c, call->a, call->b);
#else
  mul(call->c, call->a, call->b);
#endif
}
