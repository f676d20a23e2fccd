#include <givaro/modular.h>

#include "base.hpp"

template <class Ring>
struct Loops : Base {
  using Element = typename Ring::Element;
  Ring ring;
  template <class... Arguments>
  explicit Loops(const fqb_field &field, const Arguments &...arguments)
      : Base(field), ring(arguments...) {}
  // Machine numbers are copied to locals, so that they stay in registers.
  using Local = std::conditional_t<std::is_arithmetic_v<Element>, Element, Element &>;
  void add(Element &first, Element &second) {
    Local x = first, y = second;
    EACH_PASS {
      ring.addin(x, y);
      ring.addin(y, x);
    }
    second = y;
  }
  void mul(Element &first, Element &second) {
    Local x = first, y = second;
    EACH_PASS {
      ring.mulin(x, y);
      ring.mulin(y, x);
    }
    second = y;
  }
};

#if defined(VARIANT_Integer)
struct Field : Loops<Givaro::Modular<Givaro::Integer>> {
  static Element integer(const uint64_t *from, size_t words) {
    Element r;
    mpz_import(r.get_mpz(), words, -1, 8, 0, 0, from);
    return r;
  }
  explicit Field(const fqb_field &field) : Loops(field, integer(field.prime, field.words)) {}
  void read(Element &r, const uint64_t *from) { r = integer(from, words); }
  void write(uint64_t *to, Element &a) { mpz_export(to, nullptr, -1, 8, 0, 0, a.get_mpz()); }
};
#elif defined(VARIANT_RecInt)
#include <givaro/montgomery-ruint.h>
struct Field : Loops<Givaro::Montgomery<RecInt::ruint<7>>> {
  static Element integer(const uint64_t *from) { return Element(from[1]) << 64 | from[0]; }
  explicit Field(const fqb_field &field) : Loops(field, integer(field.prime)) {}
  void read(Element &r, const uint64_t *from) { ring.init(r, integer(from)); }
  void write(uint64_t *to, Element &a) {
    Element plain;
    ring.convert(plain, a);
    to[0] = plain.Low.Value, to[1] = plain.High.Value;
  }
};
#elif defined(VARIANT_GFqDom)
#include <givaro/gfq.h>
struct Field : Loops<Givaro::GFqDom<int32_t>> {
  static std::vector<int32_t> modulus(const fqb_field &field) {
    std::vector<int32_t> r;
    for (size_t i = 0; i <= field.degree; i++) r.push_back(coefficient(field, field.modulus, i));
    return r;
  }
  explicit Field(const fqb_field &field) : Loops(field, 2u, field.degree, modulus(field)) {}
  void read(Element &r, const uint64_t *from) { r = ring.padic2zech(*from); }
  void write(uint64_t *to, Element &a) { *to = ring.zech2padic(a); }
};
#elif defined(VARIANT_Extension)
#include <givaro/extension.h>
using Prime = Givaro::Modular<uint32_t, uint64_t>;
using Extension = Givaro::Extension<Prime>;
struct Field : Loops<Extension> {
  static Element modulus(const fqb_field &field) {
    Element r(field.degree + 1, 1);
    std::copy(field.modulus, field.modulus + field.degree, r.begin());
    return r;
  }
  explicit Field(const fqb_field &field)
      : Loops(field, Extension::Pol_t(Prime(field.prime[0]), Givaro::Indeter("t")),
              modulus(field)) {
    words = field.degree;
  }
  void read(Element &r, const uint64_t *from) { r.assign(from, from + words); }
  void write(uint64_t *to, Element &a) { std::copy(a.begin(), a.end(), to); }
};
#else
#include <givaro/modular-extended.h>
#include <givaro/montgomery-int32.h>
#if defined(VARIANT_mont32)
using Ring = Givaro::Montgomery<int32_t>;
#elif defined(VARIANT_uint32)
using Ring = Givaro::Modular<uint32_t, uint64_t>;
#elif defined(VARIANT_uint64)
using Ring = Givaro::Modular<uint64_t, __uint128_t>;
#else
using Ring = Givaro::ModularExtended<double>;
#endif
struct Field : Loops<Ring> {
  explicit Field(const fqb_field &field) : Loops(field, Ring::Residu_t(field.prime[0])) {}
  void read(Element &r, const uint64_t *from) { ring.init(r, *from); }
  void write(uint64_t *to, Element &a) { ring.convert(*to, a); }
};
#endif

#include "loop.hpp"
