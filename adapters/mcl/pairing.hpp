// mcl's pairing, or one half of it: CALL says which, and POINTS whether it starts from points.
#include <mcl/bn.hpp>

struct fqb_ctx {
  size_t words;
};
struct fqb_call {
  mcl::G1 p;
  mcl::G2 q;
  mcl::Fp12 f, result;
};

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {
  ctx->words = field->words;
  mcl::initPairing(mcl::CURVE);
}

FQB_INLINE void fqb_prepare(fqb_ctx *ctx, fqb_call *call, const uint8_t *inputs,
                            const uint8_t *scalars) {
  auto read = [&](size_t place) {
    mcl::Fp2 r;
    r.a.setArray(inputs + 16 * ctx->words * place, 8 * ctx->words);
    r.b.setArray(inputs + 16 * ctx->words * place + 8 * ctx->words, 8 * ctx->words);
    return r;
  };
  call->p.clear(), call->q.clear(), call->f.clear(), call->result.clear();
  if (POINTS) {
    call->p.x = read(0).a, call->p.y = read(1).a, call->p.z = 1;
    call->q.x = read(2), call->q.y = read(3), call->q.z = 1;
  } else {
    for (size_t i = 0; i < 6; i++) call->f.getFp2()[i] = read(i);
  }
}

FQB_INLINE void fqb_step(fqb_ctx *ctx, fqb_call *call) { mcl::CALL; }

FQB_INLINE void fqb_finish(fqb_ctx *ctx, uint8_t *results, const fqb_call *call) {
  auto words = reinterpret_cast<mcl::Unit *>(results);
  for (size_t i = 0; i < 12; i++) call->result.getFp0()[i].getUnitArray(words + ctx->words * i);
}
