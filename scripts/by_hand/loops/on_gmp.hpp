#include <gmp.h>

#include "base.hpp"

#if defined(VARIANT_mpz)
struct Field : Base {
  using Element = __mpz_struct;
  mpz_t p, t;
  explicit Field(const fqb_field &field) : Base(field) {
    read(*p, field.prime);
    mpz_init2(t, 2048);
  }
  void read(Element &r, const uint64_t *from) {
    mpz_init2(&r, 1024);
    mpz_import(&r, words, -1, 8, 0, 0, from);
  }
  void write(uint64_t *to, Element &a) { mpz_export(to, nullptr, -1, 8, 0, 0, &a); }
  void assign(Element &r, Element &a) { mpz_set(&r, &a); }
  void add(Element &x, Element &y) {
    EACH_PASS {
      mpz_add(&x, &x, &y);
      if (mpz_cmp(&x, p) >= 0) mpz_sub(&x, &x, p);
      mpz_add(&y, &y, &x);
      if (mpz_cmp(&y, p) >= 0) mpz_sub(&y, &y, p);
    }
  }
  void mul(Element &x, Element &y) {
    EACH_PASS {
      mpz_mul(t, &x, &y);
      mpz_tdiv_r(&x, t, p);
      mpz_mul(t, &y, &x);
      mpz_tdiv_r(&y, t, p);
    }
  }
};
#else
extern "C" {
void __gmpn_mul_basecase(mp_ptr, mp_srcptr, mp_size_t, mp_srcptr, mp_size_t);
mp_limb_t __gmpn_redc_1(mp_ptr, mp_ptr, mp_srcptr, mp_size_t, mp_limb_t);
mp_limb_t __gmpn_sbpi1_bdiv_r(mp_ptr, mp_size_t, mp_srcptr, mp_size_t, mp_limb_t);
}

struct Field : Base {
  static constexpr int n = 4;
  struct Element {
    mp_limb_t w[n];
  };
  mp_limb_t p[n], t[2 * n], q[n + 1], inverse = 1;
  explicit Field(const fqb_field &field) : Base(field) {
    std::memcpy(p, field.prime, sizeof p);
    for (int i = 0; i < 6; i++) inverse *= 2 - p[0] * inverse;
    inverse = -inverse;
  }
  void add(Element &x, Element &y) {
    EACH_PASS {
      if (mpn_add_n(x.w, x.w, y.w, n) || mpn_cmp(x.w, p, n) >= 0) mpn_sub_n(x.w, x.w, p, n);
      if (mpn_add_n(y.w, y.w, x.w, n) || mpn_cmp(y.w, p, n) >= 0) mpn_sub_n(y.w, y.w, p, n);
    }
  }
  void mul(Element &x, Element &y) {
    EACH_PASS {
      __gmpn_mul_basecase(t, x.w, n, y.w, n);
      reduce(x.w);
      __gmpn_mul_basecase(t, y.w, n, x.w, n);
      reduce(y.w);
    }
  }
#if defined(VARIANT_mpn)
  void reduce(mp_limb_t *r) { mpn_tdiv_qr(q, r, 0, t, 2 * n, p, n); }
  void read(Element &r, const uint64_t *from) { std::memcpy(&r, from, sizeof r); }
  void write(uint64_t *to, Element &a) { std::memcpy(to, &a, sizeof a); }
#else
  void reduce(mp_limb_t *r) {
#if defined(VARIANT_mpn_bdiv)
    if (__gmpn_sbpi1_bdiv_r(t, 2 * n, p, n, inverse) || mpn_cmp(t + n, p, n) >= 0)
      mpn_sub_n(r, t + n, p, n);
    else
      for (int i = 0; i < n; i++) r[i] = t[n + i];
#else
    if (__gmpn_redc_1(r, t, p, n, inverse) || mpn_cmp(r, p, n) >= 0) mpn_sub_n(r, r, p, n);
#endif
  }
  void read(Element &r, const uint64_t *from) {
    mpn_zero(t, n);
    mpn_copyi(t + n, from, n);
    mpn_tdiv_qr(q, r.w, 0, t, 2 * n, p, n);
  }
  void write(uint64_t *to, Element &a) {
    mpn_copyi(t, a.w, n);
    mpn_zero(t + n, n);
    reduce(to);
  }
#endif
};
#endif

#include "loop.hpp"
