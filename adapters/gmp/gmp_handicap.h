/* Whether the GMP that is loaded suits this CPU. For the probes of GMP and of what calls it. */
#include <dlfcn.h>
#include <gmp.h>
#include <stdio.h>
#include <string.h>

#if defined(__x86_64__)
/* A fat build picks each routine from this table at its first call. */
static int gmp_chose_generic_code(void *const *table) {
  void *generic = dlsym(RTLD_DEFAULT, "__gmpn_mul_basecase_fat");
  mp_limb_t a[2] = {1, 1}, product[4];
  mpn_mul_n(product, a, a, 2);
  for (int i = 0; generic && i < 32; i++)
    if (table[i] == generic) return 1;
  return 0;
}

/* mulx is C4, a byte that selects map 0F38, a byte with W set and prefix F2, then F6. */
static int starts_with_mulx(const unsigned char *code) {
  for (int i = 0; i < 1024; i++)
    if (code[i] == 0xc4 && (code[i + 1] & 0x1f) == 2 && (code[i + 2] & 0x87) == 0x83 &&
        code[i + 3] == 0xf6)
      return 1;
  return 0;
}

static void print_gmp_handicap(const char *subject) {
  void *const *table = (void *const *)dlsym(RTLD_DEFAULT, "__gmpn_cpuvec");
  const unsigned char *product = (const unsigned char *)dlsym(RTLD_DEFAULT, "__gmpn_mul_basecase");
  if (table && gmp_chose_generic_code(table)) {
    printf("handicap %sdoes not recognise this CPU and runs generic code\n", subject);
    puts("feature generic_gmp");
  }
  if (!table && product && __builtin_cpu_supports("bmi2") && !starts_with_mulx(product))
    printf("handicap %sdoes not use this CPU's mulx\n", subject);
}
#else
static void print_gmp_handicap(const char *subject) { (void)subject; }
#endif
