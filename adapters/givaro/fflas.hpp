// FFLAS-FFPACK's vectors and matrices over the prime field FIELD.
#include <fflas-ffpack/fflas-ffpack-config.h>
#include <fflas-ffpack/fflas/fflas.h>
#include <givaro/modular-balanced.h>
#include <givaro/modular.h>

#include <optional>

#include "one_blas_thread.h"

using Field = FIELD;
struct fqb_ctx {
  std::optional<Field> field;
  Givaro::Integer p;
  size_t words;
};
struct fqb_arrays {
  const fqb_task *task;
  size_t n;
  Field::Element_ptr a, b, c;
  Field::Element s;
};

static Givaro::Integer read_integer(const fqb_ctx *ctx, const void *words) {
  Givaro::Integer value;
  mpz_import(value.get_mpz(), ctx->words, -1, 8, 0, 0, words);
  return value;
}

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {
  ctx->words = field->words;
  ctx->p = read_integer(ctx, field->prime);
  ctx->field.emplace(Field::Residu_t(ctx->p));
}

FQB_INLINE void fqb_arrays_prepare(fqb_ctx *ctx, fqb_arrays *call, const fqb_task *task) {
  call->task = task;
  call->n = task->n;
  call->a = FFLAS::fflas_new(*ctx->field, task->elements, Alignment::CACHE_LINE);
  call->b = FFLAS::fflas_new(*ctx->field, task->elements, Alignment::CACHE_LINE);
  call->c = FQB_TASK == FQB_AXPY
                ? call->b
                : FFLAS::fflas_new(*ctx->field, task->results, Alignment::CACHE_LINE);
  FFLAS::fzero(*ctx->field, task->results, call->c, 1);
}
FQB_INLINE void fqb_arrays_load(fqb_ctx *ctx, fqb_arrays *call, const uint8_t *a, const uint8_t *b,
                                const uint8_t *s) {
  for (size_t i = 0; i < call->task->elements; i++) {
    ctx->field->init(call->a[i], read_integer(ctx, a + i * call->task->bytes));
    ctx->field->init(call->b[i], read_integer(ctx, b + i * call->task->bytes));
  }
  if (s) ctx->field->init(call->s, read_integer(ctx, s));
}
FQB_INLINE void fqb_arrays_store(fqb_ctx *ctx, fqb_arrays *call, uint8_t *c) {
  for (size_t i = 0; i < call->task->results; i++) {
    Givaro::Integer value(call->c[i]);
    if (value < 0) value += ctx->p;  // A balanced residue.
    mpz_export(c + i * call->task->bytes, nullptr, -1, 8, 0, 0, value.get_mpz_const());
  }
}

FQB_INLINE void fqb_arrays_run(fqb_ctx *ctx, fqb_arrays *call) {
  using namespace FFLAS;
  const Field &F = *ctx->field;
  size_t n = call->n;
#if FQB_TASK == FQB_VEC_ADD
  fadd(F, n, call->a, 1, call->b, 1, call->c, 1);
#elif FQB_TASK == FQB_AXPY
  faxpy(F, n, call->s, call->a, 1, call->c, 1);
#elif FQB_TASK == FQB_DOT
  *call->c = fdot(F, n, call->a, 1, call->b, 1);
#else
  fgemm(F, FflasNoTrans, FflasNoTrans, n, n, n, F.one, call->a, n, call->b, n, F.zero, call->c, n);
#endif
}
