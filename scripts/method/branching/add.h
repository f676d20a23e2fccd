/* A one-word addition that branches on its carry, for primes below 2^63. */
typedef uint64_t fqb_elt;
typedef uint64_t fqb_ctx;

FQB_INLINE void fqb_setup(fqb_ctx *p, const fqb_field *field) { *p = field->prime[0]; }
FQB_INLINE void fqb_load(fqb_ctx *p, fqb_elt *r, const uint8_t *in) { __builtin_memcpy(r, in, 8); }
FQB_INLINE void fqb_store(fqb_ctx *p, uint8_t *out, const fqb_elt *a) {
  __builtin_memcpy(out, a, 8);
}
FQB_INLINE void fqb_pin(fqb_ctx *p, fqb_elt *r) { FQB_PIN_WORD(*r); }

FQB_INLINE void fqb_add(fqb_ctx *p, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  uint64_t sum = *a + *b;
  if (sum >= *p) {
    sum -= *p;
    FQB_PIN_WORD(sum); /* Keeps the compiler from using a conditional move. */
  }
  *r = sum;
}
