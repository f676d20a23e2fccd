// Makes a whole workload of a loop that is written directly on a library's API. The header that
// includes this defines Field, with Element, read, write, and add and mul as whole loops.
#include <cstring>

struct fqb_ctx {
  Field *field;
};
struct fqb_call {
  Field::Element x, y;
};

static Field::Element *x, *y;

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {
  ctx->field = new Field(*field);
  x = new Field::Element[2]();
  y = x + 1;
  const uint64_t zero[64] = {};
  ctx->field->read(*x, zero);
  ctx->field->read(*y, zero);
}

FQB_INLINE void fqb_prepare(fqb_ctx *ctx, fqb_call *call, const uint8_t *inputs,
                            const uint8_t *scalars) {
  auto words = reinterpret_cast<const uint64_t *>(inputs);
  bool swap = scalars[0] & 1;
  ctx->field->read(swap ? call->y : call->x, words);
  ctx->field->read(swap ? call->x : call->y, words + ctx->field->words);
}

FQB_INLINE void fqb_run(fqb_ctx *ctx, uint8_t *outputs, fqb_call *call) {
  ctx->field->assign(*x, call->x);
  ctx->field->assign(*y, call->y);
  ctx->field->OPERATION(*x, *y);
  std::memset(outputs, 0, 8 * ctx->field->words);
  ctx->field->write(reinterpret_cast<uint64_t *>(outputs), *y);
}
