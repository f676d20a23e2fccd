/* Calls one function of the kernel whose names FQ() and UPPER() spell, on operands as bytes.
 * The destination aliases the first operand, or with `alias`, the second. */
int ENTRY(const char *op, uint8_t *out, const uint8_t *x, const uint8_t *y, unsigned k, int alias);
int ENTRY(const char *op, uint8_t *out, const uint8_t *x, const uint8_t *y, unsigned k, int alias) {
  FQ(elt) a, b, *r = alias ? &b : &a;
  FQ(from_bytes)(&a, x);
  FQ(from_bytes)(&b, y);
  FQ(opaque)(&a);
#define IS(name) (strcmp(op, name) == 0)
  if (IS("chain")) { /* Feeds results back in, which reaches the forms that no load gives. */
    for (unsigned i = 0; i < k; i++) FQ(mul)(&a, &a, &b), FQ(sqr)(&b, &a), FQ(sub)(&b, &b, &a);
    FQ(inv)(r, &b);
  } else if (IS("load")) {
    *r = a;
  } else if (IS("add")) {
    FQ(add)(r, &a, &b);
  } else if (IS("sub")) {
    FQ(sub)(r, &a, &b);
  } else if (IS("neg")) {
    FQ(neg)(r, &a);
  } else if (IS("mul")) {
    FQ(mul)(r, &a, &b);
  } else if (IS("sqr")) {
    FQ(sqr)(r, &a);
  } else if (IS("inv")) {
    FQ(inv)(r, &a);
  } else if (IS("mul_small")) {
    FQ(mul_small)(r, &a, k);
  } else if (IS("frobenius")) {
    FQ(frobenius)(r, &a, k);
  } else if (IS("select")) {
    FQ(select)(r, &a, &b, k);
  } else if (IS("cswap")) {
    FQ(cswap)(&a, &b, k);
    FQ(sqr)(&b, &b); /* So that the answer depends on both, and on their order. */
    FQ(sub)(r, &a, &b);
#if HAS_WIDE
  } else if (IS("wide")) { /* k·a·b + a² */
    FQ(wide) sum, term;
    FQ(sqr_wide)(&sum, &a);
    FQ(mul_wide)(&term, &a, &b);
    FQ(opaque_wide)(&term);
    for (unsigned i = 0; i < k; i++) FQ(add_wide)(&sum, &sum, &term);
    FQ(reduce)(r, &sum);
#endif
#if HAS_LOW
  } else if (IS("low")) {
    FQ(wide) product;
    FQ(mul_wide)(&product, &a, &b);
    FQ(low)(r, &product);
#endif
#if HAS_SOLVE
  } else if (IS("sqrt")) {
    FQ(sqrt)(r, &a);
  } else if (IS("trace")) {
    FQ(trace)(r, &a);
  } else if (IS("solve")) {
    FQ(solve)(r, &a);
#endif
#if HAS_MUL_BASE
  } else if (IS("mul_base")) {
    FQ(mul_base)(r, &a, &b);
  } else if (IS("coefficients")) {
    uint8_t coefficients[UPPER(COEFFICIENT_BYTES)];
    FQ(to_coefficients)(coefficients, &a);
    FQ(from_coefficients)(r, coefficients);
#endif
  } else {
    return 0;
  }
  FQ(to_bytes)(out, r);
  return UPPER(BYTES);
}
