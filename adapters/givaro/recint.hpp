// Montgomery form on RecInt's integers of 2^LOG_BITS bits, which are their limbs in order.
#include <givaro/montgomery-ruint.h>

#include <cstring>
#include <optional>

using fqb_elt = RecInt::ruint<LOG_BITS>;
struct fqb_ctx {
  std::optional<Givaro::Montgomery<fqb_elt>> field;
  size_t words;
};

static fqb_elt read_limbs(fqb_ctx *ctx, const uint64_t *limbs) {
  fqb_elt value;
  for (size_t i = 0; i < ctx->words; i++) RecInt::set_limb(value, limbs[i], i);
  return value;
}

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {
  ctx->words = field->words;
  ctx->field.emplace(read_limbs(ctx, field->prime));
}
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
  ctx->field->init(*r, read_limbs(ctx, reinterpret_cast<const uint64_t *>(bytes)));
}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  fqb_elt plain;
  ctx->field->convert(plain, *a);
  for (size_t i = 0; i < ctx->words; i++)
    reinterpret_cast<uint64_t *>(bytes)[i] = RecInt::get_limb(plain, i);
}

#if LOG_BITS == 6
FQB_INLINE void fqb_pin(fqb_ctx *ctx, fqb_elt *r) { FQB_PIN_WORD(r->Value); }
#elif LOG_BITS == 7
FQB_INLINE void fqb_pin(fqb_ctx *ctx, fqb_elt *r) {
  FQB_PIN_WORD(r->Low.Value);
  FQB_PIN_WORD(r->High.Value);
}
#endif

FQB_INLINE void fqb_add(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  ctx->field->add(*r, *a, *b);
}
/* sub writes its result before it reads the first operand. */
FQB_INLINE void fqb_sub(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  if (r == a)
    ctx->field->subin(*r, *b);
  else
    ctx->field->sub(*r, *a, *b);
}
FQB_INLINE void fqb_neg(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) { ctx->field->neg(*r, *a); }

// Left alone, the compiler calls the parts of even a two-word product. Above two words a call of
// the whole costs next to nothing, and saves long traces minutes of compiling.
#if LOG_BITS <= 7
#define PRODUCT __attribute__((flatten)) FQB_INLINE
#else
#define PRODUCT static __attribute__((noinline))
#endif
PRODUCT void fqb_mul(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  ctx->field->mul(*r, *a, *b);
}
FQB_INLINE void fqb_inv(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  if (ctx->field->isZero(*a))
    *r = *a;
  else
    ctx->field->inv(*r, fqb_elt(*a));
}
