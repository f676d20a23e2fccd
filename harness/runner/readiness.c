/* Waits until the core is fit to measure on: not shared, and not held back.
 *
 * Zen 3 rations loads and stores, and raises the ration once a millisecond while code asks for
 * more. For its first 5 ms a library call reads up to twice its time, which the canary, being all
 * in registers, does not see. A loop of dense memory traffic raises the ration for whatever runs
 * next.
 */
#include <math.h>

#include "clocks.h"
#include "runner.h"

#define CANARY_TOLERANCE 0.02
#define TRAFFIC_TOLERANCE 0.04 /* Half a step of the ration. */
#define RAISING_SECONDS 10e-3
enum { TRAFFIC_TURNS = 2000, KEPT = 15 };

/* The estimator has the last word; this only decides how long to go on. */
int is_quiet(uint64_t canary, uint64_t clock) {
  double cycles = (double)canary / CANARY_TURNS * CLOCK_CYCLES / (double)clock;
  return !settings.floor || fabs(cycles / settings.floor - 1) <= CANARY_TOLERANCE;
}

__attribute__((noinline, aligned(64))) uint64_t read_traffic(void) {
  static volatile uint64_t words[24] __attribute__((aligned(256)));
  uint64_t a = 0, b = 0, start = ticks();
  for (uint64_t turn = TRAFFIC_TURNS; turn; turn--) {
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
      a += words[i], b += words[8 + i], words[16] = turn;
      __asm__ volatile("" : "+r"(a), "+r"(b));
    }
  }
  return ticks() - start;
}

int wait_until_ready(void) {
  uint64_t latest[KEPT];
  double raising = 0;
  for (unsigned streak = 0, count = 0; streak < 2;) {
    uint64_t start = ticks(), traffic = read_traffic(), clock = read_clock();
    uint64_t cycles = traffic * CLOCK_CYCLES / clock;
    int quiet = is_quiet(read_canary(), clock);
    int free = (double)cycles <= settings.traffic * (1 + TRAFFIC_TOLERANCE);
    streak = quiet && free ? streak + 1 : 0;
    if (streak) continue;
    for (int i = 0; i < 8 && (quiet || settings.patience > 0); i++) read_traffic();
    double seconds = (double)(ticks() - start) / settings.ticks_per_second;
    if (!quiet) {
      if ((settings.patience -= seconds) <= 0) return 0;
      continue;
    }
    latest[count++ % KEPT] = cycles;
    if ((raising += seconds) >= RAISING_SECONDS) {
      /* It gets no faster than this, so the rest of the process need not wait for more. */
      settings.traffic = (double)median_of(latest, count < KEPT ? count : KEPT);
      break;
    }
  }
  return 1;
}
