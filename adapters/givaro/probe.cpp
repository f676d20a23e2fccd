#include <givaro-config.h>

#include "blas_handicap.h"
#include "gmp_handicap.h"

#if __has_include(<fflas-ffpack/config.h>)
#include <fflas-ffpack/config.h>
#endif

// Givaro works without FFLAS-FFPACK, so the BLAS is not among the adapter's libraries.
static void print_fflas() {
#ifdef __FFLASFFPACK_VERSION
  void *blas = dlopen("libblas.so", RTLD_LAZY);
  if (blas && dlsym(blas, "cblas_dgemm")) {
    puts("version FFLAS-FFPACK " __FFLASFFPACK_VERSION "\nfeature fflas");
    print_blas_handicap(blas, "fflas");
    return;
  }
#endif
  puts(
      "handicap only(arrays, vec-add, axpy, dot, matmul, degree=..1) FFLAS-FFPACK or its BLAS is "
      "not installed");
}

int main() {
  printf("version %s\n", __GIVARO_VERSION);
  print_fflas();
  print_gmp_handicap("its GMP ");
}
