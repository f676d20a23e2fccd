/* A register machine over one kernel. It is included once for each, with TAG and UPPER defined, and
 * the HAS_ switches. It reads commands of four bytes from stdin: operation, r, a, b. */
#ifndef F
#include <stdio.h>
#include <stdlib.h>

#define GLUE(a, b, c) a##b##c
#define JOIN(a, b, c) GLUE(a, b, c)
#define F(name) JOIN(fq_, TAG, _##name)

enum { END, LOAD, STORE, LOAD_RAW, INV, ADD, SUB, NEG, MUL, SQR, SELECT, CSWAP, OPAQUE, MUL_SMALL };
enum { MUL_WIDE = MUL_SMALL + 1, SQR_WIDE, ADD_WIDE, REDUCE, CARRY, ADD_LAZY, SUB_LAZY };

static void take(void *data, size_t size) {
  if (fread(data, 1, size, stdin) != size) abort();
}
#endif

#if HAS_CONTEXT
#define CALL(name, ...) F(name)(&ctx, __VA_ARGS__)
#else
#define CALL(name, ...) F(name)(__VA_ARGS__)
#endif

static void F(run)(void) {
  static F(elt) e[16];
  uint8_t c[4], bytes[16 * JOIN(FQ_, UPPER, _BYTES)] = {0};
  uint32_t size, k;
#if HAS_WIDE
  static F(wide) w[4];
#endif
  take(&size, sizeof size);
#if HAS_CONTEXT
  static F(ctx) ctx;
  take(bytes, size);
  if (!F(setup)(&ctx, bytes, size)) abort();
#endif
  for (take(c, 4); c[0] != END; take(c, 4)) {
    F(elt) *r = &e[c[1]], *a = &e[c[2]], *b = &e[c[3]];
    if (c[0] == SELECT || c[0] == CSWAP || c[0] == MUL_SMALL) take(&k, sizeof k);
    /* clang-format off */
    switch (c[0]) {
      case LOAD: take(bytes, size); CALL(from_bytes, r, bytes); break;
      case STORE: CALL(to_bytes, bytes, a); fwrite(bytes, 1, size, stdout); break;
      case LOAD_RAW: take(r, sizeof *r); break;
#if HAS_INV
      case INV: CALL(inv, r, a); break;
#endif
#if HAS_ARITHMETIC
      case ADD: CALL(add, r, a, b); break;
      case SUB: CALL(sub, r, a, b); break;
      case NEG: CALL(neg, r, a); break;
      case MUL: CALL(mul, r, a, b); break;
      case SQR: CALL(sqr, r, a); break;
      case SELECT: CALL(select, r, a, b, k); break;
      case CSWAP: CALL(cswap, a, b, k); break;
      case OPAQUE: F(opaque)(a); break;
#endif
#if HAS_MUL_SMALL
      case MUL_SMALL: CALL(mul_small, r, a, k); break;
#endif
#if HAS_WIDE
      case MUL_WIDE: CALL(mul_wide, &w[c[1]], a, b); break;
      case SQR_WIDE: CALL(sqr_wide, &w[c[1]], a); break;
      case ADD_WIDE: CALL(add_wide, &w[c[1]], &w[c[2]], &w[c[3]]); break;
      case REDUCE: CALL(reduce, r, &w[c[2]]); break;
#endif
#if HAS_LAZY
      case CARRY: CALL(carry, r, a); break;
      case ADD_LAZY: CALL(add_lazy, r, a, b); break;
      case SUB_LAZY: CALL(sub_lazy, r, a, b); break;
#endif
      default: (void)b; abort();
    }
    /* clang-format on */
  }
}

#undef CALL
#undef TAG
#undef UPPER
#undef HAS_CONTEXT
#undef HAS_INV
#undef HAS_ARITHMETIC
#undef HAS_MUL_SMALL
#undef HAS_WIDE
#undef HAS_LAZY
