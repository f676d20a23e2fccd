// Loops written by hand, with a timer of their own, to hold the harness's figures against.
// Prints `IMPL FIELD TRACE CYCLES` lines. The argument is p4w in decimal. x86-64 only.
#include <NTL/ZZ_p.h>
#include <flint/fmpz.h>
#include <flint/fmpz_mod.h>
#include <givaro/modular-integer.h>
#include <gmpxx.h>
#include <openssl/bn.h>
#include <x86intrin.h>

#include <algorithm>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

#include "p1w.h"
#include "p4w.h"

static std::mt19937_64 source(1);

template <class Work>
static double ticks(Work work) {
  _mm_lfence();
  uint64_t start = __rdtsc();
  _mm_lfence();
  work();
  _mm_lfence();
  return double(__rdtsc() - start);
}

static double quantile(std::vector<double> values, double share) {
  std::sort(values.begin(), values.end());
  return values[size_t(share * double(values.size()))];
}

// `prepare` draws fresh operands for each sample, untimed. Noise only adds, so take a low quantile.
template <class Prepare, class Work>
static void report(const char *name, int operations, Prepare prepare, Work work) {
  std::vector<double> cycles;
  for (int sample = 0; sample < 2000; sample++) {
    prepare();
    auto chain = [] {
      uint64_t x = 3;
      for (int i = 0; i < 500; i++) asm volatile(".rept 16\n imul %0, %0\n.endr" : "+r"(x));
    };
    double per_cycle = std::min(ticks(chain), ticks(chain)) / 24000;
    cycles.push_back(ticks(work) / per_cycle / operations);
  }
  std::printf("%s %.2f\n", name, quantile(cycles, 0.2));
}

#define KERNEL_LOOP(tag, TAG, op, passes)                           \
  {                                                                 \
    static fq_##tag##_elt state[2];                                 \
    auto prepare = [] {                                             \
      unsigned char bytes[FQ_##TAG##_BYTES];                        \
      for (auto &each : state) {                                    \
        for (auto &byte : bytes) byte = (unsigned char)source();    \
        fq_##tag##_from_bytes(&each, bytes);                        \
      }                                                             \
    };                                                              \
    report("fq/montgomery " #tag " " #op, 2 * passes, prepare, [] { \
      fq_##tag##_elt x = state[0], y = state[1];                    \
      for (int i = 0; i < passes; i++) {                            \
        fq_##tag##_##op(&x, &x, &y);                                \
        fq_##tag##_##op(&y, &y, &x);                                \
      }                                                             \
      state[0] = x, state[1] = y;                                   \
    });                                                             \
  }

static void branching_addition() {
  static volatile uint64_t modulus = (1ull << 61) - 1, first, second;
  auto prepare = [] { first = source() % modulus, second = source() % modulus; };
  report("branching/add 2^61-1 add", 8192, prepare, [] {
    uint64_t p = modulus, x = first, y = second;
    for (int i = 0; i < 4096; i++) {
      if ((x += y) >= p) asm volatile("" : "+r"(x -= p));
      if ((y += x) >= p) asm volatile("" : "+r"(y -= p));
    }
    first = x, second = y;
  });
}

// `set(i, digits)` makes operand i, and `invert(i)` inverts it.
template <class Set, class Invert>
static void inversions(const char *name, const mpz_class &p, Set set, Invert invert) {
  static gmp_randclass random(gmp_randinit_default);
  auto prepare = [&] {
    for (int i = 0; i < 8; i++) set(i, mpz_class(random.get_z_range(p)).get_str().c_str());
  };
  report(name, 8, prepare, [&] {
    for (int i = 0; i < 8; i++) invert(i);
  });
}

int main(int, char **words) {
  KERNEL_LOOP(p1w, P1W, add, 16384)
  KERNEL_LOOP(p1w, P1W, mul, 4096)
  KERNEL_LOOP(p4w, P4W, add, 8192)
  KERNEL_LOOP(p4w, P4W, mul, 1024)
  branching_addition();

  const mpz_class p(words[1]);
  mpz_class z[9];
  inversions(
      "gmp/mpz p4w inv", p, [&](int i, const char *digits) { z[i] = digits; },
      [&](int i) { mpz_invert(z[8].get_mpz_t(), z[i].get_mpz_t(), p.get_mpz_t()); });

  NTL::ZZ_p::init(NTL::conv<NTL::ZZ>(words[1]));
  NTL::ZZ_p n[9];
  inversions(
      "ntl/ZZ_p p4w inv", p,
      [&](int i, const char *digits) { NTL::conv(n[i], NTL::conv<NTL::ZZ>(digits)); },
      [&](int i) { NTL::inv(n[8], n[i]); });

  fmpz f[9] = {};
  fmpz_mod_ctx_t context;
  fmpz_set_str(&f[8], words[1], 10);
  fmpz_mod_ctx_init(context, &f[8]);
  inversions(
      "flint/fmpz_mod p4w inv", p,
      [&](int i, const char *digits) { fmpz_set_str(&f[i], digits, 10); },
      [&](int i) { fmpz_mod_inv(&f[8], &f[i], context); });

  Givaro::Modular<Givaro::Integer> ring{Givaro::Integer(words[1])};
  Givaro::Integer g[9];
  inversions(
      "givaro/Integer p4w inv", p,
      [&](int i, const char *digits) { g[i] = Givaro::Integer(digits); },
      [&](int i) { ring.inv(g[8], g[i]); });

  BIGNUM *b[8] = {}, *inverse = BN_new(), *modulus = nullptr;
  BN_CTX *scratch = BN_CTX_new();
  BN_dec2bn(&modulus, words[1]);
  // At this size OpenSSL's fastest inversion is the power p - 2.
  BIGNUM *exponent = BN_dup(modulus);
  BN_sub_word(exponent, 2);
  BN_MONT_CTX *montgomery = BN_MONT_CTX_new();
  BN_MONT_CTX_set(montgomery, modulus, scratch);
  inversions(
      "openssl/BN p4w inv", p, [&](int i, const char *digits) { BN_dec2bn(&b[i], digits); },
      [&](int i) { BN_mod_exp_mont(inverse, b[i], exponent, modulus, scratch, montgomery); });
}
