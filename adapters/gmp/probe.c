#define _GNU_SOURCE
#include "gmp_handicap.h"

#if GMP_NUMB_BITS != 64
#error "the adapter needs 64-bit limbs"
#endif

int main(void) {
  printf("version %s\n", gmp_version);
  if (dlsym(RTLD_DEFAULT, "__gmpn_redc_1")) puts("feature mpn_redc_1");
  if (dlsym(RTLD_DEFAULT, "__gmpn_sbpi1_bdiv_r")) puts("feature mpn_sbpi1_bdiv_r");
  if (dlsym(RTLD_DEFAULT, "__gmpn_mul_basecase") && dlsym(RTLD_DEFAULT, "__gmpn_sqr_basecase"))
    puts("feature basecase");
  print_gmp_handicap("");
#ifdef __x86_64__
  if (!strcmp(gmp_routine("__gmpn_redc_1").dli_sname, "__gmpn_redc_1_fat"))
    puts("handicap built without assembly for Montgomery's reduction on this CPU");
#endif
  return 0;
}
