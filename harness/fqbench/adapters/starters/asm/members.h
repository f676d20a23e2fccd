/* What fqbench calls. docs/reference/adapters.md in fqbench lists every member. */
#include <string.h>

/* In kernel.S. */
void fe_add(uint64_t r[4], const uint64_t a[4], const uint64_t b[4]);
void fe_sub(uint64_t r[4], const uint64_t a[4], const uint64_t b[4]);
void fe_mul(uint64_t r[4], const uint64_t a[4], const uint64_t b[4]);
void fe_canonical(uint64_t r[4]);

typedef char fqb_ctx; /* State for one field. A fixed field needs none. */
typedef struct {
  uint64_t limb[4];
} fqb_elt;

FQB_INLINE void fqb_setup(fqb_ctx *ctx, const fqb_field *field) {}

/* Not timed. The bytes are little-endian, and the value is below p both ways. */
FQB_INLINE void fqb_load(fqb_ctx *ctx, fqb_elt *r, const uint8_t *bytes) {
  memcpy(r->limb, bytes, 32);
}
FQB_INLINE void fqb_store(fqb_ctx *ctx, uint8_t *bytes, const fqb_elt *a) {
  fqb_elt reduced = *a;
  fe_canonical(reduced.limb);
  memcpy(bytes, reduced.limb, 32);
}

/* Timed. r may be a or b. */
FQB_INLINE void fqb_add(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  fe_add(r->limb, a->limb, b->limb);
}
FQB_INLINE void fqb_sub(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  fe_sub(r->limb, a->limb, b->limb);
}
FQB_INLINE void fqb_mul(fqb_ctx *ctx, fqb_elt *r, const fqb_elt *a, const fqb_elt *b) {
  fe_mul(r->limb, a->limb, b->limb);
}
