/* Whether the BLAS that a library calls suits this CPU. `handle` is that of dlopen. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static const char *ask_openblas(void *handle, const char *question) {
  void *function = dlsym(handle, question);
  return function ? ((char *(*)(void))function)() : NULL;
}

/* `scope` is the inside of only(...). */
static void print_blas_handicap(void *handle, const char *scope) {
  const char *kernel = ask_openblas(handle, "openblas_get_corename");
  if (!kernel) {
    printf("handicap only(%s) its BLAS is not OpenBLAS, and may be slow or use threads\n", scope);
    return;
  }
#ifdef __x86_64__
  /* OpenBLAS takes a CPU that it does not know for an old one. */
  const char *suited = __builtin_cpu_supports("avx512vl")
                           ? "SkylakeX Cooperlake SapphireRapids SKYLAKEX COOPERLAKE SAPPHIRERAPIDS"
                           : "Haswell Zen Excavator HASWELL ZEN EXCAVATOR";
  if (__builtin_cpu_supports("avx2") && !strstr(suited, kernel))
    printf("handicap only(%s) its OpenBLAS runs the kernel for %s\n", scope, kernel);
#endif
}
