// Givaro's dense polynomials over the field of the header SCALARS.
#include SCALARS

#include <givaro/givpoly1.h>

using Ring = Givaro::Poly1Dom<decltype(fqb_ctx::field)::value_type, Givaro::Dense>;
struct fqb_arrays {
  const fqb_task *task;
  std::optional<Ring> ring;
  Ring::Element a, b, c;
};

FQB_INLINE void fqb_arrays_prepare(fqb_ctx *ctx, fqb_arrays *call, const fqb_task *task) {
  call->task = task;
  call->ring.emplace(*ctx->field, Givaro::Indeter("x"));
}

static void load(fqb_ctx *ctx, fqb_arrays *call, Ring::Element &to, const uint8_t *from) {
  to.resize(call->task->n);
  for (size_t i = 0; i < to.size(); i++) fqb_load(ctx, &to[i], from + i * call->task->bytes);
  call->ring->setdegree(to);
}
FQB_INLINE void fqb_arrays_load(fqb_ctx *ctx, fqb_arrays *call, const uint8_t *a, const uint8_t *b,
                                const uint8_t *s) {
  load(ctx, call, call->a, a);
  load(ctx, call, call->b, b);
}
FQB_INLINE void fqb_arrays_store(fqb_ctx *ctx, fqb_arrays *call, uint8_t *c) {
  for (size_t i = 0; i < call->c.size(); i++)
    fqb_store(ctx, c + i * call->task->bytes, &call->c[i]);
}
FQB_INLINE void fqb_arrays_run(fqb_ctx *ctx, fqb_arrays *call) {
  call->ring->mul(call->c, call->a, call->b);
}
