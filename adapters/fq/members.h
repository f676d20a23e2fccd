/* The fqb_ members for a generated kernel with the tag k. plugin.py puts the kernel before this,
 * with FQ_LANES and an FQ_HAS_ macro for each of its optional functions. */

typedef fq_k_elt fqb_elt;

typedef struct {
#ifdef FQ_RUN_TIME_MODULUS
  fq_k_ctx modulus;
#endif
  size_t stride; /* The bytes from one lane to the next, as the harness lays them out. */
  size_t size;   /* The bytes of one lane, as the kernel reads and writes them. */
} fqb_ctx;

#ifdef FQ_RUN_TIME_MODULUS
#define FQ_CALL(function, ...) fq_k_##function(&ctx->modulus, __VA_ARGS__)
#else
#define FQ_CALL(function, ...) ((void)ctx, fq_k_##function(__VA_ARGS__))
#endif

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {
  ctx->stride = (size_t)8 * field->words * field->coefficients;
#ifdef FQ_RUN_TIME_MODULUS
  fq_k_setup(&ctx->modulus, (const uint8_t *)field->prime, ctx->stride);
  ctx->size = fq_k_bytes(&ctx->modulus);
#else
  ctx->size = FQ_K_BYTES;
#endif
}

#ifdef FQ_HAS_FROM_COEFFICIENTS
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
  FQ_CALL(from_coefficients, r, bytes);
}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  FQ_CALL(to_coefficients, bytes, a);
}
#else
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
  uint8_t packed[FQ_LANES * FQ_K_BYTES] = {0};
  for (size_t lane = 0; lane < FQ_LANES; lane++)
    memcpy(packed + lane * ctx->size, bytes + lane * ctx->stride, ctx->size);
  FQ_CALL(from_bytes, r, packed);
}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  uint8_t packed[FQ_LANES * FQ_K_BYTES];
  FQ_CALL(to_bytes, packed, a);
  for (size_t lane = 0; lane < FQ_LANES; lane++)
    memcpy(bytes + lane * ctx->stride, packed + lane * ctx->size, ctx->size);
}
#endif

#define FQ_UNARY(member, function, R, A) \
  FQB_INLINE void fqb_##member(fqb_ctx *ctx, R *r, const A *a) { FQ_CALL(function, r, a); }
#define FQ_BINARY(member, function, R, A)                                    \
  FQB_INLINE void fqb_##member(fqb_ctx *ctx, R *r, const A *a, const A *b) { \
    FQ_CALL(function, r, a, b);                                              \
  }

FQB_INLINE void fqb_pin(fqb_ctx *ctx, fqb_elt *r) { (void)ctx, fq_k_opaque(r); }
FQB_INLINE void fqb_cswap(fqb_ctx *ctx, fqb_elt *a, fqb_elt *b, unsigned bit) {
  FQ_CALL(cswap, a, b, bit);
}
#define FQB_HAS_SELECT
FQB_INLINE void fqb_select(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b,
                           unsigned bit) {
  FQ_CALL(select, r, a, b, bit);
}
FQ_UNARY(inv, inv, fqb_elt, fqb_elt)

#ifdef FQ_HAS_ADD_LAZY
FQ_BINARY(add, add_lazy, fqb_elt, fqb_elt)
#else
FQ_BINARY(add, add, fqb_elt, fqb_elt)
#endif
#ifdef FQ_HAS_SUB_LAZY
FQ_BINARY(sub, sub_lazy, fqb_elt, fqb_elt)
#else
FQ_BINARY(sub, sub, fqb_elt, fqb_elt)
#endif
#ifdef FQ_HAS_MUL_LAZY
FQ_BINARY(mul, mul_lazy, fqb_elt, fqb_elt)
#else
FQ_BINARY(mul, mul, fqb_elt, fqb_elt)
#endif
#ifdef FQ_HAS_NEG_LAZY
FQ_UNARY(neg, neg_lazy, fqb_elt, fqb_elt)
#else
FQ_UNARY(neg, neg, fqb_elt, fqb_elt)
#endif
#ifdef FQ_HAS_SQR_LAZY
FQ_UNARY(sqr, sqr_lazy, fqb_elt, fqb_elt)
#else
FQ_UNARY(sqr, sqr, fqb_elt, fqb_elt)
#endif

#ifdef FQ_HAS_COPY
FQ_UNARY(copy, copy, fqb_elt, fqb_elt)
#endif
#ifdef FQ_HAS_CARRY
FQ_UNARY(carry, carry, fqb_elt, fqb_elt)
#endif
#ifdef FQ_HAS_SQRT
FQ_UNARY(sqrt, sqrt, fqb_elt, fqb_elt)
#endif
#ifdef FQ_HAS_TRACE
FQ_UNARY(trace, trace, fqb_elt, fqb_elt)
#endif
#ifdef FQ_HAS_SOLVE
FQ_UNARY(solve, solve, fqb_elt, fqb_elt)
#endif
#ifdef FQ_HAS_MUL_BASE
FQ_BINARY(mul_base, mul_base, fqb_elt, fqb_elt)
#endif
#ifdef FQ_HAS_ADD_T
FQ_BINARY(add_t, add_t, fqb_elt, fqb_elt)
#endif

#ifdef FQ_HAS_MUL_SMALL
FQB_INLINE void fqb_mul_small(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, uint32_t k) {
#ifdef FQ_HAS_MUL_SMALL_LAZY
  FQ_CALL(mul_small_lazy, r, a, k);
#else
  FQ_CALL(mul_small, r, a, k);
#endif
}
#endif

#ifdef FQ_HAS_FROBENIUS
FQB_INLINE void fqb_frobenius(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, unsigned k) {
  FQ_CALL(frobenius, r, a, k);
}
#endif

#ifdef FQ_HAS_MUL_WIDE
typedef fq_k_wide fqb_wide;
FQ_BINARY(mul_wide, mul_wide, fqb_wide, fqb_elt)
FQ_BINARY(add_wide, add_wide, fqb_wide, fqb_wide)
FQ_UNARY(reduce, reduce, fqb_elt, fqb_wide)
#endif
#ifdef FQ_HAS_SUB_WIDE
FQ_BINARY(sub_wide, sub_wide, fqb_wide, fqb_wide)
#endif
#ifdef FQ_HAS_ADD_T_WIDE
FQ_BINARY(add_t_wide, add_t_wide, fqb_wide, fqb_wide)
#endif
#ifdef FQ_HAS_SQR_WIDE
FQ_UNARY(sqr_wide, sqr_wide, fqb_wide, fqb_elt)
#endif
#ifdef FQ_HAS_LOW
FQ_UNARY(low, low, fqb_elt, fqb_wide)
#endif
#ifdef FQ_HAS_OPAQUE_WIDE
FQB_INLINE void fqb_pin_wide(fqb_ctx *ctx, fqb_wide *w) { (void)ctx, fq_k_opaque_wide(w); }
#endif
