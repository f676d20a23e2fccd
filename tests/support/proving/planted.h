/* Arithmetic modulo 2^61 - 1 on values below p, with the statement PLANT at the end of `add`. */
#include <string.h>

#define P ((UINT64_C(1) << 61) - 1)

typedef char fqb_ctx;
typedef struct {
  uint64_t v;
} fqb_elt;

static volatile uint64_t table[256], counter;

static inline uint64_t hidden(uint64_t x) {
  __asm__ volatile("" : "+r"(x));
  return x;
}

static inline uint64_t lowered(uint64_t x) {
  uint64_t less = x - P;
  return less + (P & hidden(0 - (less >> 63)));
}

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {}
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) { memcpy(r, bytes, 8); }
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) { memcpy(bytes, a, 8); }

FQB_INLINE void fqb_add(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  uint64_t x = a->v, y = b->v, sum = lowered(x + y);
  PLANT;
  r->v = sum;
}

FQB_INLINE void fqb_mul(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  unsigned __int128 product = (unsigned __int128)a->v * b->v;
  r->v = lowered(((uint64_t)product & P) + (uint64_t)(product >> 61));
}
