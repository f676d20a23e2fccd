/* Whether the GMP that is loaded suits this CPU. For the probes of GMP and of what calls it. */
#include <dlfcn.h>
#include <gmp.h>
#include <stdio.h>
#include <string.h>

#if defined(__x86_64__)
#define BASECASE "__gmpn_mul_basecase"

/* The routine of that name that runs. A fat build picks each from a table at its first call. */
static Dl_info gmp_routine(const char *name) {
  void *const *table = (void *const *)dlsym(RTLD_DEFAULT, "__gmpn_cpuvec");
  mp_limb_t a[2] = {1, 1}, product[4];
  Dl_info found;
  mpn_mul_n(product, a, a, 2);
  for (int i = 0; table && i < 32; i++)
    if (dladdr(table[i], &found) && found.dli_sname &&
        !strncmp(found.dli_sname, name, strlen(name)))
      return found;
  found.dli_sname = name;
  found.dli_saddr = table ? NULL : dlsym(RTLD_DEFAULT, name);
  return found;
}

/* mulx is C4, a byte that selects map 0F38, a byte with W set and prefix F2, then F6. */
static int starts_with_mulx(const unsigned char *code) {
  for (int i = 0; i < 1024; i++)
    if (code[i] == 0xc4 && (code[i + 1] & 0x1f) == 2 && (code[i + 2] & 0x87) == 0x83 &&
        code[i + 3] == 0xf6)
      return 1;
  return 0;
}

/* GMP 6.3's fat build knows Broadwell and Skylake, but looks for their BMI2 in the wrong CPUID
 * leaf, and so runs Sandy Bridge's code. */
static void print_gmp_handicap(const char *subject) {
  Dl_info basecase = gmp_routine(BASECASE);
  if (!strcmp(basecase.dli_sname, BASECASE "_fat")) {
    printf("handicap %sdoes not recognise this CPU and runs generic code\n", subject);
    puts("feature generic_gmp");
  } else if (basecase.dli_saddr && __builtin_cpu_supports("bmi2") &&
             !starts_with_mulx((const unsigned char *)basecase.dli_saddr)) {
    printf("handicap %sdoes not use this CPU's mulx\n", subject);
  }
}
#else
static void print_gmp_handicap(const char *subject) { (void)subject; }
#endif
