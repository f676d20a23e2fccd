#include <NTL/GF2E.h>
#include <NTL/ZZ_pE.h>
#include <NTL/lzz_pE.h>

#include "base.hpp"

template <class Number>
struct Loops : Base {
  using Element = Number;
  explicit Loops(const fqb_field &field) : Base(field) { words *= field.coefficients; }
  void add(Element &x, Element &y) {
    EACH_PASS {
      NTL::add(x, x, y);
      NTL::add(y, y, x);
    }
  }
  void mul(Element &x, Element &y) {
    EACH_PASS {
      NTL::mul(x, x, y);
      NTL::mul(y, y, x);
    }
  }
};

static const uint8_t *bytes(const uint64_t *words) {
  return reinterpret_cast<const uint8_t *>(words);
}
static uint8_t *bytes(uint64_t *words) { return reinterpret_cast<uint8_t *>(words); }

#if defined(VARIANT_zz_p)
struct Field : Loops<NTL::zz_p> {
  explicit Field(const fqb_field &field) : Loops(field) { NTL::zz_p::init(field.prime[0]); }
  void read(Element &r, const uint64_t *from) { r = long(*from); }
  void write(uint64_t *to, Element &a) { *to = rep(a); }
};
#elif defined(VARIANT_ZZ_p)
struct Field : Loops<NTL::ZZ_p> {
  explicit Field(const fqb_field &field) : Loops(field) {
    NTL::ZZ_p::init(NTL::ZZFromBytes(bytes(field.prime), 8 * words));
  }
  void read(Element &r, const uint64_t *from) { conv(r, NTL::ZZFromBytes(bytes(from), 8 * words)); }
  void write(uint64_t *to, Element &a) { BytesFromZZ(bytes(to), rep(a), 8 * words); }
};
#elif defined(VARIANT_GF2E)
struct Field : Loops<NTL::GF2E> {
  explicit Field(const fqb_field &field) : Loops(field) {
    NTL::GF2E::init(NTL::GF2XFromBytes(bytes(field.modulus), field.degree / 8 + 1));
  }
  void read(Element &r, const uint64_t *from) {
    conv(r, NTL::GF2XFromBytes(bytes(from), 8 * words));
  }
  void write(uint64_t *to, Element &a) { BytesFromGF2X(bytes(to), rep(a), 8 * words); }
};
#else
#if defined(VARIANT_zz_pE)
using Extension = NTL::zz_pE;
using Prime = NTL::zz_p;
#else
using Extension = NTL::ZZ_pE;
using Prime = NTL::ZZ_p;
#endif
struct Field : Loops<Extension> {
  Extension::rep_type polynomial(const uint64_t *from) {
    Extension::rep_type f;
    for (size_t i = 0; i < words; i++) SetCoeff(f, i, long(from[i]));
    return f;
  }
  explicit Field(const fqb_field &field) : Loops(field) {
    Prime::init(NTL::conv<Prime::rep_type>(long(field.prime[0])));
    auto modulus = polynomial(field.modulus);
    SetCoeff(modulus, words);
    Extension::init(modulus);
  }
  void read(Element &r, const uint64_t *from) { conv(r, polynomial(from)); }
  void write(uint64_t *to, Element &a) {
    for (size_t i = 0; i < words; i++) to[i] = NTL::conv<long>(coeff(rep(a), i));
  }
};
#endif

#include "loop.hpp"
