#include <NTL/ZZ.h>
#include <NTL/version.h>

#include "gmp_handicap.h"

#if NTL_SP_NBITS < 60
#error "the adapter needs single-precision moduli of 60 bits"
#endif

int main() {
  printf("version %s\n", NTL_VERSION);
#if defined(__x86_64__) && !defined(NTL_HAVE_PCLMUL)
  if (__builtin_cpu_supports("pclmul")) puts("handicap built without PCLMUL, for binary fields");
#endif
#ifdef NTL_GMP_LIP
  print_gmp_handicap("its GMP ");
#else
  puts("handicap built without GMP");
#endif
}
