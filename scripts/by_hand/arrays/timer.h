/* What the programs here share. Each is run as PROGRAM PRIME TASK N, calls every routine that its
 * library has for the task, and prints the core cycles and the name of each. No harness is
 * involved.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define TASK(name) (!strcmp(argv[2], name))

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

/* From a chain of additions, which take a cycle each. */
static double cycle_length(void) {
  uint64_t x = 0, step = 1;
  __asm__ volatile("" : "+r"(step));
  double start = seconds();
  for (int i = 0; i < 1000; i++) {
#pragma GCC unroll 100
    for (int j = 0; j < 100; j++) {
      x += step;
      __asm__ volatile("" : "+r"(x));
    }
  }
  return (seconds() - start) / 1e5;
}

static int ascending(const void *x, const void *y) {
  return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

/* The lower quartile of 30 ms of samples, and of three at least. A sample lasts 0.1 ms or more. The
 * clock changes its speed, so the readings on either side convert it to cycles; the least sample
 * would be one with a burst of speed inside it. */
#define TIME(name, ...)                                                        \
  do {                                                                         \
    double cycles[512], before = cycle_length(), end = seconds() + 0.03;       \
    size_t samples = 0;                                                        \
    for (long calls = 1; samples < 3 || seconds() < end;) {                    \
      double start = seconds();                                                \
      for (long call = 0; call < calls; call++) {                              \
        __VA_ARGS__;                                                           \
        __asm__ volatile("" ::: "memory");                                     \
      }                                                                        \
      double taken = seconds() - start, after = cycle_length();                \
      if (taken < 1e-4)                                                        \
        calls *= 2;                                                            \
      else                                                                     \
        cycles[samples++] = taken / calls / (before < after ? before : after); \
      before = after;                                                          \
    }                                                                          \
    qsort(cycles, samples, sizeof *cycles, ascending);                         \
    printf("%.1f %s\n", cycles[samples / 4], name);                            \
  } while (0)
