#define _GNU_SOURCE
#include "blas_handicap.h"
#include "gmp_handicap.h"

#include <flint/nmod_vec.h>
#include <flint/nmod.h>
#include <flint/mpn_extras.h>
#include <flint/nmod_poly.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#if FLINT_BITS != 64
#error "the adapter needs 64-bit limbs"
#endif

/* Where FLINT 3.5 and 3.6 would multiply polynomials by fft_small. For p > 23, fq_nmod's cut-off
 * varies with each bit of p, and is higher for squares; these are a product's largest in each band.
 */
#define PRODUCTS "mul, mul_wide, "
#define POWERS "mul, mul_wide, sqr, sqr_wide, sqrt, frobenius, "
static const char *const USES_FFT_SMALL[] = {
    "arrays, ntt, intt, degree=..1, bits=..50",
    "arrays, polymul",
    "arrays, matmul, degree=2..",
    "fq_nmod, " POWERS "prime=..23, degree=186..256",
    "fq_nmod, " POWERS "prime=..3, degree=331..512",
    "fq_nmod, " POWERS "prime=..3, degree=551..",
    "fq_nmod, " POWERS "prime=5..23, degree=331..",
    "fq_nmod, " PRODUCTS "prime=29.., degree=674..",
    "fq_nmod, " PRODUCTS "bits=7..10, degree=330..",
    "fq_nmod, " PRODUCTS "bits=11..15, degree=200..",
    "fq_nmod, " PRODUCTS "bits=16..21, degree=99..",
    "fq_nmod, " PRODUCTS "bits=26..28, degree=298..",
    "fq_nmod, " PRODUCTS "bits=29..36, degree=187..",
    "fq_nmod, " PRODUCTS "bits=37..46, degree=97..",
    "fq_nmod, " PRODUCTS "bits=47..60, degree=177..",
    "fq_nmod, " PRODUCTS "bits=61..64, degree=96..",
    "fq, " POWERS "bits=..20, degree=80..",
    "fq, " POWERS "bits=64.., degree=80..",
    "fq, " POWERS "degree=160..",
    "fq, " PRODUCTS "degree=100..",
};

static void print_narrow_handicaps(void) {
#if __FLINT_RELEASE >= 30000 && !(FLINT_HAVE_FFT_SMALL + 0) && \
    (defined(__x86_64__) || defined(__aarch64__))
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
#endif
    for (size_t i = 0; i < sizeof USES_FFT_SMALL / sizeof *USES_FFT_SMALL; i++)
      printf("handicap only(%s) built without fft_small\n", USES_FFT_SMALL[i]);
#endif
#if defined(__x86_64__) && !(FLINT_HAVE_FFT_SMALL + 0)
  /* configure leaves fft_small out only where it may not use AVX2. */
  if (__builtin_cpu_supports("avx2"))
    puts("handicap only(arrays, vec-add, axpy, dot, matmul, bits=..64) built without AVX2");
#endif
#if FLINT_USES_BLAS + 0
  print_blas_handicap(RTLD_DEFAULT, "arrays, matmul");
#else
  puts("handicap only(arrays, matmul) built without BLAS");
#endif
#if __FLINT_RELEASE < 30200
  puts("handicap only(arrays) older than 3.2, so its array routines are not entered");
#endif
}

int main(void) {
  printf("version %s\n", flint_version);
#if __FLINT_RELEASE >= 30200
  puts("feature mpn_mod\nfeature arrays");
#endif
#if FLINT_HAVE_FFT_SMALL + 0
  puts("feature fft_small");
#endif
#if FLINT_USES_BLAS + 0
  puts("feature blas");
#endif
  if (dlsym(RTLD_DEFAULT, "_nmod_vec_invert")) puts("feature vec_invert");
#ifdef GR_NMOD_REDC_CTX
  puts("feature nmod_redc");
#endif
#if defined(MPN_MULMOD_PRECOND_SHOUP) && defined(NMOD_POLY_MULMOD_PRECOND_SHOUP)
  puts("feature mulmod_precond");
#endif
#if defined(__x86_64__) && !defined(FLINT_HAVE_ASSEMBLY_x86_64_adx)
  unsigned a, b, c, d;
  if (__get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_ADX)
    puts("handicap built without ADX assembly");
#endif
#if defined(FLINT_WANT_ASSERT) && FLINT_WANT_ASSERT + 0
  puts("handicap built with assertions");
#endif
  print_narrow_handicaps();
  print_gmp_handicap("its GMP ");
  return 0;
}
