#include <openssl/bn.h>

#include "base.hpp"

struct Field : Base {
  using Element = BIGNUM *;
  BN_CTX *scratch = BN_CTX_new();
  BIGNUM *number(const uint64_t *from, size_t size) {
    return BN_lebin2bn(reinterpret_cast<const uint8_t *>(from), size, nullptr);
  }
  void assign(Element r, Element a) { BN_copy(r, a); }

#if defined(VARIANT_BN)
  BN_MONT_CTX *montgomery = BN_MONT_CTX_new();
  BIGNUM *p;
  explicit Field(const fqb_field &field) : Base(field), p(number(field.prime, 8 * words)) {
    BN_MONT_CTX_set(montgomery, p, scratch);
  }
  void read(Element &r, const uint64_t *from) {
    r = number(from, 8 * words);
    BN_to_montgomery(r, r, montgomery, scratch);
  }
  void write(uint64_t *to, Element a) {
    BN_from_montgomery(a, a, montgomery, scratch);
    BN_bn2lebinpad(a, reinterpret_cast<uint8_t *>(to), 8 * words);
  }
  void add(Element x, Element y) {
    EACH_PASS {
      BN_mod_add_quick(x, x, y, p);
      BN_mod_add_quick(y, y, x, p);
    }
  }
  void mul(Element x, Element y) {
    EACH_PASS {
      BN_mod_mul_montgomery(x, x, y, montgomery, scratch);
      BN_mod_mul_montgomery(y, y, x, montgomery, scratch);
    }
  }
#else
  int exponents[6];
  explicit Field(const fqb_field &field) : Base(field) {
    BN_GF2m_poly2arr(number(field.modulus, field.degree / 8 + 1), exponents, 6);
  }
  void read(Element &r, const uint64_t *from) { r = number(from, 8 * words); }
  void write(uint64_t *to, Element a) {
    BN_bn2lebinpad(a, reinterpret_cast<uint8_t *>(to), 8 * words);
  }
  void add(Element x, Element y) {
    EACH_PASS {
      BN_GF2m_add(x, x, y);
      BN_GF2m_add(y, y, x);
    }
  }
  void mul(Element x, Element y) {
    EACH_PASS {
      BN_GF2m_mod_mul_arr(x, x, y, exponents, scratch);
      BN_GF2m_mod_mul_arr(y, y, x, exponents, scratch);
    }
  }
#endif
};

#include "loop.hpp"
