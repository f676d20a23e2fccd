#include <gmp.h>
#include <flint/fmpz.h>
#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_poly.h>
#include <flint/fmpz_poly.h>
#include <flint/fq.h>
#include <flint/fq_nmod.h>
#include <flint/fq_zech.h>
#include <flint/nmod.h>
#include <flint/nmod_poly.h>

#include "base.hpp"

// FLINT names its functions alike for each type.
#define BY_VALUE(operation, type)                   \
  void operation(Element &first, Element &second) { \
    Element x = first, y = second;                  \
    EACH_PASS {                                     \
      x = type##_##operation(x, y, ring);           \
      y = type##_##operation(y, x, ring);           \
    }                                               \
    second = y;                                     \
  }
#define BY_ADDRESS(operation, type, part)                  \
  void operation(Element &x, Element &y) {                 \
    EACH_PASS {                                            \
      type##_##operation(part(x), part(x), part(y), ring); \
      type##_##operation(part(y), part(y), part(x), ring); \
    }                                                      \
  }

#if defined(VARIANT_nmod)
struct Field : OneWord<ulong> {
  nmod_t ring;
  explicit Field(const fqb_field &field) : OneWord(field) { nmod_init(&ring, field.prime[0]); }
  BY_VALUE(add, nmod)
  BY_VALUE(mul, nmod)
};
#elif defined(VARIANT_nmod_redc)
struct Field : OneWord<ulong> {
  nmod_redc_ctx_t ring;
  explicit Field(const fqb_field &field) : OneWord(field) {
    nmod_redc_ctx_init_ui(ring, field.prime[0]);
  }
  void read(Element &r, const uint64_t *from) { r = nmod_redc_set_nmod(*from, ring); }
  void write(uint64_t *to, Element &a) { *to = nmod_redc_get_nmod(a, ring); }
  BY_VALUE(add, nmod_redc)
  BY_VALUE(mul, nmod_redc)
};
#elif defined(VARIANT_mpn_mod)
#include <flint/mpn_mod.h>
#define LIMBS(element) (element).w
struct Field : Base {
  struct Element {
    ulong w[4];
  };
  gr_ctx_t ring;
  explicit Field(const fqb_field &field) : Base(field) {
    _gr_ctx_init_mpn_mod(ring, field.prime, 4);
  }
  void read(Element &r, const uint64_t *from) { std::memcpy(&r, from, sizeof r); }
  void write(uint64_t *to, Element &a) { std::memcpy(to, &a, sizeof a); }
  BY_ADDRESS(add, mpn_mod, LIMBS)
  BY_ADDRESS(mul, mpn_mod, LIMBS)
};
#elif defined(VARIANT_fmpz_mod)
struct Field : Base {
  using Element = fmpz;
  fmpz_mod_ctx_t ring;
  explicit Field(const fqb_field &field) : Base(field) {
    fmpz p = 0;
    read(p, field.prime);
    fmpz_mod_ctx_init(ring, &p);
  }
  void read(Element &r, const uint64_t *from) { fmpz_set_ui_array(&r, from, words); }
  void write(uint64_t *to, Element &a) { fmpz_get_ui_array(to, words, &a); }
  void assign(Element &r, Element &a) { fmpz_set(&r, &a); }
  BY_ADDRESS(add, fmpz_mod, &)
  BY_ADDRESS(mul, fmpz_mod, &)
};
#elif defined(VARIANT_fq)
struct Field : Base {
  using Element = fq_struct;
  fq_ctx_t ring;
  explicit Field(const fqb_field &field) : Base(field) {
    fmpz p = field.prime[0];
    fmpz_mod_ctx_t base;
    fmpz_mod_poly_t modulus;
    words = field.degree;
    fmpz_mod_ctx_init(base, &p);
    fmpz_mod_poly_init(modulus, base);
    for (size_t i = 0; i <= words; i++)
      fmpz_mod_poly_set_coeff_ui(modulus, i, i < words ? field.modulus[i] : 1, base);
    fq_ctx_init_modulus(ring, modulus, base, "t");
  }
  void read(Element &r, const uint64_t *from) {
    fq_init2(&r, ring);
    for (size_t i = 0; i < words; i++) fmpz_poly_set_coeff_ui(&r, i, from[i]);
  }
  void write(uint64_t *to, Element &a) {
    for (size_t i = 0; i < words; i++) to[i] = fmpz_poly_get_coeff_ui(&a, i);
  }
  void assign(Element &r, Element &a) { fq_set(&r, &a, ring); }
  BY_ADDRESS(add, fq, &)
  BY_ADDRESS(mul, fq, &)
};
#else
static void read_polynomial(const fqb_field &field, nmod_poly_t r, const uint64_t *from) {
  nmod_poly_init2(r, field.prime[0], 2 * field.degree);
  for (size_t i = 0; i < field.degree; i++)
    nmod_poly_set_coeff_ui(r, i, coefficient(field, from, i));
}
static void read_modulus(const fqb_field &field, nmod_poly_t r) {
  read_polynomial(field, r, field.modulus);
  nmod_poly_set_coeff_ui(r, field.degree, 1);
}
#if defined(VARIANT_fq_nmod)
struct Field : Base {
  using Element = fq_nmod_struct;
  const fqb_field &field;
  fq_nmod_ctx_t ring;
  explicit Field(const fqb_field &field) : Base(field), field(field) {
    nmod_poly_t modulus;
    words = field.degree;
    read_modulus(field, modulus);
    fq_nmod_ctx_init_modulus(ring, modulus, "t");
  }
  void read(Element &r, const uint64_t *from) { read_polynomial(field, &r, from); }
  void write(uint64_t *to, Element &a) { std::memcpy(to, a.coeffs, 8 * a.length); }
  void assign(Element &r, Element &a) { fq_nmod_set(&r, &a, ring); }
  BY_ADDRESS(add, fq_nmod, &)
  BY_ADDRESS(mul, fq_nmod, &)
};
#else
// For a binary field with a primitive modulus.
struct Field : Base {
  using Element = fq_zech_struct;
  const fqb_field &field;
  fq_zech_ctx_t ring;
  explicit Field(const fqb_field &field) : Base(field), field(field) {
    nmod_poly_t modulus;
    read_modulus(field, modulus);
    fq_zech_ctx_init_modulus(ring, modulus, "t");
  }
  void read(Element &r, const uint64_t *from) {
    nmod_poly_t polynomial;
    read_polynomial(field, polynomial, from);
    fq_zech_set_nmod_poly(&r, polynomial, ring);
  }
  void write(uint64_t *to, Element &a) { *to = ring->eval_table[a.value]; }
  BY_ADDRESS(add, fq_zech, &)
  BY_ADDRESS(mul, fq_zech, &)
};
#endif
#endif

#include "loop.hpp"
