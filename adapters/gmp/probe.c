#define _GNU_SOURCE
#include "gmp_handicap.h"

#if GMP_NUMB_BITS != 64
#error "the adapter needs 64-bit limbs"
#endif

int main(void) {
  printf("version %s\n", gmp_version);
  if (dlsym(RTLD_DEFAULT, "__gmpn_redc_1")) puts("feature mpn_redc_1");
  print_gmp_handicap("");
  return 0;
}
