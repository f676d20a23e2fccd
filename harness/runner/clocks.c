#include "clocks.h"

#include <stdlib.h>

static int ascending(const void *a, const void *b) {
  uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
  return (x > y) - (x < y);
}

uint64_t median_of(uint64_t *values, unsigned count) {
  qsort(values, count, sizeof *values, ascending);
  return values[(count - 1) / 2];
}

uint64_t empty_ticks(void) {
  static uint64_t known = UINT64_MAX;
  if (known == UINT64_MAX) {
    /* The counter moves in steps, so average the readings that were not interrupted. */
    uint64_t readings[256], sum = 0;
    for (int i = 0; i < 256; i++) {
      uint64_t start = ticks();
      readings[i] = ticks() - start;
    }
    median_of(readings, 256);
    for (int i = 0; i < 224; i++) sum += readings[i];
    known = sum / 224;
  }
  return known;
}

/* The counter at the tightest of several readings of the system clock. */
static void read_both(uint64_t *count, uint64_t *time) {
  uint64_t tightest = UINT64_MAX;
  for (int i = 0; i < 16; i++) {
    uint64_t before = ticks(), now = nanoseconds(CLOCK_MONOTONIC_RAW), width = ticks() - before;
    if (width < tightest) tightest = width, *count = before + width / 2, *time = now;
  }
}

double ticks_per_second(void) {
  uint64_t count[2] = {0}, time[2] = {0};
  read_both(&count[0], &time[0]);
  nanosleep(&(struct timespec){0, 20000000}, NULL);
  read_both(&count[1], &time[1]);
  return 1e9 * (double)(count[1] - count[0]) / (double)(time[1] - time[0]);
}

static uint64_t since(uint64_t start) {
  uint64_t elapsed = ticks() - start, empty = empty_ticks();
  return elapsed > empty ? elapsed - empty : 1;
}

__attribute__((noinline, aligned(64))) uint64_t read_clock(void) {
  uint64_t x = 3, start = ticks();
  for (int i = 0; i < CLOCK_CYCLES / 48; i++) {
#if defined(__x86_64__)
    __asm__ volatile(".rept 16\n imul %0, %0\n .endr" : "+r"(x) : : "cc");
#elif defined(__aarch64__)
    /* Arm cores differ in the latency of a product, but not of this. */
    __asm__ volatile(".rept 48\n eor %0, %0, %1\n .endr" : "+r"(x) : "r"(start));
#else
#pragma GCC unroll 48
    for (int j = 0; j < 48; j++) {
      x ^= start;
      __asm__ volatile("" : "+r"(x));
    }
#endif
  }
  return since(start);
}

/* The whole loop is assembly, so that its floor does not depend on the compiler. */
__attribute__((noinline, aligned(64))) uint64_t read_canary(void) {
  uint64_t turns = CANARY_TURNS, start = ticks();
#if defined(__x86_64__)
  __asm__ volatile(
      ".p2align 6\n"
      "1: .rept 8\n"
      " .irp r, r9, r10, r11, rsi, rcx, rdx\n xor %%r8, %%\\r\n .endr\n nop\n nop\n"
      ".endr\n dec %0\n jnz 1b"
      : "+D"(turns)
      :
      : "r8", "r9", "r10", "r11", "rsi", "rcx", "rdx", "cc");
#elif defined(__aarch64__)
  __asm__ volatile(
      ".p2align 6\n"
      "1: .rept 8\n"
      " .irp r, x9, x10, x11, x12, x13, x14\n eor \\r, \\r, x15\n .endr\n nop\n nop\n"
      ".endr\n subs %0, %0, 1\n b.ne 1b"
      : "+r"(turns)
      :
      : "x9", "x10", "x11", "x12", "x13", "x14", "x15", "cc");
#else
  uint64_t a = 1, b = 2, c = 3, d = 4, e = 5, f = 6;
  for (turns *= 8; turns; turns--) {
    a ^= start, b ^= start, c ^= start, d ^= start, e ^= start, f ^= start;
    __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f));
  }
#endif
  return since(start);
}
