// The arithmetic of a Givaro field whose elements are machine numbers. Operands go by value:
// some of its sums read an operand again after writing the result.
#include <optional>
#include <type_traits>

using fqb_elt = Field::Element;

template <class Number>
FQB_INLINE void pin_number(Number &number) {
  if constexpr (std::is_floating_point_v<Number>)
    FQB_PIN_VECTOR(number);
  else
    FQB_PIN_WORD(number);
}
FQB_INLINE void fqb_pin(fqb_ctx *ctx, fqb_elt *r) { pin_number(*r); }

FQB_INLINE void fqb_add(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  fqb_elt sum = *a;
  *r = ctx->field->addin(sum, *b);
}
FQB_INLINE void fqb_sub(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  ctx->field->sub(*r, +*a, +*b);
}
FQB_INLINE void fqb_neg(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) { ctx->field->neg(*r, +*a); }
FQB_INLINE void fqb_mul(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  ctx->field->mul(*r, +*a, +*b);
}
FQB_INLINE void fqb_inv(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a) {
  if (ctx->field->isZero(*a))
    *r = *a;
  else
    ctx->field->inv(*r, +*a);
}
