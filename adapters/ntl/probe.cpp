#include <NTL/FFT.h>
#include <NTL/version.h>

#include <filesystem>

#include "gmp_handicap.h"

// Whether this is the main build of tune.sh, with ntl@extras to stand beside it.
static bool has_extras() {
  Dl_info library;
  return dladdr(reinterpret_cast<void *>(&NTL::CalcMaxRoot), &library) &&
         exists(std::filesystem::path(library.dli_fname).parent_path() / "../ntl@extras");
}

static void print_array_handicaps() {
  [[maybe_unused]] bool alone = !has_extras();
#ifdef __x86_64__
  [[maybe_unused]] bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#ifndef NTL_HAVE_AVX2
  if (avx2) puts("handicap only(arrays, matmul, degree=..1) built without AVX2");
#elif !defined(NTL_HAVE_AVX512F)
  if (__builtin_cpu_supports("avx512f"))
    puts("handicap only(arrays, matmul, degree=..1) built without AVX-512");
#endif
#ifndef NTL_ENABLE_AVX_FFT
  if (avx2 && alone) {
    puts("handicap only(arrays, ntt, intt, degree=..1, bits=..50) built without its AVX FFT");
    puts("handicap only(arrays, polymul, prime=3..) built without its AVX FFT");
  }
#endif
#endif
#ifndef NTL_GF2X_LIB
  if (alone) puts("handicap only(arrays, polymul, prime=..2, degree=2..) built without gf2x");
#endif
}

int main() {
  printf("version %s\n", NTL_VERSION);
  if (NTL_SP_NBITS >= 60) puts("feature sixty_bits");
#ifdef NTL_ENABLE_AVX_FFT
  puts("feature avx_fft");
#endif
#if defined(__x86_64__) && !defined(NTL_HAVE_PCLMUL)
  if (__builtin_cpu_supports("pclmul")) puts("handicap only(GF2E) built without PCLMUL");
#endif
  print_array_handicaps();
#ifdef NTL_GMP_LIP
  print_gmp_handicap("its GMP ");
#else
  puts("handicap built without GMP");
#endif
}
